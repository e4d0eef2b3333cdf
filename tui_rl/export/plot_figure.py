"""A `Plot` drawn by Matplotlib. Import this only when a file is asked for."""

import math
import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tui_rl.arrays import Array
from tui_rl.paint import dots
from tui_rl.paint import plot_layout as layout
from tui_rl.paint.axis import Axis, drawable, x_axis, y_axis
from tui_rl.paint.palette import palette_for
from tui_rl.paint.plot_layout import Curve, Group
from tui_rl.studies.plot import Plot
from tui_rl.text import printable

_PALETTE = palette_for(dark=False)
_DIM = _PALETTE.colours["dim"]
# A curve has the same shape as in the terminal: Matplotlib's name for it, and whether it is filled.
_MARKERS = {
    "●": ("o", True),
    "▲": ("^", True),
    "◆": ("D", True),
    "■": ("s", True),
    "○": ("o", False),
    "◇": ("D", False),
    "□": ("s", False),
    "▼": ("v", True),
    "△": ("^", False),
    "+": ("P", True),
}
_DASHES = ("-", (0, (5, 2)), (0, (1.5, 1.5)), "-.")
_GRID = (90, 160)  # rows and columns in which labels look for a clear place
_LONGEST_LABEL = 44
_CHARACTER = 0.075  # inches that a character of a label takes, roughly


def new_figure(width: float, height: float) -> Figure:
    return Figure(figsize=(width, height), dpi=160, layout="constrained")


def plot_figure(plot: Plot) -> Figure:
    groups = layout.groups(plot)
    if len(groups) == 1:
        figure = new_figure(8, 5)
        draw_plot_on(figure.subplots(), plot)
        return figure
    across = 2 if len(groups) <= 4 else 3
    down = math.ceil(len(groups) / across)
    figure = new_figure(5.5 * across, 0.7 + 3.4 * down)
    for number, group in enumerate(groups, 1):
        axes = figure.add_subplot(down, across, number)
        _draw_group(axes, plot, group)
        axes.set_title(group.title, loc="left", fontsize=10, parse_math=False)
    heading = "\n".join(filter(None, map(printable, (plot.title, plot.method))))
    figure.suptitle(heading, x=0.01, ha="left", fontsize=12, parse_math=False)
    return figure


def draw_plot_on(axes: Axes, plot: Plot) -> None:
    """All of the plot's series in one panel, under its title."""
    group = layout.one_group(plot)
    _draw_group(axes, plot, group)
    details = " · ".join(filter(None, (group.title, printable(plot.method))))
    title = textwrap.fill(printable(plot.title), 80)
    axes.set_title(title, loc="left", fontsize=12, pad=26 if details else 14, parse_math=False)
    _write(axes, details, (0, 1), (0, 12), color=_DIM, fontsize=9)


def _draw_group(axes: Axes, plot: Plot, group: Group) -> None:
    """Everything is drawn as shares of the two axes, so that scales are the terminal's own."""
    x, y = x_axis(plot, 10 if _inches(axes)[0] > 5 else 5), y_axis(plot, 8)
    at_minima = layout.is_labelled_at_minima(plot, group)
    if at_minima:
        x = layout.with_room_for_minima(group, x, y, _CHARACTER / _inches(axes)[0])
    _draw_frame(axes, plot, x, y)
    families = list(dict.fromkeys(curve.series.family for curve in group.curves))
    has_dashes = 1 < len(families) <= len(group.curves) / 2
    for position, curve in enumerate(group.curves):
        dashes = families.index(curve.series.family) % len(_DASHES) if has_dashes else 0
        _draw_curve(axes, plot, curve, (x, y), dashes, (position + 0.5) / len(group.curves))
    for name, value in plot.levels:
        if y.low <= value <= y.high:
            axes.axhline(y.share(value), color=_DIM, lw=1, ls=":")
            _write(axes, name, (0, y.share(value)), (4, 3), color=_DIM, fontsize=8.5)
    for name, value in plot.events:
        if x.low <= value <= x.high:
            axes.axvline(x.share(value), color=_DIM, lw=1, ls=":")
            _write(axes, name, (x.share(value), 1), (4, -12), color=_DIM, fontsize=8.5)
    notes = layout.cut_off_notes(plot._replace(series=tuple(c.series for c in group.curves)), y)
    if at_minima:
        _label_minima(axes, group, x, y)
        notes += layout.divergence_notes(plot, group)
    else:
        _label_ends(axes, group, y)
    _write(axes, "    ".join(notes).replace(" -", " −"), (0, 0), (0, -44), color=_DIM, fontsize=8.5)


def _draw_frame(axes: Axes, plot: Plot, x: Axis, y: Axis) -> None:
    margin = 0.015 * plot.is_sweep  # for the marks at the ends
    axes.set(xlim=(-margin, 1 + margin), ylim=(-0.005, 1.005))
    for drawn, axis in ((axes.xaxis, x), (axes.yaxis, y)):
        places = [axis.share(value) for value, _ in axis.ticks]
        is_words = axis is x and plot.x_words
        texts = [printable(text) if is_words else text.replace("-", "−") for _, text in axis.ticks]
        drawn.set_ticks(places, texts, parse_math=False)
    axes.set_xlabel(layout.x_title(plot), parse_math=False)
    axes.set_ylabel(textwrap.fill(layout.y_title(plot), 48), parse_math=False)
    axes.grid(axis="y", alpha=0.2)
    axes.spines[["top", "right"]].set_visible(False)


def _draw_curve(
    axes: Axes, plot: Plot, curve: Curve, scales: tuple[Axis, Axis], dashes: int, phase: float
) -> None:
    """`phase` shifts the curve's marks along it, so that curves that coincide all show."""
    series, colour = curve.series, layout.style_colour(_PALETTE, curve.style)
    order = np.argsort(series.x)
    x = scales[0].share(series.x[order])

    def heights(values: Array) -> Array:
        # Matplotlib's renderer overflows on points that are very far outside the picture.
        return np.asarray(np.clip(scales[1].share(drawable(values[order])), -1e3, 1e3))

    y = heights(series.y)
    if series.low is not None and series.high is not None:
        low, high = heights(series.low), heights(series.high)
        is_readable = (high - low < 2) & (np.abs(y - 0.5) < 2)
        axes.fill_between(x, low, high, is_readable.tolist(), color=colour, alpha=0.15, lw=0)
    marker, is_filled = _MARKERS[layout.style_shape(curve.style)]
    marked = np.searchsorted(x, (np.arange(5) + phase) / 5).clip(0, len(x) - 1)
    axes.plot(
        x,
        y,
        color=colour,
        lw=1.5,
        ls=_DASHES[dashes],
        marker=marker,
        markersize=3.5 if plot.is_sweep else 4.5,
        markerfacecolor=colour if is_filled else "white",
        markevery=None if plot.is_sweep or len(x) < 10 else marked.tolist(),
    )
    margin = -axes.get_xlim()[0]
    for edge, is_beyond, arrow in ((0, y < -1e-9, "↓"), (1, y > 1 + 1e-9, "↑")):
        crosses = (is_beyond[1:] != is_beyond[:-1]) & np.isfinite(np.diff(y))
        for at in np.flatnonzero(crosses)[-1:]:
            crossing = x[at] + (x[at + 1] - x[at]) * (edge - y[at]) / (y[at + 1] - y[at])
            place = ((crossing + margin) / (1 + 2 * margin), edge)
            _write(axes, arrow, place, (-3, 2) if edge else (3, 3), colour, 9)


def _label_ends(axes: Axes, group: Group, y: Axis) -> None:
    ends = [layout.last_share(curve.series, y) for curve in group.curves]
    gap = min(0.19 / _inches(axes)[1], 1 / max(len(ends), 1))
    for curve, place in zip(group.curves, layout.spread_out(ends, gap, 0.01, 1), strict=True):
        if layout.end_label(curve):
            _write_label(axes, curve, layout.end_label(curve), (1.008, place))


def _label_minima(axes: Axes, group: Group, x: Axis, y: Axis) -> None:
    rows, columns = _GRID
    taken = np.zeros(_GRID)
    middles = 1 - (np.arange(rows)[:, None] + 0.5) / rows
    for curve in group.curves:
        order = np.argsort(curve.series.x)
        points = x.share(curve.series.x[order]), y.share(drawable(curve.series.y[order]))
        low, high = dots.extent(*points, columns // 2)
        taken[(middles >= low - 1 / rows) & (middles <= high + 1 / rows)] = 2
    width, height = _inches(axes)
    for curve in layout.highest_minimum_first(group.curves):
        across, up = layout.minimum_of(curve.series, x, y)
        size = (
            round(0.17 / height * rows),
            round(_CHARACTER * (len(curve.label) + 2) / width * columns),
        )
        point = (1 - up) * rows, across * columns
        row, column = layout.clear_place(taken, point, size, height / rows / (width / columns))
        _write_label(axes, curve, curve.label, (column / columns, 1 - (row + size[0] / 2) / rows))


def _write_label(axes: Axes, curve: Curve, text: str, place: tuple[float, float]) -> None:
    if len(text) > _LONGEST_LABEL:
        text = f"{text[: _LONGEST_LABEL // 2]}…{text[-_LONGEST_LABEL // 2 :]}"
    axes.annotate(
        f"{layout.style_shape(curve.style)} {text}",
        place,
        xycoords="axes fraction",
        color=layout.style_colour(_PALETTE, curve.style),
        fontsize=9,
        va="center",
        bbox={"facecolor": "white", "alpha": 0.75, "lw": 0, "pad": 0.5},
        parse_math=False,
    )


def _write(
    axes: Axes,
    text: str,
    place: tuple[float, float],
    offset: tuple[float, float],
    color: str,
    fontsize: float,
) -> None:
    """`place` is in shares of the axes, and `offset` in points."""
    if text:
        axes.annotate(
            printable(text),
            place,
            offset,
            xycoords="axes fraction",
            textcoords="offset points",
            color=color,
            fontsize=fontsize,
            parse_math=False,
        )


def _inches(axes: Axes) -> tuple[float, float]:
    """Roughly the panel's width and height, since the final layout comes later."""
    return axes.bbox.width / axes.figure.dpi, axes.bbox.height / axes.figure.dpi
