"""The return of each episode: over the whole run, and lately."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.paint import chart
from tui_rl.paint.lines import Line, Panel, centred
from tui_rl.paint.palette import Palette, series_role
from tui_rl.paint.scale import Scale
from tui_rl.runs.moment import ROLLING, Moment, Returns
from tui_rl.text import plural, short

TALL = 13  # rows from which there is room for two charts


class Columns(NamedTuple):
    """The run in a few columns, each the mean of `size` episodes."""

    size: int
    means: Array
    falls: Array  # per episode
    ends: Array  # the last episode in each

    @classmethod
    def of(cls, returns: Returns, width: int) -> "Columns":
        merge = max(1, -(-len(returns.buckets) // width))
        firsts = np.arange(0, len(returns.buckets), merge)
        ends = np.minimum((firsts + merge) * returns.bucket_size, returns.count)
        counts = np.diff(ends, prepend=0)
        totals, falls = (
            np.add.reduceat(returns.buckets[name], firsts) for name in ("total", "falls")
        )
        return cls(merge * returns.bucket_size, totals / counts, falls / counts, ends)


def return_charts(
    palette: Palette, returns: Returns, series: int, width: int, height: int
) -> Panel:
    """The pane, short of its figures."""
    title = [palette.bold("Sum of rewards")]
    if not returns.count:
        return Panel([], title)
    if height >= TALL:
        corner = [palette.faint(plural(returns.count, "episode"))]
        return Panel(_two_charts(palette, returns, series, width, height - 1), title, corner)
    columns = Columns.of(returns, width - chart.GUTTER)
    corner = [palette.faint(f"1 bar = {columns.size:,} episodes")] if columns.size > 1 else []
    return Panel(_bars(palette, columns.means, columns.falls, series, height - 2), title, corner)


def with_figures(palette: Palette, charts: Panel, moment: Moment, width: int, height: int) -> Panel:
    falls = [palette.dim(plural(moment.falls, "fall"))]
    if not moment.returns.count:
        return Panel(_first_episode(palette, moment, width, height), charts.title, footnote=falls)
    return replace(
        charts,
        lines=[*charts.lines, _figures(palette, moment)],
        footer=_running(palette, moment),
        footnote=falls,
    )


def episode_at(returns: Returns, size: tuple[int, int], x: int, y: int) -> int | None:
    """The episode under a point inside the panel's frame."""
    width, column = size[0] - chart.GUTTER, max(0, x - chart.GUTTER)
    if not returns.count:
        return None
    if size[1] < TALL:
        ends = Columns.of(returns, width).ends
        return int(ends[min(column, len(ends) - 1)])
    if y < _split(size[1] - 1):
        return min(returns.count, 1 + round(column / (width - 1) * (_span(returns) - 1)))
    return min(returns.count, returns.count - len(returns.latest[-width:]) + column + 1)


def _two_charts(
    palette: Palette, returns: Returns, series: int, width: int, height: int
) -> list[Line]:
    upper, span = _split(height), (1, _span(returns))
    length = ROLLING * returns.bucket_size
    episodes, mean = returns.smoothed(length)
    colour = series_role(series)
    scale = Scale.around([returns.means, mean])
    curves = [
        chart.Curve(returns.ends, returns.means, palette.mix("faint", "page", 0.25)),
        chart.Curve(episodes, mean, colour),
    ]
    latest = returns.latest[-(width - chart.GUTTER) :]
    note = "log-like scale" if scale.logarithmic else ""
    key = [
        palette.pen(colour)(f" ── smoothed over {length:,}"),
        palette.faint(f"   {note}"),
    ]
    return [
        key,
        *chart.plot(palette, (width, upper - 2), span, scale, curves[returns.bucket_size > 8 :]),
        chart.x_axis(palette, width, span, ""),
        [palette.faint(f"{'':{chart.GUTTER}}the last {plural(len(latest), 'episode')}")],
        *_bars(palette, latest["total"], latest["falls"], series, height - upper - 2),
    ]


def _bars(palette: Palette, values: Array, falls: Array, series: int, height: int) -> list[Line]:
    pen = palette.pen(palette.mix(series_role(series), "page", 0.3))
    marks = "".join(map(_falls_mark, falls.tolist()))
    return [
        *chart.bar_chart(palette, values, pen, Scale.around([values]), height),
        [palette.dim("falls ".rjust(chart.GUTTER)), palette.warn(marks)],
    ]


def _falls_mark(falls: float) -> str:
    """A cross for a fall or more in each episode, and for fewer a bar of that height."""
    if falls >= 1:
        return "✕"
    return " ▁▂▃▄▅▆▇█"[math.ceil(8 * falls)]


def _figures(palette: Palette, moment: Moment) -> Line:
    returns, decimals = moment.returns, moment.world.decimals - 1
    return [
        palette.dim(" last "),
        palette.bold(short(returns.latest["total"][-1], decimals)),
        palette.dim(f"   mean of last {min(ROLLING, returns.count)} "),
        palette.bold(short(returns.rolling_mean, decimals)),
    ]


def _running(palette: Palette, moment: Moment) -> Line:
    if not moment.record or moment.episode_over:
        return []
    return [palette.dim("so far "), palette.text(short(moment.record.row.episode_return))]


def _first_episode(palette: Palette, moment: Moment, width: int, height: int) -> list[Line]:
    total = moment.record.row.episode_return if moment.record else 0
    untried = (moment.visits == 0) & moment.world.transitions.available
    is_blind = moment.world.action_count > 1 and not moment.q[untried].any()
    finish = [
        palette.key("e"),
        palette.dim(" finishes it, "),
        palette.key("+"),
        palette.dim(" speeds up"),
    ]
    lines = [
        [
            palette.dim(
                "The first episode is a blind search." if is_blind else "No episode has ended."
            )
        ],
        [
            palette.dim("rewards so far "),
            palette.bold(short(total)),
            palette.dim(f" in {plural(moment.step, 'step')}"),
        ],
        [],
        finish,
    ]
    return [[]] * ((height - len(lines) + 1) // 2) + [
        centred(palette, line, width) for line in lines
    ]


def _split(height: int) -> int:
    """Rows for the whole-run chart."""
    return height - max(5, min(9, height // 3 + 1))


def _span(returns: Returns) -> int:
    return max(ROLLING, returns.count)
