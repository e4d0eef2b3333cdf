"""Decides which existing files a save or an export may replace."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from tui_rl.errors import BadInput
from tui_rl.files import output_path, require_same_table, user_path

Reader = Callable[[Path], object]
FIGURES = (".png", ".svg", ".pdf")
# The ways in which each kind of table can begin. A Q table's depends on its world.
FIRST_COLUMNS: dict[str, list[tuple[str, ...]]] = {
    "q.csv": [("state", "row", "column"), ("state", "name")],
    "study.csv": [("agent", "alpha", "gamma")],
}


def path_to_save(text: str, kind: str, read: Reader) -> Path:
    """Maps, saved runs and lessons all end in .toml, so only the contents tell a file's kind."""
    path = user_path(text)
    if os.path.isfile(path) and os.path.getsize(path) and not _can_read(read, path):
        raise BadInput(f"cannot write {path}: it exists, and is not a {kind}. Choose another name.")
    return output_path(text, [Path(os.path.realpath(path)).suffix.lower()])


def path_to_export(text: str, usual_name: str, inputs: Sequence[Path]) -> Path:
    suffix = Path(usual_name).suffix
    path = output_path(text, FIGURES if suffix == ".png" else (suffix,), inputs)
    if usual_name in FIRST_COLUMNS:  # a map or a class list can be a CSV file too
        *others, last = FIRST_COLUMNS[usual_name]
        for columns in others:
            if _can_read(partial(require_same_table, first_columns=columns), path):
                return path
        require_same_table(path, last)  # This raises with the reason, if the file is another table.
    return path


def _can_read(read: Reader, path: Path) -> bool:
    try:
        read(path)
    except BadInput:
        return False
    return True
