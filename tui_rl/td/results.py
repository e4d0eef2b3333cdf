"""What a block of a study's runs leaves behind."""

from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.td.learner import Learner
from tui_rl.td.records import Record

NO_RUN = -1


class Counts(Record):
    begun: int  # runs
    finished: int
    episodes: int


class Results(NamedTuple):
    first_seed: int
    counts: Counts
    returns: Array  # [run, episode]: the sum of rewards
    steps: Array  # [run]
    falls: Array  # [run]
    q: Array  # [run, state, action], at the end


def new_results(seeds: range, episodes: int, shape: tuple[int, int]) -> Results:
    runs = len(seeds)
    return Results(
        first_seed=seeds.start,
        counts=Counts.one(),
        returns=np.zeros((runs, episodes)),
        steps=np.zeros(runs, np.int64),
        falls=np.zeros(runs, np.int64),
        q=np.zeros((runs, *shape)),
    )


def record_episode(results: Results, run: int, learner: Learner) -> None:
    current = learner.current
    results.returns[run, current.episodes] = current.episode_return
    results.falls[run] += current.episode_falls
    results.counts.episodes += 1


def record_run(results: Results, run: int, learner: Learner) -> None:
    results.steps[run] = learner.current.step
    for state in range(learner.q.shape[0]):
        for action in range(learner.q.shape[1]):
            results.q[run, state, action] = learner.q[state, action]
    results.counts.finished += 1
