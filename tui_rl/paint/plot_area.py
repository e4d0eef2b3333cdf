"""The inside of a plot in the terminal: curves, marks, and the labels that stand among them."""

from collections.abc import Sequence

import numpy as np
from rich.segment import Segment

from tui_rl.arrays import Array
from tui_rl.paint import dots
from tui_rl.paint.axis import Axis, drawable
from tui_rl.paint.lines import Line, clipped, width_of
from tui_rl.paint.palette import Palette
from tui_rl.paint.plot_layout import Curve, clear_place, style_colour, style_shape
from tui_rl.studies.plot import Series

_TURN = 2  # cells that a curve keeps before one that coincides with it has its turn
_ROW_HEIGHT = 3  # in columns, when a label's distance from its point is measured


class PlotArea:
    def __init__(self, palette: Palette, x: Axis, y: Axis, width: int, height: int) -> None:
        self.palette, self.x, self.y, self.width, self.height = palette, x, y, width, height
        self._codes = np.full((height, width), dots.SPACE, np.uint32)
        self._colour_indexes = np.zeros((height, width), np.intp)  # indexes into self._colours
        self._colours = [("faint", "")]  # each with its look
        self._is_tinted = np.zeros((height, width), bool)
        self._tint = ""
        self._labels: list[tuple[int, int, Line]] = []
        self._covering_costs: Array | None = None

    def row_of(self, share: float) -> int:
        return min(max(int((1 - share) * self.height), 0), self.height - 1)

    def column_of(self, share: float) -> int:
        return min(max(int(share * self.width), 0), self.width - 1)

    def add_level(self, value: float) -> None:
        self._codes[self.row_of(self.y.share(value))] = ord("┈")

    def add_event(self, x: float) -> None:
        self._codes[:, self.column_of(self.x.share(x))] = ord("┊")

    def add_band(self, curve: Curve) -> None:
        """Draws the band as a faint background, so that it hides no curve."""
        series = curve.series
        if series.low is None or series.high is None or not self.palette.blends:
            return
        low = dots.extent(*self._shares(series, series.low), self.width)[0]
        high = dots.extent(*self._shares(series, series.high), self.width)[1]
        # A band that is mostly thinner than a row would only show as scattered blocks.
        if np.mean((high - low) * self.height > 1.5) < 0.5:
            return
        middles = 1 - (np.arange(self.height)[:, None] + 0.5) / self.height
        self._is_tinted = (middles >= low[::2]) & (middles <= high[::2])
        self._tint = self.palette.tint(style_colour(self.palette, curve.style))

    def add_curves(self, curves: Sequence[Curve], chosen: int | None, is_sweep: bool) -> None:
        if not curves:
            return
        first_colour = len(self._colours)
        for curve in curves:
            look = "bold" if curve.number == chosen else ""
            self._colours.append((style_colour(self.palette, curve.style), look))
        points = [self._shares(curve.series, curve.series.y) for curve in curves]
        extents = [dots.extent(x, y, self.width) for x, y in points]
        layers = np.array([dots.dots_between(low, high, self.height) for low, high in extents])
        self._add_in_turns(layers, first_colour)
        is_marked = np.zeros(self._codes.shape, bool)
        for index, curve in enumerate(curves):
            if is_sweep:
                x, y = self._separate_points(*points[index])
            else:
                x, y = self._spaced_points(extents[index], index, len(curves))
            if is_sweep or len(curves) > 1:
                self._add_marks(x, y, style_shape(curve.style), first_colour + index, is_marked)
        for index, (low, high) in enumerate(extents):
            self._add_arrow(low < -1e-9, high >= 0, -1, "↓", first_colour + index)
            self._add_arrow(high > 1 + 1e-9, low <= 1, 0, "↑", first_colour + index)

    def add_label(self, label: Line, x_share: float, y_share: float, reach: int = 999) -> None:
        """Puts the label within `reach` rows of that point, where it covers least."""
        if self._covering_costs is None:
            # Covering a mark costs most, then a curve, and a dotted line costs next to nothing.
            kinds = [
                self._codes == dots.SPACE,
                self._colour_indexes == 0,
                (self._codes & ~np.uint32(0xFF)) == dots.BRAILLE,
            ]
            self._covering_costs = np.select(kinds, [0.0, 0.1, 5.0], 8.0)
        label = clipped(label, self.width)
        top = max(0, self.row_of(y_share) - reach)
        nearby = self._covering_costs[top : self.row_of(y_share) + reach + 1]
        point = (self.row_of(y_share) - top, self.column_of(x_share))
        row, column = clear_place(nearby, point, (1, width_of(label)), _ROW_HEIGHT)
        self._labels.append((top + row, column, label))

    def lines(self) -> list[Line]:
        backgrounds = ("", self._tint)
        pens = [
            self.palette.pen(colour, on, look)
            for colour, look in self._colours
            for on in backgrounds
        ]
        lines = dots.coloured(self._codes, 2 * self._colour_indexes + self._is_tinted, pens)
        for row, column, label in self._labels:
            cuts = [column, column + width_of(label), self.width]
            before, _, *after = Segment.divide(lines[row], cuts)
            lines[row] = [*before, *label, *(segment for part in after for segment in part)]
        return lines

    def _shares(self, series: Series, values: Array) -> tuple[Array, Array]:
        x, y = self.x.share(series.x), self.y.share(drawable(values))
        if (x[1:] < x[:-1]).any():
            order = np.argsort(x)
            return x[order], y[order]
        return x, y

    def _add_in_turns(self, layers: Array, first_colour: int) -> None:
        """A cell has one colour, so the curves that cross it take turns along the row."""
        rows, columns = np.nonzero(layers.any(axis=0))
        cells = layers[:, rows, columns]
        ranks = (cells != 0).cumsum(axis=0, dtype=np.int16)
        turn = columns // _TURN % ranks[-1]
        owner = (ranks > turn).argmax(axis=0)
        bits = cells[owner, np.arange(len(owner))]
        self._codes[rows, columns] = dots.BRAILLE + bits.astype(np.uint32)
        self._colour_indexes[rows, columns] = first_colour + owner

    def _separate_points(self, x: Array, y: Array) -> tuple[Array, Array]:
        """Marks in neighbouring cells would replace the line between them."""
        is_apart = np.diff(x, prepend=-1, append=2) * self.width > 3
        is_kept = (is_apart[1:] & is_apart[:-1]) | (np.arange(len(x)) % 4 == 3)
        return x[is_kept], y[is_kept]

    def _spaced_points(
        self, extent: tuple[Array, Array], position: int, total: int
    ) -> tuple[Array, Array]:
        """Chooses where a curve shows its shape: more often if it has no colour to tell it by."""
        spacing = max(total, 30 if self.palette.depth else 12)
        first = int((position + 0.5) * min(spacing, self.width) / total)
        columns = np.arange(first, self.width, spacing)
        low, high = extent
        return (columns + 0.5) / self.width, (low[2 * columns] + high[2 * columns]) / 2

    def _add_marks(self, x: Array, y: Array, shape: str, colour: int, is_marked: Array) -> None:
        in_view = (np.abs(x - 0.5) <= 0.5 + 1e-9) & (np.abs(y - 0.5) <= 0.5 + 1e-9)
        for index in np.flatnonzero(in_view).tolist():
            cell = self.row_of(y[index]), self.column_of(x[index])
            if not is_marked[cell] or (index + colour) % 2:  # marks that coincide take turns too
                self._codes[cell] = ord(shape)
                self._colour_indexes[cell] = colour
                is_marked[cell] = True

    def _add_arrow(
        self, is_beyond: Array, is_within: Array, row: int, arrow: str, colour: int
    ) -> None:
        """Marks where a curve last crosses an edge of the plot, or its end if it stays outside."""
        if is_beyond.any():
            crosses = is_beyond & is_within
            column = np.flatnonzero(crosses if crosses.any() else is_beyond)[-1] // 2
            self._codes[row, column] = ord(arrow)
            self._colour_indexes[row, column] = colour
