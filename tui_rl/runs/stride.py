"""How many steps to take at a time, so that a job gives way about once a millisecond."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from tui_rl.td.learner import RunState

SECONDS = 0.001


class Stride:
    """A stride is measured, since a step can cost ten nanoseconds or a millisecond.

    It is a power of two, so that runs stop at the steps where checkpoints are kept.
    """

    def __init__(self, most: int) -> None:
        self.steps = 8
        self._most = most

    def next_stop(self, step: int) -> int:
        return (int(step) // self.steps + 1) * self.steps

    @contextmanager
    def measuring(self, current: RunState) -> Iterator[None]:
        began, first = perf_counter(), current.step
        yield
        seconds, taken = perf_counter() - began, current.step - first
        if seconds > 2 * SECONDS:
            while self.steps > max(1, 2 * taken * SECONDS / seconds):
                self.steps //= 2
        elif seconds < SECONDS / 2 and 2 * taken >= self.steps:
            self.steps = min(2 * self.steps, self._most)
