"""Puts a report in its folder. It replaces only the unchanged files of an earlier report."""

import os
from collections.abc import Iterable
from hashlib import file_digest
from pathlib import Path

from tui_rl.errors import BadInput
from tui_rl.files import read_text, write_text, writing

CHECKSUMS = ".tui-rl-checksums"  # a line for each file, as sha256sum writes them


def prepare(folder: Path, names: Iterable[str]) -> None:
    """Refuses the folder before the work begins, if it can already be seen to be unsuitable."""
    _require_unchanged(folder, [*names, *_recorded(folder)])
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as problem:
        raise BadInput(f"cannot make the folder {folder}: {problem.strerror}.") from None


def publish(drafts: Path, folder: Path) -> None:
    files = sorted(drafts.iterdir())
    _require_unchanged(folder, [file.name for file in files])
    for file in files:
        with writing(folder / file.name) as copy:
            copy.write(file.read_bytes())
    write_text(folder / CHECKSUMS, "".join(f"{_checksum(file)}  {file.name}\n" for file in files))


def _require_unchanged(folder: Path, names: Iterable[str]) -> None:
    recorded = _recorded(folder)
    for name in names:
        path = folder / name
        if not os.path.exists(path):
            continue
        if name not in recorded:
            cause = "may hold your own work"
        elif not path.is_file() or _checksum(path) != recorded[name]:
            cause = "has been changed since the last report"
        else:
            continue
        raise BadInput(
            f"{path} {cause}, and a new report would replace it. "
            "Choose another folder, or move that file away."
        )


def _recorded(folder: Path) -> dict[str, str]:
    """The checksum of each file of the earlier report, by its name."""
    if not os.path.isfile(folder / CHECKSUMS):
        return {}
    lines = (line.partition("  ") for line in read_text(folder / CHECKSUMS).splitlines())
    return {name: checksum for checksum, _, name in lines if name}


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
