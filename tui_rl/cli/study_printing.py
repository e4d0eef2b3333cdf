"""Prints a study: its chart, its tables and its caption."""

from textwrap import wrap

from tui_rl.cli.output import console, print_lines, printed_palette
from tui_rl.export.study import titled_plot
from tui_rl.paint import study_table
from tui_rl.paint.lines import Line
from tui_rl.paint.plot import draw_plot
from tui_rl.paint.study import entries
from tui_rl.studies.findings import Findings
from tui_rl.studies.measures import SUM_OF_REWARDS

_CHART_HEIGHT = 20


def print_findings(findings: Findings, with_table: bool = True) -> None:
    experiment, plot = findings.experiment, titled_plot(findings)
    palette, width = printed_palette(), max(60, min(120, console().width))
    table_width = width if console().is_terminal else 120
    lines: list[Line] = [[palette.bold(plot.title), palette.dim(f": {plot.method}")]]
    if experiment.title:
        lines = [[palette.bold(line)] for line in wrap(plot.title, width)]
        lines.append([palette.dim(f"{experiment.world.caption}: {plot.method}")])
    lines += [[], *draw_plot(palette, plot._replace(title="", method=""), width, _CHART_HEIGHT)]
    is_in_outcomes = findings.outcomes and experiment.measure == SUM_OF_REWARDS
    if with_table and not is_in_outcomes:
        lines += [[], *study_table.measure_table(palette, findings)]
    if findings.outcomes:
        lines += [[]] if is_in_outcomes else [[], [palette.bold(SUM_OF_REWARDS.title)]]
        lines += [*study_table.table(palette, entries(findings.outcomes), table_width), []]
        key = "  ".join(f"{term}: {meaning}." for term, meaning in study_table.TABLE_KEY)
        lines += [[palette.dim(line)] for line in wrap(key, width)]
    if experiment.caption:
        lines += [[], *([palette.text(line)] for line in wrap(experiment.caption, width))]
    print_lines(lines)
