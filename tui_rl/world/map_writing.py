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
from tui_rl.world.catalogue import BUILT_IN
from tui_rl.world.letters import LETTERS
from tui_rl.world.mapfile import VERSION, legend_of, world_from
from tui_rl.world.model import ACTION_NAMES, Wind, World
from tui_rl.world.pasted import unfenced


def write_map(path: Path, world: World) -> None:
    document: Mapping[str, Any] = {"version": VERSION, **table_of(world)}
    if world.source and world.source not in BUILT_IN:
        with suppress(BadInput, TOMLKitError):  # a bare grid, or a file that has gone
            source = Source(world.source, read_text(Path(world.source)))
            document = _revised(unfenced(source), world)
    write_text(path, tomlkit.dumps(document))


def table_of(world: World) -> dict[str, Any]:
    table: dict[str, Any] = {
        "name": world.name,
        "max_steps": world.max_steps,
        "slip": world.slip,
        "map": _grid(world, {}),
        "rewards": asdict(world.rewards),
        "defaults": asdict(world.defaults),
    }
    if (wind := world.wind) != Wind():
        table["wind"] = {"direction": ACTION_NAMES[wind.direction], "chance": wind.chance}
        table["wind"] |= {"columns": list(wind.columns)} if wind.columns else {}
    return table


def _revised(source: Source, world: World) -> Mapping[str, Any]:
    """The file as its author wrote it, with only what differs in `world` changed."""
    stored, document = Table.parse(source, "map file", VERSION), tomlkit.parse(source.text)
    before, after = table_of(world_from(stored, must_reach_goal=False)), table_of(world)
    legend = legend_of(stored.table("legend"))
    letters = legend | {letter: kind for letter, kind in LETTERS.items() if letter not in legend}
    spelling = {kind: letter for letter, kind in reversed(letters.items())}
    if set(world.cells) <= set(spelling):
        if before["map"] != after["map"]:
            after["map"] = _grid(world, spelling)
    else:  # the legend has taken the only letter of a kind that the map now needs
        before |= {"legend": {}, "map": ""}
    _revise(document, before, after)
    return document


def _revise(
    document: MutableMapping[str, Any], before: dict[str, Any], after: dict[str, Any]
) -> None:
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
        else:
            document[typed.get(key, key)] = value


def _grid(world: World, spelling: dict[str, str]) -> str:
    text = "".join(f"{row}\n" for row in world.rows).translate(str.maketrans(spelling))
    return cast(str, tomlkit.value(f"'''\n{text}'''"))  # a string that keeps its lines
