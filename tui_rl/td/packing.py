"""Packs a world's transitions into the few, small arrays that the loop reads."""

from functools import lru_cache
from typing import Annotated

import numpy as np

from tui_rl.arrays import Array
from tui_rl.td.learner import Environment
from tui_rl.td.randomness import ROLLS
from tui_rl.td.records import Index, Record, Small
from tui_rl.world.model import World

NO_FALL, FALLS, FALLS_AND_RESTARTS = range(3)
GUST_FLAG, SLIP_FLAG = 1, 2


class Outcome(Record):
    """It takes sixteen bytes, so that a small world stays in the processor's nearest cache."""

    reward: float
    threshold: Index  # a roll of this or more goes to a later outcome
    landing: Annotated[int, np.uint16]
    terminated: bool
    fall: Small


@lru_cache(maxsize=16)
def environment_of(world: World) -> Environment:
    chance = _over_stages(world, "chance")
    deviations = _over_stages(world, "deviation")
    if not deviations.any():
        deviations = deviations[:0]  # an empty array tells the loop that no reward is normal
    outcomes = Outcome.array(*chance.shape)
    for name in ("reward", "landing", "terminated"):
        outcomes[name] = _over_stages(world, name)
    outcomes["fall"][_over_stages(world, "falls")] = FALLS
    outcomes["fall"][_over_stages(world, "restarts")] = FALLS_AND_RESTARTS
    outcomes["threshold"] = _thresholds(chance, ROLLS)
    return Environment(
        outcomes=outcomes,
        deviations=np.array(deviations, order="C"),
        action_counts=world.transitions.action_counts.astype(np.int64),
        starts=np.array(world.starts, np.uint32),
        start_thresholds=_thresholds(world.start_chances, 2**32),
        changes=np.array([stage.after for stage in world.stages[1:]], np.int64),
        max_steps=world.max_steps,
    )


@lru_cache(maxsize=16)
def weather_of(world: World) -> Array:
    """Says which outcomes are gusts or slips. Only the log needs to know."""
    flags = GUST_FLAG * _over_stages(world, "gust") + SLIP_FLAG * _over_stages(world, "slipped")
    return np.array(flags, np.uint8, order="C")


def _over_stages(world: World, name: str) -> Array:
    """Joins one table of transitions from all the stages, as [outcome, row, action]."""
    tables = [getattr(stage.world.transitions, name) for stage in world.stages]
    return np.concatenate(tables, axis=1)


def _thresholds(chances: Array, rolls: int) -> Array:
    """Returns the running totals of the chances along the first axis, out of `rolls`."""
    thresholds = np.ceil(chances.cumsum(axis=0) * rolls).astype(np.int64)
    chance_of_later = chances[::-1].cumsum(axis=0)[::-1] - chances
    # The last outcome that can happen takes whatever rounding leaves.
    return np.where(chance_of_later > 0, thresholds, rolls)
