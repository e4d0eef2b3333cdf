"""Every lane's returns on one chart."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tui_rl.paint import chart
from tui_rl.paint.lines import Line, Panel, centred
from tui_rl.paint.palette import Palette, series_role, shape
from tui_rl.paint.scale import Scale
from tui_rl.runs.moment import ROLLING
from tui_rl.runs.race import Typical
from tui_rl.studies.outcome import Outcome, Plan
from tui_rl.text import short
from tui_rl.ui.panes.lanes import Lane


def smoothing(lanes: Sequence[Lane]) -> int:
    """Longer as the race goes on, in whole buckets of every lane."""
    longest = max((lane.moment.returns for lane in lanes), key=lambda returns: returns.count)
    return ROLLING if longest.bucket_size == 1 else 16 * longest.bucket_size


def chart_panel(
    palette: Palette,
    lanes: Sequence[Lane],
    optimum: float | None,
    typical: Sequence[Outcome],
    width: int,
    height: int,
) -> Panel:
    length, episodes = smoothing(lanes), max(lane.moment.returns.count for lane in lanes)
    title = [palette.bold("Sum of rewards"), palette.dim(f" per episode, smoothed over {length:,}")]
    if not episodes:
        waiting = centred(
            palette, [palette.dim("The curves begin when the first episode ends.")], width
        )
        return Panel([*[[]] * (height // 2), waiting], title)
    span = (1, max(ROLLING, episodes))
    curves = [
        chart.Curve(*moment.returns.smoothed(length), series_role(series), shape(series))
        for moment, _, series, _ in lanes
    ]
    corner: Line = []
    if optimum is not None and np.isfinite(optimum):
        curves.insert(0, chart.Curve(np.array(span), np.full(2, optimum), "dim", dashed=True))
        corner = [palette.dim(f"⠉ ⠉ best possible {short(optimum, 2)}")]
    bands = [
        chart.Band(
            each.plan.sampled_episodes + 1,
            each.percentile(10),
            each.percentile(90),
            series_role(lane.series),
        )
        for each, lane in zip(typical, lanes, strict=False)
    ]
    # Later on, the first plunge would leave the rest no room.
    settled = 2 * length if min(lane.moment.returns.count for lane in lanes) > 10 * length else 0
    scale = Scale.around(curve.y[(curve.x > settled)] for curve in curves)
    if corner:
        scale = replace(scale, marked=optimum)
    lines = [
        *chart.plot(palette, (width, height - 1), span, scale, curves, bands),
        chart.x_axis(palette, width, span, "episode"),
    ]
    title += [palette.dim(", log-like scale" if scale.logarithmic else "")]
    return Panel(lines, title, corner)


def typical_line(palette: Palette, lanes: Sequence[Lane], typical: Typical, plan: Plan) -> Line:
    seeds = palette.bold(f"{typical.leads} of {plan.runs}")
    episodes = palette.dim(f" ({plan.episodes:,} episodes)")
    if typical.leader is None:
        return [
            palette.text("The lead is tied here, as it is in "),
            seeds,
            palette.text(" seeds"),
            episodes,
        ]
    series = lanes[typical.leader].series
    line = [
        palette.series(series)(shape(series)),
        palette.text(" leads in "),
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
