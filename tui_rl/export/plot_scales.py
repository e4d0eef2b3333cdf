"""Gives Matplotlib's axes the scales of a `Plot`, so that their coordinates are its values."""

from collections.abc import Callable

import matplotlib.axis
import numpy as np
from matplotlib.ticker import AutoLocator, LogLocator

from tui_rl.arrays import Array
from tui_rl.export.style import number_text
from tui_rl.paint.axis import Axis, tick_text
from tui_rl.studies.plot import COMPRESSED, LOGARITHMIC, Series

_COLUMNS = 1000  # about as many as a picture has pixels across


def set_scale(setter: Callable[..., object], axis: Axis) -> None:
    """`setter` is the axes' `set_xscale` or `set_yscale`."""
    if axis.scale == COMPRESSED:
        setter("asinh", linear_width=axis.unit)
    else:
        setter("log" if axis.scale == LOGARITHMIC else "linear")


def use_automatic_ticks(drawn: matplotlib.axis.Axis) -> None:
    drawn.set_major_locator(LogLocator() if drawn.get_scale() == "log" else AutoLocator())
    drawn.set_major_formatter(lambda value, _: number_text(tick_text(value)))


def values_at(drawn: matplotlib.axis.Axis, axis: Axis, shares: Array) -> Array:
    """The inverse of `axis.share`. `drawn` has been given its scale."""
    transform = drawn.get_transform()
    low, high = transform.transform(np.array([axis.low, axis.high]))
    unpadded = (shares - axis.padding) / (1 - axis.padding)
    return transform.inverted().transform(low + (high - low) * unpadded)


def visible_points(series: Series, x_axis: Axis) -> Array:
    """Returns the indices of the points to draw, from left to right.

    A long curve keeps only its lowest and its highest point in each column of the picture.
    """
    order = np.argsort(series.x, kind="stable")
    if len(order) <= 4 * _COLUMNS:
        return order
    edges = np.searchsorted(x_axis.share(series.x[order]), np.linspace(0, 1, _COLUMNS + 1))
    kept = [0, len(order) - 1]
    first = 0
    for column in np.split(series.y[order], edges):
        if len(column):
            kept += [first + int(column.argmin()), first + int(column.argmax())]
        first += len(column)
    return order[np.unique(kept)]
