"""Changes to a world. Each gives a new one, which may for now lack a start or a goal."""

import re
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from tui_rl.errors import BadInput, unknown
from tui_rl.text import setting
from tui_rl.values import MAX_STEPS, REWARD, SHARE, Range
from tui_rl.world.changes import changing_cells, require_room, unreachable_goal
from tui_rl.world.grid import FLOOR, GOAL, KINDS, LARGEST, MOST_STARTS, START, Change, GridWorld
from tui_rl.world.measure_names import read_measure
from tui_rl.world.shared_keys import DEFAULT_RANGES

SIDE = Range(1, LARGEST, whole=True)
Rows = tuple[str, ...]


def painted(world: GridWorld, state: int, kind: str) -> GridWorld:
    """The cell is painted in every stage, unless that would undo a change of its wall."""
    if kind == world.cells[state]:
        return world
    if after := changing_cells(world).get(state):
        raise _would_lose_change(world, state, after)
    row, column = world.place(state)

    def paint(rows: Rows) -> Rows:
        line = rows[row][:column] + kind + rows[row][column + 1 :]
        return (*rows[:row], line, *rows[row + 1 :])

    return _in_every_stage(world, paint)


def resized(world: GridWorld, size: str) -> GridWorld:
    """`size` is rows and columns, like 12x16. The top left corner stays."""
    sides = re.findall(r"[^\sx×*,]+", size.lower())
    if len(sides) != 2:
        raise BadInput("give rows and columns, like 12x16.")
    height = SIDE.count("rows", sides[0])
    width = SIDE.count("columns", sides[1])
    require_room(height * width, len(world.changes))
    for state, after in changing_cells(world).items():
        row, column = world.place(state)
        if row >= height or column >= width:
            raise _would_lose_change(world, state, after)

    def resize(rows: Rows) -> Rows:
        kept = tuple(row[:width].ljust(width, FLOOR) for row in rows[:height])
        return kept + (FLOOR * width,) * (height - len(kept))

    columns = world.wind.columns[:width]
    if columns:
        columns += (0,) * (width - len(columns))  # the wind spares the new columns
    return replace(_in_every_stage(world, resize), wind=replace(world.wind, columns=columns))


def _in_every_stage(world: GridWorld, edit: Callable[[Rows], Rows]) -> GridWorld:
    changes = tuple(Change(after, edit(rows)) for after, rows in world.changes)
    return replace(world, rows=edit(world.rows), changes=changes)


def _would_lose_change(world: GridWorld, state: int, after: int) -> BadInput:
    return BadInput(
        f"{world.label(state)} changes after step {after:,}, and that would be lost. "
        "Edit the [[change]] in the map's file."
    )


def numbers_of(world: GridWorld) -> str:
    numbers = asdict(world.rewards) | {"slip": world.slip, "epsilon": world.defaults.epsilon}
    return " ".join(f"{name}={setting(value)}" for name, value in numbers.items())


def with_numbers(world: GridWorld, text: str) -> GridWorld:
    """Changes the numbers that are given in text like `cliff=-50 slip=0.2`."""
    rewards = asdict(world.rewards)
    defaults = asdict(world.defaults)
    del defaults["measure"]  # it is not a number
    world_fields: dict[str, Any] = {"slip": world.slip, "max_steps": world.max_steps}
    for word in re.sub(r"\s*=\s*", "=", text.lower()).split():
        name, _, value = word.rstrip(",;").partition("=")
        if name in rewards:
            rewards[name] = REWARD.read(name, value)
        elif name in defaults:
            defaults[name] = DEFAULT_RANGES[name].read(name, value)
        elif name == "slip":
            world_fields[name] = SHARE.read(name, value)
        elif name == "max_steps":
            world_fields[name] = MAX_STEPS.read(name, value)
        else:
            raise unknown("setting", name, [*rewards, *world_fields, *defaults])
    return replace(
        world,
        rewards=replace(world.rewards, **rewards),
        defaults=replace(world.defaults, **defaults),
        bare=False,
        **world_fields,
    )


def require_playable(world: GridWorld) -> None:
    for letter in (START, GOAL):
        if letter not in world.cells:
            raise BadInput(f"the map has no {KINDS[letter]}. Paint one with {letter.lower()}.")
    if len(world.starts) > MOST_STARTS:
        raise BadInput(f"a map has at most {MOST_STARTS} starts.")
    for after, stage in world.stages:
        if stage.stranded_starts:
            raise BadInput(unreachable_goal(world, stage.stranded_starts[0], after))
    if measure := world.defaults.measure:
        try:
            read_measure(measure, world)
        except BadInput:
            raise BadInput(f"the map's measure, {measure}, needs that cell to be open.") from None
