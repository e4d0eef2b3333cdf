"""How a plot is divided into panels, and how its curves are coloured and labelled."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.paint.axis import Axis, cut_off, tick_text
from tui_rl.paint.palette import SERIES, SHAPES, Palette, series_role
from tui_rl.studies.plot import COMPRESSED, Plot, Series
from tui_rl.td.settings import SETTINGS
from tui_rl.text import printable

# Beyond the palette's own, in its columns: dark, light, 16 colours on dark, 16 colours on light.
_MORE_COLOURS = (
    ("#ff5a4d", "#e0261c", "bright_red", "bright_red"),
    ("#58c43c", "#0097a7", "green", "bright_blue"),
    ("#eef1f6", "#22262e", "cyan", "bright_black"),
    ("#b08968", "#d857c8", "yellow", "bright_magenta"),
)
_SHAPES = SHAPES + "□▼△+"
STYLES = len(_SHAPES)
MOST_MIXED = 8  # curves of several families that can share one panel
_NEAR_LEFT_EDGE = 0.08  # as a share of the x axis
_MOST_PADDING = 0.25  # as a share of the x axis
_LABEL_COST = 1000  # of covering another label
_WORD = re.compile(r"\S+(?: [-\d∞]\S*)?")  # a number stays with the name of its setting


class Curve(NamedTuple):
    number: int  # its position in the plot's series
    series: Series
    label: str  # without the words that the panel's title has
    style: int


class Group(NamedTuple):
    """The curves of one panel."""

    title: str
    curves: list[Curve]


def style_colour(palette: Palette, style: int) -> str:
    style %= STYLES
    if style < SERIES:
        return palette.colours[series_role(style)]
    return palette.colour_from(_MORE_COLOURS[style - SERIES])


def style_shape(style: int) -> str:
    return _SHAPES[style % STYLES]


def groups(plot: Plot) -> list[Group]:
    """Makes one panel, or small multiples if there are too many curves to follow in one."""
    families: dict[int, list[int]] = {}
    for number, series in enumerate(plot.series):
        families.setdefault(series.family, []).append(number)
    total = len(plot.series)
    if total <= MOST_MIXED:
        return [one_group(plot)]
    members = list(families.values()) if len(families) <= total / 2 else [list(range(total))]
    panels = []
    for numbers in members:
        parts = np.array_split(numbers, math.ceil(len(numbers) / STYLES))
        panels += [_group(plot, part.tolist()) for part in parts]
    return panels


def one_group(plot: Plot) -> Group:
    return _group(plot, range(len(plot.series)))


def _group(plot: Plot, numbers: Sequence[int]) -> Group:
    members = [plot.series[number] for number in numbers]
    title, labels = _shared_words([printable(series.label) for series in members])
    styles = [
        index if series.style is None else series.style for index, series in enumerate(members)
    ]
    if len({style % STYLES for style in styles}) < len(styles):
        styles = list(range(len(members)))
    return Group(title, list(map(Curve, numbers, members, labels, styles)))


def _shared_words(labels: list[str]) -> tuple[str, list[str]]:
    """Finds the words that begin or end three or more labels alike, and takes them out."""
    if len(labels) < 3:
        return "", labels
    words = [_WORD.findall(label) for label in labels]
    first: list[str] = []
    last: list[str] = []
    while min(map(len, words)) > 1 and len({label[0] for label in words}) == 1:
        first.append(words[0][0])
        words = [label[1:] for label in words]
    while min(map(len, words)) > 1 and len({label[-1] for label in words}) == 1:
        last.insert(0, words[0][-1])
        words = [label[:-1] for label in words]
    if not first and not last:
        return "", labels
    return " ".join(first + last).rstrip(",:"), [" ".join(label).rstrip(",") for label in words]


def x_title(plot: Plot) -> str:
    setting = SETTINGS.get(plot.x_label)
    return setting.symbol if setting else printable(plot.x_label)


def y_title(plot: Plot) -> str:
    scale = "compressed scale" if plot.axes.y_scale == COMPRESSED else ""
    return ", ".join(filter(None, (printable(plot.y_label), scale)))


def cut_off_notes(plot: Plot, axis: Axis) -> list[str]:
    below, above = cut_off(plot.series, axis)
    notes = [] if below is None else [f"↓ cut off, down to {tick_text(below, 3)}"]
    if above is not None:
        is_unbounded = any(series.has_diverged for series in plot.series)
        notes.append("↑ cut off" if is_unbounded else f"↑ cut off, up to {tick_text(above, 3)}")
    return notes


def divergence_notes(plot: Plot, group: Group) -> list[str]:
    """Names the curves that diverged, since labels at minima have no room to say so."""
    names = [curve.label for curve in group.curves if curve.series.has_diverged]
    return [f"diverged at some {x_title(plot)}: {', '.join(names)}"] if names else []


def end_label(curve: Curve) -> str:
    return f"{curve.label} diverged".lstrip() if curve.series.has_diverged else curve.label


def last_share(series: Series, axis: Axis) -> float:
    """Returns the height at which a curve ends, from 0 to 1, as the mean of its last values."""
    values = series.y[np.isfinite(series.y)]
    if not len(values):
        return 1.0
    last = np.clip(values[-max(1, len(values) // 100) :], axis.low, axis.high)
    return float(axis.share(last.mean()))


def is_labelled_at_minima(plot: Plot, group: Group) -> bool:
    """The ends of U-shaped sweeps crowd together or leave the plot, but their minima are apart."""

    def is_u_shaped(y: Array) -> bool:
        values = y[np.isfinite(y)]
        return len(values) > 2 and 0 < int(values.argmin()) < len(values) - 1

    count = sum(is_u_shaped(curve.series.y) for curve in group.curves)
    has_values = all(np.isfinite(curve.series.y).any() for curve in group.curves)
    return plot.is_sweep and has_values and count > max(2, len(group.curves) / 2)


def minimum_of(series: Series, x_axis: Axis, y_axis: Axis) -> tuple[float, float]:
    """Returns a curve's lowest point as shares of the two axes."""
    lowest = np.where(np.isfinite(series.y), series.y, np.inf).argmin()
    x, y = np.clip([x_axis.share(series.x[lowest]), y_axis.share(series.y[lowest])], 0, 1)
    return float(x), float(y)


def highest_minimum_first(curves: Sequence[Curve]) -> list[Curve]:
    """A label prefers to stand under its point, so this order keeps crowded ones in order."""
    return sorted(curves, key=lambda curve: -np.nanmin(curve.series.y))


def with_room_for_minima(group: Group, x_axis: Axis, y_axis: Axis, character: float) -> Axis:
    """Minima near the left edge are crowded, so their labels get room to the left of the curves.

    `character` is the share of the axis that one character takes.
    """
    widths = [
        (len(curve.label) + 3) * character
        for curve in group.curves
        if minimum_of(curve.series, x_axis, y_axis)[0] < _NEAR_LEFT_EDGE
    ]
    return x_axis._replace(padding=min(max(widths, default=0.0), _MOST_PADDING))


def spread_out(wanted: Sequence[float], gap: float, low: float, high: float) -> list[float]:
    """Finds places in the same order and as near as possible to `wanted`, at least `gap` apart."""
    order = sorted(range(len(wanted)), key=wanted.__getitem__)
    # Less `gap` for each earlier label, the places need only ascend. Runs that do not are pooled.
    pools: list[list[float]] = []
    for rank, index in enumerate(order):
        pools.append([wanted[index] - rank * gap])
        while len(pools) > 1 and _mean(pools[-2]) > _mean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    highest = high - (len(wanted) - 1) * gap
    starts = [max(low, min(_mean(pool), highest)) for pool in pools for _ in pool]
    places = [0.0] * len(wanted)
    for rank, index in enumerate(order):
        places[index] = starts[rank] + rank * gap
    return places


def clear_place(
    taken: Array, point: tuple[float, float], size: tuple[int, int], row_height: float
) -> tuple[int, int]:
    """Finds the top row and left column for a label near `point`, and marks them as taken.

    `taken` is a grid with the cost of covering each cell. `point` is a row and a column, `size` is
    rows and columns, and `row_height` is in columns.
    """
    height, width = min(size[0], taken.shape[0]), min(size[1], taken.shape[1])
    # A summed-area table gives the cost of what the label would cover, at every place at once.
    sums = np.pad(taken.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    covered = sums[height:, width:] - sums[:-height, width:]
    covered = covered - sums[height:, :-width] + sums[:-height, :-width]
    rows, columns = np.indices(covered.shape)
    down = (rows + (height - 1) / 2 - point[0]) * row_height
    across = np.abs(columns + (width - 1) / 2 - point[1])
    distance = np.hypot(down, np.maximum(across - width / 2, 0)) + across / 5
    cost = covered + distance + (down < 0) * row_height / 2  # under a minimum reads best
    row, column = divmod(int(cost.argmin()), cost.shape[1])
    taken[row : row + height, max(0, column - 1) : column + width + 1] = _LABEL_COST
    return row, column


def _mean(values: list[float]) -> float:
    return sum(values) / len(values)
