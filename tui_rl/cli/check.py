"""`tui-rl check`: someone's own agents against the textbook."""

import json
import os
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path
from threading import Event

from tui_rl.check.submission import Request, check, require_python, submissions
from tui_rl.check.verdicts import MISTAKE, OK, Finding, Verdict
from tui_rl.cli.output import console, print_lines, printed_ink, progress_bar
from tui_rl.errors import BadInput, unknown
from tui_rl.files import output_path, user_path, write_csv
from tui_rl.paint.lines import Line, wrapped
from tui_rl.paint.palette import Palette
from tui_rl.td.agent import find_rule
from tui_rl.text import printable

EXAMPLE = Path(__file__).parents[1] / "check" / "example" / "agents.py"
_COLUMNS = ("kind", "mild", "step", "line", "message")


def run(arguments: Namespace) -> int:
    given = [*map(user_path, arguments.paths), *([EXAMPLE] if arguments.example else [])]
    if not given:
        raise BadInput("give a Python file or a folder to check, or try `tui-rl check --example`.")
    paths = list(dict.fromkeys(each for path in given for each in submissions(path)))
    if len(paths) == 1:  # among many, a stray file only gets a row
        require_python(paths[0])
    table = arguments.csv and output_path(arguments.csv)
    if showing := arguments.open or arguments.race:
        from tui_rl.cli.screens import require_terminal

        require_terminal()
        if len(paths) > 1:
            raise BadInput("--open and --race take one submission.")
        console(stderr=True).print("Recording up to 200 episodes of each agent…")
    rule = find_rule(arguments.rule) if arguments.rule else None
    verdicts = _check_all(paths, Request(rule, arguments.run or "", showing))
    if arguments.name:
        names = [verdict.name for verdict in verdicts if verdict.name]
        if not (
            verdicts := [each for each in verdicts if each.name.lower() == arguments.name.lower()]
        ):
            raise unknown("class", arguments.name, dict.fromkeys(names))
    if table:
        rows = (
            (
                each.submission,
                each.file,
                each.name,
                each.verdict,
                *(getattr(finding, name, "") for name in _COLUMNS),
            )
            for each in verdicts
            for finding in each.findings or [Finding("", "")]
        )
        write_csv(table, ("submission", "file", "class", "verdict", *_COLUMNS), rows)
    if arguments.json:
        print(json.dumps([verdict.public() for verdict in verdicts], indent=1))
    else:
        ink, width = printed_ink(), min(100, console().width)
        print_lines(
            _summary(ink, verdicts)
            if len(paths) > 1
            else _in_full(ink, verdicts, width, not showing)
        )
    if showing:
        from tui_rl.cli.screens import open_recording

        if status := open_recording(verdicts, arguments.race):
            return status
    return int(any(verdict.verdict == MISTAKE for verdict in verdicts))


def _check_all(paths: list[Path], request: Request) -> list[Verdict]:
    stop, verdicts = Event(), []
    with progress_bar("Checking") as progress, ThreadPoolExecutor(os.cpu_count()) as pool:
        try:
            for done, found in enumerate(
                pool.map(lambda path: check(path, request, stop), paths), 1
            ):
                verdicts += found
                progress(done / len(paths))
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
    return verdicts


def _sign(ink: Palette, verdict: Verdict) -> Line:
    if verdict.verdict == OK:
        return [ink.good("✓ ok       ")]
    if verdict.verdict != MISTAKE:
        return [ink.series(0)("? unchecked")]
    return [
        ink.warn("~ mild     " if all(each.mild for each in verdict.findings) else "✕ mistake  ")
    ]


def _in_full(ink: Palette, verdicts: list[Verdict], width: int, advise: bool) -> Iterator[Line]:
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


def _summary(ink: Palette, verdicts: list[Verdict]) -> Iterator[Line]:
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
