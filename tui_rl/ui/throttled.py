"""Keeps a chart from one frame to the next, since drawing one takes a fifth of a frame."""

from collections.abc import Callable, Hashable
from time import monotonic
from typing import Generic, TypeVar

T = TypeVar("T")
PERIOD = 0.1  # seconds between redraws while its data streams in


class Throttled(Generic[T]):
    def __init__(self, period: float = PERIOD) -> None:
        self._period = period
        self._kept: tuple[Hashable, Hashable, T] | None = None
        self._drawn_at = 0.0

    def get(self, setting: Hashable, data: Hashable, playing: bool, draw: Callable[[], T]) -> T:
        """A new `setting`, such as a size, shows at once. So does new `data`, unless `playing`."""
        may_lag = playing and monotonic() < self._drawn_at + self._period
        if not self._kept or self._kept[0] != setting or (self._kept[1] != data and not may_lag):
            self._kept, self._drawn_at = (setting, data, draw()), monotonic()
        return self._kept[2]
