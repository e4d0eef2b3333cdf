"""Reads the files, folders and zips that hold a class's hand-ins."""

import io
import os
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path, PurePath
from typing import IO, NamedTuple

from tui_rl.errors import BadInput
from tui_rl.files import is_same_file
from tui_rl.lessons.homework.hand_in import MOST_MEGABYTES, HandIn, parse_hand_in

MOST_FILES = 10_000
# What Python's zipfile raises for a damaged member, a password or an unknown compression.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


class Collected(NamedTuple):
    file: str
    hand_in: HandIn | None
    problem: str = ""


def collect(paths: Iterable[Path], left_out: Collection[Path]) -> list[Collected]:
    """`left_out` holds files that may lie among the hand-ins, such as the lesson itself."""
    files = list(islice(_files_in(paths), MOST_FILES + 1))
    _require_few(len(files))
    collected: list[Collected] = []
    for path in dict.fromkeys(files):
        if any(is_same_file(path, other) for other in left_out):
            continue
        if path.suffix.lower() == ".zip":
            collected += _in_zip(path)
        elif path.is_file():
            collected.append(_read(str(path), partial(io.FileIO, path)))
        else:
            collected.append(Collected(str(path), None, "it is not a file that can be read."))
        _require_few(len(collected))
    return collected


def _require_few(count: int) -> None:
    if count > MOST_FILES:
        raise BadInput(f"that is more than {MOST_FILES:,} files. Give only the hand-ins.")


def _files_in(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
        for folder, subfolders, names in os.walk(path):
            subfolders[:] = sorted(name for name in subfolders if not _is_hidden(name))
            yield from (Path(folder, name) for name in sorted(names) if not _is_hidden(name))


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def _in_zip(path: Path) -> list[Collected]:
    """Nothing is unpacked to the disk."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = [
                member
                for member in archive.infolist()
                if not member.is_dir() and not any(map(_is_hidden, PurePath(member.filename).parts))
            ]
            _require_few(len(members))
            members.sort(key=lambda member: member.filename)
            return [
                _read(f"{path}/{member.filename}", partial(archive.open, member))
                for member in members
            ]
    except (OSError, *_ZIP_ERRORS):
        return [Collected(str(path), None, "it is not a zip that can be read.")]


def _read(name: str, opened: Callable[[], IO[bytes]]) -> Collected:
    most = MOST_MEGABYTES * 1_000_000
    try:
        with opened() as file:
            content = file.read(most + 1)
        if len(content) > most:
            raise BadInput(f"it is not a hand-in: it is over {MOST_MEGABYTES} MB.")
        if name.lower().endswith(".zip"):
            raise BadInput("it is a zip inside a zip. Unpack the outer one, and mark its folder.")
        return Collected(name, parse_hand_in(content.decode("utf-8-sig")))
    except BadInput as problem:
        return Collected(name, None, str(problem))
    except UnicodeDecodeError:
        return Collected(name, None, "it is not a hand-in: it is not UTF-8 text.")
    except (OSError, *_ZIP_ERRORS) as problem:
        reason = getattr(problem, "strerror", None) or "it is damaged, or has a password"
        return Collected(name, None, f"it cannot be read: {reason}.")
