"""`tui-rl check`: someone's own agents against the textbook."""

import json
import os
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

from tui_rl.check.gathering import require_python, submissions
from tui_rl.check.submission import Request, check
from tui_rl.check.verdicts import MISTAKE, Finding, Verdict
from tui_rl.cli.findings import in_full, summary
from tui_rl.cli.output import console, print_lines, printed_ink, progress_bar
from tui_rl.errors import BadInput, unknown
from tui_rl.files import output_path, user_path, write_csv
from tui_rl.td.agent import find_rule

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
            summary(ink, verdicts) if len(paths) > 1 else in_full(ink, verdicts, width, not showing)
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
