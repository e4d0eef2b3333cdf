"""Draws one cell of the grid, at any size."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from tui_rl.arrays import Array
from tui_rl.paint.lines import Line, stretches
from tui_rl.paint.palette import Palette
from tui_rl.text import squeezed
from tui_rl.ui.views.cell_styles import SOLID, TEXTURED, look_of
from tui_rl.ui.views.scene import Mark
from tui_rl.world.grid import LEFT, OFFSETS, RIGHT, START

_GLYPH, _BEST, _REST, _WRITTEN = range(4)  # their places in a Look
Word = tuple[int, str, int]  # its column, its text and its pen


def shown_values(q: Array, best: Array, size: tuple[int, int]) -> list[tuple[float, ...] | None]:
    """What each cell has room for, rounded as shown so that most cells come from the cache."""
    width, height = size
    if width < 5 or height < 2:
        return [None] * len(q)
    if width < 9 or height < 3:
        q = best[:, None]
    with np.errstate(divide="ignore", invalid="ignore"):
        whole = np.maximum(np.floor(np.log10(np.abs(q))) + 1, 0)
        room = _room(width, q.shape[1])
        scale = 10.0 ** (room - ((q < 0) | (room > 3)) - whole - 1).clip(0, 3)
    return list(map(tuple, (np.rint(q * scale) / scale).tolist()))


@lru_cache(maxsize=8192)
def draw_cell(
    palette: Palette,
    size: tuple[int, int],
    kind: str,
    ground: str,
    greedy: int,
    values: tuple[float, ...] | None,
    mark: Mark,
) -> list[Line]:
    """`greedy` is a set of actions as bits, 0 if unvisited. `values` is all four, or the best."""
    (width, height), arrow = size, _arrow(greedy)
    look = look_of(palette, kind, ground, arrow, mark.tint, mark.strength, mark.cursor, width >= 3)
    rows = _signs(
        size, kind, greedy, len(values or ()), mark.glyph, mark.before, mark.after, mark.cursor
    )
    if values:
        middle, rows = (height - 1) // 2, list(rows)
        for action, value in enumerate(values):
            if len(values) == 1:
                row, word = middle + 1, _only_value(value, width)
            else:
                pen = (
                    _WRITTEN if action == mark.written else _BEST if greedy >> action & 1 else _REST
                )
                row, word = middle + OFFSETS[action][0], _value(value, action, width, pen)
            rows[row] = (word, *rows[row])
    fill = TEXTURED[kind][0] if kind in TEXTURED and mark.strength != 1 else " "
    blank = _REST if values else _GLYPH
    return [[look[pen](text) for text, pen in _set_row(width, fill, blank, row)] for row in rows]


@lru_cache(maxsize=1024)
def _signs(
    size: tuple[int, int],
    kind: str,
    greedy: int,
    numbers: int,
    glyph: str,
    before: str,
    after: str,
    cursor: bool,
) -> Sequence[tuple[Word, ...]]:
    """For each row of a cell that holds that many `numbers`, all but those."""
    width, height = size
    middle, centre = (height - 1) // 2, (width - 1) // 2
    signs, usual = [], "" if kind in TEXTURED else kind if kind in SOLID else _arrow(greedy)
    if numbers > 1:
        usual = _arrow(greedy)
        signs.append((0, 0, START if kind == START else ""))
    elif kind == START and greedy and width >= 2 and not (cursor and width < 5):
        usual = START + _arrow(greedy)
    glyph = glyph or usual
    signs.append((middle, centre - len(glyph) // 2, glyph))
    if width >= 3 and numbers > 1:
        signs += [(height - 1, 1, before), (height - 1, width - 2, after)]
    elif width >= 3:
        signs += [(middle, centre - 1, before), (middle, centre + 1, after)]
    if width >= 3 and cursor:
        for row, ends in ({0: "┌┐", height - 1: "└┘"} if height > 1 else {0: "[]"}).items():
            signs += [(row, 0, ends[0]), (row, width - 1, ends[1])]
    return [
        tuple((column, text, _GLYPH) for at, column, text in signs if at == row and text)
        for row in range(height)
    ]


@lru_cache(maxsize=8192)
def _value(value: float, action: int, width: int, pen: int) -> Word:
    """One of four, placed around the arrow."""
    text, centre, apart = _number(value, _room(width, 4)), (width - 1) // 2, int(width >= 15)
    beside = {LEFT: centre - len(text) - apart, RIGHT: centre + 1 + apart}
    return beside.get(action, centre - len(text) // 2), text, pen


def _only_value(value: float, width: int) -> Word:
    text = _number(value, _room(width, 1))
    return (width - len(text)) // 2, text, _REST


@lru_cache(maxsize=8192)
def _set_row(width: int, fill: str, blank: int, words: tuple[Word, ...]) -> list[tuple[str, int]]:
    """Stretches of text, each with its pen. Later words are set over earlier ones."""
    line, pens = fill * width, [blank] * width
    for column, text, pen in words:
        text = text[:width]
        first = max(0, min(column, width - len(text)))
        line = line[:first] + text + line[first + len(text) :]
        pens[first : first + len(text)] = [pen] * len(text)
    return [(line[first:last], pens[first]) for first, last in stretches(pens)]


@lru_cache(maxsize=8192)
def _number(value: float, room: int) -> str:
    """A number with no sign leaves that place free, so that neighbours do not run together."""
    if room == 3:  # -127 is better crowded than lost
        return squeezed(value, 3 if -99.5 < value < 999.5 else 4)
    return squeezed(value, room - (value > 0))


def _room(width: int, numbers: int) -> int:
    """Characters for each number, leaving a gap between one cell's and the next's."""
    return 3 if width == 9 and numbers > 1 else 4 if width < 13 else 5 if width < 17 else 6


def _arrow(greedy: int) -> str:
    """By the set of greedy actions. A tie of two points between them; a wider tie is a cross."""
    return "·↑↓↕←↖↙+→↗↘+↔+++"[greedy]
