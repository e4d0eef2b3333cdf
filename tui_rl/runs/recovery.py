"""Keeps unsaved work when the app is ended from outside, for the next start to offer.

Each screen's work goes into a new file of its own, and only as the app ends. So apps that run at
the same time neither replace each other's files nor offer work that is still open.
"""

import json
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

from tui_rl.errors import BadInput
from tui_rl.files import data_folder, read_text, write_text
from tui_rl.runs.recipe import Recipe
from tui_rl.runs.runfile import parse_run, run_text
from tui_rl.tables import Source, Table
from tui_rl.values import STEP
from tui_rl.world import mapfile
from tui_rl.world.grid import FLOOR, GOAL, KINDS, LARGEST, START, Change, GridWorld
from tui_rl.world.map_writing import table_of

VERSION = 1
MOST_MEGABYTES = 64


class UnsavedMap(NamedTuple):
    world: GridWorld
    file: str  # the name that the editor would offer for it


class UnsavedRuns(NamedTuple):
    versions: tuple[Recipe, ...]  # the last is the one to show


Work = UnsavedMap | UnsavedRuns


class Kept(NamedTuple):
    path: Path
    about: str
    when: str


def keep(work: Work) -> None:
    stored: dict[str, Any] = {"version": VERSION, "when": time.strftime("%d %b %H:%M")}
    if isinstance(work, UnsavedMap):
        stored |= {"about": f"The map {work.world.name}", "map": _map_table(work)}
    else:
        shown = work.versions[-1]
        kind = "race" if len(shown.runs) > 1 else "run"
        stored["about"] = f"A {kind} in {shown.world.name}, seed {shown.seed}"
        stored["runs"] = [run_text(version) for version in work.versions]
    try:
        _folder().mkdir(parents=True, exist_ok=True)
    except OSError as problem:
        raise BadInput(f"cannot write {_folder()}: {problem.strerror}.") from None
    write_text(_folder() / f"{time.time_ns()}-{os.urandom(4).hex()}.json", json.dumps(stored))


def waiting() -> list[Kept]:
    """The newest first. A damaged file, or one of a newer release, is left alone."""
    found = []
    with suppress(OSError):
        for path in sorted(_folder().glob("*.json"), reverse=True):
            with suppress(BadInput):
                table = _read(path)
                found.append(Kept(path, table.text("about"), table.text("when")))
    return found


def load(path: Path) -> Work:
    table = _read(path)
    if texts := table.texts("runs"):
        return UnsavedRuns(tuple(parse_run(Source(str(path), text)) for text in texts))
    return _map_from(table.table("map"))


def discard(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):  # another app may have discarded it
            path.unlink()


def _folder() -> Path:
    return data_folder() / "recovery"


def _read(path: Path) -> Table:
    text = read_text(path, MOST_MEGABYTES)
    with suppress(ValueError, RecursionError):
        stored = json.loads(text)
        if isinstance(stored, dict) and stored.get("version") == VERSION:
            return Table(stored, Source(str(path), text))
    raise BadInput(f"{path} is not a recovery file that this tui-rl can read.")


def _map_table(work: UnsavedMap) -> dict[str, Any]:
    """A map file needs a start and a goal, so the rows are stored apart from the settings."""
    world = work.world
    valid_rows = tuple(letter.ljust(world.width, FLOOR) for letter in (START, GOAL))
    settings = {"version": mapfile.VERSION, **table_of(replace(world, rows=valid_rows, changes=()))}
    return {
        "settings": tomlkit.dumps(settings),
        "rows": world.rows,
        "changes": [change._asdict() for change in world.changes],
        "source": world.source,
        "file": work.file,
    }


def _map_from(table: Table) -> UnsavedMap:
    source = Source(table.source.name, table.text("settings"))
    world = mapfile.world_from(Table.parse(source, "map", mapfile.VERSION), must_reach_goal=False)
    if not isinstance(world, GridWorld):
        raise BadInput(f"the map in {source.name} is damaged.")
    changes = tuple(
        Change(change.count("after", STEP), _rows_from(change, world.width))
        for change in table.tables("changes")
    )
    rows = _rows_from(table, world.width)
    world = replace(world, rows=rows, changes=changes, source=table.text("source"))
    return UnsavedMap(world, table.text("file"))


def _rows_from(table: Table, width: int) -> tuple[str, ...]:
    rows = tuple(table.texts("rows"))
    rows_fit = all(len(row) == width and set(row) <= set(KINDS) for row in rows)
    if not rows_fit or not 1 <= len(rows) <= LARGEST:
        raise BadInput(f"the map in {table.source.name} is damaged.")
    return rows
