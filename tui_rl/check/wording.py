"""How verdicts are shown: one submission in full, or a line for each class of many."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

from rich.console import Console

from tui_rl.check.verdicts import MISTAKE, NOT_RUN, OK, UNCHECKED, Finding, Verdict
from tui_rl.paint.lines import Line, first_fit, fitted, hanging, text_width, width_of, wrapped
from tui_rl.paint.palette import Palette, Pen
from tui_rl.text import printable

_MARGIN = 17  # the column in which the text beside a label begins
_NARROW_INDENT = 6  # for a line of their code that does not fit at the margin
_LEAST_FOR_KINDS = 28  # columns beside a class's name, which the longest kind needs
_VERDICT_INDENT, _FINDING_INDENT = 2, 4  # of the labels beneath each


def _sign(palette: Palette, verdict: Verdict) -> Line:
    """The word tells the verdict. The symbol is left out where it might be printed as "?"."""
    if verdict.verdict == OK:
        pen, symbol, word = palette.good, "✓", OK
    elif verdict.verdict != MISTAKE:
        pen, symbol, word = palette.series(0), "?", UNCHECKED
    elif _is_mild(verdict):
        pen, symbol, word = palette.warn, "~", "mild"
    else:
        pen, symbol, word = palette.warn, "✕", MISTAKE
    word = word.ljust(len(UNCHECKED))
    can_show_symbol = Console().encoding.startswith("utf")
    return [pen(f"{symbol} {word}" if can_show_symbol else word)]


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
    yield from _rows(palette, rows, _VERDICT_INDENT, width)
    for finding in verdict.findings:
        yield from _finding(palette, finding, place_of(finding), width)


def _place_in_file(finding: Finding) -> str:
    place = _numbered(cell=finding.cell, line=finding.line)
    if not place:
        return ""
    name = Path(finding.file).name
    return f"{name}, {place}" if finding.cell else f"{name} {place}"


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
    source = _rows(palette, [("where", place)], _FINDING_INDENT, width)
    if code := printable(finding.code):  # it is not wrapped, so that it looks as it does there
        indents = ([palette.text(" " * indent + code)] for indent in (_MARGIN, _NARROW_INDENT))
        source.append(first_fit(width - 1, *indents))
    results = _rows(palette, _listed("as a result", finding.consequences), _FINDING_INDENT, width)
    for block in (formulas, _rows(palette, numbers, _FINDING_INDENT, width), source, results):
        if block:
            yield from ([], *block)


def _formula(
    palette: Palette, label: str, formula: str, term: str, pen: Pen, width: int
) -> Iterator[Line]:
    """The term has marks under it as well as a colour, so that it shows in a file too."""
    if not formula:
        return
    formula, term = printable(formula), printable(term)
    # The target is in the brackets, and "Q(S,A)" also stands before them.
    start = formula.find(term, formula.find("[") + 1)
    if start < 0:
        start = formula.find(term)
    end = start + len(term) if start >= 0 else 0
    done = 0
    for line in wrapped([palette.text(formula)], width - _MARGIN):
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
    """Each submission has a line of its own, since the names in a download can be very long."""
    name_width = max(text_width(printable(verdict.name)) for verdict in verdicts)
    for submission, group in groupby(verdicts, lambda verdict: verdict.submission):
        yield [palette.bold(printable(submission))]  # it is not wrapped, so that it can be copied
        for verdict in group:
            yield from _summary_of_class(palette, verdict, name_width, width)
    counts = Counter(verdict.verdict for verdict in verdicts)
    totals = {name: f"{count} {name}" for name, count in counts.items()}
    if mild := sum(map(_is_mild, verdicts)):
        totals[MISTAKE] += f" ({mild} only mild)"
    yield from ([], [palette.bold(", ".join(totals.values()))])
    yield from _python(palette, verdicts, width)
    yield [palette.text("Check one submission by itself to see its steps, sums and lines.")]


def _summary_of_class(
    palette: Palette, verdict: Verdict, name_width: int, width: int
) -> list[Line]:
    """Returns its verdict, its name and its kinds of finding, with the names in one column."""
    sign = [palette.text("  "), *_sign(palette, verdict), palette.text("  ")]
    name = printable(verdict.name)
    kinds = ", ".join(
        finding.message if finding.kind == NOT_RUN else finding.kind for finding in verdict.findings
    )
    if not kinds:
        return [[*sign, palette.text(name)]]
    lines: list[Line] = []
    head = sign
    if name:
        name_width = min(name_width, width - width_of(sign) - _LEAST_FOR_KINDS)
        if text_width(name) <= name_width:
            head = [*sign, *fitted(palette, [palette.text(name)], name_width + 2)]
        else:
            lines.append([*sign, palette.text(name)])
            head = [palette.text(" " * width_of(sign))]
    for line in wrapped([palette.text(printable(kinds))], width - width_of(head)):
        lines.append([*head, *line])
        head = [palette.text(" " * width_of(head))]
    return lines


def _is_mild(verdict: Verdict) -> bool:
    return verdict.verdict == MISTAKE and all(finding.mild for finding in verdict.findings)
