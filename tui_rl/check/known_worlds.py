"""Finds the built-in world in which a recording's steps could have been taken."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.errors import BadInput
from tui_rl.world.catalogue import built_in
from tui_rl.world.grid import DOWN, LEFT, RIGHT, UP, GridWorld
from tui_rl.world.gym_worlds import gym_world, is_gym_name
from tui_rl.world.model import World

# Gymnasium's actions, in our numbering.
_LAKE_ACTIONS, _CLIFF_ACTIONS = (LEFT, DOWN, RIGHT, UP), (UP, RIGHT, DOWN, LEFT)


class Placement(NamedTuple):
    """A world, with our number there for each of their states and actions."""

    world: World
    states: Array
    actions: Array

    def renumbered(self, steps: Array) -> Array:
        """`steps` is an array of StepRow, as everywhere in this module."""
        steps = steps.copy()
        steps["action"] = self.actions[steps["action"]]
        for name in ("start", "state", "next_state"):
            steps[name] = self.states[steps[name]]
        return steps


def known_world(played: dict[str, Any], steps: Array, written: Array) -> Placement | None:
    """`written` is [state, action] for each update, since those pairs must exist there too."""
    labels = played["states"]
    if not all(isinstance(label, int) and label >= 0 for label in labels):
        return None
    for world, order in _candidates(played["world"], played.get("map")):
        if max(labels) >= world.state_count or len(played["actions"]) != world.action_count:
            continue
        actions = np.array(order or range(world.action_count))
        if all(
            action in played["actions"] for action in range(len(actions))
        ):  # a dict has any order
            actions = actions[played["actions"]]
        placed = Placement(world, np.array(labels), actions)
        ours = placed.renumbered(steps)
        pairs = placed.states[written[:, 0]], actions[written[:, 1]]
        every_step_fits = outcomes_that_fit(world, ours).any(axis=0).all()
        starts_fit = np.isin(ours["start"], world.starts).all()
        if every_step_fits and starts_fit and world.transitions.available[pairs].all():
            return placed
    return None


def outcomes_that_fit(world: World, steps: Array) -> Array:
    """Returns whether each outcome could have given each step, as [outcome, step]."""
    table, moves = world.transitions, (slice(None), steps["state"], steps["action"])
    arrives = np.where(table.restarts[moves], steps["start"], table.landing[moves])
    return (
        (table.chance[moves] > 0)
        & (arrives == steps["next_state"])
        & (table.terminated[moves] == steps["terminated"])
        & (np.isclose(table.reward[moves], steps["reward"]) | (table.deviation[moves] > 0))
    )


def _candidates(hint: str, rows: list[str] | None) -> Iterator[tuple[World, Sequence[int]]]:
    """Worlds without chance come first, since their steps fit the others too."""
    if "FrozenLake" in hint:
        for lake in map(built_in, ("frozen-lake", "frozen-lake-8x8")):
            assert isinstance(lake, GridWorld)
            if rows and set("".join(rows)) <= set("SFHG"):
                lake = replace(lake, rows=tuple(row.replace("F", ".") for row in rows), source="")
            yield replace(lake, slip=0.0, source=""), _LAKE_ACTIONS
            yield lake, _LAKE_ACTIONS
    elif "CliffWalking" in hint:
        yield built_in("cliff"), _CLIFF_ACTIONS
    elif hint in ("shortcut", "windy"):
        yield from ((built_in(name), ()) for name in (hint, "windy"))
    elif is_gym_name(hint):
        with suppress(BadInput):  # their Python may have a Gymnasium that ours has not
            yield gym_world(hint), ()
