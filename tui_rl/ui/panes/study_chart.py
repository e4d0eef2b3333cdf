"""The Study screen's charts, their table, and the words round them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from tui_rl.paint import study_table
from tui_rl.paint.lines import Line, Panel, first_fit, wrapped
from tui_rl.paint.palette import Palette
from tui_rl.paint.plot import draw_plot
from tui_rl.paint.plot_layout import one_group
from tui_rl.paint.study import Entry
from tui_rl.studies.editing import unit_of
from tui_rl.studies.findings import Findings
from tui_rl.studies.outcome import edge_of
from tui_rl.studies.plot import COMPRESSED, LINEAR, Plot
from tui_rl.td.settings import SETTINGS
from tui_rl.text import plural

WHOLE, EARLY, LATE = 0, 1, 2  # the spans of a run, as in `Curve.span_means`
_BAR_WIDTH = 12


@lru_cache(maxsize=8)  # the old figure is drawn many times while a new one is worked out
def chart_lines(
    palette: Palette,
    findings: Findings,
    span: int,
    y_scale: str,
    size: tuple[int, int],
    chosen: int,
    point: int,
) -> list[Line]:
    plot = _plot_of(findings, span, y_scale)
    if plot.is_sweep:  # a vertical line marks the chosen point
        places = plot.series[chosen].x
        plot = plot._replace(events=(("", float(places[min(point, len(places) - 1)])),))
    return draw_plot(palette, plot, *size, chosen)


def _plot_of(findings: Findings, span: int, y_scale: str) -> Plot:
    """A sweep shows the mean of that span. For curves, LATE fits the scale to their second half."""
    experiment = findings.experiment
    plot = experiment.plot(findings.curves)
    is_own_range = span == WHOLE and y_scale == plot.axes.y_scale
    y_range = plot.axes.y_range if is_own_range else None
    if experiment.is_sweep and span != WHOLE:
        curves = [
            replace(curve, span_means=curve.span_means[span:], span_sds=curve.span_sds[span:])
            for curve in findings.curves
        ]
        plot = experiment.plot(curves)._replace(y_label=experiment.measure.title)
        if experiment.x == "alpha" and plot.axes.x_scale == LINEAR and not plot.x_words:
            # These charts are narrow, and would otherwise have only one tick.
            plot = plot._replace(axes=plot.axes._replace(x_range=(0, 1)))
    elif span == LATE and y_scale != COMPRESSED:
        y_range = _late_range(plot)
    return plot._replace(axes=plot.axes._replace(y_scale=y_scale, y_range=y_range))


@lru_cache(maxsize=2)
def method_of(findings: Findings) -> str:
    return findings.experiment.plot(findings.curves).method


def _late_range(plot: Plot) -> tuple[float, float] | None:
    late = np.concatenate([series.y[len(series.y) // 2 :] for series in plot.series])
    late = late[np.isfinite(late)]
    if not len(late) or late.min() == late.max():
        return None
    margin = (late.max() - late.min()) / 10
    return float(late.min() - margin), float(late.max() + margin)


@lru_cache(maxsize=2)
def table_panel(palette: Palette, findings: Findings, width: int, chosen: int) -> Panel:
    """Each row has the colour and the shape of its curve."""
    curves = one_group(findings.experiment.plot(findings.curves)).curves
    rows = [
        Entry(outcome, curve.series.label, curve.style)
        for outcome, curve in zip(findings.outcomes, curves, strict=True)
    ]
    table = study_table.table(palette, rows, width, chosen)
    return Panel(table, study_table.captions(palette, table[0]))


def span_title(findings: Findings, span: int) -> str:
    """Writes a title such as "Mean of the last 100 episodes"."""
    lengths = set()
    for curve in findings.curves:
        points = edge_of(len(curve.x))
        ends = np.append(0, curve.x)
        lengths.add(int(ends[points] if span == EARLY else ends[-1] - ends[-1 - points]))
    which = "first" if span == EARLY else "last"
    return f"Mean of the {which} {counted(lengths, unit_of(findings.experiment))}"


def counted(counts: Iterable[int], noun: str) -> str:
    """Writes a count or a range of counts, such as "1 run" or "4 to 500 runs"."""
    ordered = sorted(counts)
    least, most = ordered[0], ordered[-1]
    if least == most:
        return plural(most, noun)
    return f"{least:,} to {plural(most, noun)}"


def name_of(findings: Findings, chosen: int, point: int) -> str:
    experiment = findings.experiment
    label = experiment.labels[chosen]
    if not experiment.is_sweep:
        return label
    agent = experiment.entries[chosen].agents[point]
    return f"{label} at {SETTINGS[experiment.x].symbol} {agent.written(experiment.x)}"


def chosen_line(
    palette: Palette, findings: Findings, chosen: int, point: int, with_value: bool, width: int
) -> Line:
    """Names the chosen curve or point, with the mean that it has there."""
    experiment = findings.experiment
    curves = experiment.by_entry(findings.curves)[chosen]
    point = min(point, len(curves) - 1)
    curve = curves[point]
    label = [palette.bold(f"▸ {name_of(findings, chosen, point)}")]
    mean = curve.span_means[WHOLE]
    error = curve.span_sds[WHOLE] / np.sqrt(curve.plan.runs)
    if not with_value or not experiment.is_sweep:
        return label
    if not np.isfinite(mean):
        return [*label, palette.text(": diverged" if curve.diverged else ": no value")]
    value = [*label, palette.text(f": {_rounded(mean, 4)}")]
    if not np.isfinite(error):
        return value
    if error < 1e-12 * abs(mean):  # runs that are all the same differ only by rounding
        error = 0.0
    return first_fit(width, [*value, palette.dim(f" ± {_rounded(error, 2)}")], value)


def _rounded(value: float, digits: int) -> str:
    rounded = float(f"{value:.{digits}g}")
    return f"{rounded:g}"


def heading_lines(palette: Palette, title: str, caption: str, width: int) -> list[Line]:
    lines = [[palette.bold(title)]] if title else []
    if caption:
        lines += wrapped([palette.dim(caption)], min(width - 2, 156))
    return [[palette.text(" "), *line] for line in lines]


def progress_bar(palette: Palette, share: float) -> Line:
    done = round(share * _BAR_WIDTH)
    return [
        palette.key("━" * done),
        palette.faint("─" * (_BAR_WIDTH - done)),
        palette.key(f" {share:>4.0%}"),
    ]
