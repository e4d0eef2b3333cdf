"""Means and variances that can be added up a block of runs at a time."""

from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array


class RunningVariance(NamedTuple):
    """Sums over some runs, with an item for each point of their curves."""

    runs: int
    total: Array
    squares: Array  # summed squared deviations from the mean

    @classmethod
    def of(cls, values: Array) -> "RunningVariance":
        total = values.sum(axis=0)
        deviations = values - total / len(values)
        return cls(len(values), total, np.einsum("ij,ij->j", deviations, deviations))

    @property
    def mean(self) -> Array:
        return self.total / self.runs

    @property
    def sd(self) -> Array:
        """A single run has no spread to measure, so its standard deviation is NaN."""
        degrees_of_freedom = self.runs - 1 if self.runs > 1 else np.nan
        return np.sqrt(self.squares / degrees_of_freedom)

    def plus(self, other: "RunningVariance") -> "RunningVariance":
        runs = self.runs + other.runs
        # The two groups' means differ, which adds to the squared deviations from their joint mean.
        between = (self.mean - other.mean) ** 2 * (self.runs * other.runs / runs)
        return RunningVariance(
            runs, self.total + other.total, self.squares + other.squares + between
        )
