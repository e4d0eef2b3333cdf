"""`tui-rl check`: someone's own agents against the textbook."""

import json
import os
import signal
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Event, current_thread, main_thread

from tui_rl.agents.registry import find_algorithm
from tui_rl.check.gathering.copying import files_of, require_code
from tui_rl.check.gathering.finding import Submission, find_submissions
from tui_rl.check.interpreter import choose_python
from tui_rl.check.submission import Request, check, temporary_folder
from tui_rl.check.verdicts import MISTAKE, Finding, Verdict
from tui_rl.check.wording import in_full, summary
from tui_rl.cli.marks_table import require_nothing_added
from tui_rl.cli.output import console, print_lines, printed_palette, progress_bar
from tui_rl.errors import BadInput, unknown
from tui_rl.files import expanded, output_path, require_same_table, user_path, write_csv

EXAMPLE = Path(__file__).parents[1] / "check" / "example" / "agents.py"
_FIRST_COLUMNS = ("submission", "file", "class", "verdict")
_COLUMNS = ("kind", "mild", "step", "line", "message", "cell")


def run(arguments: Namespace) -> int:
    given = [*map(user_path, arguments.paths), *([EXAMPLE] if arguments.example else [])]
    # This comes first, since `--csv *.py` takes the first script for the name of the table.
    table = arguments.csv and output_path(arguments.csv, (".csv",))
    if not given:
        raise BadInput("give a Python file or a folder to check, or try `tui-rl check --example`.")
    given = expanded(given)
    showing = arguments.open or arguments.race
    rule = find_algorithm(arguments.rule).name if arguments.rule else ""
    python = choose_python(arguments.python)
    with _exiting_on_signals(), temporary_folder() as workspace:
        submissions = find_submissions(given, Path(workspace))
        is_many = len(submissions) > 1
        if submissions == [Submission.at(given[0])]:  # among many, a stray file only gets a row
            require_code(given[0])
        if table:
            inputs = [*given, *(file for each in submissions for file in files_of(each.path))]
            output_path(arguments.csv, (".csv",), inputs)
            require_same_table(table, _FIRST_COLUMNS)
            require_nothing_added(table, (*_FIRST_COLUMNS, *_COLUMNS))
        if showing:
            from tui_rl.cli.screens import require_terminal

            require_terminal()
            if is_many:
                raise BadInput("--open and --race take one submission.")
            console(stderr=True).print("Recording up to 200 episodes of each agent…")
        request = Request(rule, arguments.run or "", showing, python.path)
        verdicts = _check_all(submissions, request)
    for verdict in verdicts:
        verdict.python = python.description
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
        write_csv(table, (*_FIRST_COLUMNS, *_COLUMNS), rows)
    if arguments.json:
        print(json.dumps([verdict.public() for verdict in verdicts], indent=1))
    else:
        palette, width = printed_palette(), min(100, console().width)
        print_lines(
            summary(palette, verdicts, width)
            if is_many
            else in_full(palette, verdicts, width, not showing)
        )
    if showing:
        from tui_rl.cli.screens import open_recording

        if status := open_recording(verdicts, arguments.race):
            return status
    return int(any(verdict.verdict == MISTAKE for verdict in verdicts))


@contextmanager
def _exiting_on_signals() -> Iterator[None]:
    """By default these signals end Python at once, which would leave children and folders."""
    names = ("SIGTERM", "SIGHUP") if current_thread() is main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    numbers = [each for each in numbers if signal.getsignal(each) == signal.SIG_DFL]  # not nohup's

    def leave(received: int, _: object) -> None:
        for number in numbers:  # a second signal must not interrupt the cleaning up
            signal.signal(number, signal.SIG_IGN)
        raise SystemExit(128 + received)

    for number in numbers:
        signal.signal(number, leave)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def _check_all(submissions: list[Submission], request: Request) -> list[Verdict]:
    stop, verdicts = Event(), []
    with progress_bar("Checking") as progress, ThreadPoolExecutor(os.cpu_count()) as pool:
        try:
            for done, found in enumerate(
                pool.map(lambda each: check(each, request, stop), submissions), 1
            ):
                verdicts += found
                progress(done / len(submissions))
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
    return verdicts
