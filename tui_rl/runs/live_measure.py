"""The measure that the watch chart and the race show for a world."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.errors import BadInput
from tui_rl.studies.measures import (
    RMS_ERROR,
    STEPS,
    SUM_OF_REWARDS,
    Measure,
    exact_values,
    usual_measure,
)
from tui_rl.td import measuring
from tui_rl.td.scores import new_measurer
from tui_rl.world.model import World

# These can be read off at the end of an episode, so they add nothing to the cost of a step.
_CODES = (measuring.REWARDS, measuring.STEPS, measuring.GOAL, measuring.ACTION, measuring.RMS_ERROR)


class LiveMeasure(NamedTuple):
    shown: Measure
    replaced: Measure | None = None  # the world's own, if the sum of rewards is shown in its place


@lru_cache(maxsize=16)
def live_measure(world: World) -> LiveMeasure:
    usual = usual_measure(world)
    lacks_exact_values = usual == RMS_ERROR and (
        world.is_estimated or np.isinf(exact_for(world, world.defaults.gamma)).all()
    )
    if usual.code not in _CODES or lacks_exact_values:
        return LiveMeasure(SUM_OF_REWARDS, usual)
    return LiveMeasure(usual)


def measurer_for(world: World, gamma: float) -> measuring.Measurements:
    """What a run's storage needs in order to score its episodes."""
    measure = live_measure(world).shown
    if measure == RMS_ERROR:
        return new_measurer(measure.code, exact=exact_for(world, gamma))
    return new_measurer(measure.code, measure.pair)


@lru_cache(maxsize=16)
def exact_for(world: World, gamma: float) -> Array:
    """Where no state has a finite value under this γ, the error is infinite too."""
    try:
        return exact_values(world, gamma)
    except BadInput:
        return np.full((len(world.stages), world.state_count), np.inf)


def measure_decimals(measure: Measure, world: World) -> int:
    """The decimals with which a mean of the measure is written."""
    if measure == SUM_OF_REWARDS:
        return world.decimals - 1
    return {STEPS: 1, RMS_ERROR: 3}.get(measure, 2)
