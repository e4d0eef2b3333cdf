"""A `Plot` drawn by Matplotlib. Import this only when a picture is asked for."""

import math
import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tui_rl.arrays import Array
from tui_rl.export.plot_scales import set_scale, use_automatic_ticks, values_at, visible_points
from tui_rl.export.style import background, inches, new_figure, number_text, palette_of, set_heading
from tui_rl.paint import dots
from tui_rl.paint import plot_layout as layout
from tui_rl.paint.axis import Axis, drawable, x_axis, y_axis
from tui_rl.paint.plot_layout import Curve, Group
from tui_rl.studies.plot import LINEAR, Plot, Series
from tui_rl.text import printable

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
_LABEL_GRID = (90, 160)  # rows and columns in which labels look for a clear place
_LONGEST_LABEL = 44
_MARKS_PER_CURVE = 5
_CHARACTER_INCHES = 0.075  # inches that a character of a label takes, roughly


def plot_figure(plot: Plot) -> Figure:
    groups = layout.groups(plot)
    if len(groups) == 1:
        figure = new_figure(8, 5)
        draw_plot_on(figure.subplots(), plot)
        return figure
    columns = 2 if len(groups) <= 4 else 3
    rows = math.ceil(len(groups) / columns)
    figure = new_figure(5.5 * columns, 0.7 + 3.4 * rows)
    for number, group in enumerate(groups, 1):
        axes = figure.add_subplot(rows, columns, number)
        _draw_group(axes, plot, group)
        axes.set_title(group.title, loc="left", fontsize=10, parse_math=False)
    heading = "\n".join(printable(text) for text in (plot.title, plot.method) if text)
    figure.suptitle(heading, x=0.01, ha="left", fontsize=12, parse_math=False)
    return figure


def draw_plot_on(axes: Axes, plot: Plot, faint: tuple[Series, ...] = ()) -> None:
    """Draws all the series in one panel, under the title. `faint` ones lie behind them."""
    group = layout.one_group(plot)
    _draw_group(axes, plot, group, faint)
    details = " · ".join(text for text in (group.title, printable(plot.method)) if text)
    set_heading(axes, plot.title, [details], gap=12)
    axes.callbacks.connect("ylim_changed", _follow_new_y_range)
    if not plot.x_words:
        axes.callbacks.connect("xlim_changed", lambda axes: use_automatic_ticks(axes.xaxis))


def _follow_new_y_range(axes: Axes) -> None:
    """The ticks, and the notes on what is cut off, were right only for the range that we chose."""
    use_automatic_ticks(axes.yaxis)
    for note in [text for text in axes.texts if text.get_text().startswith(("↓", "↑"))]:
        note.remove()


def _draw_group(axes: Axes, plot: Plot, group: Group, faint: tuple[Series, ...] = ()) -> None:
    """The ranges and the ticks are those that the terminal would choose."""
    dim = palette_of(axes).colours["dim"]
    x, y = x_axis(plot, 10), y_axis(plot, 8)
    if inches(axes)[0] <= 5 or x.high >= 100_000:  # ten numbers would run into each other
        x = x_axis(plot, 5)
    at_minima = layout.is_labelled_at_minima(plot, group)
    if at_minima:
        x = layout.with_room_for_minima(group, x, y, _CHARACTER_INCHES / inches(axes)[0])
    _draw_frame(axes, plot, x, y)
    for series in faint:
        colour = layout.style_colour(palette_of(axes), series.style or 0)
        axes.plot(series.x, series.y, color=colour, lw=0.6, alpha=0.22)
    families = list(dict.fromkeys(curve.series.family for curve in group.curves))
    has_dashes = 1 < len(families) <= len(group.curves) / 2
    for position, curve in enumerate(group.curves):
        dashes = families.index(curve.series.family) % len(_DASHES) if has_dashes else 0
        _draw_curve(axes, plot, curve, (x, y), dashes, (position + 0.5) / len(group.curves))
    for name, value in plot.levels:
        if y.low <= value <= y.high:
            axes.axhline(value, color=dim, lw=1, ls=":")
            _write(axes, name, (0, value), (4, 3), dim, ("axes fraction", "data"))
    for name, value in plot.events:
        if x.low <= value <= x.high:
            axes.axvline(value, color=dim, lw=1, ls=":")
            _write(axes, name, (value, 1), (4, -12), dim, ("data", "axes fraction"))
    drawn = (*(curve.series for curve in group.curves), *faint)
    notes = layout.cut_off_notes(plot._replace(series=drawn), y)
    if at_minima:
        _label_minima(axes, group, x, y)
        notes += layout.divergence_notes(plot, group)
    else:
        _label_ends(axes, group, y)
    _write(axes, "    ".join(notes).replace(" -", " −"), (0, 0), (0, -44), dim)


def _draw_frame(axes: Axes, plot: Plot, x: Axis, y: Axis) -> None:
    margin = 0.015 if plot.is_sweep else 0.0  # for the marks at the ends
    set_scale(axes.set_xscale, x)
    set_scale(axes.set_yscale, y)
    axes.set_xlim(*values_at(axes.xaxis, x, np.array([-margin, 1 + margin])))
    axes.set_ylim(*values_at(axes.yaxis, y, np.array([-0.005, 1.005])))
    axes.minorticks_off()
    for drawn, axis in ((axes.xaxis, x), (axes.yaxis, y)):
        places = [value for value, _ in axis.ticks]
        write = printable if axis is x and plot.x_words else number_text
        texts = [write(text) for _, text in axis.ticks]
        drawn.set_ticks(places, texts, parse_math=False)
    axes.set_xlabel(layout.x_title(plot), parse_math=False)
    axes.set_ylabel(textwrap.fill(layout.y_title(plot), 48), parse_math=False)
    axes.grid(axis="y", alpha=0.2)
    axes.spines[["top", "right"]].set_visible(False)


def _draw_curve(
    axes: Axes, plot: Plot, curve: Curve, scales: tuple[Axis, Axis], dashes: int, phase: float
) -> None:
    """`phase` shifts the curve's marks along it, so that curves that coincide all show."""
    series, colour = curve.series, layout.style_colour(palette_of(axes), curve.style)
    x_scale, y_scale = scales
    order = visible_points(series, x_scale)
    # Matplotlib's renderer overflows on points that are very far outside the picture.
    reach = 1e3 if y_scale.scale == LINEAR else 2
    limits = values_at(axes.yaxis, y_scale, np.array([-reach, reach]))

    def within_limits(values: Array) -> Array:
        return np.asarray(np.clip(drawable(values[order]), *limits))

    x, y = series.x[order], within_limits(series.y)
    across, up = x_scale.share(x), y_scale.share(y)
    if series.low is not None and series.high is not None:
        low, high = within_limits(series.low), within_limits(series.high)
        is_readable = (y_scale.share(high) - y_scale.share(low) < 2) & (np.abs(up - 0.5) < 2)
        axes.fill_between(x, low, high, is_readable.tolist(), color=colour, alpha=0.15, lw=0)
    marker, is_filled = _MARKERS[layout.style_shape(curve.style)]
    if plot.is_sweep or len(x) < 2 * _MARKS_PER_CURVE:
        marked: list[int] | None = None  # Matplotlib then marks every point
    elif len(plot.series) == 1:
        marked = []  # marks only tell curves apart
    else:
        mark_shares = (np.arange(_MARKS_PER_CURVE) + phase) / _MARKS_PER_CURVE
        marked = np.searchsorted(across, mark_shares).clip(0, len(x) - 1).tolist()
    axes.plot(
        x,
        y,
        label=printable(series.label).replace("$", r"\$"),  # for a legend, if its user adds one
        color=colour,
        lw=1.5,
        ls=_DASHES[dashes],
        marker=marker,
        markersize=3.5 if plot.is_sweep else 4.5,
        markerfacecolor=colour if is_filled else background(axes),
        markevery=marked,
    )
    _mark_crossings(axes, x_scale, across, up, colour)


def _mark_crossings(axes: Axes, x_scale: Axis, across: Array, up: Array, colour: str) -> None:
    """Puts an arrow where a curve last crosses the panel's bottom, and one for its top.

    `across` and `up` are its points, as shares of the panel's width and height.
    """
    bottom = (0, up < -1e-9, "↓", (3, 3))
    top = (1, up > 1 + 1e-9, "↑", (-3, 2))
    for edge, is_beyond, arrow, offset in (bottom, top):
        crosses = (is_beyond[1:] != is_beyond[:-1]) & np.isfinite(np.diff(up))
        if not crosses.any():
            continue
        before = np.flatnonzero(crosses)[-1]
        fraction = (edge - up[before]) / (up[before + 1] - up[before])
        crossing = across[before] + (across[before + 1] - across[before]) * fraction
        (x,) = values_at(axes.xaxis, x_scale, np.array([crossing]))
        _write(axes, arrow, (x, edge), offset, colour, ("data", "axes fraction"))


def _label_ends(axes: Axes, group: Group, y: Axis) -> None:
    ends = [layout.last_share(curve.series, y) for curve in group.curves]
    gap = min(0.19 / inches(axes)[1], 1 / max(len(ends), 1))
    for curve, place in zip(group.curves, layout.spread_out(ends, gap, 0.01, 1), strict=True):
        if layout.end_label(curve):
            (height,) = values_at(axes.yaxis, y, np.array([place]))
            _write_label(axes, curve, layout.end_label(curve), (1.008, height), "axes fraction")


def _label_minima(axes: Axes, group: Group, x: Axis, y: Axis) -> None:
    rows, columns = _LABEL_GRID
    taken = np.zeros(_LABEL_GRID)
    middles = 1 - (np.arange(rows)[:, None] + 0.5) / rows
    for curve in group.curves:
        order = np.argsort(curve.series.x)
        points = x.share(curve.series.x[order]), y.share(drawable(curve.series.y[order]))
        low, high = dots.extent(*points, columns // 2)
        taken[(middles >= low - 1 / rows) & (middles <= high + 1 / rows)] = 2
    width, height = inches(axes)
    for curve in layout.highest_minimum_first(group.curves):
        across, up = layout.minimum_of(curve.series, x, y)
        size = (
            round(0.17 / height * rows),
            round(_CHARACTER_INCHES * (len(curve.label) + 2) / width * columns),
        )
        point = (1 - up) * rows, across * columns
        row, column = layout.clear_place(taken, point, size, height / rows / (width / columns))
        (left,) = values_at(axes.xaxis, x, np.array([column / columns]))
        (middle,) = values_at(axes.yaxis, y, np.array([1 - (row + size[0] / 2) / rows]))
        _write_label(axes, curve, curve.label, (left, middle), "data")


def _write_label(
    axes: Axes, curve: Curve, text: str, place: tuple[float, float], x_unit: str
) -> None:
    """The label's height is a value, so that it stays with its curve if the range is changed."""
    if len(text) > _LONGEST_LABEL:
        text = f"{text[: _LONGEST_LABEL // 2]}…{text[-_LONGEST_LABEL // 2 :]}"
    axes.annotate(
        f"{layout.style_shape(curve.style)} {text}",
        place,
        xycoords=(x_unit, "data"),
        color=layout.style_colour(palette_of(axes), curve.style),
        fontsize=9,
        va="center",
        bbox={"facecolor": background(axes), "alpha": 0.75, "lw": 0, "pad": 0.5},
        parse_math=False,
    )


def _write(
    axes: Axes,
    text: str,
    place: tuple[float, float],
    offset: tuple[float, float],
    colour: str,
    units: tuple[str, str] = ("axes fraction", "axes fraction"),
) -> None:
    """`place` is in `units`, and `offset` in points."""
    if text:
        axes.annotate(
            printable(text),
            place,
            offset,
            xycoords=units,
            textcoords="offset points",
            color=colour,
            fontsize=8.5,
            parse_math=False,
        )
