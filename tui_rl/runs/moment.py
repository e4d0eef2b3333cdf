"""What the panes draw: one step's record, and the state of the run just after it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tui_rl.runs.smoothing import live_mean
from tui_rl.td.agent import Agent
from tui_rl.td.log import StepRow
from tui_rl.td.state import Learner
from tui_rl.world.dynamics import Array
from tui_rl.world.model import World

ROLLING = 20  # episodes in the rolling mean


class Remark(NamedTuple):
    """On a step where someone's own agent departs from the textbook."""

    transition: str  # of the pair in question
    textbook: str
    theirs: str
    cause: str


@dataclass(frozen=True, eq=False)
class StepRecord:
    row: StepRow
    agent: Agent  # the settings under which the step was taken
    updates: Array  # UpdateRow: none, one or many
    window: Array  # Pending, oldest first: the pairs just updated, then those still waiting
    forced: bool  # the user chose this action
    next_forced: bool
    remark: Remark | None


@dataclass(frozen=True, eq=False)
class Returns:
    """The finished episodes."""

    count: int
    bucket_size: int
    buckets: Array  # Score, each the sum of bucket_size episodes; the last may hold fewer
    latest: Array  # Score, oldest first

    @classmethod
    def of(cls, learner: Learner) -> "Returns":
        count, size = int(learner.now.episodes), 1 << int(learner.now.bucket_shift)
        ring = np.arange(max(0, count - len(learner.latest)), count) % len(learner.latest)
        return cls(count, size, learner.buckets[: -(-count // size)], learner.latest.take(ring))

    @cached_property
    def ends(self) -> Array:
        """The last episode in each bucket."""
        return np.minimum(np.arange(1, len(self.buckets) + 1) * self.bucket_size, self.count)

    @cached_property
    def means(self) -> Array:
        return self.buckets["total"] / np.diff(self.ends, prepend=0)

    @cached_property
    def mean(self) -> float:
        return float(self.buckets["total"].sum() / self.count) if self.count else np.nan

    @cached_property
    def rolling_mean(self) -> float:
        return float(self.latest["total"][-ROLLING:].mean())

    def smoothed(self, longest: int) -> tuple[Array, Array]:
        """Episodes, and the mean return round each."""
        return live_mean(self.ends, self.buckets["total"], longest)


@dataclass(frozen=True, eq=False)
class Moment:
    world: World
    agent: Agent  # the settings from here on
    step: int
    start: int
    position: int  # where the agent stands
    record: StepRecord | None  # None before the first step
    trail: tuple[StepRow, ...]  # the last few steps of this episode, newest last
    q: Array
    visits: Array
    returns: Returns
    falls: int  # so far, this episode's included

    @property
    def episode(self) -> int:
        return self.record.row.episode if self.record else 1

    @property
    def episode_over(self) -> bool:
        return self.returns.count == self.episode

    @cached_property
    def policy(self) -> Array:
        return self.q.argmax(axis=1)
