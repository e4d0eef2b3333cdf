"""The grid: fits cells to the room that there is, and scrolls when the map is larger."""

from functools import lru_cache
from itertools import chain

import numpy as np

from tui_rl.paint.lines import Line
from tui_rl.paint.palette import Palette
from tui_rl.text import squeezed
from tui_rl.ui.views.base import View, visible
from tui_rl.ui.views.cells import draw_cell, shown_values
from tui_rl.ui.views.scene import PLAIN, Mark, Scene, changed
from tui_rl.world.grid import ARROWS, FLOOR, START, GridWorld

_WIDEST = (3, 6, 9, 11, 13, 17, 19)  # for a cell of each height, to keep it roughly square
_MARGIN = 3  # for row numbers
_BITS = np.array([1, 2, 4, 8])


class GridView(View):
    def __init__(
        self, world: GridWorld, width: int, height: int, focus: int, numbered: bool = True
    ) -> None:
        height -= bool(world.wind.columns)  # a row under the grid shows each column's wind
        self.world = world
        self.cell = across, down = cell_size(world, width, height)
        row, column = world.place(focus)
        self.rows = visible(world.height, height // down, row)
        self.columns = visible(world.width, width // across, column)
        spare_x, spare_y = width - len(self.columns) * across, height - len(self.rows) * down
        self.numbered = numbered and spare_x >= _MARGIN and spare_y >= 1 and across >= 3
        self.x = (spare_x + _MARGIN * self.numbered) // 2  # where the first cell is drawn
        self.y = (spare_y + self.numbered) // 2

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
        cells = []
        for at, (state, ground, best, values) in enumerate(
            zip(states.tolist(), scene.grounds(palette, states), greedy, numbers, strict=True)
        ):
            kind, mark = world.cells[state], scene.marks.get(state, PLAIN)
            if kind != FLOOR and kind != START:
                ground, best = "page", 0
            elif counts and best and not mark.glyph:
                mark = _counted(mark, counts[at], across - (across > 3))
            shown = values if best else None
            cells.append(draw_cell(palette, self.cell, kind, ground, best, shown, mark))
        return self._assembled(palette, cells)

    def _assembled(self, palette: Palette, cells: list[list[Line]]) -> list[Line]:
        """The cells in their rows, with the rows' and columns' numbers and the columns' wind."""
        (across, down), wind = self.cell, self.world.wind
        margin = " " * self.x
        lines: list[Line] = [[] for _ in range(self.y)]
        if self.numbered:
            heads = (f"{column:>{(across + 1) // 2}}".ljust(across) for column in self.columns)
            lines[-1] = [palette.faint(margin + "".join(heads))]
        for index, row in enumerate(self.rows):
            these = cells[index * len(self.columns) : (index + 1) * len(self.columns)]
            for y, parts in enumerate(zip(*these, strict=True)):
                number = f"{row} " if self.numbered and y == (down - 1) // 2 else ""
                lines.append([palette.faint(number.rjust(self.x)), *chain.from_iterable(parts)])
        if wind.columns and wind.chance:
            pushes = (wind.columns[column] for column in self.columns)
            signs = (f"{ARROWS[wind.direction]}{push}"[-across:] if push else "" for push in pushes)
            lines.append([palette.accent(margin + "".join(sign.center(across) for sign in signs))])
        return lines


def cell_size(world: GridWorld, width: int, height: int) -> tuple[int, int]:
    across = width // world.width or 2
    down = max(1, min(height // world.height, len(_WIDEST), (across + 1) // 2))
    across = min(across, _WIDEST[down - 1] + (down == 1 and height >= world.height + 2))
    return (2 if world.height > height and across > 2 else across), down


@lru_cache(maxsize=8192)
def _counted(mark: Mark, count: int, room: int) -> Mark:
    return changed(mark, glyph=squeezed(count, room), before="", after="")
