"""The grid: fits cells to the room that there is, and scrolls when the map is larger."""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from tui_rl.paint.lines import Line
from tui_rl.paint.palette import SHADES, Palette
from tui_rl.text import squeezed
from tui_rl.ui.panes.cells import PLAIN, Mark, draw_cell, shown_values
from tui_rl.world.dynamics import Array
from tui_rl.world.model import ARROWS, FLOOR, START, World

_WIDEST = (3, 6, 9, 11, 13, 17, 19)  # for a cell of each height, to keep it roughly square
_MARGIN = 3  # for row numbers
_BITS = np.array([1, 2, 4, 8])


@dataclass
class Scene:
    """What the grid shows. Arrays are by state."""

    world: World
    q: Array  # gives the arrows and the numbers
    known: Array  # False where there is nothing to show
    shading: Array
    span: tuple[float, float]  # the ends of the ramp
    focus: int  # kept in view
    ramp: str = "high"
    numbers: bool = True  # where the cells have room for them
    errors: Array | None = None  # written in place of q,
    best: Array | None = None  # and of max q
    counts: Array | None = None  # written in place of the arrows
    marks: dict[int, Mark] = field(default_factory=dict)

    def mark(self, state: int, **changes: object) -> None:
        self.marks[state] = _changed(self.marks.get(state, PLAIN), **changes)


_changed = lru_cache(maxsize=1024)(Mark._replace)


class Viewport(NamedTuple):
    cell: tuple[int, int]
    rows: range
    columns: range
    x: int  # where the first cell is drawn
    y: int
    numbered: bool

    @classmethod
    def fit(
        cls, world: World, width: int, height: int, focus: int, numbered: bool = True
    ) -> "Viewport":
        height -= bool(world.wind.columns)  # a row under the grid shows each column's wind
        across, down = cell_size(world, width, height)
        row, column = world.place(focus)
        rows = _visible(world.height, height // down, row)
        columns = _visible(world.width, width // across, column)
        spare_x, spare_y = width - len(columns) * across, height - len(rows) * down
        numbered = numbered and spare_x >= _MARGIN and spare_y >= 1 and across >= 3
        x, y = (spare_x + _MARGIN * numbered) // 2, (spare_y + numbered) // 2
        return cls((across, down), rows, columns, x, y, numbered)

    def state_at(self, world: World, x: int, y: int) -> int | None:
        row, column = (y - self.y) // self.cell[1], (x - self.x) // self.cell[0]
        if 0 <= row < len(self.rows) and 0 <= column < len(self.columns):
            return self.rows[row] * world.width + self.columns[column]
        return None

    @property
    def bottom(self) -> int:
        return self.y + len(self.rows) * self.cell[1]


def cell_size(world: World, width: int, height: int) -> tuple[int, int]:
    across = width // world.width or 2
    down = max(1, min(height // world.height, len(_WIDEST), (across + 1) // 2))
    across = min(across, _WIDEST[down - 1] + (down == 1 and height >= world.height + 2))
    return (2 if world.height > height and across > 2 else across), down


def draw_grid(ink: Palette, scene: Scene, view: Viewport) -> list[Line]:
    world, across = scene.world, view.cell[0]
    states = (np.array(view.rows)[:, None] * world.width + np.array(view.columns)).ravel()
    q, known = scene.q[states], scene.known[states]
    greedy = ((q == q.max(axis=1, keepdims=True)) @ _BITS * known).tolist()
    low, high = scene.span
    with np.errstate(invalid="ignore"):
        share = np.nan_to_num(
            (scene.shading[states] - low) / (high - low) if high > low else known / 2
        )
    levels = np.where(known, np.rint(share.clip(0, 1) * (SHADES - 1)), SHADES).astype(int).tolist()
    grounds = [*(ink.shade(level, scene.ramp) for level in range(SHADES)), "page"]
    numbers = shown_values(
        q if scene.errors is None else scene.errors[states],
        q.max(axis=1) if scene.best is None else scene.best[states],
        view.cell if scene.numbers and scene.counts is None else (1, 1),
    )

    counts = None if scene.counts is None else scene.counts[states].tolist()
    cells = []
    for at, (state, level, best, values) in enumerate(
        zip(states.tolist(), levels, greedy, numbers, strict=True)
    ):
        kind, mark = world.cells[state], scene.marks.get(state, PLAIN)
        if kind != FLOOR and kind != START:
            level, best = SHADES, 0
        elif counts and best and not mark.glyph:
            mark = _counted(mark, counts[at], across - (across > 3))
        cells.append(
            draw_cell(ink, view.cell, kind, grounds[level], best, values if best else None, mark)
        )
    return _assembled(ink, world, view, cells)


@lru_cache(maxsize=8192)
def _counted(mark: Mark, count: int, room: int) -> Mark:
    return _changed(mark, glyph=squeezed(count, room), before="", after="")


def _assembled(ink: Palette, world: World, view: Viewport, cells: list[list[Line]]) -> list[Line]:
    """The cells in their rows, with the rows' and columns' numbers and the columns' wind."""
    across, down = view.cell
    lines: list[Line] = [[] for _ in range(view.y)]
    if view.numbered:
        heads = "".join(f"{column:>{(across + 1) // 2}}".ljust(across) for column in view.columns)
        lines[-1] = [ink.faint(" " * view.x + heads)]
    for index, row in enumerate(view.rows):
        these = cells[index * len(view.columns) : (index + 1) * len(view.columns)]
        for y, parts in enumerate(zip(*these, strict=True)):
            number = f"{row} " if view.numbered and y == (down - 1) // 2 else ""
            lines.append([ink.faint(number.rjust(view.x)), *chain.from_iterable(parts)])
    if world.wind.columns and world.wind.chance:
        pushes = (world.wind.columns[column] for column in view.columns)
        signs = (
            f"{ARROWS[world.wind.direction]}{push}"[-across:] if push else "" for push in pushes
        )
        lines.append([ink.accent(" " * view.x + "".join(sign.center(across) for sign in signs))])
    return lines


def _visible(total: int, room: int, focus: int) -> range:
    """Scrolls by half a view at a time, so that the map holds still between jumps."""
    if total <= room:
        return range(total)
    half = max(1, room // 2)
    first = min(max(0, (focus - half // 2) // half * half), total - room)
    return range(first, first + room)
