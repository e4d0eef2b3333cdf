"""What `tui-rl check` prints: one submission in full, or a line for each class of many."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from tui_rl.check.verdicts import MISTAKE, OK, Finding, Verdict
from tui_rl.paint.lines import Line, wrapped
from tui_rl.paint.palette import Palette
from tui_rl.text import printable


def _sign(ink: Palette, verdict: Verdict) -> Line:
    if verdict.verdict == OK:
        return [ink.good("✓ ok       ")]
    if verdict.verdict != MISTAKE:
        return [ink.series(0)("? unchecked")]
    return [
        ink.warn("~ mild     " if all(each.mild for each in verdict.findings) else "✕ mistake  ")
    ]


def in_full(ink: Palette, verdicts: list[Verdict], width: int, advise: bool) -> Iterator[Line]:
    def paragraph(text: str, indent: int = 2) -> Iterator[Line]:
        return (
            [ink.text(" " * indent), *line]
            for line in wrapped([ink.text(printable(text))], width - indent)
        )

    for file, group in groupby(verdicts, lambda verdict: verdict.file):
        yield [ink.faint(printable(file))]
        for verdict in group:
            yield from ([], [*_sign(ink, verdict), ink.bold(f" {printable(verdict.name)}")])
            if verdict.checked:
                yield from paragraph(
                    f"Checked{f' as {verdict.rule}' * bool(verdict.rule)}: {verdict.checked}."
                )
            for finding in verdict.findings:
                yield from (
                    [],
                    [
                        ink.bold(f"  {finding.kind}{' (mild)' * finding.mild}"),
                        ink.text(_place(finding)),
                    ],
                )
                yield from paragraph(finding.message, 4)
                details = {
                    "step": finding.transition,
                    "textbook": finding.textbook,
                    "yours": finding.theirs,
                    "seen at": _code(finding),
                }
                for label, text in details.items():
                    yield from (
                        [[ink.accent(f"    {label:<10}"), ink.text(printable(text))]]
                        if text
                        else []
                    )
            for note in verdict.notes:
                yield from paragraph(f"Note: {note}")
        yield []
    if advise and any(finding.transition for verdict in verdicts for finding in verdict.findings):
        yield [ink.text("Add --open to step through the first wrong update in the debugger.")]


def _place(finding: Finding) -> str:
    parts = [f"step {finding.step:,}"] if finding.step else []
    parts += [f"episode {finding.episode:,}"] if finding.episode else []
    parts += [f"{printable(Path(finding.file).name)} line {finding.line}"] if finding.line else []
    return (": " if parts else "") + ", ".join(parts)


def _code(finding: Finding) -> str:
    try:
        return (
            Path(finding.file)
            .read_text("utf-8", "replace")
            .split("\n")[(finding.line or 0) - 1]
            .strip()[:160]
        )
    except (OSError, IndexError):
        return ""


def summary(ink: Palette, verdicts: list[Verdict]) -> Iterator[Line]:
    first, second = (
        max(len(getattr(each, name)) for each in verdicts) + 2 for name in ("submission", "name")
    )
    for submission, group in groupby(verdicts, lambda verdict: verdict.submission):
        for index, verdict in enumerate(group):
            names = printable((submission * (not index)).ljust(first) + verdict.name.ljust(second))
            kinds = ", ".join(finding.kind for finding in verdict.findings)
            yield [
                ink.text(names),
                *_sign(ink, verdict),
                ink.text(f"  {printable(kinds)}".rstrip()),
            ]
    counts = Counter(verdict.verdict for verdict in verdicts)
    yield from ([], [ink.bold(", ".join(f"{count} {name}" for name, count in counts.items()))])
    yield [ink.text("Check one submission by itself to see its steps, sums and lines.")]
