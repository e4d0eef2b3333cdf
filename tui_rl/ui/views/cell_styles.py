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
    if strength == 1:
        return _uniform(palette.block("page", tint))
    if kind in SOLID:
        return _uniform(palette.block(*SOLID[kind]))
    if cursor:
        tint, strength = "accent", 0.45
    fill, colour, ground = TEXTURED.get(kind, (" ", "text", ground))
    if tint and not palette.blends:
        is_reversed = cursor or (palette.depth and tint != "trail")
        look = _uniform(palette.pen(tint, look="bold reverse" if is_reversed else "bold underline"))
        if path and tint == "trail":
            return look._replace(path=palette.pen(path, look="bold"))
        return look
    if tint:
        ground = palette.mix(ground, tint, strength)
    is_bold = fill == " " and arrow in ARROWS and roomy
    if fill == " ":
        if arrow == "·":
            colour = "faint"
        elif not is_bold and not tint:
            colour = "dim"
    quiet = "faint"
    if palette.blends:
        quiet = palette.mix(ground, "text", 0.85 if tint else 0.68)
    return Look(
        glyph=palette.pen(colour, ground, "bold" if is_bold else ""),
        best=palette.pen("text", ground, "bold"),
        rest=palette.pen(quiet, ground),
        written=palette.pen("text", ground, "bold underline"),
        path=palette.pen(palette.mix(path or "text", "text", 0.15), ground, "bold"),
        edge=palette.pen("page" if palette.blends and ground != "page" else "frame", ground),
    )


def _uniform(pen: Pen) -> Look:
    return Look(pen, pen, pen, pen, pen, pen)


def cursor_corners(height: int) -> dict[int, str]:
    """Returns the cursor's left and right characters, by the row of the cell that has them."""
    if height > 1:
        return {0: "┌┐", height - 1: "└┘"}
    return {0: "[]"}
