"""How verdicts are shown: one submission in full, or a line for each class of many."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

from rich.console import Console

from tui_rl.check.verdicts import MISTAKE, NOT_RUN, OK, Finding, Verdict
from tui_rl.paint.lines import Line, first_fit, fitted, hanging, text_width, wrapped
from tui_rl.paint.palette import Palette, Pen
from tui_rl.text import printable

_MARGIN = 17  # the column in which the text beside a label begins


def _sign(palette: Palette, verdict: Verdict) -> Line:
    """The word tells the verdict. The symbol is left out where it might be printed as "?"."""
    start = 0 if Console().encoding.startswith("utf") else 2
    if verdict.verdict == OK:
        return [palette.good("✓ ok       "[start:])]
    if verdict.verdict != MISTAKE:
        return [palette.series(0)("? unchecked"[start:])]
    return [palette.warn(("~ mild     " if _is_mild(verdict) else "✕ mistake  ")[start:])]


def in_full(palette: Palette, verdicts: list[Verdict], width: int, advise: bool) -> Iterator[Line]:
    for file, group in groupby(verdicts, lambda verdict: verdict.file):
        yield [palette.faint(printable(file))]
        for verdict in group:
            yield from ([], *verdict_lines(palette, verdict, width, _place_in_file))
        yield []
    yield from _python(palette, verdicts, width)
    if advise and any(finding.transition for verdict in verdicts for finding in verdict.findings):
        yield [palette.text("Add --open to step through the first wrong update in the debugger.")]


def verdict_lines(
    palette: Palette, verdict: Verdict, width: int, place_of: Callable[[Finding], str]
) -> Iterator[Line]:
    """`place_of` says where the line of a finding is."""
    yield [*_sign(palette, verdict), palette.bold(f" {printable(verdict.name)}")]
    rows = [("saw", verdict.saw or verdict.rule), ("checked", verdict.checked)]
    rows += _listed("not checked", verdict.not_checked) + _listed("note", verdict.notes)
    yield from _rows(palette, rows, 2, width)
    for finding in verdict.findings:
        yield from _finding(palette, finding, place_of(finding), width)


def _place_in_file(finding: Finding) -> str:
    place = _numbered(cell=finding.cell, line=finding.line)
    return place and f"{Path(finding.file).name}{',' if finding.cell else ''} {place}"


def _finding(palette: Palette, finding: Finding, place: str, width: int) -> Iterator[Line]:
    kind = f"{finding.kind} (mild)" if finding.mild else finding.kind
    when = _numbered(step=finding.step, episode=finding.episode)
    yield from ([], [palette.bold(f"  {kind}"), palette.text(f": {when}" if when else "")])
    yield from hanging(
        palette, palette.text("    "), palette.text(printable(finding.message)), width
    )
    formulas = [
        *_formula(palette, "textbook", finding.formula, finding.term, palette.good, width),
        *_formula(palette, "yours", finding.their_formula, finding.their_term, palette.warn, width),
    ]
    numbers = [
        ("move", finding.transition),
        ("textbook", finding.textbook),
        ("yours", finding.theirs),
        ("target", finding.terms),
        ("run with", finding.settings),
    ]
    source = _rows(palette, [("where", place)], 4, width)
    if code := printable(finding.code):  # it is not wrapped, so that it looks as it does there
        indents = ([palette.text(" " * indent + code)] for indent in (_MARGIN, 6))
        source.append(first_fit(width - 1, *indents))
    results = _rows(palette, _listed("as a result", finding.consequences), 4, width)
    for block in (formulas, _rows(palette, numbers, 4, width), source, results):
        if block:
            yield from ([], *block)


def _formula(
    palette: Palette, label: str, formula: str, term: str, pen: Pen, width: int
) -> Iterator[Line]:
    """The term has marks under it as well as a colour, so that it shows in a file too."""
    formula, term = printable(formula), printable(term)
    # The target is in the brackets, and "Q(S,A)" also stands before them.
    start = formula.find(term, formula.find("[") + 1)
    start = formula.find(term) if start < 0 else start
    end = start + len(term) if start >= 0 else 0
    done = 0
    for line in wrapped([palette.text(formula)], width - _MARGIN) if formula else ():
        text = "".join(part.text for part in line)
        offset = formula.index(text, done)
        first, last = max(0, start - offset), max(0, end - offset)
        before, marked, after = text[:first], text[first:last], text[last:]
        head = palette.accent(f"    {'' if done else label}".ljust(_MARGIN))
        yield [head, palette.text(before), pen(marked), palette.text(after)]
        if marked:
            yield [pen(" " * (_MARGIN + text_width(before)) + "^" * text_width(marked))]
        done = offset + len(text)


def _listed(label: str, sentences: list[str]) -> list[tuple[str, str]]:
    return [("" if index else label, sentence) for index, sentence in enumerate(sentences)]


def _rows(palette: Palette, rows: list[tuple[str, str]], indent: int, width: int) -> list[Line]:
    """Labels with their texts beside them. A row with no text is left out."""
    lines = []
    for label, text in rows:
        if text:
            head = palette.accent((" " * indent + label).ljust(_MARGIN))
            lines += hanging(palette, head, palette.text(printable(text)), width)
    return lines


def _numbered(**numbers: int | None) -> str:
    return ", ".join(f"{name} {number:,}" for name, number in numbers.items() if number)


def _python(palette: Palette, verdicts: list[Verdict], width: int) -> list[Line]:
    text = palette.text(printable(verdicts[0].python))
    return hanging(palette, palette.text("Python: "), text, width) if text.text else []


def summary(palette: Palette, verdicts: list[Verdict], width: int) -> Iterator[Line]:
    first = max(text_width(printable(each.submission)) for each in verdicts) + 2
    second = max(text_width(printable(each.name)) for each in verdicts) + 2
    for submission, group in groupby(verdicts, lambda verdict: verdict.submission):
        for index, verdict in enumerate(group):
            kinds = ", ".join(
                finding.message if finding.kind == NOT_RUN else finding.kind
                for finding in verdict.findings
            )
            yield [
                *fitted(palette, [palette.text("" if index else printable(submission))], first),
                *fitted(palette, [palette.text(printable(verdict.name))], second),
                *_sign(palette, verdict),
                palette.text(f"  {printable(kinds)}".rstrip()),
            ]
    counts = Counter(verdict.verdict for verdict in verdicts)
    totals = {name: f"{count} {name}" for name, count in counts.items()}
    if mild := sum(map(_is_mild, verdicts)):
        totals[MISTAKE] += f" ({mild} only mild)"
    yield from ([], [palette.bold(", ".join(totals.values()))])
    yield from _python(palette, verdicts, width)
    yield [palette.text("Check one submission by itself to see its steps, sums and lines.")]


def _is_mild(verdict: Verdict) -> bool:
    return verdict.verdict == MISTAKE and all(each.mild for each in verdict.findings)
