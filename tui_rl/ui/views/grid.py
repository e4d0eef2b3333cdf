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
        if numbered:
            self.cell = labelled_cell_size(world, width, height)
        else:
            self.cell = cell_size(world, width, height)
        cell_width, cell_height = self.cell
        height -= _wind_rows(world)
        row, column = world.place(focus)
        self.rows = visible(world.height, height // cell_height, row)
        self.columns = visible(world.width, width // cell_width, column)
        spare_x = width - len(self.columns) * cell_width
        spare_y = height - len(self.rows) * cell_height
        margin = _margin(world)
        self.numbered = numbered and spare_x >= margin and spare_y >= 1 and cell_width >= 3
        if self.numbered:
            spare_y -= 1
        else:
            margin = 0
        self.has_key = numbered and spare_y >= 1 and width >= _NARROWEST_KEY
        self.has_scale = self.has_key and spare_y >= 2
        spare_y -= int(self.has_key) + int(self.has_scale)
        self.x = (spare_x + margin) // 2  # where the first cell is drawn
        self.has_gap = self.has_key and spare_y >= 1  # between the grid and its key
        self.y = (spare_y - int(self.has_gap)) // 2 + int(self.numbered)

    def state_at(self, x: int, y: int) -> int | None:
        row, column = (y - self.y) // self.cell[1], (x - self.x) // self.cell[0]
        if 0 <= row < len(self.rows) and 0 <= column < len(self.columns):
            return self.rows[row] * self.world.width + self.columns[column]
        return None

    def draw(self, palette: Palette, scene: Scene) -> list[Line]:
        world, cell_width = self.world, self.cell[0]
        states = (np.array(self.rows)[:, None] * world.width + np.array(self.columns)).ravel()
        greedy = (scene.greedy(states) @ _BITS).tolist()
        numbers = shown_values(
            scene.action_numbers(states),
            scene.state_numbers(states),
            self.cell if scene.numbers and scene.counts is None else (1, 1),
        )
        counts = None if scene.counts is None else scene.counts[states].tolist()
        known = scene.known[states].tolist()
        count_width = cell_width - 1 if cell_width > 3 else cell_width
        cells = []
        for index, (state, ground, best, values) in enumerate(
            zip(states.tolist(), scene.grounds(palette, states), greedy, numbers, strict=True)
        ):
            kind, mark = world.cells[state], scene.marks.get(state, PLAIN)
            has_values = known[index]
            if kind != FLOOR and kind != START:
                ground, best, has_values = "page", 0, False
            elif counts and has_values and not mark.glyph:
                mark = _counted(mark, counts[index], count_width)
            if kind == FLOOR and not scene.shows_values:
                ground = _chequered(palette, *world.place(state))
            shown = values if has_values else None
            cells.append(draw_cell(palette, self.cell, kind, ground, best, shown, mark))
        return self._assembled(palette, cells) + self._key_lines(palette, scene)

    def _key_lines(self, palette: Palette, scene: Scene) -> list[Line]:
        lines: list[Line] = []
        if self.has_gap:
            lines.append([])
        if self.has_key:
            has_agent = any(mark.glyph == AGENT for mark in scene.marks.values())
            lines.append(
                sign_key(
                    palette,
                    self.world,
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
        """Puts the cells in rows, with the rows' and columns' numbers and the columns' wind."""
        cell_width, cell_height = self.cell
        wind = self.world.wind
        margin = " " * self.x
        lines: list[Line] = [[] for _ in range(self.y)]
        if self.numbered:
            lines[-1] = [palette.faint(margin + _column_numbers(self.columns, self.cell))]
        count, blank = len(self.columns), palette.faint(margin)
        for index, row in enumerate(self.rows):
            row_cells = cells[index * count : (index + 1) * count]
            for y, parts in enumerate(zip(*row_cells, strict=True)):
                is_numbered = self.numbered and y == (cell_height - 1) // 2
                label = palette.faint(f"{row} ".rjust(self.x)) if is_numbered else blank
                lines.append([label, *chain.from_iterable(parts)])
        if wind.columns and wind.chance:
            pushes = (wind.columns[column] for column in self.columns)
            signs = (
                f"{ARROWS[wind.direction]}{push}"[-cell_width:] if push else "" for push in pushes
            )
            row_text = margin + "".join(sign.center(cell_width) for sign in signs)
            if row_text.startswith(" " * 6):
                row_text = " wind" + row_text[5:]
            lines.append([palette.accent(row_text)])
        return lines


def cell_size(world: GridWorld, width: int, height: int) -> tuple[int, int]:
    """Finds the largest cells with which the map fits, or small ones with which it scrolls."""
    height -= _wind_rows(world)
    cell_width = width // world.width or 2
    cell_height = max(1, min(height // world.height, _TALLEST_CELL, (cell_width + 1) // 2))
    if cell_height == 1 and cell_width >= WIDE_ROW and world.height <= height:
        return WIDE_ROW, 1
    cell_width = min(cell_width, _FLATTEST_CELL * cell_height)
    if world.height > height:  # the map scrolls
        cell_width = min(cell_width, 2)
    return cell_width, cell_height


@lru_cache(maxsize=64)
def labelled_cell_size(world: GridWorld, width: int, height: int) -> tuple[int, int]:
    """Cells give up room to the labels round the grid, unless they would then show less."""

    def detail(size: tuple[int, int]) -> tuple[int, int, bool]:
        cell_width, cell_height = size
        value_rows = min(cell_height, 2) if value_count(size) else 0
        return min(cell_width, 3), value_rows, value_count(size) > 1 and cell_width >= 15

    largest = cell_size(world, width, height)
    for rows in range(LABEL_ROWS, 0, -1):
        size = cell_size(world, max(1, width - _margin(world)), height - rows)
        if detail(size) == detail(largest) and size[0] <= largest[0]:
            return size
    return largest


def labelled_size(world: GridWorld, cell: tuple[int, int]) -> tuple[int, int]:
    """Returns the room that the map takes with such cells and all its labels."""
    height = world.height * cell[1] + _wind_rows(world) + LABEL_ROWS
    return world.width * cell[0] + _margin(world), height


@lru_cache(maxsize=16)
def _column_numbers(columns: range, cell: tuple[int, int]) -> str:
    return "".join(str(column).rjust(centre_of(cell) + 1).ljust(cell[0]) for column in columns)


def _chequered(palette: Palette, row: int, column: int) -> str:
    """With no shading by value, alternate grounds keep the cells apart."""
    return palette.mix("page", "faint", 0.12 if (row + column) % 2 else 0.24)


def _margin(world: GridWorld) -> int:
    """Returns the width that the rows' numbers take."""
    return len(str(world.height - 1)) + 1


def _wind_rows(world: GridWorld) -> int:
    """A row under the grid shows each column's wind."""
    return 1 if world.wind.columns else 0


@lru_cache(maxsize=8192)
def _counted(mark: Mark, count: int, room: int) -> Mark:
    return changed(mark, glyph=squeezed(count, room), before="", after="")
