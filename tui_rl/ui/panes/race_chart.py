"""The world's measure in every lane, on one chart."""

from collections.abc import Sequence

import numpy as np

from tui_rl.paint.axis import extremes, range_size
from tui_rl.paint.lines import Line, Panel, centred
from tui_rl.paint.palette import Palette, shape
from tui_rl.paint.plot import draw_plot
from tui_rl.runs.moment import ROLLING
from tui_rl.runs.other_seeds import RUNS, Spread
from tui_rl.runs.race import Typical
from tui_rl.studies.measures import RMS_ERROR, STEPS, SUM_OF_REWARDS
from tui_rl.studies.plot import LINEAR, Axes, Plot, Series
from tui_rl.text import short
from tui_rl.ui.panes.lanes import Lane
from tui_rl.ui.panes.measure_text import measure_title


def smoothing(lanes: Sequence[Lane]) -> int:
    """Counts the episodes to smooth over: more as the race goes on, in whole buckets."""
    longest = max((lane.moment.returns for lane in lanes), key=lambda returns: returns.count)
    if not longest.measure.is_of_episode:  # then it is smooth already
        return longest.bucket_size
    return ROLLING if longest.bucket_size == 1 else 16 * longest.bucket_size


def chart_panel(
    palette: Palette,
    lanes: Sequence[Lane],
    optimum: float | None,
    typical: Sequence[Spread],
    scale: str,
    width: int,
    height: int,
) -> Panel:
    length = smoothing(lanes)
    episodes = max(lane.moment.returns.count for lane in lanes)
    title = measure_title(palette, lanes[0].moment.world, width - 4)
    if not episodes:
        blank: list[Line] = [[] for _ in range(height // 2)]
        waiting = [palette.dim("The curves begin when the first episode ends.")]
        return Panel([*blank, centred(palette, waiting, width)], title)
    curves = [_curve(lane, length) for lane in lanes]
    for index, spread in enumerate(typical):
        curves[index] = curves[index]._replace(low=spread.low, high=spread.high)
    method = f"smoothed over {length:,} episodes" if length > 1 else "after each episode"
    axes = Axes(y_scale=scale, x_range=(1, max(ROLLING, episodes)))
    plot = Plot(tuple(curves), "episode", method, axes)
    corner: Line = []
    if optimum is not None and np.isfinite(optimum):
        plot = plot._replace(levels=(("", optimum),))
        corner = [palette.dim(f"┈┈ best possible {short(optimum, 2)}")]
    if scale == LINEAR and lanes[0].moment.returns.measure in (SUM_OF_REWARDS, STEPS):
        plot = plot._replace(axes=plot.axes._replace(y_range=_later_range(plot)))
    chosen = next((index for index, lane in enumerate(lanes) if lane.chosen), None)
    return Panel(draw_plot(palette, plot, width, height, chosen), title, corner)


def _later_range(plot: Plot) -> tuple[float, float] | None:
    """Returns the curves' range after their first quarter, if their start would flatten that.

    One run's first episodes are far more erratic than a study's means, for which the usual
    range is made.
    """
    levels = np.array([value for _, value in plot.levels])
    whole = extremes([levels, *(series.y for series in plot.series)])
    later = extremes([levels, *(series.y[len(series.y) // 4 :] for series in plot.series)])
    if not whole or not later:
        return None
    low, high = whole
    later_low, later_high = later
    size = range_size(later_low, later_high)
    if not size or high - low < 2 * size:
        return None
    return max(low, later_low - size / 4), min(high, later_high + size / 4)


def _curve(lane: Lane, length: int) -> Series:
    returns = lane.moment.returns
    # Values that diverge take the error with them, while the other measures go on.
    has_diverged = returns.measure == RMS_ERROR and lane.moment.diverged
    return Series(
        lane.name, *returns.smoothed(length), has_diverged=has_diverged, style=lane.series
    )


def typical_line(palette: Palette, lanes: Sequence[Lane], typical: Typical, count: int) -> Line:
    seeds = palette.bold(f"{typical.leads} of {RUNS}")
    episodes = palette.dim(f" ({count:,} episodes)")
    has_better = lanes[0].moment.returns.measure.better != 0
    if typical.leader is None:
        return [
            palette.text(f"The {'lead' if has_better else 'highest'} is tied here, as it is in "),
            seeds,
            palette.text(" seeds"),
            episodes,
        ]
    series = lanes[typical.leader].series
    line = [
        palette.series(series)(shape(series)),
        palette.text(" leads in " if has_better else " is highest in "),
        seeds,
        palette.text(" seeds"),
    ]
    if typical.tied:
        line.append(palette.text(f", {typical.tied} are tied"))
    return [
        *line,
        palette.text("; this order holds in "),
        palette.bold(str(typical.same_order)),
        episodes,
    ]
