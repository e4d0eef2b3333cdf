"""What each episode came to, kept in a fixed amount of memory however long the run.

A bucket holds 2 ** bucket_shift episodes. When the buckets are full, neighbours merge.
"""

from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.td.learner import Learner
from tui_rl.td.measuring import (
    REWARDS,
    Measurements,
    measure_episode,
    measure_now,
    new_measurements,
)
from tui_rl.td.records import Record

BUCKETS = 1024
LATEST = 256


class Score(Record):
    """One episode, or several summed."""

    total: float  # of rewards
    steps: int
    falls: int
    measured: float  # the measure that shows learning in this world


class Scores(NamedTuple):
    buckets: Array  # Score, over the whole run
    latest: Array  # Score, a ring of the last episodes
    measurer: Measurements  # says what to measure; its own tables stay empty


def new_measurer(
    measure: int = REWARDS, pair: tuple[int, int] = (0, 0), exact: Array | None = None
) -> Measurements:
    exact = np.zeros((0, 0)) if exact is None else exact
    return new_measurements(0, measure, False, np.zeros(0, np.int64), pair, exact)


def score_episode(scores: Scores, learner: Learner) -> None:
    """Call it before the episode is counted."""
    buckets, current = scores.buckets, learner.current
    if (current.episodes >> current.bucket_shift) == len(buckets):
        merge_neighbours(buckets)
        current.bucket_shift += 1
    score = scores.latest[current.episodes % len(scores.latest)]
    score.total = current.episode_return
    score.steps = current.episode_step
    score.falls = current.episode_falls
    measure_episode(learner, scores.measurer)
    score.measured = measure_now(learner, scores.measurer)
    add_score(buckets[current.episodes >> current.bucket_shift], score)


def add_score(score: Score, more: Score) -> None:
    score.total += more.total
    score.steps += more.steps
    score.falls += more.falls
    score.measured += more.measured


def merge_neighbours(buckets: Array) -> None:
    half = len(buckets) // 2
    for index in range(half):
        buckets[index] = buckets[2 * index]
        add_score(buckets[index], buckets[2 * index + 1])
    for index in range(half, len(buckets)):
        emptied = buckets[index]
        emptied.total = emptied.measured = 0.0
        emptied.steps = emptied.falls = 0
