"""Sums and choices over one row of a table: the values of a state's `count` actions.

These run at every step. So they have no branch that the processor would have to guess, and a
shorter way for the usual four actions.
"""

import math

import numpy as np

from tui_rl.arrays import Array
from tui_rl.td.randomness import PICK_BITS

_FACES = 12  # a die with twelve faces splits evenly among one, two, three or four candidates


def _picks_of_four() -> Array:
    """Tabulates the action for [set of candidates, face]. Bit a of a set stands for action a."""
    picks = np.zeros((16, 16), np.uint32)
    for bits in range(1, 16):
        candidates = [action for action in range(4) if (bits >> action) & 1]
        picks[bits, :_FACES] = np.repeat(candidates, _FACES // len(candidates))
    return picks


_PICKS_OF_FOUR = _picks_of_four()


def larger(one: float, other: float) -> float:
    return one if one > other else other


def row_max(table: Array, state: int, count: int) -> float:
    if count == 4:
        one, two, three, four = table[state, 0], table[state, 1], table[state, 2], table[state, 3]
        return larger(larger(one, two), larger(three, four))
    best = table[state, 0]
    for action in range(1, count):
        best = larger(best, table[state, action])
    return best


def row_mean(table: Array, state: int, count: int) -> float:
    if count == 4:  # another order would round differently, and change what a seed does
        return ((table[state, 0] + table[state, 1]) + (table[state, 2] + table[state, 3])) / 4
    total = 0.0
    for action in range(count):
        total += table[state, action]
    return total / count


def pick_from_row(table: Array, state: int, count: int, explores: bool, roll: int) -> int:
    """Picks a greedy action, or any if it `explores`. A `roll` of 0 picks the first candidate.

    No value is below NaN, so an agent whose values have diverged picks among all its actions.
    """
    best = row_max(table, state, count)
    if count == 4:  # the same result, from a table
        bits = 0b1111 * explores
        for action in range(4):
            bits |= (not table[state, action] < best) << action
        return _PICKS_OF_FOUR[bits, (roll * _FACES) >> PICK_BITS]
    least = -math.inf if explores else best
    candidates = 0
    for action in range(count):
        candidates += not table[state, action] < least
    wanted = (roll * candidates) >> PICK_BITS
    # Counting the actions that come before the wanted candidate gives that candidate's number.
    seen = chosen = 0
    for action in range(count - 1):
        seen += not table[state, action] < least
        chosen += seen <= wanted
    return chosen


def softmax_weight(value: float, best: float, temperature: float) -> float:
    """The weight is relative to the best value's, so that it cannot overflow."""
    return math.exp((value - best) / temperature) if value < best else 1.0


def softmax_pick(table: Array, state: int, count: int, temperature: float, roll: float) -> int:
    """`roll` is uniform in [0, 1)."""
    best = row_max(table, state, count)
    total = 0.0
    for action in range(count):
        total += softmax_weight(table[state, action], best, temperature)
    remaining = roll * total
    for action in range(count - 1):
        remaining -= softmax_weight(table[state, action], best, temperature)
        if remaining < 0:
            return action
    return count - 1


def softmax_mean(table: Array, state: int, count: int, temperature: float) -> float:
    best = row_max(table, state, count)
    total = weighted = 0.0
    for action in range(count):
        weight = softmax_weight(table[state, action], best, temperature)
        total += weight
        weighted += weight * table[state, action]
    return weighted / total
