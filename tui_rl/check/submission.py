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

from tui_rl.check.gathering import (
    copy_submission,
)
from tui_rl.check.verdicts import UNCHECKED, Finding, Verdict
from tui_rl.errors import BadInput

SECONDS = 60


class Request(NamedTuple):
    rule: int | None = None
    function: str = ""
    replay: bool = False


def check(path: Path, request: Request, stop: Event) -> list[Verdict]:
    """Never raises for what a submission holds or does."""
    folder = path if path.is_dir() else path.parent
    with tempfile.TemporaryDirectory(prefix="tui-rl-", ignore_cleanup_errors=True) as scratch:
        try:
            verdicts = _in_child(path, Path(scratch).resolve(), request, stop)
        except (BadInput, OSError) as problem:
            verdicts = [Verdict("", "", UNCHECKED, [Finding("not-run", f"Not checked: {problem}")])]
    for verdict in verdicts:
        verdict.submission = str(path)
        verdict.file = str(folder / verdict.file if verdict.file else path)
        for finding in verdict.findings:
            finding.file = finding.file and str(folder / finding.file)
    return verdicts


def _in_child(path: Path, scratch: Path, request: Request, stop: Event) -> list[Verdict]:
    # Deep enough that "../../results" is still in the scratch folder.
    root, answer = scratch.joinpath(*"abcdefgh", "submission"), scratch / "answer.json"
    copy_submission(path, root)
    fields = {"root": str(root), "target": path.name * path.is_file(), "answer": str(answer)}
    environment = {key: value for key, value in os.environ.items() if "DISPLAY" not in key} | {
        "PYTHONHASHSEED": "0",
        "PYTHONPATH": os.pathsep.join(
            [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
        ),
        **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    }
    child = subprocess.Popen(
        [
            sys.executable,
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
