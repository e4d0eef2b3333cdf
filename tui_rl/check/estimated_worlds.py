"""Makes a world from a recording's steps alone: a grid if it can, and otherwise a table."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import permutations
from statistics import fmean, mode
from typing import Any

import numpy as np

from tui_rl.arrays import Array
from tui_rl.check.known_worlds import Placement
from tui_rl.text import printable
from tui_rl.world import grid
from tui_rl.world.table import Action, State, TableWorld, Transition
from tui_rl.world.table_rules import check_size
from tui_rl.world.transitions import Transitions

NAME = "Estimated world"
_MOST_OUTCOMES = 20  # of a pair. With more, its rewards are noisy, and their means are used
_DOWNWARD = ("down", "d", "south", "s", "↓")
_RIGHTWARD = ("right", "r", "east", "e", "→")


@dataclass(frozen=True)
class EstimatedGrid(grid.GridWorld):
    """It is drawn from its map, and moves by its table."""

    table: TableWorld = field(kw_only=True, hash=False)

    def build_transitions(self) -> Transitions:
        table = self.table.build_transitions()
        return table._replace(falls=table.terminated & self.is_kind(grid.HOLE)[table.landing])

    @property
    def start_chances(self) -> Array:
        return self.table.start_chances

    def label(self, state: int) -> str:
        return self.table.label(state)


def estimated_world(played: dict[str, Any], steps: Array, written: Array) -> Placement:
    """`steps` is an array of StepRow, and `written` is [state, action] for each update."""
    if placed := _on_a_grid(played["states"], played["actions"], steps):
        return placed
    names = list(map(_name, played["states"]))
    actions = list(map(_name, played["actions"]))
    world = _table(names, actions, steps, _terminal_states(steps) - set(written[:, 0].tolist()))
    return Placement(world, np.arange(len(names)), np.arange(len(actions)))


def _name(label: object) -> str:
    text = f"({','.join(map(str, label))})" if isinstance(label, list) else str(label)
    return printable(text) or "''"


def _terminal_states(steps: Array) -> set[int]:
    going_on = np.append(steps["state"], steps["next_state"][~steps["terminated"]])
    return set(np.setdiff1d(steps["next_state"], going_on).tolist())


def _usual_reward(steps: Array) -> float:
    return float(mode(steps["reward"][~steps["terminated"]].tolist() or [0]))


def _table(names: list[str], actions: list[str], steps: Array, ends: set[int]) -> TableWorld:
    seen = defaultdict(list)
    columns = ["state", "action", "next_state", "reward", "terminated"]
    for state, action, *outcome in steps[columns].tolist():
        seen[state, action].append(tuple(outcome))
    starts = Counter(steps["state"][steps["episode_step"] == 1].tolist())
    idle_reward = min(0.0, _usual_reward(steps))

    def outcomes(state: int, action: int) -> tuple[Transition, ...]:
        """A move that was never tried stays put, and gains nothing."""
        found = seen.get((state, action), [(state, idle_reward, False)])
        if len(set(found)) > _MOST_OUTCOMES:
            rewards = defaultdict(list)
            for landing, reward, _ in found:
                rewards[landing].append(reward)
            means = {landing: fmean(earned) for landing, earned in rewards.items()}
            found = [(landing, means[landing], ended) for landing, _, ended in found]
        counts = Counter(found)
        return tuple(Transition(count / len(found), *outcome) for outcome, count in counts.items())

    states = []
    for state, name in enumerate(names):
        choices = tuple(Action(each, outcomes(state, index)) for index, each in enumerate(actions))
        states.append(State(name, () if state in ends else choices, starts[state] / starts.total()))
    check_size(states)
    return TableWorld(NAME, tuple(states), is_estimated=True)


def _on_a_grid(labels: list[Any], actions: list[Any], steps: Array) -> Placement | None:
    directions = range(len(grid.OFFSETS))
    are_pairs = all(isinstance(label, list) and len(label) == 2 for label in labels)
    if len(actions) != len(directions) or not are_pairs:
        return None
    points, offsets = np.array(labels), np.array(grid.OFFSETS)
    if points.dtype.kind != "i":
        return None
    moves = points[steps["next_state"]] - points[steps["state"]]
    lengths = np.abs(moves).sum(axis=1)
    if 2 * (lengths == 1).sum() <= (lengths > 0).sum():  # most moves are not to a neighbour
        return None
    # Slips to either side cancel out in this sum, and a jump back to the start is left out.
    short_moves = [moves[(steps["action"] == action) & (lengths == 1)] for action in directions]
    drift = np.array([of_action.sum(axis=0) for of_action in short_moves])
    best = max(permutations(directions), key=lambda order: (offsets[list(order)] * drift).sum())
    headings = offsets[list(best)]
    axes = _axes(actions, headings)
    places = points @ axes.T
    places -= places.min(axis=0)
    height, width = (places.max(axis=0) + 1).tolist()
    if max(height, width) > grid.LARGEST:
        return None
    order = np.array(
        [grid.OFFSETS.index(tuple(heading)) for heading in (headings @ axes.T).tolist()]
    )
    blank = grid.GridWorld(NAME, (grid.FLOOR * width,) * height)
    placed = Placement(blank, places @ (width, 1), order)
    ours = placed.renumbered(steps)
    corner = (points @ axes.T).min(axis=0)
    names = [_name(((corner + cell) @ axes).tolist()) for cell in np.ndindex(height, width)]
    table = _table(names, list(grid.ACTION_NAMES), ours, set())
    rewards = grid.Rewards(step=_usual_reward(ours))
    world = EstimatedGrid(NAME, _map(blank, ours), rewards, table=table, is_estimated=True)
    return placed._replace(world=world)


def _axes(actions: list[Any], headings: Array) -> Array:
    """Returns down and right in their coordinates: (row, column), unless actions' names differ."""
    downward, rightward = [], []
    for action, heading in zip(actions, headings, strict=True):
        name = str(action).lower()
        if name in _DOWNWARD:
            downward.append(heading)
        elif name in _RIGHTWARD:
            rightward.append(heading)
    named = downward + rightward
    if len(named) == 2 and named[0] @ named[1] == 0:
        return np.array(named)
    return np.eye(2, dtype=int)


def _map(blank: grid.GridWorld, steps: Array) -> tuple[str, ...]:
    """A wall is a cell that they walked into and never entered."""
    cells, usual = list(blank.cells), _usual_reward(steps)
    for state, action in steps[steps["state"] == steps["next_state"]][["state", "action"]].tolist():
        cells[blank.beside(state, action)] = grid.WALL
    for state in np.union1d(steps["state"], steps["next_state"]):
        cells[state] = grid.FLOOR
    for state in _terminal_states(steps):
        reward = steps["reward"][steps["next_state"] == state].mean()
        is_goal = reward > usual or reward == usual < 0  # where steps cost, to stop is a gain
        cells[state] = grid.GOAL if is_goal else grid.HOLE
    for state in steps["start"]:
        cells[state] = grid.START
    return tuple("".join(row) for row in np.reshape(cells, (blank.height, blank.width)))
