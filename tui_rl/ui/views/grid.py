"""The grid: fits cells to the room that there is, and scrolls when the map is larger."""

from functools import lru_cache
from itertools import chain

import numpy as np

from tui_rl.paint.lines import Line, centred, clipped
from tui_rl.paint.palette import Palette
from tui_rl.text import squeezed
from tui_rl.ui.views.base import View, visible
from tui_rl.ui.views.cells import WIDE_ROW, centre_of, draw_cell, shown_values, value_count
from tui_rl.ui.views.grid_key import ramp_key, sign_key
from tui_rl.ui.views.scene import AGENT, PLAIN, Mark, Scene, changed
from tui_rl.world.grid import ARROWS, FLOOR, START, GridWorld

_TALLEST_CELL = 9
_FLATTEST_CELL = 5  # columns for each row; a square cell has about 2
_NARROWEST_KEY = 34
LABEL_ROWS = 3  # the columns' numbers above the grid, and the key and the colour scale below
_BITS = np.array([1, 2, 4, 8])


class GridView(View):
    def __init__(
        self, world: GridWorld, width: int, height: int, focus: int, numbered: bool = True
    ) -> None:
        self.world, self.width = world, width
        self.cell = across, down = (
            labelled_cell_size(world, width, height)
            if numbered
            else cell_size(world, width, height)
        )
        height -= _wind_rows(world)
        row, column = world.place(focus)
        self.rows = visible(world.height, height // down, row)
        self.columns = visible(world.width, width // across, column)
        spare_x, spare_y = width - len(self.columns) * across, height - len(self.rows) * down
        margin = _margin(world)
        self.numbered = numbered and spare_x >= margin and spare_y >= 1 and across >= 3
        spare_y -= self.numbered
        self.has_key = numbered and spare_y >= 1 and width >= _NARROWEST_KEY
        self.has_scale = self.has_key and spare_y >= 2
        spare_y -= self.has_key + self.has_scale
        self.x = (spare_x + margin * self.numbered) // 2  # where the first cell is drawn
        self.has_gap = self.has_key and spare_y >= 1  # between the grid and its key
        self.y = (spare_y - self.has_gap) // 2 + self.numbered

    def state_at(self, x: int, y: int) -> int | None:
        row, column = (y - self.y) // self.cell[1], (x - self.x) // self.cell[0]
        if 0 <= row < len(self.rows) and 0 <= column < len(self.columns):
            return self.rows[row] * self.world.width + self.columns[column]
        return None

    def draw(self, palette: Palette, scene: Scene) -> list[Line]:
        world, across = self.world, self.cell[0]
        states = (np.array(self.rows)[:, None] * world.width + np.array(self.columns)).ravel()
        greedy = (scene.greedy(states) @ _BITS).tolist()
        numbers = shown_values(
            scene.action_numbers(states),
            scene.state_numbers(states),
            self.cell if scene.numbers and scene.counts is None else (1, 1),
        )
        counts = None if scene.counts is None else scene.counts[states].tolist()
        known = scene.known[states].tolist()
        cells = []
        for at, (state, ground, best, values) in enumerate(
            zip(states.tolist(), scene.grounds(palette, states), greedy, numbers, strict=True)
        ):
            kind, mark = world.cells[state], scene.marks.get(state, PLAIN)
            has_values = known[at]
            if kind != FLOOR and kind != START:
                ground, best, has_values = "page", 0, False
            elif counts and has_values and not mark.glyph:
                mark = _counted(mark, counts[at], across - (across > 3))
            if kind == FLOOR and not scene.shows_values:
                ground = _chequered(palette, *world.place(state))
            shown = values if has_values else None
            cells.append(draw_cell(palette, self.cell, kind, ground, best, shown, mark))
        lines = self._assembled(palette, cells)
        if self.has_gap:
            lines.append([])
        if self.has_key:
            has_agent = any(mark.glyph == AGENT for mark in scene.marks.values())
            lines.append(
                sign_key(
                    palette,
                    world,
                    has_agent,
                    scene.shows_arrows,
                    scene.path,
                    scene.signs,
                    self.width,
                    scene.glow,
                )
            )
        if self.has_scale:
            name = f"shading: {scene.quantity}" if self.width >= 48 else scene.quantity
            scale = clipped(ramp_key(palette, scene, name), self.width)
            lines.append(centred(palette, scale, self.width))
        return lines

    def _assembled(self, palette: Palette, cells: list[list[Line]]) -> list[Line]:
        """The cells in their rows, with the rows' and columns' numbers and the columns' wind."""
        (across, down), wind = self.cell, self.world.wind
        margin = " " * self.x
        lines: list[Line] = [[] for _ in range(self.y)]
        if self.numbered:
            lines[-1] = [palette.faint(margin + _column_numbers(self.columns, self.cell))]
        count, blank = len(self.columns), palette.faint(margin)
        for index, row in enumerate(self.rows):
            for y, parts in enumerate(
                zip(*cells[index * count : (index + 1) * count], strict=True)
            ):
                is_numbered = self.numbered and y == (down - 1) // 2
                label = palette.faint(f"{row} ".rjust(self.x)) if is_numbered else blank
                lines.append([label, *chain.from_iterable(parts)])
        if wind.columns and wind.chance:
            pushes = (wind.columns[column] for column in self.columns)
            signs = (f"{ARROWS[wind.direction]}{push}"[-across:] if push else "" for push in pushes)
            row_text = margin + "".join(sign.center(across) for sign in signs)
            if row_text.startswith(" " * 6):
                row_text = " wind" + row_text[5:]
            lines.append([palette.accent(row_text)])
        return lines


def cell_size(world: GridWorld, width: int, height: int) -> tuple[int, int]:
    """The largest cells with which the map fits, or small ones with which it scrolls."""
    height -= _wind_rows(world)
    across = width // world.width or 2
    down = max(1, min(height // world.height, _TALLEST_CELL, (across + 1) // 2))
    if down == 1 and across >= WIDE_ROW and world.height <= height:
        return WIDE_ROW, 1
    across = min(across, _FLATTEST_CELL * down)
    return (2 if world.height > height and across > 2 else across), down


@lru_cache(maxsize=64)
def labelled_cell_size(world: GridWorld, width: int, height: int) -> tuple[int, int]:
    """Cells give up room to the labels round the grid, unless they would then show less."""

    def detail(size: tuple[int, int]) -> tuple[int, int, bool]:
        across, down = size
        value_rows = min(down, 2) if value_count(size) else 0
        return min(across, 3), value_rows, value_count(size) > 1 and across >= 15

    largest = cell_size(world, width, height)
    for rows in range(LABEL_ROWS, 0, -1):
        size = cell_size(world, max(1, width - _margin(world)), height - rows)
        if detail(size) == detail(largest) and size[0] <= largest[0]:
            return size
    return largest


def labelled_size(world: GridWorld, cell: tuple[int, int]) -> tuple[int, int]:
    """The room that the map takes with such cells and all its labels."""
    height = world.height * cell[1] + _wind_rows(world) + LABEL_ROWS
    return world.width * cell[0] + _margin(world), height


@lru_cache(maxsize=16)
def _column_numbers(columns: range, cell: tuple[int, int]) -> str:
    return "".join(str(column).rjust(centre_of(cell) + 1).ljust(cell[0]) for column in columns)


def _chequered(palette: Palette, row: int, column: int) -> str:
    """With no shading by value, alternate grounds keep the cells apart."""
    return palette.mix("page", "faint", 0.12 if (row + column) % 2 else 0.24)


def _margin(world: GridWorld) -> int:
    """For the rows' numbers."""
    return len(str(world.height - 1)) + 1


def _wind_rows(world: GridWorld) -> int:
    """A row under the grid shows each column's wind."""
    return 1 if world.wind.columns else 0


@lru_cache(maxsize=8192)
def _counted(mark: Mark, count: int, room: int) -> Mark:
    return changed(mark, glyph=squeezed(count, room), before="", after="")
