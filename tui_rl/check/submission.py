"""Checks one submission in a child process, on a copy of its files."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import NamedTuple

from tui_rl.check.gathering.copying import copy_submission
from tui_rl.check.gathering.finding import Submission
from tui_rl.check.gathering.reading import suffix_of
from tui_rl.check.verdicts import NOT_RUN, UNCHECKED, Finding, Verdict
from tui_rl.errors import BadInput

SECONDS = 60
NOTEBOOK = "it is a notebook. Export the notebook as a script first."


class Request(NamedTuple):
    rule: int | None = None
    function: str = ""
    replay: bool = False
    python: str = sys.executable


def check(submission: Submission, request: Request, stop: Event) -> list[Verdict]:
    """Never raises for what a submission holds or does."""
    path, shown = submission.path, submission.shown
    if submission.problem:
        verdicts = [_not_run("", submission.problem)]
    else:
        with temporary_folder() as scratch:
            verdicts = _on_a_copy(path, Path(scratch).resolve(), request, stop)
    folder, shown_folder = (path, shown) if os.path.isdir(path) else (path.parent, shown.parent)
    for verdict in verdicts:
        verdict.submission = str(shown)
        verdict.file = str(shown_folder / verdict.file if verdict.file else shown)
        for finding in verdict.findings:
            if finding.file:
                finding.code = _source_line(folder / finding.file, finding.line)
                finding.file = str(shown_folder / finding.file)
    return verdicts


def temporary_folder() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix="tui-rl-", ignore_cleanup_errors=True)


def _not_run(file: str, reason: object) -> Verdict:
    return Verdict(file, "", UNCHECKED, [Finding(NOT_RUN, f"Not checked: {reason}")])


def _source_line(file: Path, line: int | None) -> str:
    with suppress(OSError, IndexError):
        if line:
            return file.read_text("utf-8", "replace").split("\n")[line - 1].strip()[:160]
    return ""


def _on_a_copy(path: Path, scratch: Path, request: Request, stop: Event) -> list[Verdict]:
    # Deep enough that "../../results" is still in the scratch folder.
    root = scratch.joinpath(*"abcdefgh", "submission")
    try:
        notes = copy_submission(path, root)
        files = sorted(file.relative_to(root) for file in root.rglob("*"))
        notebooks = [_not_run(str(file), NOTEBOOK) for file in files if suffix_of(file) == ".ipynb"]
        has_scripts = any(suffix_of(file) == ".py" for file in files)
        target = path.name if path.is_file() else ""
        if notebooks and (target or not has_scripts):
            return notebooks
        verdicts = _in_child(scratch, root, target, request, stop) + notebooks
    except BadInput as problem:
        return [_not_run("", problem)]
    except OSError as problem:
        name = Path(problem.filename or path).name
        return [_not_run("", f"{name} cannot be read: {problem.strerror}.")]
    verdicts[-1].notes += notes
    return verdicts


def _in_child(
    scratch: Path, root: Path, target: str, request: Request, stop: Event
) -> list[Verdict]:
    answer = scratch / "answer.json"
    fields = {"scratch": str(scratch), "root": str(root), "target": target, "answer": str(answer)}
    environment = {key: value for key, value in os.environ.items() if "DISPLAY" not in key} | {
        "PYTHONHASHSEED": "0",
        "PYTHONPATH": os.pathsep.join(
            [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
        ),
        **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    }
    child = subprocess.Popen(
        [
            request.python,
            "-B",
            "-P",
            "-m",
            "tui_rl.check.child",
            json.dumps(fields | request._asdict()),
        ],
        cwd=root,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL if not os.environ.get("TUI_RL_DEBUG") else None,
        start_new_session=True,
    )
    try:
        deadline = time.monotonic() + SECONDS
        while child.poll() is None and not stop.wait(0.02):
            if time.monotonic() > deadline:
                raise BadInput(f"it was still running after {SECONDS} seconds. An endless loop?")
    finally:
        with suppress(OSError):
            if sys.platform == "win32":
                child.kill()
            else:
                os.killpg(child.pid, signal.SIGKILL)
        child.wait()
    try:
        return [Verdict.from_json(each) for each in json.loads(answer.read_text("utf-8"))]
    except (OSError, ValueError, TypeError, KeyError):
        raise BadInput(
            f"its process ended before the check did, with status {child.returncode}."
        ) from None
