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
from typing import Any, NamedTuple

from tui_rl.check.child.explain.kinds import CAUSES
from tui_rl.check.course_worlds import course_worlds
from tui_rl.check.gathering.copying import copy_submission, locate
from tui_rl.check.gathering.finding import Submission
from tui_rl.check.verdicts import MISTAKE, NOT_RUN, UNCHECKED, Finding, Verdict
from tui_rl.errors import BadInput

SECONDS = 60  # by the clock. The child's own limit on processor time usually comes first
_POLL_SECONDS = 0.01  # the longest that a finished check or an interrupt goes unnoticed
CHILD = Path(__file__).parent / "child" / "__main__.py"
UNCONFIRMED = "It does not crash there when it runs untraced, so this is the check's own failure."


class Request(NamedTuple):
    rule: str = ""
    function: str = ""
    replay: bool = False
    python: str = sys.executable
    seed: int = 0


def check(submission: Submission, request: Request, stop: Event) -> list[Verdict]:
    """Never raises for what a submission holds or does."""
    path, shown = submission.path, submission.shown
    try:
        if submission.problem:
            raise BadInput(submission.problem)
        verdicts = _verdicts(path, request, stop)
    except BadInput as problem:
        verdicts = [_not_run(problem)]
    except OSError as problem:
        name = Path(problem.filename or path).name
        verdicts = [_not_run(f"{name} cannot be read: {problem.strerror}.")]
    folder = shown if os.path.isdir(path) else shown.parent
    for verdict in verdicts:
        verdict.submission = str(shown)
        verdict.file = str(folder / verdict.file if verdict.file else shown)
        for finding in verdict.findings:
            if finding.file:
                finding.file = str(folder / finding.file)
    return verdicts


def temporary_folder() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix="tui-rl-", ignore_cleanup_errors=True)


def _not_run(reason: object) -> Verdict:
    return Verdict("", "", UNCHECKED, [Finding(NOT_RUN, f"Not checked: {reason}")])


def _verdicts(path: Path, request: Request, stop: Event) -> list[Verdict]:
    answer, notes = _on_a_copy(path, request, stop, crash=None)
    answer[-1]["notes"] += notes
    for verdict_json in answer:
        _confirm_crashes(verdict_json, path, request, stop)
    verdicts = list(map(Verdict.from_json, answer))
    home = locate(path).home
    for verdict in verdicts:
        if verdict.file:
            verdict.file = os.path.relpath(verdict.file, home)
        for finding in verdict.findings:
            if finding.file:
                finding.file = os.path.relpath(finding.file, home)
    return verdicts


def _confirm_crashes(verdict: dict[str, Any], path: Path, request: Request, stop: Event) -> None:
    """A crash is theirs only if their code has it too when no number is being followed."""
    for finding in verdict["findings"]:
        crash = finding.pop("to_confirm", None)
        if not crash:
            continue
        untraced_crashes, _ = _on_a_copy(path, request, stop, crash)
        if crash["identity"] not in untraced_crashes:
            finding.update(kind="not-reached", message=f"{finding['message']} {UNCONFIRMED}")
            has_mistake = any(other["kind"] in CAUSES for other in verdict["findings"])
            verdict["verdict"] = MISTAKE if has_mistake else UNCHECKED


def _on_a_copy(path: Path, request: Request, stop: Event, crash: Any) -> tuple[Any, list[str]]:
    """Returns the child's answer, and notes on what could not be copied."""
    with temporary_folder() as folder:
        scratch = Path(folder).resolve()
        home, target = locate(path)
        # Deep enough that "../../results" is still in the scratch folder.
        root = scratch / "a/b/c/d/e/f/g/h/submission"
        answer = scratch / "answer.json"
        notes = copy_submission(path, root)
        (scratch / "worlds.json").write_text(course_worlds(), "utf-8")
        places = {"scratch": scratch, "root": root, "answer": answer}
        fields = {"target": "" if path.is_dir() else target, "crash": crash, **request._asdict()}
        status = _run_child(request.python, places | fields, root / home, scratch, stop)
        try:
            return json.loads(answer.read_text("utf-8")), notes
        except (OSError, ValueError):
            message = f"its process ended before the check did, with status {status}."
            raise BadInput(message) from None


def _run_child(python: str, fields: dict[str, Any], home: Path, scratch: Path, stop: Event) -> int:
    environment = {key: value for key, value in os.environ.items() if "DISPLAY" not in key} | {
        "PYTHONHASHSEED": "0",
        "TUI_RL_COURSE_WORLDS": str(scratch / "worlds.json"),
        **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    }
    child = subprocess.Popen(
        [python, str(CHILD), json.dumps(fields, default=str)],
        cwd=home,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=None if os.environ.get("TUI_RL_DEBUG") else subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        deadline = time.monotonic() + SECONDS
        while child.poll() is None and not stop.wait(_POLL_SECONDS):
            if time.monotonic() > deadline:
                raise BadInput(f"it was still running after {SECONDS} seconds. An endless loop?")
    finally:
        with suppress(OSError):
            if sys.platform == "win32":
                child.kill()
            else:
                os.killpg(child.pid, signal.SIGKILL)
        child.wait()
    return child.returncode
