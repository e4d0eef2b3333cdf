"""What the panes draw: one step's record, and the state of the run just after it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from tui_rl.agents.agent import Agent
from tui_rl.arrays import Array
from tui_rl.studies.measures import Measure
from tui_rl.studies.smoothing import live_mean
from tui_rl.td.inspection import action_chances, has_diverged
from tui_rl.td.log import StepRow, UpdateRow
from tui_rl.td.storage import Storage, find
from tui_rl.world.model import World

T = TypeVar("T")
ROLLING = 20  # episodes in the rolling mean


class Remark(NamedTuple):
    """Describes a step on which someone's own agent departs from the textbook."""

    transition: str  # of the pair in question
    textbook: str
    theirs: str
    cause: str


@dataclass(frozen=True, eq=False)
class StepRecord:
    row: StepRow
    agent: Agent  # the settings under which the step was taken
    updates: Array  # UpdateRow: none, one or many, in the order in which they were made
    values: Array  # Q(S,·) before the updates, for the actions that S has
    next_values: Array  # Q(S′,·), likewise
    # Waiting, oldest first: the earlier steps that had not been learned from yet, and this one.
    # It is empty for an algorithm that keeps no window.
    window: Array
    memory_before: Any  # the algorithm's, as the step before left it
    forced: bool  # the user chose this action
    next_forced: bool
    remark: Remark | None

    @cached_property
    def first_update(self) -> UpdateRow | None:
        return UpdateRow.plain(self.updates[0]) if len(self.updates) else None

    @cached_property
    def next_chances(self) -> Array:
        """π(·|S′)"""
        return action_chances(self.next_values, self.agent.settings, self.row.epsilon)


@dataclass(frozen=True, eq=False)
class Returns:
    """The finished episodes."""

    measure: Measure  # what the scores' `measured` holds
    count: int
    bucket_size: int
    buckets: Array  # Score, each the sum of bucket_size episodes; the last may hold fewer
    latest: Array  # Score, oldest first

    @classmethod
    def of(cls, storage: Storage, measure: Measure) -> "Returns":
        count = int(storage.current.episodes)
        size = 1 << int(storage.current.bucket_shift)
        buckets, latest, _ = storage.parts.scores
        used_buckets = (count + size - 1) // size
        # The latest scores are kept in a ring buffer.
        oldest_first = np.arange(max(0, count - len(latest)), count) % len(latest)
        return cls(measure, count, size, buckets[:used_buckets], latest.take(oldest_first))

    @cached_property
    def ends(self) -> Array:
        """The last episode in each bucket."""
        return np.minimum(np.arange(1, len(self.buckets) + 1) * self.bucket_size, self.count)

    @cached_property
    def means(self) -> Array:
        """The mean of the measure in each bucket."""
        return self.buckets["measured"] / np.diff(self.ends, prepend=0)

    @cached_property
    def mean(self) -> float:
        """The mean sum of rewards, whatever the measure is."""
        return float(self.buckets["total"].sum() / self.count) if self.count else np.nan

    @cached_property
    def measured_mean(self) -> float:
        return float(self.buckets["measured"].sum() / self.count) if self.count else np.nan

    @cached_property
    def rolling_mean(self) -> float:
        """The mean of the measure over the latest episodes."""
        return float(self.latest["measured"][-ROLLING:].mean())

    def smoothed(self, longest: int) -> tuple[Array, Array]:
        """Episodes, and the mean of the measure round each."""
        with np.errstate(all="ignore"):  # the error of values that have diverged is not finite
            return live_mean(self.ends, self.buckets["measured"], longest)


@dataclass(frozen=True, eq=False)
class Moment:
    world: World  # the stage in which this step was taken
    agent: Agent  # the settings from here on
    alpha: float  # from here on, as far as it has decayed
    epsilon: float
    step: int
    start: int
    position: int  # where the agent stands
    record: StepRecord | None  # None before the first step
    trail: tuple[StepRow, ...]  # the last few steps of this episode, newest last
    q: Array  # -∞ for an action that a state does not have
    visits: Array
    memory: Any  # the algorithm's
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

    @cached_property
    def diverged(self) -> bool:
        return bool(has_diverged(self.world, self.q))

    def remembers(self, kind: type[T]) -> T | None:
        """That part of the algorithm's memory, such as its Traces, if it has one."""
        return find(self.memory, kind)

    def values_at(self, state: int) -> Array:
        """Q(state,·), for the actions that it has."""
        return self.q[state, : self.world.transitions.action_counts[state]]

    def chances_at(self, state: int) -> Array:
        """π(·|state)"""
        return action_chances(self.values_at(state), self.agent.settings, self.epsilon)
