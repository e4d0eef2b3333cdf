"""Turns the paths that the user gave into a list of submissions."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tui_rl.check.gathering import canvas
from tui_rl.check.gathering.archives import Unpacker
from tui_rl.check.gathering.layout import Entry, is_class, members_of, survey
from tui_rl.check.gathering.reading import is_backup, suffix_of
from tui_rl.errors import BadInput


class Submission(NamedTuple):
    path: Path  # a file or a folder on disk
    shown: Path  # the path that the user knows, which may lead through a zip
    problem: str = ""  # why it cannot be read

    @classmethod
    def at(cls, path: Path) -> "Submission":
        return cls(path, path)


def find_submissions(paths: Iterable[Path], workspace: Path) -> list[Submission]:
    """Zips are unpacked into `workspace`, which must last as long as the result is used."""
    unpacker = Unpacker(workspace)
    found = {}  # by the name shown, since a submission may have been given twice
    for path in paths:
        for submission in _in_path(path, path, unpacker, 0):
            found[submission.shown] = submission
    return list(found.values())


def _in_path(path: Path, shown: Path, unpacker: Unpacker, zips: int) -> list[Submission]:
    """`zips` counts the zips that hold `path`."""
    try:
        if os.path.isdir(path):
            return _in_folder(survey(path), shown, unpacker, zips)
        if suffix_of(path) == ".zip" and os.path.isfile(path):
            return _in_path(unpacker.unpack(path, zips), shown, unpacker, zips + 1)
    except BadInput as problem:
        return [Submission(path, shown, str(problem))]
    return [Submission(path, shown)]


def _in_folder(folder: Entry, shown: Path, unpacker: Unpacker, zips: int) -> list[Submission]:
    found = []
    if is_class(folder):
        students = canvas.uploads_by_student(
            entry.path for entry in folder.children if not entry.is_folder
        )
        for student, uploads in students.items():
            found += _in_uploads(uploads, shown / student, unpacker, zips)
        taken = {file for uploads in students.values() for file in uploads}
        members = [entry for entry in members_of(folder) if entry.path not in taken]
    elif folder.has_archive and not folder.learns:  # the work is still packed
        packed = [entry for entry in folder.children if entry.has_archive]
        members = [entry for entry in packed if not is_backup(entry.name)] or packed
    else:
        return [Submission(folder.path, shown)]
    for member in members:
        if member.is_folder:
            found += _in_folder(member, shown / member.path.name, unpacker, zips)
        else:
            found += _in_path(member.path, shown / member.path.name, unpacker, zips)
    return sorted(found, key=lambda submission: submission.shown)


def _in_uploads(
    uploads: dict[Path, str], shown: Path, unpacker: Unpacker, zips: int
) -> list[Submission]:
    try:
        folder = canvas.restore(uploads, unpacker.workspace)
    except OSError as problem:
        reason = f"one of its files cannot be copied: {problem.strerror}."
        return [Submission(next(iter(uploads)), shown, reason)]
    return _in_path(folder, shown, unpacker, zips)
