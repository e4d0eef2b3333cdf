"""Everything that a run remembers from one step to the next."""

from typing import NamedTuple

from tui_rl.td.records import Index, Key, Record
from tui_rl.world.dynamics import Array

NEVER = 2**62
NO_ACTION = 4


class Settings(NamedTuple):
    rule: int
    alpha: float
    gamma: float
    epsilon: float
    n: int  # NEVER for Monte Carlo
    random_ties: bool


class Progress(Record):
    step_key: Key
    start_key: Key  # a stream of its own, so that episode k has one start for every agent
    step: int
    episodes: int  # finished so far
    start: Index
    state: Index
    action: Index  # chosen, and about to be taken
    explored: bool
    forced: Index  # the user's choice for the action after this one, or NO_ACTION
    episode_step: int
    episode_return: float
    episode_falls: int
    bucket_shift: int  # see scores.py
    oldest: int  # see window.py, for this and the rest
    folded: int
    fresh_return: float
    fresh_discount: float


class Pending(Record):
    """One step of this episode, as n-step SARSA keeps it."""

    state: Index
    action: Index
    reward: float
    tail_return: float
    tail_discount: float


class Score(Record):
    """One episode, or several summed."""

    total: float
    worst: float
    falls: int


class Learner(NamedTuple):
    agent: Settings
    now: Progress
    q: Array  # [state, action]
    visits: Array  # [state, action]
    window: Array  # Pending, by step of the episode
    buckets: Array  # Score, over the whole run
    latest: Array  # Score, a ring of the last episodes


class Batch(NamedTuple):
    """Many runs of one agent: a Learner's arrays, each with a first axis for the run."""

    agent: Settings
    now: Array
    q: Array
    visits: Array
    window: Array  # only two: runs go in pairs, and each pair ends before the next begins
    buckets: Array
    latest: Array


def tables_of(batch: Batch, run: int) -> tuple[Array, Array, Array, Array, Array]:
    """A Learner's arrays. (numba cannot return a whole Learner, because it holds records.)"""
    window = batch.window[run % 2]
    return batch.q[run], batch.visits[run], window, batch.buckets[run], batch.latest[run]
