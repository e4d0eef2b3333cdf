"""Chooses the files that make up one submission, and copies them."""

import os
import re
import shutil
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tui_rl.check.gathering.layout import ARCHIVES, DEEPEST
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

MOST_CODE_FILES = 500  # more than this is a library or a whole class, and no assignment
MOST_DATA_FILES = 2_000  # this and the next keep a copy quick, since each run makes one
MOST_DATA_BYTES = 100_000_000
# A named file may lie in a large folder, such as Downloads, so only what is near it is read.
_MOST_NEIGHBOURS = 5_000
_DEEPEST_NEIGHBOUR = 2  # folders, as in a package with a package inside
_MOST_NAMED = 3  # files in a message, so that it stays short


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
    """Returns the code and data of the submission at `path`, before any limit is applied."""
    if os.path.isdir(path):
        return list(walk(path, DEEPEST))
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
        names = ", ".join(file.name for file in files[:_MOST_NAMED])
        if len(files) > _MOST_NAMED:
            names += ", …"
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
    """The smallest files come first, since settings and maps are small and results are large."""
    left_out, total = [], 0
    for index, file in enumerate(sorted(files, key=os.path.getsize)):
        total += os.path.getsize(file)
        if index < MOST_DATA_FILES and total <= MOST_DATA_BYTES:
            with suppress(BadInput, OSError):
                _copy(file, folder, root)
                continue
        left_out.append(os.path.relpath(file, folder))
    if not left_out:
        return []
    names = ", ".join(left_out[:_MOST_NAMED])
    if len(left_out) > _MOST_NAMED:
        names += f" and {len(left_out) - _MOST_NAMED:,} more"
    return [f"Not copied, as unreadable or past the limits on data: {names}."]


def _backup_folders(top: Path, code: list[Path]) -> list[Path]:
    """Returns the folders that are named like a backup, or that repeat a module from above."""
    read = {file: read_code(file) for file in code}
    backups: list[Path] = []
    folders = {parent for file in code for parent in file.parents}
    for folder in sorted(folders):
        if top not in folder.parents:
            continue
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
    """Returns a file, the files in `folder` that it imports or that import it, and their data."""
    nearby = list(islice(walk(folder, _DEEPEST_NEIGHBOUR), _MOST_NEIGHBOURS))
    code = {file: read_code(file) for file in [*nearby, path] if suffix_of(file) in CODE}

    def top_name(file: Path) -> str:
        if file == path or file.parent == folder:
            return file.stem
        return file.relative_to(folder).parts[0]

    wanted = {path}
    for file in code:
        is_course_environment = file.name.lower() == "shortcutenvironment.py"
        if file.parent == folder and (path.stem in code[file].imports or is_course_environment):
            wanted.add(file)
    while True:
        imported = {name for file in wanted for name in code[file].imports}
        text = "\n".join(code[file].text for file in wanted)
        quoted = _quoted_words(text)
        on_path = quoted if "sys.path" in text else set()
        run_by_magic = re.findall(r"%run +(?:-\w +)*(?:\S*/)?(\S+)", text)
        used = set()
        for file in code:
            is_imported = top_name(file) in imported or (
                file.stem in imported and file.parent.name in on_path
            )
            if (suffix_of(file) == ".py" and is_imported) or file.name in run_by_magic:
                used.add(file)
        if used <= wanted:
            break
        wanted |= used

    def is_named(file: Path) -> bool:
        has_pattern = bool(file.suffix) and f"*{file.suffix}" in text
        return file.name in text or top_name(file) in quoted or has_pattern

    data = [file for file in nearby if suffix_of(file) not in CODE and is_named(file)]
    return sorted(wanted) + data


def _quoted_words(text: str) -> set[str]:
    strings = re.findall(r"""["'][^"'\n]*["']""", text)
    return set(re.findall(r"[\w-]+", " ".join(strings)))
