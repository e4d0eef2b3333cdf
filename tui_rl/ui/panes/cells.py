"""Draws one cell of the grid, at any size."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rich.segment import Segment

from tui_rl.paint.lines import runs
from tui_rl.paint.palette import Palette, Pen
from tui_rl.text import squeezed
from tui_rl.world.dynamics import Array
from tui_rl.world.model import ARROWS, CLIFF, DOWN, GOAL, HOLE, LEFT, RIGHT, START, UP, WALL

_SOLID = {START: ("white", "start"), GOAL: ("page", "goal"), HOLE: ("white", "cliff")}
_TEXTURED = {CLIFF: ("░", "cliff", "chasm"), WALL: ("▓", "wall", "page")}


class Mark(NamedTuple):
    """What is laid over a cell for now."""

    tint: str = ""  # a colour role
    strength: float = 0.0  # 1 is solid
    glyph: str = ""  # in place of the arrow
    before: str = ""  # beside the arrow
    after: str = ""
    written: int | None = None  # the action whose value has just changed
    cursor: bool = False


PLAIN = Mark()


class Look(NamedTuple):
    fill: str
    glyph: Pen
    best: Pen  # for the greedy action's value
    rest: Pen
    written: Pen


def shown_values(q: Array, best: Array, size: tuple[int, int]) -> list[tuple[float, ...] | None]:
    """What each cell has room for, rounded as shown so that most cells come from the cache."""
    width, height = size
    if width < 5 or height < 2:
        return [None] * len(q)
    if width < 9 or height < 3:
        q = best[:, None]
    with np.errstate(divide="ignore", invalid="ignore"):
        whole = np.maximum(np.floor(np.log10(np.abs(q))) + 1, 0)
        scale = 10.0 ** (_room(width) - 1 - whole - 1).clip(0, 3)
    return list(map(tuple, (np.rint(q * scale) / scale).tolist()))


@lru_cache(maxsize=20_000)
def draw_cell(
    ink: Palette,
    size: tuple[int, int],
    kind: str,
    ground: str,
    greedy: int,
    values: tuple[float, ...] | None,
    mark: Mark,
) -> tuple[tuple[Segment, ...], ...]:
    """`greedy` is a set of actions as bits, 0 if unvisited. `values` is all four, or the best."""
    (width, height), arrow = size, _arrow(greedy)
    look = _look(ink, kind, ground, arrow, mark.tint, mark.strength, mark.cursor, width >= 3)
    blank = look.rest if values else look.glyph
    texts = [[look.fill] * width for _ in range(height)]
    pens = [[blank] * width for _ in range(height)]
    middle, centre = (height - 1) // 2, (width - 1) // 2

    def put(row: int, column: int, text: str, pen: Pen = look.glyph) -> None:
        column = max(0, min(column, width - len(text)))
        text = text[:width]
        texts[row][column : column + len(text)] = text
        pens[row][column : column + len(text)] = [pen] * len(text)

    glyph = "" if kind in _TEXTURED else kind if kind in _SOLID else arrow
    if values and len(values) == 1:
        text = _number(values[0], _room(width))
        put(middle + 1, (width - len(text)) // 2, text, look.rest)
        values = None
    if values:
        glyph = arrow
        put(0, 0, "S" * (kind == START))
        for action, value in enumerate(values):
            text, apart = _number(value, _room(width)), int(width >= 13)
            beside = {LEFT: centre - len(text) - apart, RIGHT: centre + 1 + apart}
            pen = look.best if greedy >> action & 1 else look.rest
            put(
                middle + (action == DOWN) - (action == UP),
                beside.get(action, centre - len(text) // 2),
                text,
                look.written if action == mark.written else pen,
            )
    elif kind == START and greedy and width >= 2 and not (mark.cursor and width < 5):
        glyph = START + arrow
    glyph = mark.glyph or glyph
    put(middle, centre - len(glyph) // 2, glyph)
    if width >= 3:
        row, left, right = (
            (height - 1, 1, width - 2) if values else (middle, centre - 1, centre + 1)
        )
        put(row, left, mark.before)
        put(row, right, mark.after)
        for row, ends in ({0: "┌┐", height - 1: "└┘"} if height > 1 else {0: "[]"}).items():
            put(row, 0, ends[0] * mark.cursor)
            put(row, width - 1, ends[1] * mark.cursor)
    return tuple(tuple(runs(*row)) for row in zip(texts, pens, strict=True))


@lru_cache(maxsize=8192)
def _number(value: float, room: int) -> str:
    """A number with no sign leaves that place free, so that neighbours do not run together."""
    return squeezed(value, room - (value > 0))


def _room(width: int) -> int:
    return 4 if width < 13 else 5 if width < 17 else 6


def _arrow(greedy: int) -> str:
    """By the set of greedy actions. A tie of two points between them; a wider tie is a cross."""
    return "·↑↓↕←↖↙+→↗↘+↔+++"[greedy]


@lru_cache(maxsize=4096)
def _look(
    ink: Palette,
    kind: str,
    ground: str,
    arrow: str,
    tint: str,
    strength: float,
    cursor: bool,
    roomy: bool,
) -> Look:
    if strength == 1 or kind in _SOLID:
        pen = ink.block(*(("page", tint) if strength == 1 else _SOLID[kind]))
        return Look(" ", pen, pen, pen, pen)
    if cursor:
        tint, strength = "accent", 0.45
    fill, colour, ground = _TEXTURED.get(kind, (" ", "text", ground))
    if tint and not ink.blends:
        pen = ink.pen(
            tint,
            look="bold reverse" if cursor or (ink.depth and tint != "trail") else "bold underline",
        )
        return Look(fill, pen, pen, pen, pen)
    if tint.startswith("series") and fill == " ":  # a path is one colour all along
        ground = ink.mix("page", tint, strength)
        strong, plain = ink.pen("page", ground, "bold"), ink.pen("page", ground)
        return Look(fill, strong, strong, plain, ink.pen("page", ground, "bold underline"))
    if tint:
        ground = ink.mix(ground, tint, strength)
    if fill == " ":
        colour = (
            "faint" if arrow == "·" else colour if (arrow in ARROWS and roomy) or tint else "dim"
        )
    quiet = ink.mix(ground, "text", 0.8 if tint else 0.45) if ink.blends else "faint"
    return Look(
        fill,
        ink.pen(colour, ground, "bold" * (fill == " " and arrow in ARROWS and roomy)),
        ink.pen("text", ground),
        ink.pen(quiet, ground),
        ink.pen("text", ground, "bold underline"),
    )
