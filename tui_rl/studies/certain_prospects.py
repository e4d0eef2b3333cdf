"""Greedy policies' prospects from many starts at once, in a world that leaves nothing to chance.

`routes.prospects` follows each start by itself, which is slow with Taxi's 300 starts. Here each
state has one path whatever the start was, so paths are joined end to end, doubling their length.
"""

from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.world.model import World
from tui_rl.world.routes import Prospects


class _Paths(NamedTuple):
    """The next `length` steps from each node. A node is policy × states + state."""

    length: int
    last: Array  # the node on which the path ends
    goes_on: Array  # the episode has not ended
    value: Array
    total: Array
    falls: Array
    goal_step: Array  # the step that reaches a goal, or ∞


def has_one_path_from_each_state(world: World) -> bool:
    return world.is_certain and not world.restarts


def certain_prospects(world: World, policies: Array, gamma: float) -> Prospects:
    """The same as `routes.prospects`, for a world that has one path from each state."""
    table, size = world.transitions, world.state_count
    moves = 0, np.arange(size), policies  # indexes [outcome, state, action]: there is one outcome
    first_nodes = np.arange(len(policies))[:, None] * size
    ends = table.terminated[moves].ravel()
    falls = table.falls[moves].ravel()
    reward = table.reward[moves].ravel()
    one_step = _Paths(
        length=1,
        last=(first_nodes + table.landing[moves]).ravel(),
        goes_on=~ends,
        value=reward,
        total=reward,
        falls=falls.astype(float),
        goal_step=np.where(ends & ~falls, 1, np.inf),
    )
    episode = _repeated(one_step, world.max_steps, gamma)
    # A path that takes more steps than there are states is in a loop.
    uncapped = episode if world.max_steps >= size else _repeated(one_step, size, gamma)
    starts = first_nodes + np.array(world.starts)
    return Prospects(
        value=episode.value[starts],
        total=episode.total[starts],
        success=np.isfinite(episode.goal_step[starts]).astype(float),
        steps=episode.goal_step[starts],
        falls=episode.falls[starts],
        cut_off=episode.goes_on[starts].astype(float),
        endless=uncapped.goes_on[starts],
    )


def _repeated(paths: _Paths, times: int, gamma: float) -> _Paths:
    if times == 1:
        return paths
    half = _repeated(paths, times // 2, gamma)
    doubled = _joined(half, half, gamma)
    return _joined(doubled, paths, gamma) if times % 2 else doubled


def _joined(first: _Paths, second: _Paths, gamma: float) -> _Paths:
    middle, goes_on = first.last, first.goes_on
    return _Paths(
        length=first.length + second.length,
        last=second.last[middle],
        goes_on=goes_on & second.goes_on[middle],
        value=first.value + goes_on * gamma**first.length * second.value[middle],
        total=first.total + goes_on * second.total[middle],
        falls=first.falls + goes_on * second.falls[middle],
        goal_step=np.where(goes_on, first.length + second.goal_step[middle], first.goal_step),
    )
