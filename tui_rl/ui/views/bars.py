"""Upright bars that grow from zero, with an axis and a dotted line across them."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from textual.geometry import Region

from tui_rl.arrays import Array
from tui_rl.paint.palette import Palette
from tui_rl.paint.scale import axis_number
from tui_rl.ui.views.canvas import Canvas

AXIS_WIDTH = 5
_EIGHTHS = " ▁▂▃▄▅▆▇█"
_BRAILLE = 0x2800
_DOTS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))  # by column, then from the top


class Bars:
    """Zero lies between two rows, and a row stands for the same amount above it and below it."""

    def __init__(self, canvas: Canvas, top: int, rows: int, low: float, high: float) -> None:
        low, high = -round_up(-low), round_up(high)
        if low == high:
            high = 1.0
        self.canvas, self.top, self.rows = canvas, top, rows
        if low == -high:
            self.top, self.rows = top + rows % 2, rows - rows % 2
        above = round(self.rows * high / (high - low))
        self.above = min(max(above, high > 0), self.rows - (low < 0))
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
        edges += [self.above // 2] if self.above >= 6 and self.above % 2 == 0 else []
        edges += [self.above + below // 2] if below >= 6 and below % 2 == 0 else []
        ticks |= {edge - 1: ("▁", (self.above - edge) * self.unit) for edge in edges if edge}
        for row, (tick, value) in ticks.items():
            label = axis_number(float(f"{value:.3g}"))
            if len(label) >= AXIS_WIDTH:
                label = label.replace("0.", ".", 1)
            if len(label) < AXIS_WIDTH:
                canvas.write(x, self.top + row, label.rjust(AXIS_WIDTH - 1), palette.dim)
                canvas.write(x + AXIS_WIDTH - 1, self.top + row, tick, palette.faint)

    def zero_line(self, x: int, width: int) -> None:
        row, line = (self.above - 1, "▁") if self.above else (0, "▔")
        self.canvas.write(x, self.top + row, line * width, self.canvas.palette.frame)

    def bar(self, x: int, width: int, value: float, colour: str) -> None:
        if not math.isfinite(value):
            return
        palette, eighths = self.canvas.palette, round(abs(value) / self.unit * 8)
        if not eighths:  # a value of about zero still shows its colour
            row, line = (self.above - 1, "▁") if self.above else (0, "▔")
            self.canvas.write(x, self.top + row, line * width, palette.pen(colour))
        for done in range(0, eighths, 8):
            part = min(8, eighths - done)
            y = self.top + self.above + (-1 - done // 8 if value > 0 else done // 8)
            if value > 0:
                self.canvas.write(x, y, _EIGHTHS[part] * width, palette.pen(colour))
            else:  # there are no blocks that hang from the top, so the rest of the cell is drawn
                pen = palette.pen(colour, look="reverse")
                self.canvas.write(x, y, _EIGHTHS[8 - part] * width, pen)
            cells = [(column, y) for column in range(x, x + width)]
            if part >= 4:
                self._solid |= dict.fromkeys(cells, colour)
            if part < 8 and width > 1:
                self._tips.update(cells)

    def line(self, xs: Sequence[float], values: Sequence[float], colour: str) -> None:
        """Through those points. It leaves the tips of wide bars, so that their heights show."""
        palette = self.canvas.palette
        rows = tuple(self.above - value / self.unit for value in values)
        for (x, row), dots in _dotted(tuple(xs), rows, self.rows).items():
            cell = x, self.top + row
            if cell in self._tips:
                continue
            pen = palette.pen(colour, self._solid.get(cell, ""), "bold")
            if cell in self._solid and not palette.depth:
                pen = palette.pen(self._solid[cell], look="reverse")
            self.canvas.write(*cell, chr(_BRAILLE + dots), pen)


@lru_cache(maxsize=32)
def _dotted(
    xs: tuple[float, ...], rows: tuple[float, ...], height: int
) -> dict[tuple[int, int], int]:
    """The Braille dots of each cell that the line crosses."""
    halves = np.arange(math.floor(2 * xs[0] - 0.5), math.floor(2 * xs[-1]) + 1)
    quarters = np.interp((halves + 0.5) / 2, xs, rows) * 4
    cells: dict[tuple[int, int], int] = {}
    for half, quarter in zip(halves.tolist(), quarters.tolist(), strict=True):
        if math.isfinite(quarter):
            row, dot = divmod(min(max(int(quarter), 0), 4 * height - 1), 4)
            cells[half // 2, row] = cells.get((half // 2, row), 0) | _DOTS[half % 2][dot]
    return cells


def round_up(size: float) -> float:
    """To a round number, so that an axis seldom changes. Nothing below zero counts."""
    if size <= 1e-9:
        return 0.0
    unit = 10.0 ** math.floor(math.log10(size))
    return next(step * unit for step in (1, 1.5, 2, 3, 5, 10) if step * unit >= size * (1 - 1e-9))


def extremes(*parts: Array | Sequence[float]) -> tuple[float, float]:
    """The least and the greatest of the finite values, and of zero."""
    values = np.concatenate([[0.0], *map(np.ravel, parts)])
    values = values[np.isfinite(values)]
    return float(values.min()), float(values.max())


def bar_area(slot: Region) -> tuple[int, int]:
    """The column and the width of a bar, with a gap between it and its neighbours."""
    gap = 0 if slot.width == 1 else max(1, slot.width // 3)
    return slot.x + gap // 2, slot.width - gap


def bar_colour(palette: Palette) -> str:
    return palette.mix("high", "accent", 0.25) if palette.blends else "faint"
