"""What `tui-rl check` prints: one submission in full, or a line for each class of many."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from tui_rl.check.verdicts import MISTAKE, NOT_RUN, OK, Finding, Verdict
from tui_rl.cli.output import console
from tui_rl.paint.lines import Line, fitted, hanging, text_width
from tui_rl.paint.palette import Palette
from tui_rl.text import printable


def _sign(palette: Palette, verdict: Verdict) -> Line:
    """The word tells the verdict. The symbol is left out where it might be printed as "?"."""
    start = 0 if console().encoding.startswith("utf") else 2
    if verdict.verdict == OK:
        return [palette.good("✓ ok       "[start:])]
    if verdict.verdict != MISTAKE:
        return [palette.series(0)("? unchecked"[start:])]
    return [palette.warn(("~ mild     " if _is_mild(verdict) else "✕ mistake  ")[start:])]


def in_full(palette: Palette, verdicts: list[Verdict], width: int, advise: bool) -> Iterator[Line]:
    for file, group in groupby(verdicts, lambda verdict: verdict.file):
        yield [palette.faint(printable(file))]
        for verdict in group:
            yield from ([], [*_sign(palette, verdict), palette.bold(f" {printable(verdict.name)}")])
            if verdict.checked:
                rule = f" as {verdict.rule}" if verdict.rule else ""
                yield from _paragraph(palette, f"Checked{rule}: {verdict.checked}.", 2, width)
            for finding in verdict.findings:
                yield from _finding(palette, finding, width)
            for note in verdict.notes:
                yield from _paragraph(palette, f"Note: {note}", 2, width)
        yield []
    if advise and any(finding.transition for verdict in verdicts for finding in verdict.findings):
        yield [palette.text("Add --open to step through the first wrong update in the debugger.")]


def _finding(palette: Palette, finding: Finding, width: int) -> Iterator[Line]:
    kind = f"{finding.kind} (mild)" if finding.mild else finding.kind
    yield from ([], [palette.bold(f"  {kind}"), palette.text(_place(finding))])
    yield from _paragraph(palette, finding.message, 4, width)
    details = {
        "run with": finding.settings,
        "move": finding.transition,
        "target": finding.terms,
        "textbook": finding.textbook,
        "yours": finding.theirs,
        "seen at": finding.code,
    }
    for label, text in details.items():
        if text:
            yield from hanging(
                palette, palette.accent(f"    {label:<10}"), palette.text(printable(text)), width
            )


def _paragraph(palette: Palette, text: str, indent: int, width: int) -> list[Line]:
    return hanging(palette, palette.text(" " * indent), palette.text(printable(text)), width)


def _place(finding: Finding) -> str:
    parts = [f"step {finding.step:,}"] if finding.step else []
    parts += [f"episode {finding.episode:,}"] if finding.episode else []
    parts += [f"{printable(Path(finding.file).name)} line {finding.line}"] if finding.line else []
    return (": " if parts else "") + ", ".join(parts)


def summary(palette: Palette, verdicts: list[Verdict]) -> Iterator[Line]:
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
    yield [palette.text("Check one submission by itself to see its steps, sums and lines.")]


def _is_mild(verdict: Verdict) -> bool:
    return verdict.verdict == MISTAKE and all(each.mild for each in verdict.findings)
