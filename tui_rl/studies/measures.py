"""What a study can plot."""

from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.errors import BadInput
from tui_rl.td import measuring
from tui_rl.world import solver
from tui_rl.world.measure_names import read_measure
from tui_rl.world.model import World


class Measure(NamedTuple):
    name: str  # as users type it
    title: str  # for an axis
    code: int  # for the loop
    better: int  # 1 if more is better, -1 if less is, and 0 if neither
    is_of_episode: bool = True  # then it is noisy, and worth smoothing
    pair: tuple[int, int] = (0, 0)  # the state and the action that are counted


SUM_OF_REWARDS = Measure("sum-of-rewards", "sum of rewards", measuring.REWARDS, better=1)
STEPS = Measure("steps", "steps in the episode", measuring.STEPS, better=-1)
GOAL_SHARE = Measure(
    "goal-share", "share of episodes that reach the goal", measuring.GOAL, better=1
)
RMS_ERROR = Measure("rms-error", "RMS error", measuring.RMS_ERROR, better=-1, is_of_episode=False)
GREEDY_VALUE = Measure(
    "greedy-value",
    "exact value of the greedy policy",
    measuring.POLICY,
    better=1,
    is_of_episode=False,
)
_ALL = (
    SUM_OF_REWARDS,
    Measure("discounted-return", "discounted return", measuring.RETURN, better=1),
    STEPS,
    Measure(
        "reward-so-far", "reward so far", measuring.REWARD_SO_FAR, better=1, is_of_episode=False
    ),
    Measure(
        "episodes-finished", "episodes finished", measuring.EPISODES, better=1, is_of_episode=False
    ),
    GOAL_SHARE,
    RMS_ERROR,
    GREEDY_VALUE,
)
MEASURES = {measure.name: measure for measure in _ALL}


def find_measure(typed: str, world: World) -> Measure:
    """Returns one of MEASURES, or a count of one action, such as `action:left@A`."""
    found = read_measure(typed, world)
    if isinstance(found, str):
        return MEASURES[found]
    state, action = found
    name = world.action_names(state)[action].lower()
    label = world.label(state)
    title = f"times an episode takes {name} in {label}"
    return Measure(f"action:{name}@{label}", title, measuring.ACTION, better=0, pair=found)


def usual_measure(world: World) -> Measure:
    """Returns the measure that shows learning. A world names it, or its rewards tell."""
    if world.defaults.measure:
        return find_measure(world.defaults.measure, world)
    if world.action_count == 1:
        return RMS_ERROR
    if not world.only_goal_pays:
        return SUM_OF_REWARDS
    table = world.transitions
    can_fail = (table.terminated & table.falls & (table.chance > 0) & world.stands[:, None]).any()
    return GOAL_SHARE if can_fail else STEPS


def exact_values(world: World, gamma: float) -> Array:
    """[stage, state]: the best policy's values, and NaN where there is none to compare with.

    Where a fall returns the agent to its start, they are the mean over the starts.
    """
    stages = []
    for _, stage in world.stages:
        starts = stage.starts if stage.restarts else stage.starts[:1]
        chances = stage.start_chances if stage.restarts else np.ones(1)
        values = chances @ [solver.solve(stage, gamma, 0.0, start).values for start in starts]
        stages.append(np.where(stage.stands & np.isfinite(values), values, np.nan))
    if np.isnan(stages).all(axis=1).any():
        raise BadInput(f"with γ {gamma:g}, no state of {world.name} has a finite exact value.")
    return np.array(stages)
