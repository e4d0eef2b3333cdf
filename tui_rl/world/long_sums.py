"""Sums over very many steps of a large Markov chain, without taking the steps one by one.

The method is shift-and-invert Arnoldi. With P the chain's matrix and d a discount just under 1,
repeated solves with I - dP span the slow modes of P, and only those outlast a long step cap. The
sums are then taken in that small space, which grows until they stop changing.
"""

from collections.abc import Callable

import numpy as np

from tui_rl.arrays import Array

_MOST_SOLVES = 70
_SETTLED = 1e-11  # a share of each sum


def discount_for(cap: int) -> float:
    """The method converges fastest if one solve looks about a tenth of the cap ahead."""
    return 1 - 10 / cap


def long_sums(
    solve: Callable[[Array], Array], vector: Array, cap: int, read: Callable[[Array], Array]
) -> Array | None:
    """[2, figure]: the sums of read(Pᵗ vector) and of (t + 1) read(Pᵗ vector), for t below `cap`.

    `solve` applies the inverse of I - dP, and `read` is linear. The result is None if the sums do
    not settle, as when most episodes end at about the cap.
    """
    length = np.linalg.norm(vector)
    if length == 0:
        return np.array([read(vector)] * 2)
    basis = np.empty((_MOST_SOLVES + 1, len(vector)))
    basis[0] = vector / length
    projected = np.zeros((_MOST_SOLVES + 1, _MOST_SOLVES))
    readings, estimates = [], []
    for size in range(1, _MOST_SOLVES + 1):
        known = basis[:size]
        readings.append(length * read(known[-1]))
        new = solve(known[-1])
        for _ in range(2):  # a second pass removes what rounding left of the first
            overlap = known @ new
            new -= overlap @ known
            projected[:size, size - 1] += overlap
        remainder = np.linalg.norm(new)
        with np.errstate(all="ignore"):  # an early estimate can overflow
            estimates.append(_small_sums(projected[:size, :size], cap) @ np.array(readings))
            is_whole_space = remainder <= 1e-14 * np.abs(projected[:, size - 1]).max()
            if is_whole_space or _have_settled(estimates, cap):
                return estimates[-1] if np.isfinite(estimates[-1]).all() else None
        projected[size, size - 1] = remainder
        basis[size] = new / remainder
    return None


def _have_settled(estimates: list[Array], cap: int) -> bool:
    if len(estimates) < 3:
        return False
    allowed = _SETTLED * (np.abs(estimates[-1]) + np.array([[1], [cap]]))
    return bool((np.ptp(estimates[-3:], axis=0) <= allowed).all())


def _small_sums(projected: Array, cap: int) -> Array:
    """[2, basis vector]: both sums, for the first vector of the basis."""
    identity = np.eye(len(projected))
    advance = (identity - np.linalg.inv(projected)) / discount_for(cap)
    # The plain and the timed sum over a block of steps, whose length doubles in each round.
    block, length = np.array([identity[0], identity[0]]), 1
    total = np.zeros(block.shape)

    def block_and_then(later: Array) -> Array:
        plain, timed = later @ advance.T
        return block + np.array([plain, timed + length * plain])

    while length <= cap:
        if cap & length:
            total = block_and_then(total)
        block = block_and_then(block)
        advance, length = advance @ advance, 2 * length
    return total
