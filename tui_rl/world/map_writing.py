"""Writes a world as TOML. One that came from a TOML file keeps its comments and its legend."""

from collections.abc import Mapping, MutableMapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, cast

import tomlkit
from tomlkit.exceptions import TOMLKitError

from tui_rl.errors import BadInput
from tui_rl.files import read_text, write_text
from tui_rl.tables import Source, Table
from tui_rl.world.catalogue import file_of
from tui_rl.world.fences import unfenced
from tui_rl.world.grid import ACTION_NAMES, GridWorld, Wind
from tui_rl.world.letters import LETTERS
from tui_rl.world.mapfile import VERSION, legend_of, world_from
from tui_rl.world.model import World
from tui_rl.world.table import TableWorld
from tui_rl.world.table_writing import table_keys


def write_map(path: Path, world: World) -> None:
    document: Mapping[str, Any] = {"version": version_for(world), **table_of(world)}
    original = file_of(world)
    if isinstance(world, GridWorld) and original:
        with suppress(BadInput, TOMLKitError):  # a bare grid, or a file that has gone
            source = unfenced(Source(world.source, read_text(original)), "map")
            document = _revised(source, world)
    write_text(path, tomlkit.dumps(document))


def version_for(world: World) -> int:
    """The oldest version of the format that can hold a world, so that older releases open it."""
    is_fixed_map = isinstance(world, GridWorld) and not world.changes
    has_newer_defaults = world.defaults.initial != 0 or world.defaults.measure != ""
    return 1 if is_fixed_map and not has_newer_defaults else 2


def table_of(world: World) -> dict[str, Any]:
    defaults = asdict(world.defaults)
    for key in ("initial", "measure"):
        if not defaults[key]:
            del defaults[key]  # version 1 has no such key
    keys = table_keys(world) if isinstance(world, TableWorld) else _map_keys(cast(GridWorld, world))
    return {"name": world.name, "max_steps": world.max_steps, **keys, "defaults": defaults}


def _map_keys(world: GridWorld) -> dict[str, Any]:
    table = {"slip": world.slip, **_maps(world, {}), "rewards": asdict(world.rewards)}
    wind = world.wind
    if wind != Wind():
        table["wind"] = {"direction": ACTION_NAMES[wind.direction], "chance": wind.chance}
        if wind.columns:
            table["wind"]["columns"] = list(wind.columns)
    return table


def _revised(source: Source, world: GridWorld) -> Mapping[str, Any]:
    """The file as its author wrote it, with only what differs in `world` changed."""
    stored = Table.parse(source, "map file", VERSION)
    document = tomlkit.parse(source.text)
    before = table_of(world_from(stored, must_reach_goal=False))
    after = table_of(world)
    spelling = _spelling(legend_of(stored.table("legend")))
    kinds = set(world.cells)
    for change in world.changes:
        kinds.update("".join(change.rows))
    if kinds <= set(spelling):
        for key, respelled in _maps(world, spelling).items():
            if before.get(key) != after[key]:
                after[key] = respelled
    else:  # the legend has taken the only letter of a kind that the map now needs
        before |= {"legend": {}, "map": ""}
        if "change" in before:
            before["change"] = [{} for _ in before["change"]]
    before["version"] = stored.data["version"]
    after["version"] = version_for(world)
    if after["version"] == 1 and "initial" in stored.table("defaults").data:
        before["defaults"].setdefault("initial", 0)  # so that the key is removed
    _revise(document, before, after)
    return document


def _spelling(legend: dict[str, str]) -> dict[str, str]:
    """Chooses the letter to write for each kind of cell. The legend's letters come first."""
    spelling: dict[str, str] = {}
    for letter, kind in legend.items():
        spelling.setdefault(kind, letter)
    for letter, kind in LETTERS.items():
        if letter not in legend:
            spelling.setdefault(kind, letter)
    return spelling


def _revise(
    document: MutableMapping[str, Any], before: dict[str, Any], after: dict[str, Any]
) -> None:
    """Makes the changes from `before` to `after` in the document, whose keys may be in any case."""
    typed = {key.lower(): key for key in document}
    for key in before.keys() - after.keys():
        document.pop(typed.get(key, key), None)
    for key, value in after.items():
        if value == before.get(key):
            continue
        if isinstance(value, dict) and key in typed:
            # The wind's default chance depends on its columns, so it is written whole.
            old = dict.fromkeys(before.get(key, ())) if key == "wind" else before[key]
            _revise(document[typed[key]], old, value)
        elif key == "change" and len(value) == len(before.get(key, ())):
            # Revising each section in its place keeps its comments.
            for section, change in zip(document[typed[key]], value, strict=True):
                _revise(section, {}, change)
        else:
            document[typed.get(key, key)] = value


def _maps(world: GridWorld, spelling: dict[str, str]) -> dict[str, Any]:
    maps: dict[str, Any] = {"map": _grid(world.rows, spelling)}
    if world.changes:
        maps["change"] = [
            {"after": after, "map": _grid(rows, spelling)} for after, rows in world.changes
        ]
    return maps


def _grid(rows: tuple[str, ...], spelling: dict[str, str]) -> str:
    text = "".join(f"{row}\n" for row in rows).translate(str.maketrans(spelling))
    return cast(str, tomlkit.value(f"'''\n{text}'''"))  # a string that keeps its lines
