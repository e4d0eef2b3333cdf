"""A vertical scale on which returns of -5,000 and of -20 can both be read."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tui_rl.text import short
from tui_rl.world.dynamics import Array


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    linear: bool = False  # never go logarithmic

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

    def share(self, values: Any) -> Any:
        """0 at the bottom, 1 at the top."""
        low, high = self._ends
        warped = np.arcsinh(values) if self.logarithmic else values
        return np.minimum(np.maximum((warped - low) / (high - low), 0), 1)

    def value_at(self, share: float) -> float:
        low, high = self._ends
        warped = low + share * (high - low)
        return math.sinh(warped) if self.logarithmic else warped

    def labels(self, rows: int) -> list[str]:
        """For each row, top first: the roundest number that falls in it, or nothing."""
        every = 1 if rows < 5 else 2 if rows < 14 else 3
        edges = [self.value_at(1 - row / rows) for row in range(rows + 1)]
        return [
            axis_number(roundest(edges[row + 1], edges[row])) if row % every == 0 else ""
            for row in range(rows)
        ]

    @cached_property
    def _ends(self) -> tuple[float, float]:
        if self.logarithmic:
            return math.asinh(self.low), math.asinh(self.high)
        return self.low, self.high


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
