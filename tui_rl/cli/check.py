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
_VERDICT_COLUMNS = ("submission", "file", "class", "verdict")
_FINDING_COLUMNS = ("kind", "mild", "step", "line", "message", "cell")
_WIDEST = 100  # columns. Longer lines of prose are hard to read


def run(arguments: Namespace) -> int:
    given = list(map(user_path, arguments.paths))
    if arguments.example:
        given.append(EXAMPLE)
    # This comes first, since `--csv *.py` takes the first script for the name of the table.
    table = output_path(arguments.csv, (".csv",)) if arguments.csv else None
    if not given:
        raise BadInput("give a Python file or a folder to check, or try `tui-rl check --example`.")
    given = expanded(given)
    opens_app = arguments.open or arguments.race
    rule = find_algorithm(arguments.rule).name if arguments.rule else ""
    python = choose_python(arguments.python)
    with _exiting_on_signals(), temporary_folder() as workspace:
        submissions = find_submissions(given, Path(workspace))
        is_many = len(submissions) > 1
        if submissions == [Submission.at(given[0])]:  # among many, a stray file only gets a row
            require_code(given[0])
        if table:
            inputs = [
                *given,
                *(file for submission in submissions for file in files_of(submission.path)),
            ]
            output_path(arguments.csv, (".csv",), inputs)
            require_same_table(table, _VERDICT_COLUMNS)
            require_nothing_added(table, (*_VERDICT_COLUMNS, *_FINDING_COLUMNS))
        if opens_app:
            from tui_rl.cli.screens import require_terminal

            require_terminal()
            if is_many:
                raise BadInput("--open and --race take one submission.")
            console(stderr=True).print("Recording up to 200 episodes of each agent…")
        request = Request(rule, arguments.run or "", opens_app, python.path)
        verdicts = _check_all(submissions, request)
    for verdict in verdicts:
        verdict.python = python.description
    if arguments.name:
        verdicts = _of_class(verdicts, arguments.name)
    if table:
        write_csv(table, (*_VERDICT_COLUMNS, *_FINDING_COLUMNS), _csv_rows(verdicts))
    if arguments.json:
        print(json.dumps([verdict.public() for verdict in verdicts], indent=1))
    else:
        palette = printed_palette()
        width = min(_WIDEST, console().width)
        if is_many:
            print_lines(summary(palette, verdicts, width))
        else:
            print_lines(in_full(palette, verdicts, width, advise=not opens_app))
    if opens_app:
        from tui_rl.cli.screens import open_recording

        if status := open_recording(verdicts, arguments.race):
            return status
    return int(any(verdict.verdict == MISTAKE for verdict in verdicts))


def _of_class(verdicts: list[Verdict], name: str) -> list[Verdict]:
    kept = [verdict for verdict in verdicts if verdict.name.lower() == name.lower()]
    if not kept:
        names = [verdict.name for verdict in verdicts if verdict.name]
        raise unknown("class", name, dict.fromkeys(names))
    return kept


def _csv_rows(verdicts: list[Verdict]) -> Iterator[list[object]]:
    """Gives a row for each finding, and one for each class that has none."""
    for verdict in verdicts:
        for finding in verdict.findings or [Finding("", "")]:
            details = [getattr(finding, column) for column in _FINDING_COLUMNS]
            yield [verdict.submission, verdict.file, verdict.name, verdict.verdict, *details]


@contextmanager
def _exiting_on_signals() -> Iterator[None]:
    """By default these signals end Python at once, which would leave children and folders."""
    names = ("SIGTERM", "SIGHUP") if current_thread() is main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    numbers = [
        number for number in numbers if signal.getsignal(number) == signal.SIG_DFL
    ]  # not nohup's

    def leave(received: int, _: object) -> None:
        for number in numbers:  # a second signal must not interrupt the cleaning up
            signal.signal(number, signal.SIG_IGN)
        raise SystemExit(128 + received)  # the status that a shell gives for a signal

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
            results = pool.map(lambda submission: check(submission, request, stop), submissions)
            for done, found in enumerate(results, 1):
                verdicts += found
                progress(done / len(submissions))
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
    return verdicts
