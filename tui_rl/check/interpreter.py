"""Chooses the Python that runs the checked code."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tui_rl.errors import BadInput

OLDEST = (3, 8)
_SECONDS_TO_ANSWER = 10  # a Python on a network drive can be slow to start
_PLACES = ("bin/python", "bin/python3", "Scripts/python.exe", "python.exe")  # in an environment
_ACTIVE = {"VIRTUAL_ENV": "virtual environment", "CONDA_PREFIX": "conda environment"}


class Interpreter(NamedTuple):
    path: str
    description: str


def choose_python(given: str | None) -> Interpreter:
    """`given` is a program, a name on PATH or an environment's folder."""
    if given is not None:
        path = _usable(os.path.expanduser(given), f"--python {given}")
        return Interpreter(path, _shortened(path))
    for variable, kind in _ACTIVE.items():
        if folder := os.environ.get(variable):
            path = _usable(folder, f"the active {kind}, {folder},")
            return Interpreter(path, f"the active {kind}, {_shortened(path)}")
    return Interpreter(sys.executable, f"tui-rl's own, {_shortened(sys.executable)}")


def _usable(name: str, subject: str) -> str:
    advice = "Give --python a Python program or an environment's folder."
    found = _program_at(name)
    if not found:
        if os.path.isdir(name):
            problem = "holds no Python"
        elif os.path.exists(name):
            problem = "is not a Python program"
        else:
            problem = "is not there"
        raise BadInput(f"{subject} {problem}. {advice}")
    # A virtual environment's Python is a link, and following it would leave the environment.
    path = os.path.abspath(found)
    version = _version_of(path)
    if not version:
        raise BadInput(f"{subject} does not run as Python. {advice}")
    if version < OLDEST:
        has = "{}.{}".format(*version)
        needs = "{}.{}".format(*OLDEST)
        raise BadInput(f"{subject} is Python {has}, and check needs {needs} or later.")
    return path


def _program_at(name: str) -> str | None:
    if not name:
        return None
    in_environment = [os.path.join(name, place) for place in _PLACES]
    for candidate in (*in_environment, name):
        if program := shutil.which(candidate):
            return program
    return None


def _version_of(path: str) -> tuple[int, int] | None:
    question = "import sys; print('%d %d' % sys.version_info[:2])"
    try:
        answer = subprocess.run(
            [path, "-S", "-c", question],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS_TO_ANSWER,
            check=True,
        )
        major, minor = map(int, answer.stdout.split())
    except (OSError, ValueError, subprocess.SubprocessError):
        return None
    return major, minor


def _shortened(path: str) -> str:
    home = os.path.expanduser("~")
    return str("~" / Path(path).relative_to(home)) if Path(path).is_relative_to(home) else path
