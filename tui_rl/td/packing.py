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


class Outcome(Record):
    """Sixteen bytes, so that a small world stays in the processor's nearest cache."""

    reward: float
    threshold: Index  # a roll of this or more goes to a later outcome
    landing: Annotated[int, np.uint16]
    terminated: bool
    fall: Small


@lru_cache(maxsize=16)
def environment_of(world: World) -> Environment:
    chance, deviations = _over_stages(world, "chance"), _over_stages(world, "deviation")
    outcomes = Outcome.array(*chance.shape)
    for name in ("reward", "landing", "terminated"):
        outcomes[name] = _over_stages(world, name)
    outcomes["fall"][_over_stages(world, "falls")] = FALLS
    outcomes["fall"][_over_stages(world, "restarts")] = FALLS_AND_RESTARTS
    outcomes["threshold"] = _thresholds(chance, ROLLS)
    return Environment(
        outcomes=outcomes,
        deviations=np.array(deviations if deviations.any() else deviations[:0], order="C"),
        action_counts=world.transitions.action_counts.astype(np.int64),
        starts=np.array(world.starts, np.uint32),
        start_thresholds=_thresholds(world.start_chances, 2**32),
        changes=np.array([stage.after for stage in world.stages[1:]], np.int64),
        max_steps=world.max_steps,
    )


@lru_cache(maxsize=16)
def weather_of(world: World) -> Array:
    """For the log."""
    flags = _over_stages(world, "gust") + 2 * _over_stages(world, "slipped")
    return np.array(flags, np.uint8, order="C")


def _over_stages(world: World, name: str) -> Array:
    return np.concatenate([getattr(each.transitions, name) for _, each in world.stages], axis=1)


def _thresholds(chances: Array, rolls: int) -> Array:
    """Along the first axis. The last outcome that can happen takes whatever rounding leaves."""
    thresholds = np.ceil(chances.cumsum(axis=0) * rolls).astype(np.int64)
    later = chances[::-1].cumsum(axis=0)[::-1] - chances
    return np.where(later > 0, thresholds, rolls)
