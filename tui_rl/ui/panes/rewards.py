"""The world's measure of each episode: over the whole run, and lately."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.paint.axis import y_range
from tui_rl.paint.bars import EIGHTHS, GUTTER, bar_chart
from tui_rl.paint.lines import Line, Panel, centred, first_fit, width_of
from tui_rl.paint.palette import Palette, series_role
from tui_rl.paint.plot import draw_plot
from tui_rl.runs.live_measure import measure_decimals
from tui_rl.runs.moment import ROLLING, Moment, Returns
from tui_rl.studies.measures import RMS_ERROR, STEPS, SUM_OF_REWARDS
from tui_rl.studies.plot import COMPRESSED, Axes, Plot, Series
from tui_rl.text import plural, short
from tui_rl.ui.panes.measure_text import measure_title

TALL = 13  # rows from which there is room for two charts


class Columns(NamedTuple):
    """The run in a few columns, each the mean of `size` episodes."""

    size: int
    means: Array
    falls: Array  # per episode
    ends: Array  # the last episode in each

    @classmethod
    def of(cls, returns: Returns, width: int, least_size: int = 1) -> "Columns":
        fewest_that_fit = math.ceil(len(returns.buckets) / width)
        buckets_per_column = max(1, least_size // returns.bucket_size, fewest_that_fit)
        firsts = np.arange(0, len(returns.buckets), buckets_per_column)
        ends = np.minimum((firsts + buckets_per_column) * returns.bucket_size, returns.count)
        counts = np.diff(ends, prepend=0)
        totals = np.add.reduceat(returns.buckets["measured"], firsts)
        falls = np.add.reduceat(returns.buckets["falls"], firsts)
        return cls(buckets_per_column * returns.bucket_size, totals / counts, falls / counts, ends)


def return_charts(
    palette: Palette, moment: Moment, series: int, scale: str, width: int, height: int
) -> Panel:
    """Draws the pane's charts. `with_figures` adds its figures."""
    returns, title = moment.returns, measure_title(palette, moment.world, width - 4)
    if not returns.count:
        return Panel([], title)
    if height >= TALL:
        notes = [plural(returns.count, "episode")]
        lines = _two_charts(palette, moment, series, scale, width, height - 1)
    else:
        columns = Columns.of(returns, width - GUTTER)
        size = columns.size
        notes = [f"1 bar = {size:,} episodes", f"1 bar = {size:,}"] if size > 1 else []
        if scale == COMPRESSED:
            notes = ["compressed scale", "compressed"]
        if notes:  # a shorter title leaves room to say what a bar is
            title = measure_title(palette, moment.world, width - len(notes[-1]) - 7)
        lines = _bars(palette, columns.means, columns.falls, series, scale, height - 2)
    forms = [[palette.faint(note)] for note in notes]
    corner = first_fit(width - width_of(title) - 7, *forms, [])
    return Panel(lines, title, corner)


def with_figures(palette: Palette, charts: Panel, moment: Moment, width: int, height: int) -> Panel:
    falls = [palette.dim(plural(moment.falls, "fall"))] if moment.falls else []
    if not moment.returns.count:
        return Panel(_first_episode(palette, moment, width, height), charts.title, footnote=falls)
    return replace(
        charts,
        lines=[*charts.lines, _figures(palette, moment)],
        footer=_running(palette, moment),
        footnote=falls,
    )


def episode_at(
    returns: Returns, charts: Panel, size: tuple[int, int], x: int, y: int
) -> int | None:
    """Finds the episode under a point inside the panel's frame."""
    width, height = size
    bars_width = width - GUTTER
    column = max(0, x - GUTTER)
    if not returns.count or not charts.lines:
        return None
    if height < TALL:
        ends = Columns.of(returns, bars_width).ends
        return int(ends[min(column, len(ends) - 1)])
    if y < _upper_chart_rows(height - 1):
        gutter = width_of(charts.lines[1][:2])  # the labels and the axis of the plot's top row
        share = max(0, x - gutter) / (width - gutter - 1)
        return min(returns.count, 1 + round(share * (_last_episode_on_axis(returns) - 1)))
    return min(returns.count, returns.count - len(returns.latest[-bars_width:]) + column + 1)


def _two_charts(
    palette: Palette, moment: Moment, series: int, scale: str, width: int, height: int
) -> list[Line]:
    returns, upper = moment.returns, _upper_chart_rows(height)
    length = returns.bucket_size * (ROLLING if returns.measure.is_of_episode else 1)
    curve = Series("", *returns.smoothed(length), style=series)
    axes = Axes(y_scale=scale, x_range=(1, _last_episode_on_axis(returns)))
    if _error_has_diverged(moment):  # the axis keeps to its first values, and cuts off the rest
        diverging = Plot((curve._replace(has_diverged=True),), "", "", axes)
        axes = axes._replace(y_range=y_range(diverging))
    method = f"smoothed over {length:,}" if length > 1 else "after each episode"
    latest = returns.latest[-(width - GUTTER) :]
    return [
        *draw_plot(palette, Plot((curve,), "episode", method, axes), width, upper),
        [palette.faint(f"{'':{GUTTER}}the last {plural(len(latest), 'episode')}")],
        *_bars(palette, latest["measured"], latest["falls"], series, scale, height - upper - 2),
    ]


def _bars(
    palette: Palette, values: Array, falls: Array, series: int, scale: str, height: int
) -> list[Line]:
    pen = palette.pen(palette.mix(series_role(series), "page", 0.3))
    marks = "".join(map(_falls_mark, falls.tolist()))
    return [
        *bar_chart(palette, values, scale, pen, height),
        [palette.dim("falls ".rjust(GUTTER)), palette.warn(marks)] if falls.any() else [],
    ]


def _falls_mark(falls: float) -> str:
    """Returns a cross for a fall or more in each episode, and for fewer a bar of that height."""
    if falls >= 1:
        return "✕"
    return EIGHTHS[math.ceil(8 * falls)]


def _error_has_diverged(moment: Moment) -> bool:
    return moment.returns.measure == RMS_ERROR and moment.diverged


def _figures(palette: Palette, moment: Moment) -> Line:
    if _error_has_diverged(moment):
        return [palette.warn(" The values have diverged.")]
    returns, decimals = moment.returns, measure_decimals(moment.returns.measure, moment.world)
    return [
        palette.dim(" last episode "),
        palette.bold(short(returns.latest["measured"][-1], decimals)),
        palette.dim(f"  mean of {min(ROLLING, returns.count)} "),
        palette.bold(short(returns.rolling_mean, decimals)),
    ]


def _running(palette: Palette, moment: Moment) -> Line:
    if not moment.record or moment.episode_over:
        return []
    row = moment.record.row
    so_far = {SUM_OF_REWARDS: row.episode_return, STEPS: row.episode_step}
    if moment.returns.measure not in so_far:
        return []
    return [
        palette.dim("this episode so far "),
        palette.text(short(so_far[moment.returns.measure])),
    ]


def _first_episode(palette: Palette, moment: Moment, width: int, height: int) -> list[Line]:
    total = moment.record.row.episode_return if moment.record else 0
    untried = (moment.visits == 0) & moment.world.transitions.available
    is_blind = moment.world.action_count > 1 and not moment.q[untried].any()
    finish = [
        palette.key("e"),
        palette.dim(" finishes it, "),
        palette.key("+"),
        palette.dim(" speeds up."),
    ]
    opening = "The first episode is a blind search." if is_blind else "No episode has ended."
    lines = [
        [palette.dim(opening)],
        [
            palette.dim("It has earned "),
            palette.bold(short(total)),
            palette.dim(f" in {plural(moment.step, 'step')}."),
        ],
        [],
        finish,
    ]
    blank: list[Line] = [[] for _ in range((height - len(lines) + 1) // 2)]
    return blank + [centred(palette, line, width) for line in lines]


def _upper_chart_rows(height: int) -> int:
    """Counts the rows for the chart of the whole run."""
    return height - max(5, min(9, height // 3 + 1))


def _last_episode_on_axis(returns: Returns) -> int:
    return max(ROLLING, returns.count)
