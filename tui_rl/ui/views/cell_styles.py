"""The pens of one cell of the grid, by its kind and by what is laid over it."""

from functools import lru_cache
from typing import NamedTuple

from tui_rl.paint.palette import Palette, Pen
from tui_rl.world.grid import ARROWS, CLIFF, GOAL, HOLE, START, WALL

SOLID = {START: ("white", "start"), GOAL: ("page", "goal"), HOLE: ("white", "cliff")}
TEXTURED = {CLIFF: ("░", "cliff", "chasm"), WALL: ("▓", "wall", "page")}


class Look(NamedTuple):
    """A cell's pens."""

    glyph: Pen
    best: Pen  # for the greedy action's value
    rest: Pen
    written: Pen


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
) -> Look:
    if strength == 1 or kind in SOLID:
        pen = palette.block(*(("page", tint) if strength == 1 else SOLID[kind]))
        return Look(pen, pen, pen, pen)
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
        return Look(pen, pen, pen, pen)
    if tint.startswith("series") and fill == " ":  # a path is one colour all along
        ground = palette.mix("page", tint, strength)
        strong, plain = palette.pen("page", ground, "bold"), palette.pen("page", ground)
        return Look(strong, strong, plain, palette.pen("page", ground, "bold underline"))
    if tint:
        ground = palette.mix(ground, tint, strength)
    if fill == " ":
        colour = (
            "faint" if arrow == "·" else colour if (arrow in ARROWS and roomy) or tint else "dim"
        )
    quiet = (
        palette.mix(ground, "text", 0.8 if tint else 0.55 if palette.dark else 0.68)
        if palette.blends
        else "faint"
    )
    return Look(
        palette.pen(colour, ground, "bold" if fill == " " and arrow in ARROWS and roomy else ""),
        palette.pen("text", ground),
        palette.pen(quiet, ground),
        palette.pen("text", ground, "bold underline"),
    )
