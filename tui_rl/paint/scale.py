"""A vertical scale on which returns of -5,000 and of -20 can both be read."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tui_rl.arrays import Array
from tui_rl.text import short


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    linear: bool = False  # never go logarithmic
    marked: float | None = None  # a value whose row is labelled with it

    @classmethod
    def around(cls, parts: Iterable[Array | float], linear: bool = False) -> "Scale":
        values = np.concatenate([np.zeros(0), *map(np.ravel, parts)])
        values = values[np.isfinite(values)]
        low, high = (float(values.min()), float(values.max())) if len(values) else (-1.0, 0.0)
        if high - low < 1e-9 * max(1, abs(high)):
            low, high = low - max(0.01, abs(low) / 2), high + max(0.01, abs(high) / 4)
        return cls(low, high, linear)

    @cached_property
    def logarithmic(self) -> bool:
        return not self.linear and self.low < -5 * max(abs(self.high), 1)

    def warp(self, values: Any) -> Any:
        """Minus the logarithm of the distance below a ceiling just over the best value."""
        if not self.logarithmic:
            return values
        return -np.log(np.maximum(self._ceiling - values, 1e-9))

    def unwarp(self, warped: Any) -> Any:
        return self._ceiling - np.exp(-warped) if self.logarithmic else warped

    def share(self, values: Any) -> Any:
        """0 at the bottom, 1 at the top."""
        low, high = self._ends
        return np.minimum(np.maximum((self.warp(values) - low) / (high - low), 0), 1)

    def ticks(self, rows: int) -> list[float]:
        """For each of `rows` equal slices, top first: the roundest number near its middle."""
        edges = self.unwarp(np.linspace(*self._ends, 4 * rows + 1)).tolist()
        return [roundest(low, high) for low, high in zip(edges[1::4], edges[3::4], strict=True)][
            ::-1
        ]

    def labels(self, rows: int) -> list[str]:
        every = 1 if rows < 5 else 2 if rows < 14 else 3
        ticks, first = self.ticks(rows), 0
        if self.marked is not None:
            first = min(rows - 1, int((1 - self.share(self.marked)) * rows))
            ticks[first] = round(self.marked, 1 if abs(self.marked) >= 1 else 3)
        return [
            "" if (row - first) % every else axis_number(tick) for row, tick in enumerate(ticks)
        ]

    @property
    def _ceiling(self) -> float:
        return self.high + 0.2 * max(abs(self.high), 1)

    @cached_property
    def _ends(self) -> tuple[float, float]:
        return self.warp(self.low), self.warp(self.high)


def roundest(low: float, high: float) -> float:
    """The number with the fewest digits that is above `low` and not above `high`."""
    if low < 0 <= high:
        return 0.0
    unit = 10.0 ** math.floor(math.log10(max(abs(low), abs(high), 1e-12)))
    for _ in range(12):
        for size in (unit, unit / 2):
            if (found := math.floor(high / size + 1e-9) * size) > low + 1e-9 * size:
                return found
        unit /= 10
    return high


def axis_number(value: float) -> str:
    for size, suffix in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return short(value / size, 2) + suffix
    return short(value)
