"""Reads map files: a bare grid of letters, or TOML that adds rewards, wind and defaults."""

import re
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from tui_rl.errors import BadInput
from tui_rl.files import read_text
from tui_rl.tables import Source, Table
from tui_rl.text import printable
from tui_rl.values import EPISODES, MAX_STEPS, REWARD, SHARE, Range
from tui_rl.world.dynamics import stranded_starts
from tui_rl.world.grid_text import read_grid
from tui_rl.world.letters import SEPARATORS
from tui_rl.world.model import ACTION_NAMES, KINDS, LARGEST, Defaults, Rewards, Wind, World
from tui_rl.world.pasted import BLANK, Problem, unfenced

VERSION = 1
PUSH = Range(0, LARGEST, whole=True)
_KEYS = ("version", "name", "map", "max_steps", "slip", "rewards", "wind", "legend", "defaults")


def read_map(path: Path) -> World:
    return replace(parse_map(Source(str(path), read_text(path)), path.stem), source=str(path))


def parse_map(source: Source, name: str) -> World:
    source = unfenced(source)
    if _is_toml(source.text):
        return world_from(Table.parse(source, "map file", VERSION), name)
    grid = read_grid(source.text, {}, source.problem)
    world = World(printable(name)[:60], grid.rows, bare=True)
    _check_reachable(world, grid.offsets, source.problem)
    return world


def _is_toml(text: str) -> bool:
    keys = [key.lower() for key in re.findall(r"^[ \t]*(\w+)[ \t]*=", text, re.M)]
    if keys == ["map"] and re.search(r"=[ \t]*\[", text):
        return False  # a list pasted from Python
    return not {"version", "map", "name"}.isdisjoint(keys)


def world_from(table: Table, name: str = "", must_reach_goal: bool = True) -> World:
    text, problem = _map_text(table.only(*_KEYS))
    grid = read_grid(text, legend_of(table.table("legend")), problem)
    rewards = table.table("rewards").only(*asdict(Rewards()))
    defaults = table.table("defaults").only(*asdict(Defaults()))
    given: dict[str, Any] = {
        key: defaults.number(key, EPISODES if key.endswith("episodes") else SHARE)
        for key in defaults.data
    }
    world = World(
        printable(table.text("name", name))[:60],
        grid.rows,
        Rewards(**{key: rewards.number(key, REWARD) for key in rewards.data}),
        _wind(table.table("wind"), len(grid.rows[0])),
        table.number("slip", SHARE, 0.0),
        table.count("max_steps", MAX_STEPS, World.max_steps),
        Defaults(**given),
    )
    if must_reach_goal:
        _check_reachable(world, grid.offsets, problem)
    return world


def _map_text(table: Table) -> tuple[str, Problem]:
    """The grid, and how to report a place in it."""
    listed = isinstance(table.data.get("map"), list)
    text = "\n".join(table.texts("map")) if listed else table.text("map")
    if listed and not all(row.strip() for row in table.texts("map")):
        raise table.problem("map", f"a row is blank, and {BLANK}")
    begins = table.source.text.find(text, table.locate("map"))

    def problem(offset: int, message: str) -> BadInput:
        if begins >= 0:
            return table.source.problem(begins + offset, message)
        return table.problem("map", Source("in the map", text).problem(offset, message))

    return text, problem


def legend_of(table: Table) -> dict[str, str]:
    letters = {name: letter for letter, name in KINDS.items()}
    for key in table.data:
        if len(key.upper()) != 1 or key.isspace() or key in SEPARATORS:
            raise table.problem(key, 'a legend entry is one letter and its kind, like X = "cliff".')
    return {key.upper(): letters[table.choice(key, letters)] for key in table.data}


def _wind(table: Table, width: int) -> Wind:
    if not table.only("direction", "chance", "columns").data:
        return Wind()
    with table.at("columns"):
        listed = table.get("columns", list, "a list of numbers", [])
        columns = tuple(PUSH.count("a column's push", push) for push in listed)
        if columns and len(columns) != width:
            raise BadInput(f"columns has {len(columns)} numbers, and the map has {width} columns.")
    direction = ACTION_NAMES.index(table.choice("direction", ACTION_NAMES))
    return Wind(direction, table.number("chance", SHARE, 1.0 if columns else 0.5), columns)


def _check_reachable(world: World, offsets: list[int], problem: Problem) -> None:
    for start in stranded_starts(world):
        raise problem(
            offsets[start], f"no goal can be reached from the start {world.label(start)}."
        )
