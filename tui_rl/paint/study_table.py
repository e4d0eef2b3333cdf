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

_MARKS_WIDTH = 3  # the pointer, the shape and a space, before a label
_LEAST_LABEL_WIDTH = 10


def table(
    palette: Palette, shown: Sequence[Entry], width: int, chosen: int | None = None
) -> list[Line]:
    """Writes a heading and a line for each entry. A narrow table has smaller gaps."""
    plan = shown[0].outcome.plan
    longest_label = max(len(entry.label) for entry in shown)
    for gap, tight in ((3, False), (2, False), (2, True), (1, True)):
        rows = [headings(plan, tight), *(cells(entry.outcome, tight) for entry in shown)]
        sizes = [max(map(len, column)) for column in zip(*rows, strict=True)]
        room = width - sum(sizes) - gap * len(sizes) - _MARKS_WIDTH
        if room >= longest_label:
            break
    name_width = _MARKS_WIDTH + max(_LEAST_LABEL_WIDTH, min(room, longest_label))
    heading, *texts = (
        "".join(cell.rjust(size + gap) for cell, size in zip(row, sizes, strict=True))
        for row in rows
    )
    lines = [[palette.dim(" " * name_width + heading)]]
    for index, (entry, text) in enumerate(zip(shown, texts, strict=True)):
        if index == chosen:
            pointer, look, figures_pen = "▸", "bold", palette.bold
        else:
            pointer, look, figures_pen = " ", "", palette.text
        pen = palette.pen(style_colour(palette, entry.series), look=look)
        name = clipped([pen(f"{pointer}{style_shape(entry.series)} {entry.label}")], name_width)
        padding = " " * (name_width - width_of(name))
        lines.append([*name, figures_pen(padding + text)])
    return lines


def captions(palette: Palette, heading: Line) -> Line:
    """Writes the captions for the frame above the table, each over its own columns."""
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
        places = decimals - 1 if tight and abs(mean) >= 100 else decimals
        places = max(0, places)
        if len(by_run) <= 1:
            return fixed(mean, places)
        sign = "±" if tight else " ±"
        return fixed(mean, places) + sign + fixed(error, places)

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
    """Returns the headings, and a row for each setting: the mean ± its standard error."""
    experiment = findings.experiment
    unit = "step" if experiment.is_by_step else "episode"
    spans = {_early_span(curve.x) for curve in findings.curves}
    span = f"{spans.pop():,} {unit}s" if len(spans) == 1 else "part"
    rows = [[experiment.measure.title, "overall", f"first {span}", f"last {span}", "at the end"]]
    for label, curves in zip(experiment.labels, experiment.by_entry(findings.curves), strict=True):
        for curve in curves:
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
