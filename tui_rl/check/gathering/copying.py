"""Chooses the files that make up one submission, and copies them."""

import os
import re
import shutil
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from tui_rl.check.gathering.layout import ARCHIVES
from tui_rl.check.gathering.reading import (
    CODE,
    entries_of,
    is_backup,
    read_code,
    size_limit,
    suffix_of,
)
from tui_rl.errors import BadInput

MOST_CODE_FILES = 500
MOST_DATA_FILES = 2_000
MOST_DATA_BYTES = 100_000_000
_MOST_NEIGHBOURS = 5_000


def files_of(path: Path) -> list[Path]:
    """The code and data of the submission at `path`, before any limit is applied."""
    if os.path.isdir(path):
        return list(_walk(path, depth=10))
    if suffix_of(path) in CODE and os.path.isfile(path):
        return _with_neighbours(path)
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
    if len(code) > MOST_CODE_FILES:
        raise BadInput(f"it has more than {MOST_CODE_FILES} source files. Give the agent's folder.")
    backups = _backup_folders(folder, code) if path.is_dir() else []
    for file in code:
        if not any(backup in file.parents for backup in backups):
            _copy(file, root / file.relative_to(folder))
    notes = [
        f"{backup.relative_to(folder)} looks like a backup, so its code was left out."
        for backup in backups
    ]
    return notes + _copy_data([file for file in files if file not in code], folder, root)


def _copy(file: Path, copy: Path) -> None:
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
                _copy(file, root / file.relative_to(folder))
                continue
        left_out.append(str(file.relative_to(folder)))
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


def _with_neighbours(path: Path) -> list[Path]:
    """A named file, the neighbours that it imports or that import it, and the data they name."""
    nearby = list(islice(_walk(path.parent, depth=2), _MOST_NEIGHBOURS))
    code = {
        file: read_code(file) for file in [*nearby, path] if file == path or file.suffix == ".py"
    }

    def top_name(file: Path) -> str:
        return file.stem if file.parent == path.parent else file.relative_to(path.parent).parts[0]

    wanted = {path} | {
        file
        for file in code
        if file.parent == path.parent
        and (path.stem in code[file].imports or file.name.lower() == "shortcutenvironment.py")
    }
    while True:
        imported = {name for file in wanted for name in code[file].imports}
        more = {file for file in code if top_name(file) in imported}
        if more <= wanted:
            break
        wanted |= more
    text = "\n".join(code[file].text for file in wanted)
    quoted = set(re.findall(r"[\w-]+", " ".join(re.findall(r"""["'][^"'\n]*["']""", text))))
    data = [
        file
        for file in nearby
        if suffix_of(file) not in CODE
        and (file.name in text or top_name(file) in quoted or f"*{file.suffix or '?'}" in text)
    ]
    return sorted(wanted) + data


def _walk(top: Path, depth: int) -> Iterator[Path]:
    """The nearest files come first. Links to folders are not followed."""
    waiting = deque([(top, depth)])
    while waiting:
        folder, levels = waiting.popleft()
        with suppress(OSError):
            for entry in entries_of(folder):
                if entry.is_file():
                    yield entry
                elif levels and entry.is_dir() and not entry.is_symlink():
                    waiting.append((entry, levels - 1))
