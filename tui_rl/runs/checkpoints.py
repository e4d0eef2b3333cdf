"""Kept copies of a run's storage, from which any step can be replayed quickly."""

from bisect import bisect_right, insort
from collections import deque
from typing import NamedTuple

from tui_rl.td.storage import Storage

MOST_BYTES = 64_000_000
RECENT = 12
FIRST_SPACING = 256  # steps


class Checkpoint(NamedTuple):
    step: int
    episode: int  # that this step belongs to
    storage: Storage  # frozen

    @classmethod
    def of(cls, storage: Storage) -> "Checkpoint":
        current = storage.current
        under_way = 0 if current.episode_is_over else 1
        return cls(int(current.step), int(current.episodes) + under_way, storage.frozen())


class Checkpoints:
    """Holds evenly spaced checkpoints, which thin out as the run grows, and the last few made."""

    def __init__(self, origin: Storage) -> None:
        self.spacing = FIRST_SPACING
        self.spaced = [Checkpoint.of(origin)]
        self._size = 0
        self._recent: deque[Checkpoint] = deque(maxlen=RECENT)

    def nearest(self, step: int, episode: int) -> Checkpoint:
        """The latest checkpoint that is past neither `step` nor the end of `episode`."""
        index = min(
            bisect_right(self.spaced, step, key=_step),
            bisect_right(self.spaced, episode, key=lambda each: each.episode),
        )
        usable = [each for each in self._recent if each.step <= step and each.episode <= episode]
        return max([self.spaced[index - 1], *usable], key=_step)

    def keep(self, storage: Storage) -> Checkpoint:
        checkpoint = Checkpoint.of(storage)
        self._recent.append(checkpoint)
        if checkpoint.step % self.spacing:
            return checkpoint
        before = self.spaced[bisect_right(self.spaced, checkpoint.step, key=_step) - 1]
        if before.step != checkpoint.step:
            insort(self.spaced, checkpoint, key=_step)
            self._size += checkpoint.storage.size
        while self._size > MOST_BYTES:
            self.spacing *= 2
            self._set_spaced([each for each in self.spaced if each.step % self.spacing == 0])
        return checkpoint

    def inherit(self, other: "Checkpoints", before: int) -> None:
        """Takes the checkpoints of a run that is the same as this one before the step `before`."""
        if before > other.spaced[-1].step // 2:
            self.spacing = other.spacing
        self._set_spaced(self.spaced + [each for each in other.spaced[1:] if each.step < before])
        self._recent.extend(each for each in other._recent if each.step < before)

    def _set_spaced(self, spaced: list[Checkpoint]) -> None:
        self.spaced = spaced
        self._size = sum(each.storage.size for each in spaced[1:])


def _step(checkpoint: Checkpoint) -> int:
    return checkpoint.step
