"""What an algorithm works on: its world, its settings, its values and where it is in the run."""

from typing import NamedTuple

from tui_rl.arrays import Array
from tui_rl.td.log import Log
from tui_rl.td.records import Index, Key, Record
from tui_rl.td.settings import Settings

NEVER = 2**62


class Environment(NamedTuple):
    """A world, packed for the loop by packing.py. A row is a state in one stage of the world."""

    outcomes: Array  # Outcome, [outcome, row, action]
    deviations: Array  # the same shape; empty if no reward is normal
    action_counts: Array  # [state]
    starts: Array
    start_thresholds: Array  # [start]: running totals of their chances, in 2³² parts
    changes: Array  # the steps after which the next stage begins
    max_steps: int


class RunState(Record):
    step_key: Key
    start_key: Key  # a stream of its own, so that episode k has one start for every agent
    draw: Key  # the latest step's
    own_draws: int
    step: int
    episodes: int  # finished so far
    alpha: float  # as far as it has decayed
    epsilon: float
    start: Index
    state: Index
    action: Index  # for an algorithm that chooses A′ before it updates
    explored: bool  # the action that was chosen last
    episode_is_over: bool
    reached_goal: bool
    episode_step: int
    episode_return: float
    episode_falls: int
    bucket_shift: int  # see scores.py


class Learner(NamedTuple):
    environment: Environment
    settings: Settings  # as a record
    current: RunState
    q: Array  # [state, action]; -∞ for an action that the state does not have
    visits: Array  # [state, action]
    update_counts: Array  # [table, state, action]; empty unless α is 1/n
    log: Log | None  # None when nobody is watching
    # A promise of four actions everywhere, ε-greedy, a numeric α, a world that neither changes nor
    # has normal rewards, and no need for `visits`. The compiler then leaves out those tests.
    is_simple: bool
