"""Reads world files: a bare grid of letters, or TOML with a map or a table of transitions."""

import re
from dataclasses import asdict, replace
from pathlib import Path

from tui_rl.errors import BadInput
from tui_rl.files import read_text
from tui_rl.tables import Source, Table
from tui_rl.values import FIRST_STEP, MAX_STEPS, REWARD, SHARE, Range
from tui_rl.world.changes import require_room, unreachable_goal
from tui_rl.world.fences import unfenced
from tui_rl.world.grid import (
    ACTION_NAMES,
    FLOOR,
    KINDS,
    LARGEST,
    USUAL_WIND_CHANCE,
    WALL,
    Change,
    GridWorld,
    Rewards,
    Wind,
)
from tui_rl.world.grid_text import Grid, read_grid
from tui_rl.world.letters import SEPARATORS
from tui_rl.world.measure_names import read_measure
from tui_rl.world.model import Defaults, World
from tui_rl.world.pasted import BLANK, Problem
from tui_rl.world.shared_keys import SHARED_KEYS, problem_within, read_defaults, world_name
from tui_rl.world.tablefile import table_world_from

VERSION = 2  # the newest that can be read
PUSH = Range(0, LARGEST, whole=True)
_KEYS = (*SHARED_KEYS, "map", "slip", "rewards", "wind", "legend", "change")


def read_map(path: Path) -> World:
    world = parse_map(Source(str(path), read_text(path)), path.stem)
    return replace(world, source=str(path))


def parse_map(source: Source, name: str) -> World:
    source = unfenced(source, "map")
    if _is_toml(source.text):
        return world_from(Table.parse(source, "map file", VERSION), name)
    grid = read_grid(source.text, {}, source.problem)
    world = GridWorld(world_name(name), grid.rows, bare=True)
    _check_reachable(world, grid, source.problem)
    return world


def _is_toml(text: str) -> bool:
    keys = [key.lower() for key in re.findall(r"^[ \t]*(\w+)[ \t]*=", text, re.M)]
    if keys == ["map"] and re.search(r"=[ \t]*\[", text):
        return False  # a list pasted from Python
    return any(key in keys for key in ("version", "map", "name", "transitions"))


def world_from(table: Table, name: str = "", must_reach_goal: bool = True) -> World:
    if "map" in table.data and "transitions" in table.data:
        raise table.problem("transitions", "a world has a `map` or `transitions`, not both.")
    has_table_keys = any(key in table.data for key in ("transitions", "start", "ends"))
    if has_table_keys and "map" not in table.data:
        world: World = table_world_from(table, name, must_reach_goal)
    else:
        world = _grid_world_from(table.only(*_KEYS), name, must_reach_goal)
    if world.defaults.measure:
        with table.table("defaults").at("measure"):
            read_measure(world.defaults.measure, world)
    return world


def _grid_world_from(table: Table, name: str, must_reach_goal: bool) -> GridWorld:
    legend = legend_of(table.table("legend"))
    grid, problem = _grid(table, legend)
    rewards = table.table("rewards").only(*asdict(Rewards()))
    world = GridWorld(
        name=world_name(table.text("name", "").strip() or name),
        rows=grid.rows,
        rewards=Rewards(**{key: rewards.number(key, REWARD) for key in rewards.data}),
        wind=_wind(table.table("wind"), len(grid.rows[0])),
        slip=table.number("slip", SHARE, 0.0),
        max_steps=table.count("max_steps", MAX_STEPS, GridWorld.max_steps),
        defaults=read_defaults(table, Defaults()),
    )
    if must_reach_goal:
        _check_reachable(world, grid, problem)
    return replace(world, changes=_changes(table, world, legend, must_reach_goal))


def _grid(table: Table, legend: dict[str, str]) -> tuple[Grid, Problem]:
    """Returns the grid, and a function that reports a mistake at a place in it."""
    if isinstance(table.data.get("map"), list):
        rows = table.texts("map")
        if not all(row.strip() for row in rows):
            raise table.problem("map", f"a row is blank, and {BLANK}")
        text = "\n".join(rows)
    else:
        text = table.text("map")
    problem = problem_within(table, "map", text)
    return read_grid(text, legend, problem), problem


def _changes(
    table: Table, first: GridWorld, legend: dict[str, str], must_reach_goal: bool
) -> tuple[Change, ...]:
    sections = table.tables("change")
    with table.at("change"):
        require_room(len(first.cells), len(sections))
    changes: list[Change] = []
    for section in sections:
        after = section.only("after", "map").count("after", FIRST_STEP)
        if changes and after <= changes[-1].after:
            in_order = f"changes go in order, so this must come after step {changes[-1].after:,}."
            raise section.problem("after", in_order)
        grid, problem = _grid(section, legend)
        stage = replace(first, rows=grid.rows)
        _check_only_walls_differ(first, stage, grid, problem)
        if must_reach_goal:
            _check_reachable(stage, grid, problem, after)
        changes.append(Change(after, grid.rows))
    return tuple(changes)


def _check_only_walls_differ(
    first: GridWorld, stage: GridWorld, grid: Grid, problem: Problem
) -> None:
    if (stage.height, stage.width) != (first.height, first.width):
        raise problem(
            grid.offsets[0],
            f"this map is {stage.height}×{stage.width}, and the first is "
            f"{first.height}×{first.width}. A change keeps the size.",
        )
    for state, (before, after) in enumerate(zip(first.cells, stage.cells, strict=True)):
        if before != after and {before, after} != {FLOOR, WALL}:
            raise problem(
                grid.offsets[state],
                f"{first.label(state)} changes from {KINDS[before]} to {KINDS[after]}. "
                "A change can only put walls on the floor, or take them away.",
            )


def legend_of(table: Table) -> dict[str, str]:
    """Maps each letter of a [legend] section to the standard letter of its kind."""
    standard_letters = {kind: letter for letter, kind in KINDS.items()}
    for key in table.data:
        if len(key.upper()) != 1 or key.isspace() or key in SEPARATORS:
            raise table.problem(key, 'a legend entry is one letter and its kind, like X = "cliff".')
    legend = {}
    for key in table.data:
        kind = table.choice(key, standard_letters, what="kind of cell")
        legend[key.upper()] = standard_letters[kind]
    return legend


def _wind(table: Table, width: int) -> Wind:
    table.only("direction", "chance", "columns")
    if not table.data:
        return Wind()
    with table.at("columns"):
        listed = table.get("columns", list, "a list of numbers", [])
        columns = tuple(PUSH.count("a column's push", push) for push in listed)
        if columns and len(columns) != width:
            raise BadInput(f"columns has {len(columns)} numbers, and the map has {width} columns.")
    direction = ACTION_NAMES.index(table.choice("direction", ACTION_NAMES))
    default_chance = 1.0 if columns else USUAL_WIND_CHANCE
    return Wind(direction, table.number("chance", SHARE, default_chance), columns)


def _check_reachable(world: GridWorld, grid: Grid, problem: Problem, after: int = 0) -> None:
    if world.stranded_starts:
        start = world.stranded_starts[0]
        raise problem(grid.offsets[start], unreachable_goal(world, start, after))
