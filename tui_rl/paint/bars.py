"""Bar charts in block characters."""

from collections.abc import Sequence

import numpy as np

from tui_rl.arrays import Array
from tui_rl.paint.axis import Axis, drawable, y_axis_in_rows
from tui_rl.paint.dots import SPACE, texts
from tui_rl.paint.lines import Line
from tui_rl.paint.palette import Palette, Pen
from tui_rl.studies.plot import LINEAR, Axes, Plot, Series
from tui_rl.text import fixed_within

GUTTER = 7  # the labels and the axis, left of the bars
EIGHTHS = " ▁▂▃▄▅▆▇█"  # by the number of eighths of a cell that are filled
_BLOCKS = np.array([ord(block) for block in EIGHTHS], np.uint32)


def axis_for_bars(charts: Sequence[Array], scale: str, rows: int) -> Axis:
    """Makes one axis for all the charts. It cuts off an early plunge, as a plot's axis does."""
    series = tuple(Series("", np.arange(len(values)), values) for values in charts)
    plot = Plot(series, "", "", Axes(y_scale=scale))
    rises_from_zero = not any((values < 0).any() for values in charts)
    if rises_from_zero and scale == LINEAR:  # or else a small change would look like a large one
        plot = plot._replace(levels=(("", 0.0),))
    axis = y_axis_in_rows(plot, rows)
    if axis.low < 0 and rises_from_zero:
        # The ticks are then at the feet of their rows, not at the middles.
        return axis._replace(low=0.0, high=axis.high - axis.low)
    return axis


def bars(values: Array, axis: Axis, pen: Pen, rows: int) -> list[Line]:
    """Draws a column for each value. An arrow marks one that is cut off."""
    shares = axis.share(drawable(values))
    eighths = 1 + np.rint(np.nan_to_num(shares).clip(0, 1) * (8 * rows - 1)).astype(int)
    eighths_below_row = 8 * np.arange(rows)[::-1, None]
    codes = _BLOCKS[(eighths - eighths_below_row).clip(0, 8)]
    if axis.low == 0:
        codes[-1, values == 0] = ord("_")
    codes[:, np.isnan(shares)] = SPACE
    codes[-1, shares < -1e-9] = ord("↓")
    codes[0, shares > 1 + 1e-9] = ord("↑")
    return [[pen(text)] for text in texts(codes)]


def bar_chart(palette: Palette, values: Array, scale: str, pen: Pen, rows: int) -> list[Line]:
    """Draws the bars with their axis."""
    if rows < 1:
        return []
    axis = axis_for_bars([values], scale, rows)
    labels = [""] * rows
    for value, text in axis.ticks:
        row = min(max(int((1 - axis.share(value)) * rows - 1e-6), 0), rows - 1)
        labels[row] = text if len(text) < GUTTER else fixed_within(value, 4, GUTTER - 1)
    tick = "▁" if axis.low == 0 and scale == LINEAR else "┤"
    return [
        [palette.dim(label.rjust(GUTTER - 1)), palette.frame(tick if label else "│"), *line]
        for label, line in zip(labels, bars(values, axis, pen, rows), strict=True)
    ]
