"""People type their own marks and remarks into the tables that `check` and `mark` write."""

import csv
from collections.abc import Collection
from pathlib import Path

from tui_rl.errors import BadInput


def require_nothing_added(path: Path, written_columns: Collection[str]) -> None:
    """Refuses to replace a table that has an entry in a column which the command does not fill."""
    if not path.is_file():
        return
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        try:
            filled = {column for row in csv.DictReader(file) for column in row if row[column]}
        except csv.Error:
            filled = {None}
    if added := filled.difference(written_columns):
        column = min(f'"{name}"' if name else "no heading" for name in added)
        raise BadInput(
            f"cannot write {path}: its entries under {column} would be lost. "
            "Choose another name, or delete it first."
        )
