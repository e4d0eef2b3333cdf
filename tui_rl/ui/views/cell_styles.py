"""The pens of one cell of the grid, by its kind and by what is laid over it."""

from functools import lru_cache
from typing import NamedTuple

from tui_rl.paint.palette import Palette, Pen
from tui_rl.world.grid import ARROWS, CLIFF, GOAL, HOLE, START, WALL

SOLID = {START: ("white", "start"), GOAL: ("page", "goal"), HOLE: ("warn", "chasm")}
TEXTURED = {CLIFF: ("░", "cliff", "chasm"), WALL: ("▓", "wall", "page")}


class Look(NamedTuple):
    """A cell's pens."""

    glyph: Pen
    best: Pen  # for the greedy action's value
    rest: Pen
    written: Pen
    path: Pen
    edge: Pen


@lru_cache(maxsize=4096)
def look_of(
    palette: Palette,
    kind: str,
    ground: str,
    arrow: str,
    tint: str,
    strength: float,
    cursor: bool,
    roomy: bool,
    path: str = "",
) -> Look:
    """`path` is the colour of the path's line, if it crosses the cell."""
    if strength == 1 or kind in SOLID:
        pen = palette.block(*(("page", tint) if strength == 1 else SOLID[kind]))
        return Look(pen, pen, pen, pen, pen, pen)
    if cursor:
        tint, strength = "accent", 0.45
    fill, colour, ground = TEXTURED.get(kind, (" ", "text", ground))
    if tint and not palette.blends:
        pen = palette.pen(
            tint,
            look="bold reverse"
            if cursor or (palette.depth and tint != "trail")
            else "bold underline",
        )
        line = palette.pen(path, look="bold") if path and tint == "trail" else pen
        return Look(pen, pen, pen, pen, line, pen)
    if tint:
        ground = palette.mix(ground, tint, strength)
    if fill == " ":
        is_clear = (arrow in ARROWS and roomy) or tint
        colour = "faint" if arrow == "·" else "text" if is_clear else "dim"
    quiet = palette.mix(ground, "text", 0.85 if tint else 0.68) if palette.blends else "faint"
    return Look(
        palette.pen(colour, ground, "bold" if fill == " " and arrow in ARROWS and roomy else ""),
        palette.pen("text", ground, "bold"),
        palette.pen(quiet, ground),
        palette.pen("text", ground, "bold underline"),
        palette.pen(palette.mix(path or "text", "text", 0.15), ground, "bold"),
        palette.pen("page" if palette.blends and ground != "page" else "frame", ground),
    )
