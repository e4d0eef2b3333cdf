"""Reads a map that is given in place of a world's name: as text, or as a list of rows."""

from collections.abc import Iterable

from tui_rl.errors import BadInput
from tui_rl.tables import Source
from tui_rl.world.grid import GOAL, LARGEST, START, GridWorld
from tui_rl.world.letters import LETTERS
from tui_rl.world.mapfile import parse_map
from tui_rl.world.model import World

_NAME = "your map"
_MOST_MEGABYTES = 2  # as for a file


def is_map_text(text: str) -> bool:
    """A single line is a name or a path, unless it could be nothing but a map."""
    if "\n" in text.strip():
        return True
    has_only_cells = all(letter in LETTERS for letter in "".join(text.split()))
    return has_only_cells and START in text and GOAL in text


def world_from_text(text: str) -> World:
    if len(text) > _MOST_MEGABYTES * 1_000_000:
        raise BadInput(f"{_NAME} is too large: the limit is {_MOST_MEGABYTES} MB.")
    return parse_map(Source(_NAME, "\n".join(text.splitlines())), _NAME)


def world_from_rows(rows: object) -> World:
    """Each row is a string or a list of letters, such as those of FrozenLake's `desc`."""
    if not isinstance(rows, Iterable) or isinstance(rows, bytes | set | dict):
        raise BadInput(
            "a world is a name, a file, or a map as text or as a list of rows, "
            f"and this is of type {type(rows).__name__}. For a Gymnasium environment, give gym:ID."
        )
    lines: list[str] = []
    for number, row in enumerate(rows, 1):
        if number > LARGEST:
            raise BadInput(f"{_NAME} is too large: the limit is {LARGEST} rows.")
        lines.append(_row_text(row).rstrip("\r\n"))
        if not lines[-1].strip():
            raise BadInput(f"row {number} of {_NAME} is empty.")
    world = world_from_text("\n".join(lines))
    # The reader of files skips a title, and a list has none.
    if not isinstance(world, GridWorld) or world.height != len(lines):
        raise BadInput(f"each item of {_NAME} must be one row of its letters, with no title.")
    return world


def _row_text(row: object) -> str:
    if isinstance(row, str | bytes) or not isinstance(row, Iterable):
        return _as_text(row)
    return "".join(map(_as_text, row))


def _as_text(letters: object) -> str:
    return letters.decode(errors="replace") if isinstance(letters, bytes) else str(letters)
