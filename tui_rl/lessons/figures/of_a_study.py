"""Figures about many runs: 100 runs of a scene, or the curves of any study on show."""

import numpy as np

from tui_rl.arrays import Array
from tui_rl.errors import BadInput
from tui_rl.lessons.figures.reading import Reading


def overall(reading: Reading, agent: float) -> float:
    return float(reading.outcome(agent).overall.mean())


def early(reading: Reading, agent: float) -> float:
    return float(reading.outcome(agent).early.mean())


def late(reading: Reading, agent: float) -> float:
    return float(reading.outcome(agent).late.mean())


def gap(reading: Reading, agent: float) -> float:
    return reading.outcome(agent).greedy.gap


def point(reading: Reading, curve: float, x: float) -> float:
    """The curve's height there, before any smoothing."""
    return average(reading, curve, x, x)


def average(reading: Reading, curve: float, first: float, last: float) -> float:
    """The mean of the curve's points from x = first to x = last."""
    line = reading.curve(curve)
    x = _numbers(line.x)
    within = (first <= x) & (x <= last)
    if not within.any():
        where = f"at {first:g}" if first == last else f"from {first:g} to {last:g}"
        raise BadInput(f"curve {curve:g} has no point {where}.")
    return float(line.y[within].mean())


def highest_at(reading: Reading, curve: float) -> float:
    """The x of the curve's highest point."""
    return _x_of_highest(reading.curve(curve).x, reading.curve(curve).y)


def lowest_at(reading: Reading, curve: float) -> float:
    return _x_of_highest(reading.curve(curve).x, -reading.curve(curve).y)


def _x_of_highest(x: Array, y: Array) -> float:
    """A point where the runs have diverged has no height, and is passed over."""
    if np.isnan(y).all():
        return np.nan
    return float(_numbers(x)[np.nanargmax(y)])


def _numbers(x: Array) -> Array:
    if x.dtype == object:
        raise BadInput("this figure needs numbers on the x axis, and the study has words there.")
    return x


FIGURES = (overall, early, late, gap, point, average, highest_at, lowest_at)
