"""A study's charts, for the Study screen and for `tui-rl study`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tui_rl.agents.specs import labels
from tui_rl.arrays import Array
from tui_rl.paint import chart
from tui_rl.paint.lines import Line, first_fit, joined
from tui_rl.paint.palette import Palette, series_for, series_role, shape
from tui_rl.paint.scale import Scale
from tui_rl.studies.outcome import Outcome, Plan, estimate
from tui_rl.td.settings import SETTINGS
from tui_rl.text import plural


class Entry(NamedTuple):
    outcome: Outcome
    label: str
    series: int


def entries(outcomes: Sequence[Outcome]) -> list[Entry]:
    agents = [outcome.agent for outcome in outcomes]
    series = series_for([agent.algorithm.series for agent in agents])
    return list(map(Entry, outcomes, labels(agents, outcomes[0].plan.world), series))


def method(plan: Plan) -> str:
    smoothing = f"smoothed over {plan.smoothing}" if plan.smoothing > 1 else "not smoothed"
    return f"{plural(plan.runs, 'run')}, {smoothing}" + (
        ", ± standard error" if plan.runs > 1 else ""
    )


def band(outcome: Outcome, series: int) -> chart.Band:
    x = np.arange(1, outcome.plan.episodes + 1)
    mean = outcome.smoothed
    error = outcome.smoothed_error
    return chart.Band(x, mean - error, mean + error, series_role(series))


def curves_chart(
    palette: Palette, shown: Sequence[Entry], width: int, height: int, zoom: bool = False
) -> list[Line]:
    """With `zoom`, the scale fits the second half of the episodes."""
    episodes = shown[0].outcome.plan.episodes
    bands = [band(outcome, series) for outcome, _, series in shown]
    curves = [
        chart.Curve(area.x, outcome.smoothed, area.colour, shape(series))
        for area, (outcome, _, series) in zip(bands, shown, strict=True)
    ]
    scale = Scale.around(curve.y[episodes // 2 * zoom :] for curve in curves)
    axis = (
        "mean sum of rewards"
        + (", log-like scale" if scale.logarithmic else "")
        + (", zoomed to the late episodes" if zoom else "")
    )
    return [
        [palette.faint(f" {axis}")],
        *chart.plot(palette, (width, height - 2), (1, episodes), scale, curves, bands),
        chart.x_axis(palette, width, (1, episodes), "episode"),
    ]


def sweep_chart(
    palette: Palette,
    lines: Sequence[tuple[int, dict[int, Array]]],
    name: str,
    values: Sequence[float],
    size: tuple[int, int],
) -> list[Line]:
    """`lines` holds each series, and its runs' scores by position in `values` of setting `name`."""
    setting = SETTINGS[name]
    curves, bands = [], []
    for series, scores in lines:
        x = np.array(sorted(scores), float)
        mean, error, _ = np.reshape([estimate(scores[at]) for at in sorted(scores)], (-1, 3)).T
        curves.append(chart.Curve(x, mean, series_role(series), shape(series), at_points=True))
        bands.append(chart.Band(x, mean - error, mean + error, series_role(series)))
    span, scale = (-0.3, len(values) - 0.7), Scale.around(curve.y for curve in curves)
    places = {
        (at - span[0]) / (span[1] - span[0]): setting.written(value).replace("0.", ".")
        for at, value in enumerate(values)
    }
    return [
        *chart.plot(palette, (size[0], size[1] - 1), span, scale, curves, bands),
        chart.labelled_axis(palette, size[0], places, f"{setting.symbol:>5}"),
    ]


def legend(palette: Palette, shown: Sequence[Entry], width: int = 999) -> Line:
    def keyed(drop: str) -> Line:
        parts = (
            [palette.series(each.series)(f"{shape(each.series)} {each.label.replace(drop, '')}")]
            for each in shown
        )
        return joined(palette.text("  "), parts)

    return first_fit(width, keyed("\0"), keyed(" SARSA"))
