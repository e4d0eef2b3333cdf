"""Kept copies of a learner, from which any step can be replayed quickly."""

from bisect import bisect_right, insort
from collections import deque
from typing import NamedTuple

from tui_rl.td.learners import frozen
from tui_rl.td.state import Learner

MOST_BYTES = 48_000_000
RECENT = 12


class Checkpoint(NamedTuple):
    step: int
    episode: int  # that this step belongs to
    learner: Learner
    size: int

    @classmethod
    def of(cls, learner: Learner) -> "Checkpoint":
        kept, now = frozen(learner), learner.now
        episode = int(now.episodes) + bool(now.episode_step)
        return cls(int(now.step), episode, kept, sum(part.nbytes for part in kept[2:]))


class Checkpoints:
    """Evenly spaced ones, thinned out as the run grows, and the last few that were made."""

    def __init__(self, origin: Learner) -> None:
        self.spacing = 256
        self.spaced = [Checkpoint.of(origin)]
        self._size = 0
        self._recent: deque[Checkpoint] = deque(maxlen=RECENT)

    def nearest(self, step: int, episode: int) -> Checkpoint:
        """The latest that is past neither `step` nor the end of `episode`."""
        index = min(
            bisect_right(self.spaced, step, key=_step),
            bisect_right(self.spaced, episode, key=lambda kept: kept.episode),
        )
        usable = [kept for kept in self._recent if kept.step <= step and kept.episode <= episode]
        return max([self.spaced[index - 1], *usable], key=_step)

    def keep(self, learner: Learner) -> Checkpoint:
        kept = Checkpoint.of(learner)
        self._recent.append(kept)
        if kept.step % self.spacing:
            return kept
        if self.spaced[bisect_right(self.spaced, kept.step, key=_step) - 1].step != kept.step:
            insort(self.spaced, kept, key=_step)
            self._size += kept.size
        while self._size > MOST_BYTES:
            self.spacing *= 2
            self._hold([each for each in self.spaced if each.step % self.spacing == 0])
        return kept

    def inherit(self, other: "Checkpoints", before: int) -> None:
        """Take over those of a run that is the same as this one before the step `before`."""
        self.spacing = other.spacing if before > other.spaced[-1].step // 2 else self.spacing
        self._hold(self.spaced + [kept for kept in other.spaced[1:] if kept.step < before])
        self._recent.extend(kept for kept in other._recent if kept.step < before)

    def _hold(self, spaced: list[Checkpoint]) -> None:
        self.spaced, self._size = spaced, sum(kept.size for kept in spaced[1:])


def _step(kept: Checkpoint) -> int:
    return kept.step
