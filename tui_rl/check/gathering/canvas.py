"""Canvas renames every uploaded file, so one student's files can no longer import each other."""

import re
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

# The student's name, a mark for late work, the student's number, the upload's number, the file.
_RENAMED = re.compile(r"(?i)(?P<student>[^_]+(?:_late)?_\d+)_\d{4,}_(?P<name>.+)")
# Canvas adds a count to a name that the student has uploaded before, as in "agents-1.py".
_COUNT = re.compile(r"-\d+(?=\.py$)")


def uploads_by_student(files: Iterable[Path]) -> dict[str, dict[Path, str]]:
    """Returns the files of each student who has several, with their original names."""
    students: dict[str, dict[Path, str]] = {}
    for file in files:
        if match := _RENAMED.fullmatch(file.name):
            students.setdefault(match["student"], {})[file] = match["name"]
    return {student: uploads for student, uploads in students.items() if len(uploads) > 1}


def restore(uploads: dict[Path, str], workspace: Path) -> Path:
    """Copies the files under their own names into a new folder, and returns that."""
    folder = Path(tempfile.mkdtemp(dir=workspace))
    plain_names = [_COUNT.sub("", name) for name in uploads.values()]
    for (file, name), plain_name in zip(uploads.items(), plain_names, strict=True):
        # "task-1.py" beside "task-2.py" are two programs, and not two uploads of one.
        is_unique = plain_names.count(plain_name) == 1
        target = folder / (plain_name if is_unique else name)
        shutil.copyfile(file, folder / file.name if target.exists() else target)
    return folder
