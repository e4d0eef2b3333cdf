"""Finds the files that make up a submission, and copies them."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from tui_rl.errors import BadInput

MOST_FILES = 500
MOST_BYTES = 2_000_000  # in one file
_DATA = (".json", ".toml", ".yaml", ".yml", ".ini", ".cfg", ".txt")
_ADVICE = {".ipynb": "Export the notebook as a script first.", ".zip": "Unpack it first."}
_NOT_THEIRS = ("__pycache__", "__MACOSX", "site-packages", "node_modules", "venv")


def require_python(path: Path) -> None:
    if path.is_file() and path.suffix != ".py":
        raise BadInput(f"{path} is not a Python file. {_ADVICE.get(path.suffix, '')}".strip())


def submissions(path: Path) -> list[Path]:
    """`path` itself or, if it is a folder of several people's folders, those."""
    if not path.exists():
        raise BadInput(f"there is no file or folder {path}.")
    if path.is_file() or any(path.glob("*.py")):
        return [path]
    folders = [each for each in sorted(path.iterdir()) if each.is_dir() and _is_theirs(each)]
    names = [
        {file.name.lower() for file in islice(_files(each), MOST_FILES) if file.suffix == ".py"}
        - {"__init__.py"}
        for each in folders
    ]
    is_class = (
        len(set().union(*names)) < sum(map(len, names))
        or sum(any("agent" in name for name in each) for each in names) > 1
    )
    packed = [each for each in sorted(path.iterdir()) if each.suffix in _ADVICE]
    return folders + packed if is_class else [path]


def copy_submission(path: Path, root: Path) -> None:
    """Of a file that was named, only its neighbours that import it or that it imports."""
    folder = path if path.is_dir() else path.parent
    require_python(path)
    files = list(islice(_files(path), MOST_FILES + 1)) if path.is_dir() else _with_neighbours(path)
    if len(files) > MOST_FILES:
        raise BadInput(f"it has more than {MOST_FILES} source files. Give the agent's own folder.")
    if not any(file.suffix == ".py" for file in files):
        advice = _ADVICE[".ipynb"] * any(path.rglob("*.ipynb"))
        raise BadInput(f"it holds no Python file. {advice}".strip())
    for file in files:
        (copy := root / file.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)


def _with_neighbours(path: Path) -> list[Path]:
    if path.stat().st_size > MOST_BYTES:
        raise BadInput(f"it is larger than {MOST_BYTES // 10**6} MB.")
    nearby = list(islice(_files(path.parent, depth=1), 10 * MOST_FILES))
    imports = {
        file: set(
            re.findall(
                r"\w+",
                " ".join(re.findall(r"(?m)^\s*(?:from|import)\s.*", file.read_text("latin-1"))),
            )
        )
        for file in {path, *nearby}
        if file.suffix == ".py" and os.access(file, os.R_OK)
    }
    wanted = {path} | {
        file for file in imports if path.stem in imports[file] and file.parent == path.parent
    }
    wanted |= {
        file
        for file in imports
        if file.name.lower() == "shortcutenvironment.py" and file.parent == path.parent
    }
    while True:
        names = set().union(*(imports.get(file, ()) for file in wanted))
        more = {
            file
            for file in imports
            if (file.stem if file.parent == path.parent else file.parent.name) in names
        }
        if more <= wanted:
            return sorted(wanted)
        wanted |= more


def _files(folder: Path, depth: int = 6) -> Iterator[Path]:
    with suppress(OSError):
        for entry in sorted(folder.iterdir()):
            if not _is_theirs(entry):
                continue
            if entry.is_dir() and depth and not entry.is_symlink():
                yield from _files(entry, depth - 1)
            elif (
                entry.suffix in (".py", *_DATA)
                and entry.is_file()
                and entry.stat().st_size <= MOST_BYTES
            ):
                yield entry


def _is_theirs(entry: Path) -> bool:
    return (
        not entry.name.startswith(".")
        and entry.name not in _NOT_THEIRS
        and not os.path.exists(entry / "pyvenv.cfg")
    )
