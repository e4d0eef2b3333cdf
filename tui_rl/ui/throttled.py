"""Keeps a chart from one frame to the next, since drawing one takes a fifth of a frame."""

from collections.abc import Callable, Hashable
from time import monotonic
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")
PERIOD = 0.1  # seconds between redraws while its data streams in


class _Drawing(NamedTuple, Generic[T]):
    setting: Hashable
    data: Hashable
    result: T


class Throttled(Generic[T]):
    def __init__(self, period: float = PERIOD) -> None:
        self._period = period
        self._kept: _Drawing[T] | None = None
        self._drawn_at = 0.0

    def get(self, setting: Hashable, data: Hashable, playing: bool, draw: Callable[[], T]) -> T:
        """A new `setting`, such as a size, shows at once. So does new `data`, unless `playing`."""
        kept = self._kept
        may_lag = playing and monotonic() < self._drawn_at + self._period
        if kept and kept.setting == setting and (kept.data == data or may_lag):
            return kept.result
        self._kept = _Drawing(setting, data, draw())
        self._drawn_at = monotonic()
        return self._kept.result
