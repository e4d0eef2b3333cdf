"""Chooses the files that make up one submission, and copies them."""

import os
import re
import shutil
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tui_rl.check.gathering.layout import ARCHIVES
from tui_rl.check.gathering.reaching import files_above
from tui_rl.check.gathering.reading import (
    CODE,
    entries_of,
    is_backup,
    read_code,
    size_limit,
    suffix_of,
    walk,
)
from tui_rl.errors import BadInput

MOST_CODE_FILES = 500
MOST_DATA_FILES = 2_000
MOST_DATA_BYTES = 100_000_000
_MOST_NEIGHBOURS = 5_000


class Location(NamedTuple):
    """Where a submission lies in its copy. It is below the root if it uses a folder above it."""

    home: Path  # its folder, relative to the root
    target: str  # its file or folder, relative to the root. Empty for the root itself


def locate(path: Path) -> Location:
    folder = path if os.path.isdir(path) else path.parent
    home = _home(folder, files_above(folder, files_of(path)))
    target = home if os.path.isdir(path) else home / path.name
    return Location(home, target.as_posix() if target.parts else "")


def _home(folder: Path, above: list[Path]) -> Path:
    absolute = os.path.abspath(folder)
    return Path(absolute).relative_to(os.path.commonpath([absolute, *above]))


def files_of(path: Path) -> list[Path]:
    """The code and data of the submission at `path`, before any limit is applied."""
    if os.path.isdir(path):
        return list(walk(path, depth=10))
    if suffix_of(path) in CODE and os.path.isfile(path):
        return _with_neighbours(path, path.parent)
    return [path]


def require_code(path: Path) -> None:
    if not os.path.exists(path):
        raise BadInput("it is a link to nothing.")
    if not os.path.isdir(path) and suffix_of(path) not in CODE:
        advice = " Unpack it first." if suffix_of(path) in ARCHIVES else ""
        raise BadInput(f"{path.name} is not a Python file, a notebook or a zip.{advice}")


def copy_submission(path: Path, root: Path) -> list[str]:
    """Returns a note for each kind of thing that was left out."""
    require_code(path)
    folder = path if path.is_dir() else path.parent
    if path.is_dir():
        entries_of(path)  # raises if the folder cannot be read, which would look like an empty one
    files = files_of(path)
    code = [file for file in files if suffix_of(file) in CODE]
    if not code:
        names = ", ".join(file.name for file in files[:3]) + (", …" if files[3:] else "")
        raise BadInput(f"it holds no Python file, only {names}." if files else "it is empty.")
    above = files_above(folder, files)
    root = root / _home(folder, above)
    code_above = [file for file in above if suffix_of(file) in CODE]
    if len(code + code_above) > MOST_CODE_FILES:
        raise BadInput(f"it has more than {MOST_CODE_FILES} source files. Give the agent's folder.")
    backups = _backup_folders(folder, code) if path.is_dir() else []
    for file in code + code_above:
        if not any(backup in file.parents for backup in backups):
            _copy(file, folder, root)
    notes = [
        f"{backup.relative_to(folder)} looks like a backup, so its code was left out."
        for backup in backups
    ]
    data = [file for file in files + above if suffix_of(file) not in CODE]
    return notes + _copy_data(data, folder, root)


def copy_as_if_in(folder: Path, path: Path, root: Path) -> tuple[Path, list[str]]:
    """Copies a file that lies elsewhere, with all that it would use if it lay in `folder`.

    Returns the file's copy, and notes on what was left out.
    """
    files = _with_neighbours(path, folder)
    above = files_above(folder, files, visitor=path)
    home = root / _home(folder, above)
    home.mkdir(parents=True, exist_ok=True)
    others = [file for file in files + above if file != path]
    code = [file for file in others if suffix_of(file) in CODE]
    if len(code) > MOST_CODE_FILES:
        raise BadInput(f"it imports more than {MOST_CODE_FILES} source files.")
    for file in code:
        _copy(file, folder, home)
    notes = _copy_data([file for file in others if suffix_of(file) not in CODE], folder, home)
    return shutil.copyfile(path, home / path.name), notes


def _copy(file: Path, folder: Path, folders_copy: Path) -> None:
    copy = Path(os.path.normpath(folders_copy / os.path.relpath(file, folder)))
    if file.stat().st_size > size_limit(file):
        raise BadInput(f"{file.name} is larger than {size_limit(file) // 10**6} MB.")
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, copy)


def _copy_data(files: list[Path], folder: Path, root: Path) -> list[str]:
    """The smallest come first, since settings and maps are small and results are large."""
    left_out, total = [], 0
    for index, file in enumerate(sorted(files, key=os.path.getsize)):
        total += os.path.getsize(file)
        if index < MOST_DATA_FILES and total <= MOST_DATA_BYTES:
            with suppress(BadInput, OSError):
                _copy(file, folder, root)
                continue
        left_out.append(os.path.relpath(file, folder))
    names = ", ".join(left_out[:3]) + (f" and {len(left_out) - 3:,} more" if left_out[3:] else "")
    return [f"Not copied, as unreadable or past the limits on data: {names}."] if left_out else []


def _backup_folders(top: Path, code: list[Path]) -> list[Path]:
    """Those that are named like a backup, or that repeat a module of a folder above them."""
    read = {file: read_code(file) for file in code}
    backups: list[Path] = []
    for folder in sorted({each for file in code for each in file.parents if top in each.parents}):
        outside = [file for file in code if {folder, *backups}.isdisjoint(file.parents)]
        is_imported = any(folder.name in read[file].imports for file in outside)
        is_only_work = not any(read[file].learns for file in outside)
        if is_imported or is_only_work or any(backup in folder.parents for backup in backups):
            continue
        above = {file.name for file in outside if file.parent in folder.parents} - {"__init__.py"}
        repeats = any(file.name in above for file in code if file.parent == folder)
        if repeats or is_backup(folder.name):
            backups.append(folder)
    return backups


def _with_neighbours(path: Path, folder: Path) -> list[Path]:
    """A named file, the files in `folder` that it imports or that import it, and their data."""
    nearby = list(islice(walk(folder, depth=2), _MOST_NEIGHBOURS))
    code = {file: read_code(file) for file in [*nearby, path] if suffix_of(file) in CODE}

    def top_name(file: Path) -> str:
        return (
            file.stem
            if file == path or file.parent == folder
            else file.relative_to(folder).parts[0]
        )

    wanted = {path} | {
        file
        for file in code
        if file.parent == folder
        and (path.stem in code[file].imports or file.name.lower() == "shortcutenvironment.py")
    }
    while True:
        imported = {name for file in wanted for name in code[file].imports}
        text = "\n".join(code[file].text for file in wanted)
        quoted = set(re.findall(r"[\w-]+", " ".join(re.findall(r"""["'][^"'\n]*["']""", text))))
        on_path = quoted if "sys.path" in text else set()
        run = re.findall(r"%run +(?:-\w +)*(?:\S*/)?(\S+)", text)
        more = {
            file
            for file in code
            if (suffix_of(file) == ".py" and top_name(file) in imported)
            or (suffix_of(file) == ".py" and file.stem in imported and file.parent.name in on_path)
            or file.name in run
        }
        if more <= wanted:
            break
        wanted |= more
    data = [
        file
        for file in nearby
        if suffix_of(file) not in CODE
        and (file.name in text or top_name(file) in quoted or f"*{file.suffix or '?'}" in text)
    ]
    return sorted(wanted) + data
