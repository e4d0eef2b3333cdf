"""Prints a study: its chart, its tables and its caption."""

from textwrap import wrap

from tui_rl.cli.output import console, print_lines, printed_palette
from tui_rl.export.study import titled_plot
from tui_rl.export.study_text import table_lines
from tui_rl.paint.lines import Line
from tui_rl.paint.plot import draw_plot
from tui_rl.studies.findings import Findings

_CHART_HEIGHT = 20  # lines, so that it fits a terminal of 24 with its title
_NARROWEST = 60  # columns, below which a chart and its legend cannot be read
_WIDEST = 120  # columns. A file or a pipe gets tables of this width


def print_findings(findings: Findings, with_table: bool = True) -> None:
    experiment, plot = findings.experiment, titled_plot(findings)
    palette = printed_palette()
    width = max(_NARROWEST, min(_WIDEST, console().width))
    table_width = width if console().is_terminal else _WIDEST
    lines: list[Line] = [[palette.bold(plot.title), palette.dim(f": {plot.method}")]]
    if experiment.title:
        lines = [[palette.bold(line)] for line in wrap(plot.title, width)]
        lines.append([palette.dim(f"{experiment.world.caption}: {plot.method}")])
    lines += [[], *draw_plot(palette, plot._replace(title="", method=""), width, _CHART_HEIGHT)]
    if with_table or findings.outcomes:
        lines += table_lines(palette, findings, table_width, width)
    if experiment.caption:
        lines += [[], *([palette.text(line)] for line in wrap(experiment.caption, width))]
    print_lines(lines)
