"""Draws one cell of the grid, at any size."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from tui_rl.arrays import Array
from tui_rl.paint.lines import Line, stretches
from tui_rl.paint.palette import Palette
from tui_rl.text import squeezed
from tui_rl.ui.views.cell_styles import SOLID, TEXTURED, cursor_corners, look_of
from tui_rl.ui.views.scene import AGENT, Mark, changed
from tui_rl.ui.views.small_numbers import never_zero
from tui_rl.world.grid import ARROWS, DOWN, GOAL, LEFT, RIGHT, START, UP

WIDE_ROW = 8  # the width from which a cell of one row has its value beside its arrow
TIE, UNVISITED = "◇", "·"
_GLYPH, _BEST, _REST, _WRITTEN, _PATH, _EDGE = range(6)  # their places in a Look
_JOINTS = " ╹╻┃╸┛┓┫╺┗┏┣━┻┳╋"  # by the set of sides that a path crosses, as bits

Size = tuple[int, int]
Word = tuple[int, str, int]  # its column, its text and its pen


def value_count(size: Size) -> int:
    """Counts the values that a cell has room for: none, the best, or all four."""
    width, height = size
    if (width >= 15 and height >= 3) or (width >= 13 and height >= 4):
        return 4
    least_width = 5 if height > 1 else WIDE_ROW
    return 1 if width >= least_width else 0


def centre_of(size: Size) -> int:
    """Returns the column of the arrow. In a cell of one row, the arrow makes way for the value."""
    width, height = size
    return 1 if height == 1 and width >= WIDE_ROW else (width - 1) // 2


def shown_values(q: Array, best: Array, size: Size) -> list[tuple[float, ...] | None]:
    """Returns each cell's values, rounded as shown so that most cells come from the cache."""
    count = value_count(size)
    if not count:
        return [None] * len(q)
    values = q if count == 4 else best[:, None]
    with np.errstate(all="ignore"):
        digits = np.floor(np.log10(np.abs(values))) + 1
        decimals = (_room(size[0], count) - 2 - np.maximum(digits, 0)).clip(0, 3)
        rounded = np.rint(values * 10.0**decimals) / 10.0**decimals
    rounded = np.where(rounded == 0, values, rounded)  # a small value must not become 0
    return list(map(tuple, rounded.tolist()))


@lru_cache(maxsize=8192)
def draw_cell(
    palette: Palette,
    size: Size,
    kind: str,
    ground: str,
    greedy: int,
    values: tuple[float, ...] | None,
    mark: Mark,
) -> list[Line]:
    """`greedy` is a set of actions as bits, 0 if unvisited. `values` is all four, or the best."""
    width, height = size
    # The goal keeps its colour under the agent, unless there is no room to draw them both.
    is_goal_shared = kind == GOAL and mark.glyph == AGENT and width > 1
    tint, strength = ("", 0.0) if is_goal_shared else (mark.tint, mark.strength)
    arrow = _arrows(greedy, 1)
    look = look_of(palette, kind, ground, arrow, tint, strength, mark.cursor, width >= 3, mark.path)
    rows = list(_signs(size, kind, greedy, changed(mark, tint="", strength=0.0, written=None)))
    middle = (height - 1) // 2
    if values and height == 1:
        text = f" {_number(values[0], _room(width, 1))} "
        rows[0] = _with_value_beside(rows[0], (width - len(text), text, _REST))
    elif values and len(values) == 1:
        is_crossed = bool(mark.sides >> DOWN & 1)
        rows[middle + 1] += (_only_value(values[0], width, is_crossed),)
    elif values:
        for action, value in enumerate(values):
            if action == mark.written:
                pen = _WRITTEN
            elif greedy >> action & 1:
                pen = _BEST
            else:
                pen = _REST
            row = middle - 1 if action in (UP, RIGHT) else middle + 1
            rows[row] += (_one_of_four(value, action, width, pen),)
    fill = TEXTURED[kind][0] if kind in TEXTURED and strength != 1 else " "
    blank = _REST if values else _GLYPH
    return [[look[pen](text) for text, pen in _set_row(width, fill, blank, row)] for row in rows]


@lru_cache(maxsize=2048)
def _signs(size: Size, kind: str, greedy: int, mark: Mark) -> Sequence[tuple[Word, ...]]:
    """Returns everything but the values, for each row of a cell."""
    width, height = size
    middle, centre = (height - 1) // 2, centre_of(size)
    rows: list[list[Word]] = [[] for _ in range(height)]
    if value_count(size) == 4 and kind not in TEXTURED:  # edges keep each cell's values together
        for row in rows:
            row.append((width - 1, "▕", _EDGE))
        if height > 3:
            rows[-1].append((0, "▁" * width, _EDGE))
    _add_path(rows, width, mark.sides)

    glyph = _glyph(size, kind, greedy, mark)
    first = max(0, centre - (len(glyph) - 1) // 2)
    is_on_path = mark.path and not mark.glyph and kind not in SOLID
    rows[middle].append((first, glyph, _PATH if is_on_path else _GLYPH))
    if first > 0:
        rows[middle].append((first - 1, mark.before, _GLYPH))
    if first + len(glyph) < width and width >= 3:
        rows[middle].append((first + len(glyph), mark.after, _GLYPH))
    if width >= 3 and mark.cursor:
        for y, ends in cursor_corners(height).items():
            rows[y] += [(0, ends[0], _GLYPH), (width - 1, ends[1], _GLYPH)]
    return [tuple(word for word in row if word[1]) for row in rows]


def _with_value_beside(row: tuple[Word, ...], value: Word) -> tuple[Word, ...]:
    """The value is set over the path's line, and under every other sign."""
    line = [word for word in row if word[1].startswith("━")]
    return (*line, value, *(word for word in row if word not in line))


def _add_path(rows: list[list[Word]], width: int, sides: int) -> None:
    """Adds a line from the middle of the cell to each of those sides."""
    middle, centre = (len(rows) - 1) // 2, centre_of((width, len(rows)))
    if sides >> UP & 1:
        for row in rows[:middle]:
            row.append((centre, "┃", _PATH))
    if sides >> DOWN & 1:
        for row in rows[middle + 1 :]:
            row.append((centre, "┃", _PATH))
    if sides >> LEFT & 1:
        rows[middle].append((0, "━" * centre, _PATH))
    if sides >> RIGHT & 1:
        rows[middle].append((centre + 1, "━" * (width - centre - 1), _PATH))


def _glyph(size: Size, kind: str, greedy: int, mark: Mark) -> str:
    """Chooses what stands in the middle of the cell."""
    width, height = size
    room = width - 2 if mark.cursor and width >= 3 else width
    gap = " " if room >= 5 and height > 1 else ""
    if mark.glyph == AGENT and kind in SOLID:
        if room == 1:
            return kind if kind == GOAL else AGENT
        return AGENT + gap + kind
    if mark.glyph:
        return mark.glyph
    if kind == START and greedy.bit_count() == 1 and not mark.sides and room >= 3:
        return START + gap + _arrows(greedy, 1)
    if kind in SOLID:
        return kind
    # In a cell of one row, an arrowhead would take the place of all of an upright line.
    is_upright = height == 1 and mark.sides == 1 << UP | 1 << DOWN and mark.heading in "▲▼"
    if mark.heading and not is_upright:
        return mark.heading
    if mark.sides:
        return _JOINTS[mark.sides]
    return "" if kind in TEXTURED else _arrows(greedy, room)


def _arrows(greedy: int, room: int) -> str:
    """Writes the greedy action, or two tied ones if they fit, or else the sign for a tie."""
    arrows = "".join(arrow for action, arrow in enumerate(ARROWS) if greedy >> action & 1)
    if len(arrows) > 2 or (len(arrows) == 2 and room < 4):
        return TIE
    return arrows or UNVISITED


@lru_cache(maxsize=8192)
def _one_of_four(value: float, action: int, width: int, pen: int) -> Word:
    """Each value follows its own arrow, in a corner, which leaves the middle free for the path."""
    centre, room = (width - 1) // 2, _room(width, 4)
    gap = " " if width >= 17 else ""
    text = ARROWS[action] + gap + _number(value, room)
    if action in (UP, LEFT):
        return max(0, centre - 2 - room - len(gap)), text, pen
    offset = 2 if width >= 15 else 1
    return centre + offset, text, pen


@lru_cache(maxsize=8192)
def _only_value(value: float, width: int, is_crossed: bool) -> Word:
    """The value stands aside for the path, if there is room."""
    text, centre = _number(value, _room(width, 1)), (width - 1) // 2
    if is_crossed and centre + len(text) < width:
        return centre + 1, text, _REST
    return max(0, centre - len(text) // 2), text, _PATH if is_crossed else _REST


@lru_cache(maxsize=8192)
def _set_row(width: int, fill: str, blank: int, words: tuple[Word, ...]) -> list[tuple[str, int]]:
    """Returns stretches of text, each with its pen. Later words cover earlier ones."""
    line, pens = fill * width, [blank] * width
    for column, text, pen in words:
        text = text[:width]
        first = max(0, min(column, width - len(text)))
        line = line[:first] + text + line[first + len(text) :]
        pens[first : first + len(text)] = [pen] * len(text)
    return [(line[first:last], pens[first]) for first, last in stretches(pens)]


def _number(value: float, room: int) -> str:
    """A number with no sign leaves that place free, so that all have as many digits."""
    width = room - 1 if value >= 0.01 else room  # a smaller value needs every place
    return never_zero(squeezed(value, width), value, room + 1)


def _room(width: int, count: int) -> int:
    """Counts the characters for each number, leaving a gap between one cell's and the next's."""
    width_for_five, width_for_six = (9, 13) if count == 1 else (17, 21)
    if width >= width_for_six:
        return 6
    return 5 if width >= width_for_five else 4
