"""A study's tables, as they are printed."""

from textwrap import wrap

from tui_rl.paint import study_table
from tui_rl.paint.lines import Line
from tui_rl.paint.palette import Palette
from tui_rl.paint.study import entries
from tui_rl.studies.findings import Findings
from tui_rl.studies.measures import SUM_OF_REWARDS

KEY = "  ".join(f"{term}: {meaning}." for term, meaning in study_table.TABLE_KEY)


def is_measure_in_outcomes(findings: Findings) -> bool:
    """If the outcomes' table shows the measure, it needs no table of its own."""
    return bool(findings.outcomes) and findings.experiment.measure == SUM_OF_REWARDS


def table_lines(palette: Palette, findings: Findings, width: int, key_width: int) -> list[Line]:
    """Each table comes after an empty line."""
    lines: list[Line] = [[]]
    if not is_measure_in_outcomes(findings):
        lines += study_table.measure_table(palette, findings)
        if findings.outcomes:
            lines += [[], [palette.bold(SUM_OF_REWARDS.title)]]
    if findings.outcomes:
        lines += [*study_table.table(palette, entries(findings.outcomes), width), []]
        lines += [[palette.dim(line)] for line in wrap(KEY, key_width)]
    return lines
