"""Tables of text, and their HTML. The HTML sets no colour, so it suits any theme."""

import re
from html import escape
from typing import NamedTuple

from tui_rl.export.study_text import KEY, is_measure_in_outcomes
from tui_rl.paint import study_table
from tui_rl.paint.plot_layout import style_shape
from tui_rl.paint.study import entries
from tui_rl.studies.findings import Findings
from tui_rl.studies.measures import SUM_OF_REWARDS
from tui_rl.text import printable

_MOST_OPEN_ROWS = 20  # a longer table is folded
_MOST_ROWS = 200
# Notebooks typeset what stands between dollar signs, except in elements of these classes.
_NO_MATHEMATICS = "tex2jax_ignore mathjax_ignore"


class TextTable(NamedTuple):
    headings: list[str]
    rows: list[list[str]]  # each begins with its name
    key: str = ""


def study_tables(findings: Findings) -> list[TextTable]:
    """The tables that the command line prints."""
    tables = []
    if not is_measure_in_outcomes(findings):
        headings, *rows = study_table.measure_rows(findings)
        tables.append(TextTable(headings, rows))
    if findings.outcomes:
        headings = [SUM_OF_REWARDS.title, *study_table.headings(findings.outcomes[0].plan)]
        rows = [
            [f"{style_shape(series)} {label}", *study_table.cells(outcome)]
            for outcome, label, series in entries(findings.outcomes)
        ]
        tables.append(TextTable(headings, rows, KEY))
    return tables


def as_html(tables: list[TextTable], notes: list[str]) -> str:
    parts = [*map(_note, notes), *map(_table, tables)]
    return f'<div class="{_NO_MATHEMATICS}">{"".join(parts)}</div>'


def _table(table: TextTable) -> str:
    head = _row("th", table.headings)
    body = "".join(_row("td", row) for row in table.rows[:_MOST_ROWS])
    html = (
        '<table style="font-variant-numeric: tabular-nums; table-layout: auto; margin: 0.5em 0">'
        f"<thead>{head}</thead><tbody>{body}</tbody></table>"
    )
    if len(table.rows) > _MOST_ROWS:
        html += _note(f"These are the first {_MOST_ROWS} rows. print() shows them all.")
    html += _note(table.key)
    if len(table.rows) > _MOST_OPEN_ROWS:
        return f"<details><summary>A table of {len(table.rows):,} rows</summary>{html}</details>"
    return html


def _row(tag: str, cells: list[str]) -> str:
    html = ""
    for column, cell in enumerate(cells):
        side = "right" if column else "left"
        style = f"text-align: {side}; white-space: nowrap; padding: 0.3em 0.8em"
        html += f'<{tag} style="{style}">{_text(cell)}</{tag}>'
    return f"<tr>{html}</tr>"


def _note(text: str) -> str:
    style = "max-width: 60em; font-size: 90%; opacity: 0.75"
    return f'<p style="{style}">{_text(text)}</p>' if text else ""


def _text(text: str) -> str:
    """Not every notebook honours those classes, so each sign of mathematics also stands alone."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", escape(printable(text)))
