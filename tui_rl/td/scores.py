"""What each episode came to, kept in a fixed amount of memory however long the run.

A bucket holds 2 ** bucket_shift episodes. When the buckets are full, neighbours merge.
"""

from typing import NamedTuple

from tui_rl.arrays import Array
from tui_rl.td.learner import RunState
from tui_rl.td.records import Record

BUCKETS = 1024
LATEST = 256


class Score(Record):
    """One episode, or several summed."""

    total: float  # of rewards
    steps: int
    falls: int


class Scores(NamedTuple):
    buckets: Array  # Score, over the whole run
    latest: Array  # Score, a ring of the last episodes


def score_episode(scores: Scores, current: RunState) -> None:
    """Call it before the episode is counted."""
    buckets = scores.buckets
    if current.episodes >> current.bucket_shift == len(buckets):
        merge_neighbours(buckets)
        current.bucket_shift += 1
    score = scores.latest[current.episodes % len(scores.latest)]
    score.total, score.steps = current.episode_return, current.episode_step
    score.falls = current.episode_falls
    add(buckets[current.episodes >> current.bucket_shift], score)


def add(score: Score, more: Score) -> None:
    score.total += more.total
    score.steps += more.steps
    score.falls += more.falls


def merge_neighbours(buckets: Array) -> None:
    half = len(buckets) // 2
    for index in range(half):
        buckets[index] = buckets[2 * index]
        add(buckets[index], buckets[2 * index + 1])
    for index in range(half, len(buckets)):
        buckets[index].total, buckets[index].steps, buckets[index].falls = 0.0, 0, 0
