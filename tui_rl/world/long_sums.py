"""Sums over very many steps of a large Markov chain, without taking the steps one by one.

The method is shift-and-invert Arnoldi. With P the chain's matrix and d a discount just under 1,
repeated solves with I - dP span the slow modes of P, and only those outlast a long step cap. The
sums are then taken in that small space, which grows until they stop changing. The method does not
see a mode that oscillates, so the caller must rule out one that lasts until the cap.
"""

from collections.abc import Callable

import numpy as np

from tui_rl.arrays import Array
from tui_rl.world.occupancy import by_doubling

_CHECKS = (4, 6, 8, 11, 15, 20, 25, 30, 36, 42, 50)  # solves for each vector, at each estimate
# The share of itself by which each of Occupancy's sums may change between two estimates. The timed
# sum gives only a mean number of steps, which is shown to one decimal.
_SETTLED = np.array([1e-10, 1e-10, 1e-7])[:, None, None]
# This is added to the size of each sum, so that one near 0 need not settle to ever more digits.
_LEAST_SIZE = np.array([1, 1, 100])[:, None, None]
_ROUNDING_FROM = 25  # solves, after which what still changes is rounding, so more is allowed


def discount_for(cap: int) -> float:
    """The method converges fastest if one solve looks about a tenth of the cap ahead."""
    return 1 - 10 / cap


def long_sums(
    solve: Callable[[Array], Array],
    gains: Array,
    restarts: Array,
    starts: Array,
    gamma: float,
    cap: int,
) -> Array:
    """[3, start, gain]: gains[gain, state] summed over `cap` steps, in each of Occupancy's ways.

    `solve` applies the inverse of I - dP. `restarts` is each state's chance of going back to the
    start, which P leaves out. A start whose sums do not settle gets NaN, as when most of its
    episodes end at about the cap.
    """
    space = _Space(solve, np.vstack([gains, restarts]))
    found = np.full((3, len(starts), len(gains)), np.nan)
    last_estimate = found.copy()
    waiting = np.arange(len(starts))
    for solves in _CHECKS:
        space.grow(solves)
        with np.errstate(all="ignore"):  # an early estimate can overflow
            estimate = space.sums(starts[waiting], gamma, cap)
            change = np.abs(estimate - last_estimate[:, waiting]) / (np.abs(estimate) + _LEAST_SIZE)
        allowed = _SETTLED if solves < _ROUNDING_FROM else 100 * _SETTLED
        is_settled = (change <= allowed).all(axis=(0, 2))
        found[:, waiting[is_settled]] = estimate[:, is_settled]
        last_estimate[:, waiting] = estimate
        waiting = waiting[~is_settled]
        if not len(waiting):
            break
    return found


class _Space:
    """An orthonormal basis for some vectors, and for what repeated solves make of them."""

    def __init__(self, solve: Callable[[Array], Array], vectors: Array) -> None:
        room = len(vectors) * (_CHECKS[-1] + 1)
        self._solve = solve
        self._basis = np.empty((room, vectors.shape[1]))
        self._projected = np.zeros((room, room))  # the solve, in that basis
        self._size = 0  # vectors in the basis
        self._solved = 0  # those of them to which `solve` has been applied
        self._vectors = np.column_stack([self._add(vector) for vector in vectors])
        self._width = self._size

    def grow(self, solves: int) -> None:
        while self._solved < min(self._size, solves * self._width):
            solved = self._solve(self._basis[self._solved])
            self._projected[:, self._solved] = self._add(solved)
            self._solved += 1

    def sums(self, starts: Array, gamma: float, cap: int) -> Array:
        size = self._solved
        inverse = np.linalg.inv(self._projected[:size, :size])
        advance = (np.eye(size) - inverse) / discount_for(cap)
        gains = self._vectors[:size, :-1]
        restarts = self._vectors[:size, -1]
        at_starts = self._basis[:size, starts].T
        if not restarts.any():
            return at_starts @ np.array(by_doubling(advance, gains, gamma, cap))
        by_start = []
        for at_start in at_starts:
            with_restarts = advance.T + np.outer(at_start, restarts)
            by_start.append(np.array(by_doubling(with_restarts, at_start, gamma, cap)) @ gains)
        return np.stack(by_start, axis=1)

    def _add(self, vector: Array) -> Array:
        """Extends the basis to hold `vector`, and returns its coordinates."""
        known = self._basis[: self._size]
        coordinates = np.zeros(len(self._basis))
        remainder = vector
        for _ in range(2):  # a second pass removes what rounding left of the first
            overlap = known @ remainder
            remainder = remainder - overlap @ known
            coordinates[: self._size] += overlap
        length = np.linalg.norm(remainder)
        if length > 1e-14 * np.linalg.norm(vector):
            coordinates[self._size] = length
            self._basis[self._size] = remainder / length
            self._size += 1
        return coordinates
