"""A study's table, for the Study screen, `tui-rl study` and the report."""

from collections.abc import Sequence

import numpy as np

from tui_rl.arrays import Array
from tui_rl.paint.lines import Line, clipped, spread, width_of
from tui_rl.paint.palette import Palette
from tui_rl.paint.plot_layout import style_colour, style_shape
from tui_rl.paint.study import Entry
from tui_rl.studies.findings import Findings
from tui_rl.studies.outcome import Outcome, Plan, edge_of, estimate
from tui_rl.text import fixed, percent, short


def table(
    palette: Palette, shown: Sequence[Entry], width: int, chosen: int | None = None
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
    lines = [[palette.dim(" " * (room + 3) + texts[0])]]
    for index, ((_, label, series), text) in enumerate(zip(shown, texts[1:], strict=True)):
        picked = index == chosen
        pen = palette.pen(style_colour(palette, series), look="bold" if picked else "")
        name = clipped([pen(f"{'▸' if picked else ' '}{style_shape(series)} {label}")], room + 3)
        lines.append(
            [
                *name,
                (palette.bold if picked else palette.text)(
                    " " * (room + 3 - width_of(name)) + text
                ),
            ]
        )
    return lines


def captions(palette: Palette, heading: Line) -> Line:
    """To set into a frame above the table, each over its own columns."""
    text = heading[0].text
    divide = text.index("falls") + len("falls")
    learning = [palette.bold("Sum of rewards while learning"), palette.text(" ")]
    greedy = [
        palette.frame("─"),
        palette.bold(" Greedy policy" if len(text) - divide < 22 else " Final greedy policy"),
    ]
    return [*spread(learning, [], divide - 2, palette.frame, "─"), *greedy]


def headings(plan: Plan, tight: bool = False) -> list[str]:
    starts = [plan.world.label(start)[:12] for start in plan.world.starts[:3]]
    paths = "steps" if tight or len(starts) > 2 else f"steps from {' '.join(starts)}"
    return ["overall", f"first {plan.edge}", f"last {plan.edge}", "falls", "arrive", paths, "gap"]


def cells(outcome: Outcome, tight: bool = False) -> list[str]:
    decimals, greedy = outcome.plan.world.decimals - 1, outcome.greedy

    def interval(by_run: Array) -> str:
        mean, error, _ = estimate(by_run)
        places = max(0, decimals - (tight and abs(mean) >= 100))
        return fixed(mean, places) + (
            f"{' ' * (not tight)}±{fixed(error, places)}" if len(by_run) > 1 else ""
        )

    def length(steps: float) -> str:
        return short(steps, 1) if np.isfinite(steps) else "-"

    lengths = [length(steps) for steps in greedy.steps]
    known = greedy.steps[np.isfinite(greedy.steps)]
    if len(lengths) > 2:
        lengths = [f"{length(known.min())} to {length(known.max())}" if len(known) else "-"]
    learning = [*map(interval, (outcome.overall, outcome.early, outcome.late))]
    learning.append(fixed(outcome.falls.mean(), 0))
    if outcome.diverged:  # those runs have no greedy policy worth the name
        return [*learning, "-", f"{percent(outcome.diverged)} diverged", "-"]
    return [
        *learning,
        percent(greedy.success),
        ("/" if tight else " / ").join(lengths),
        fixed(greedy.gap, decimals),
    ]


def measure_rows(findings: Findings) -> list[list[str]]:
    """The headings, and a row for each setting: the mean of the measure, ± its standard error."""
    experiment = findings.experiment
    unit = "step" if experiment.is_by_step else "episode"
    spans = {_early_span(curve.x) for curve in findings.curves}
    span = f"{spans.pop():,} {unit}s" if len(spans) == 1 else "part"
    rows = [[experiment.measure.title, "overall", f"first {span}", f"last {span}", "at the end"]]
    for label, own in zip(experiment.labels, experiment.by_entry(findings.curves), strict=True):
        for curve in own:
            name = label
            if experiment.is_sweep:
                name = f"{label}, {experiment.x} {curve.agent.written(experiment.x)}"
            means = [*curve.span_means, curve.mean[-1]]
            errors = np.append(curve.span_sds, curve.sd[-1]) / np.sqrt(curve.plan.runs)
            note = [f"{percent(curve.diverged)} diverged"] if curve.diverged else []
            rows.append([name, *map(_with_error, means, errors), *note])
    return rows


def measure_table(palette: Palette, findings: Findings) -> list[Line]:
    rows = measure_rows(findings)
    sizes = [max(len(row[column]) for row in rows) for column in range(5)]
    lines: list[Line] = []
    for name, *figures in rows:
        padded = [cell.rjust(size) for cell, size in zip(figures, [*sizes[1:], 0], strict=False)]
        text = "  " + "  ".join(padded)
        if lines:
            lines.append([palette.text(name.ljust(sizes[0]) + text)])
        else:
            lines.append([palette.bold(name.ljust(sizes[0])), palette.dim(text)])
    return lines


def _early_span(points: Array) -> int:
    return int(points[edge_of(len(points)) - 1])


def _with_error(mean: float, error: float) -> str:
    if not np.isfinite(mean):
        return "-"
    places = 3 if abs(mean) < 10 else 1
    return fixed(mean, places) + (f" ±{fixed(error, places)}" if np.isfinite(error) else "")


TABLE_KEY = (
    ("±", "The standard error of the mean sum of rewards, which is not discounted"),
    ("falls", "Falls into a cliff or a hole, in a whole run"),
    ("arrive", "The share of greedy episodes that reach the goal within the step cap"),
    ("steps", "The mean length of those that arrive"),
    ("gap", "Nine in ten greedy policies earn within this of the best; ∞ if more fail"),
)
