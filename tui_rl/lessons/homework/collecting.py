"""Reads the files, folders and zips that hold a class's hand-ins."""

import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import IO, NamedTuple

from tui_rl.errors import BadInput
from tui_rl.files import is_same_file
from tui_rl.lessons.homework.hand_in import MOST_MEGABYTES, HandIn, parse_hand_in

MOST_FILES = 10_000  # far more than a class, so that a wrong folder is refused quickly
MOST_GIGABYTES = 4  # read in all
MOST_INNER_ZIP_MEGABYTES = 100  # a zip inside a zip is read into memory
DEEPEST_ZIP = 3  # a class's zip, a student's zip in it, and one in that
_NOBODYS_WORK = ("__MACOSX", "Thumbs.db", "desktop.ini", "index.html")  # the last is Brightspace's
# What Python's zipfile raises for a damaged member, a password or an unknown compression.
# A damaged LZMA header can ask for gigabytes of memory.
_ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,
    ValueError,
    MemoryError,
)


class Collected(NamedTuple):
    file: str
    hand_in: HandIn | None
    problem: str = ""


def collect(paths: Iterable[Path], left_out: Collection[Path]) -> list[Collected]:
    """`left_out` holds files that may lie among the hand-ins, such as the lesson itself."""
    files = list(islice(_files_in(paths), MOST_FILES + 1))
    _require_few(len(files))
    reader = _Reader()
    for path in dict.fromkeys(files):
        if any(is_same_file(path, other) for other in left_out):
            continue
        if path.is_file():
            reader.read(str(path), partial(io.FileIO, path))
        else:
            reader.refuse(str(path), "it is not a file that can be read.")
    return reader.collected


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
    return name.startswith(".") or name in _NOBODYS_WORK


class _Reader:
    """Reads files and the zips among them, within the limits. Nothing is unpacked to the disk."""

    def __init__(self) -> None:
        self.collected: list[Collected] = []
        self._files = self._bytes = 0

    def read(self, name: str, opened: Callable[[], IO[bytes]], zips: int = 0) -> None:
        """`zips` counts the zips that hold this file."""
        self._files += 1
        _require_few(self._files)
        if self._bytes > MOST_GIGABYTES * 10**9:
            raise BadInput(f"that is more than {MOST_GIGABYTES} GB. Give only the hand-ins.")
        try:
            with opened() as file:
                if name.lower().endswith(".zip"):
                    self._read_zip(name, file, zips)
                else:
                    content = self._content(file, MOST_MEGABYTES)
                    self.collected.append(_parsed(name, content))
        except (OSError, *_ZIP_ERRORS) as problem:
            reason = getattr(problem, "strerror", None) or "it is damaged, or has a password"
            self.refuse(name, f"it cannot be read: {reason}.")

    def refuse(self, name: str, problem: str) -> None:
        self.collected.append(Collected(name, None, problem))

    def _read_zip(self, name: str, file: IO[bytes], zips: int) -> None:
        if zips >= DEEPEST_ZIP:
            self.refuse(name, f"its zips are nested more than {DEEPEST_ZIP} deep.")
            return
        if zips:  # reading a zip needs seeking, which is slow in a compressed file
            content = self._content(file, MOST_INNER_ZIP_MEGABYTES)
            if content is None:
                self.refuse(name, f"it is over {MOST_INNER_ZIP_MEGABYTES} MB. Unpack it first.")
                return
            file = io.BytesIO(content)
        with zipfile.ZipFile(file) as archive:
            members = [member for member in archive.infolist() if _is_work(member)]
            if not members:
                self.refuse(name, "it is empty.")
            for member in sorted(members, key=lambda member: member.filename):
                self.read(f"{name}/{member.filename}", partial(archive.open, member), zips + 1)

    def _content(self, file: IO[bytes], megabytes: int) -> bytes | None:
        """Returns the file's bytes, or None if it is larger than `megabytes`."""
        content = file.read(megabytes * 1_000_000 + 1)
        self._bytes += len(content)
        return content if len(content) <= megabytes * 1_000_000 else None


def _is_work(member: zipfile.ZipInfo) -> bool:
    parts = PureWindowsPath(member.filename).parts  # which splits at both kinds of slash
    return not member.filename.endswith(("/", "\\")) and not any(map(_is_hidden, parts))


def _parsed(name: str, content: bytes | None) -> Collected:
    if content is None:
        return Collected(name, None, f"it is not a hand-in: it is over {MOST_MEGABYTES} MB.")
    if not content.strip():
        return Collected(name, None, "it is empty.")
    try:
        return Collected(name, parse_hand_in(content.decode("utf-8-sig")))
    except BadInput as problem:
        return Collected(name, None, str(problem))
    except UnicodeDecodeError:
        if name.lower().endswith(".json"):
            return Collected(name, None, "it is not UTF-8 text. Save it as UTF-8.")
        return Collected(name, None, "it is not a hand-in.")
