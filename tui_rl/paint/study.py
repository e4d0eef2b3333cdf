"""A study's charts and table, for the Study screen and for `tui-rl study`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tui_rl.paint import chart
from tui_rl.paint.lines import Line, clipped, first_fit, joined, width_of
from tui_rl.paint.palette import Palette, series_for, series_role, shape
from tui_rl.paint.scale import Scale
from tui_rl.runs.outcome import Outcome, Plan, estimate
from tui_rl.td.specs import labels
from tui_rl.text import fixed, plural, setting, short
from tui_rl.world.dynamics import Array


class Entry(NamedTuple):
    outcome: Outcome
    label: str
    series: int


def entries(outcomes: Sequence[Outcome]) -> list[Entry]:
    agents = [outcome.agent for outcome in outcomes]
    series = series_for([agent.rule for agent in agents])
    return list(map(Entry, outcomes, labels(agents), series))


def method(plan: Plan) -> str:
    smoothing = f"rolling mean of {plan.smoothing}" if plan.smoothing > 1 else "not smoothed"
    return f"{plural(plan.runs, 'run')}, {smoothing}" + (", 95% bands" if plan.runs > 1 else "")


def band(outcome: Outcome, series: int) -> chart.Band:
    x = np.arange(1, outcome.plan.episodes + 1)
    mean = outcome.smoothed
    margin = outcome.smoothed_margin
    return chart.Band(x, mean - margin, mean + margin, series_role(series))


def curves_chart(
    ink: Palette, shown: Sequence[Entry], width: int, height: int, zoom: bool = False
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
        "mean return"
        + (", log-like scale" if scale.logarithmic else "")
        + (", zoomed to the late episodes" if zoom else "")
    )
    return [
        [ink.faint(f" {axis}")],
        *chart.plot(ink, (width, height - 2), (1, episodes), scale, curves, bands),
        chart.x_axis(ink, width, (1, episodes), "episode"),
    ]


def sweep_chart(
    ink: Palette,
    lines: Sequence[tuple[int, dict[int, Array]]],
    name: str,
    values: Sequence[float],
    size: tuple[int, int],
) -> list[Line]:
    """`lines` holds each series, and its runs' scores by position in `values`."""
    curves, bands = [], []
    for series, scores in lines:
        x = np.array(sorted(scores), float)
        mean, margin = np.reshape([estimate(scores[at]) for at in sorted(scores)], (-1, 2)).T
        curves.append(chart.Curve(x, mean, series_role(series), shape(series), at_points=True))
        bands.append(chart.Band(x, mean - margin, mean + margin, series_role(series)))
    span, scale = (-0.3, len(values) - 0.7), Scale.around(curve.y for curve in curves)
    places = {
        (at - span[0]) / (span[1] - span[0]): setting(value).replace("0.", ".")
        for at, value in enumerate(values)
    }
    return [
        *chart.plot(ink, (size[0], size[1] - 1), span, scale, curves, bands),
        chart.labelled_axis(ink, size[0], places, f"{name:>5}"),
    ]


def legend(ink: Palette, shown: Sequence[Entry], width: int = 999) -> Line:
    def keyed(drop: str) -> Line:
        parts = (
            [ink.series(each.series)(f"{shape(each.series)} {each.label.replace(drop, '')}")]
            for each in shown
        )
        return joined(ink.text("  "), parts)

    return first_fit(width, keyed("\0"), keyed(" SARSA"))


def table(
    ink: Palette, shown: Sequence[Entry], width: int, chosen: int | None = None
) -> list[Line]:
    """A heading and a line for each entry. Where it is narrow, it is set tighter."""
    plan = shown[0].outcome.plan
    for gap, tight in ((3, False), (2, False), (2, True), (1, True)):
        rows = [headings(plan, tight), *(cells(entry.outcome, tight) for entry in shown)]
        sizes = [max(map(len, column)) for column in zip(*rows, strict=True)]
        room = width - sum(sizes) - gap * len(sizes) - 3
        if room >= max(len(entry.label) for entry in shown):
            break
    room = max(10, min(room, max(len(entry.label) for entry in shown)))
    texts = [
        "".join(cell.rjust(size + gap) for cell, size in zip(row, sizes, strict=True))
        for row in rows
    ]
    lines = [[ink.dim(" " * (room + 3) + texts[0])]]
    for index, ((_, label, series), text) in enumerate(zip(shown, texts[1:], strict=True)):
        picked = index == chosen
        name = clipped(
            [
                ink.series(series, "bold" if picked else "")(
                    f"{'▸' if picked else ' '}{shape(series)} {label}"
                )
            ],
            room + 3,
        )
        lines.append(
            [*name, (ink.bold if picked else ink.text)(" " * (room + 3 - width_of(name)) + text)]
        )
    return lines


def headings(plan: Plan, tight: bool = False) -> list[str]:
    starts = [plan.world.label(start) for start in plan.world.starts]
    paths = "path" if tight or len(starts) > 2 else f"mean path {' '.join(starts)}"
    return ["overall", f"first {plan.edge}", f"last {plan.edge}", "falls", paths, "fails", "gap"]


def cells(outcome: Outcome, tight: bool = False) -> list[str]:
    decimals, greedy = outcome.plan.world.decimals - 1, outcome.greedy

    def interval(by_run: Array) -> str:
        mean, margin = estimate(by_run)
        places = max(0, decimals - (tight and abs(mean) >= 100))
        return fixed(mean, places) + (
            f"{' ' * (not tight)}±{fixed(margin, places)}" if len(by_run) > 1 else ""
        )

    def length(steps: float) -> str:
        return short(steps, 1) if np.isfinite(steps) else "-"

    lengths = [length(steps) for steps in greedy.steps]
    known = greedy.steps[np.isfinite(greedy.steps)]
    if len(lengths) > 2:
        lengths = [f"{length(known.min())} to {length(known.max())}" if len(known) else "-"]
    return [
        *map(interval, (outcome.overall, outcome.early, outcome.late)),
        fixed(outcome.falls.mean(), 0),
        ("/" if tight else " / ").join(lengths),
        f"{greedy.failing:.0%}",
        fixed(greedy.gap, decimals) if np.isfinite(greedy.gap) else "-",
    ]


TABLE_KEY = (
    ("±", "95% interval of the mean return"),
    ("falls", "Into a cliff or hole, in a whole run"),
    ("path", "Mean steps of the greedy paths that arrive"),
    ("fails", "Runs with a path that never arrives"),
    ("gap", "Optimal value less theirs, for paths that arrive"),
)
