"""A world as arrays: the one account of where each move leads, for learners and solver alike."""

from bisect import bisect_right
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from tui_rl.world.model import (
    ACTIONS,
    CLIFF,
    DOWN,
    FLOOR,
    GOAL,
    HOLE,
    LEFT,
    OFFSETS,
    RIGHT,
    START,
    UP,
    WALL,
    World,
)

Array: TypeAlias = np.ndarray[Any, Any]

SAFE, FALL, END = range(3)
_SIDES = np.array([(LEFT, RIGHT), (RIGHT, LEFT), (DOWN, UP), (UP, DOWN)])


class Dynamics(NamedTuple):
    """An outcome is one way that luck can go: calm or gust, straight on or slipping."""

    landing: Array  # [outcome, state, action]: the cell where the move ends up
    chance: Array  # [outcome]
    thresholds: Array  # running totals of `chance`, without the last
    gust: Array  # [outcome, state]: did the wind blow there?
    slip: Array  # [outcome]: did the move veer?
    reward: Array  # [cell]: for ending up there
    effect: Array  # [cell]: SAFE, FALL or END
    is_hole: Array  # [cell]
    starts: Array
    max_steps: int


@lru_cache(maxsize=16)
def dynamics(world: World) -> Dynamics:
    cells = np.array(list(world.cells))
    neighbour = _neighbours(world, cells == WALL)
    headings = [
        (np.array(ACTIONS), 1 - world.slip, False),
        (_SIDES[:, 0], world.slip / 2, True),
        (_SIDES[:, 1], world.slip / 2, True),
    ]
    outcomes = [
        (_blown(world, neighbour, heading) if gust else neighbour[:, heading], chance, gust, slip)
        for heading, steer, slip in headings
        for gust, weather in ((False, 1 - world.wind.chance), (True, world.wind.chance))
        if (chance := steer * weather) > 0
    ]
    landing, chances, gusts, slips = map(np.array, zip(*outcomes, strict=True))
    rewards = world.rewards
    kinds = [cells == CLIFF, cells == GOAL, cells == HOLE]
    return Dynamics(
        landing=np.ascontiguousarray(landing, np.uint32),
        chance=chances.astype(float),
        thresholds=np.cumsum(chances, dtype=float)[:-1].copy(),
        gust=gusts[:, None] & (_pushes(world) > 0),
        slip=slips,
        reward=np.select(kinds, [rewards.cliff, rewards.goal, rewards.hole], float(rewards.step)),
        effect=np.select(kinds, [FALL, END, END], SAFE).astype(np.uint8),
        is_hole=cells == HOLE,
        starts=np.array(world.starts, np.uint32),
        max_steps=world.max_steps,
    )


class Move(NamedTuple):
    next_state: int
    reward: float
    fell: bool
    terminated: bool


def move(tables: Dynamics, start: int, state: int, action: int, roll: float) -> Move:
    """For environments that other people's agents drive. `roll` is uniform in [0, 1)."""
    if action not in ACTIONS:
        raise ValueError(f"an action is 0, 1, 2 or 3, not {action!r}")
    landing = tables.landing.item(bisect_right(tables.thresholds, roll), state, int(action))
    effect = tables.effect.item(landing)
    next_state = start if effect == FALL else landing
    return Move(next_state, tables.reward.item(landing), effect == FALL, effect == END)


@lru_cache(maxsize=16)
def stranded_starts(world: World) -> list[int]:
    """The starts from which no moves and no luck lead to a goal."""
    tables = dynamics(world)
    comes_from: list[set[int]] = [set() for _ in world.cells]
    for state, cells in enumerate(
        tables.landing.transpose(1, 0, 2).reshape(len(world.cells), -1).tolist()
    ):
        if world.cells[state] in (FLOOR, START):
            for cell in cells:
                comes_from[cell].add(state)
    frontier = {state for state, cell in enumerate(world.cells) if cell == GOAL}
    leads_home = set(frontier)
    while frontier:
        frontier = set().union(*(comes_from[state] for state in frontier)) - leads_home
        leads_home |= frontier
    return [start for start in world.starts if start not in leads_home]


def _neighbours(world: World, is_wall: Array) -> Array:
    """[state, direction]: the next cell, or the same one at an edge or a wall."""
    states = np.arange(len(world.cells))[:, None]
    down, across = np.array(OFFSETS).T
    rows = (states // world.width + down).clip(0, world.height - 1)
    columns = (states % world.width + across).clip(0, world.width - 1)
    ahead = rows * world.width + columns
    return np.where(is_wall[ahead], states, ahead)


def _pushes(world: World) -> Array:
    """[state]: how far a gust pushes a move that begins there."""
    return np.tile(world.wind.columns or [1] * world.width, world.height)


def _blown(world: World, neighbour: Array, heading: Array) -> Array:
    pushes, landing = _pushes(world)[:, None], neighbour[:, heading]
    for push in range(pushes.max()):
        landing = np.where(push < pushes, neighbour[landing, world.wind.direction], landing)
    return landing
