"""Means and variances that can be added up a block of runs at a time."""

from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array


class RunningVariance(NamedTuple):
    """Of some runs, for each episode."""

    runs: int
    total: Array
    squares: Array  # summed squared deviations from the mean

    @classmethod
    def of(cls, returns: Array) -> "RunningVariance":
        total = returns.sum(axis=0)
        deviations = returns - total / len(returns)
        return cls(len(returns), total, np.einsum("ij,ij->j", deviations, deviations))

    @property
    def sd(self) -> Array:
        return np.sqrt(self.squares / (self.runs - 1 or np.nan))

    def plus(self, other: "RunningVariance") -> "RunningVariance":
        runs, apart = self.runs + other.runs, self.total / self.runs - other.total / other.runs
        between = apart**2 * (self.runs * other.runs / runs)
        return RunningVariance(
            runs, self.total + other.total, self.squares + other.squares + between
        )
