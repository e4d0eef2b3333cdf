"""Upright bars that grow from zero, with an axis and a dotted line across them."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from textual.geometry import Region

from tui_rl.arrays import Array
from tui_rl.paint.bars import EIGHTHS
from tui_rl.paint.dots import BRAILLE
from tui_rl.paint.palette import Palette, Pen
from tui_rl.paint.scale import axis_number
from tui_rl.ui.views.canvas import Canvas

AXIS_WIDTH = 5
_DOTS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))  # by column, then from the top


class Bars:
    """Zero lies between two rows, and a row stands for the same amount above it and below it."""

    def __init__(self, canvas: Canvas, top: int, rows: int, low: float, high: float) -> None:
        low, high = -round_up(-low), round_up(high)
        if low == high:
            high = 1.0
        self.canvas, self.top, self.rows = canvas, top, rows
        if low == -high and rows % 2:  # the two sides of zero need as many rows each
            self.top += 1
            self.rows -= 1
        fewest_above = 1 if high > 0 else 0
        most_above = self.rows - 1 if low < 0 else self.rows
        above = round(self.rows * high / (high - low))
        self.above = min(max(above, fewest_above), most_above)
        below = self.rows - self.above
        self.unit = max(high / max(self.above, 1), -low / max(below, 1))
        self._solid: dict[tuple[int, int], str] = {}  # the colour where a bar fills most of a cell
        self._tips: set[tuple[int, int]] = set()

    @property
    def highest(self) -> float:
        return self.above * self.unit

    def axis(self, x: int) -> None:
        """A label belongs to the edge of its row along which its tick lies."""
        canvas, palette = self.canvas, self.canvas.palette
        ticks = {0: ("▔", self.highest)}
        below = self.rows - self.above
        edges = [self.rows, self.above]
        for first_row, rows in ((0, self.above), (self.above, below)):
            if rows >= 6 and rows % 2 == 0:  # a tall side has a tick halfway
                edges.append(first_row + rows // 2)
        for edge in edges:
            if edge:
                ticks[edge - 1] = ("▁", (self.above - edge) * self.unit)
        for row, (tick, value) in ticks.items():
            label = axis_number(float(f"{value:.3g}"))
            if len(label) >= AXIS_WIDTH:
                label = label.replace("0.", ".", 1)
            if len(label) < AXIS_WIDTH:
                canvas.write(x, self.top + row, label.rjust(AXIS_WIDTH - 1), palette.dim)
                canvas.write(x + AXIS_WIDTH - 1, self.top + row, tick, palette.faint)

    def zero_line(self, x: int, width: int) -> None:
        self._along_zero(x, width, self.canvas.palette.frame)

    def _along_zero(self, x: int, width: int, pen: Pen) -> None:
        if self.above:
            self.canvas.write(x, self.top + self.above - 1, "▁" * width, pen)
        else:
            self.canvas.write(x, self.top, "▔" * width, pen)

    def bar(self, x: int, width: int, value: float, colour: str) -> None:
        if not math.isfinite(value):
            return
        palette = self.canvas.palette
        eighths = round(abs(value) / self.unit * 8)
        if not eighths:  # a value of about zero still shows its colour
            self._along_zero(x, width, palette.pen(colour))
        for done in range(0, eighths, 8):
            part = min(8, eighths - done)
            if value > 0:
                y = self.top + self.above - 1 - done // 8
                self.canvas.write(x, y, EIGHTHS[part] * width, palette.pen(colour))
            else:  # there are no blocks that hang from the top, so the rest of the cell is drawn
                y = self.top + self.above + done // 8
                pen = palette.pen(colour, look="reverse")
                self.canvas.write(x, y, EIGHTHS[8 - part] * width, pen)
            cells = [(column, y) for column in range(x, x + width)]
            if part >= 4:
                self._solid |= dict.fromkeys(cells, colour)
            if part < 8 and width > 1:
                self._tips.update(cells)

    def line(self, xs: Sequence[float], values: Sequence[float], colour: str) -> None:
        """Draws a line through those points, but not over the tips of wide bars."""
        palette = self.canvas.palette
        rows = tuple(self.above - value / self.unit for value in values)
        for (x, row), dots in _dotted(tuple(xs), rows, self.rows).items():
            cell = x, self.top + row
            if cell in self._tips:
                continue
            pen = palette.pen(colour, self._solid.get(cell, ""), "bold")
            if cell in self._solid and not palette.depth:
                pen = palette.pen(self._solid[cell], look="reverse")
            self.canvas.write(*cell, chr(BRAILLE + dots), pen)


@lru_cache(maxsize=32)
def _dotted(
    xs: tuple[float, ...], rows: tuple[float, ...], height: int
) -> dict[tuple[int, int], int]:
    """Returns the Braille dots of each cell that the line crosses."""
    halves = np.arange(math.floor(2 * xs[0] - 0.5), math.floor(2 * xs[-1]) + 1)
    quarters = np.interp((halves + 0.5) / 2, xs, rows) * 4
    cells: dict[tuple[int, int], int] = {}
    for half, quarter in zip(halves.tolist(), quarters.tolist(), strict=True):
        if math.isfinite(quarter):
            row, dot = divmod(min(max(int(quarter), 0), 4 * height - 1), 4)
            cells[half // 2, row] = cells.get((half // 2, row), 0) | _DOTS[half % 2][dot]
    return cells


def round_up(size: float) -> float:
    """Rounds up to a round number, so that an axis seldom changes. A negative size gives 0."""
    if size <= 1e-9:
        return 0.0
    unit = 10.0 ** math.floor(math.log10(size))
    return next(step * unit for step in (1, 1.5, 2, 3, 5, 10) if step * unit >= size * (1 - 1e-9))


def extremes(*parts: Array | Sequence[float]) -> tuple[float, float]:
    """Returns the least and the greatest of the finite values and zero."""
    values = np.concatenate([[0.0], *map(np.ravel, parts)])
    values = values[np.isfinite(values)]
    return float(values.min()), float(values.max())


def bar_area(slot: Region) -> tuple[int, int]:
    """Returns the column and the width of a bar, leaving a gap between it and its neighbours."""
    gap = 0 if slot.width == 1 else max(1, slot.width // 3)
    return slot.x + gap // 2, slot.width - gap


def bar_colour(palette: Palette) -> str:
    return palette.mix("high", "accent", 0.25) if palette.blends else "faint"
