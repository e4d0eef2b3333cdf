"""How often an episode is in each node of a Markov chain, before the step cap cuts it off.

The chance of being in each node is carried forward one step at a time, until every episode has
ended. A policy that loops would need all of a cap of 100,000 steps, so what remains is covered in
blocks that double in length, once that is the cheaper way.
"""

from typing import Any, NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.world.chains import MarkovChain, components_of, reachable_from

NEGLIGIBLE = 1e-15  # a chance this small changes no figure that is shown
SHORT_CAP = 2_000  # steps that are quick to take one by one
_STEPS_AT_ONCE = 128
_COST_OF_A_CALL = 2_000  # a call to SciPy costs about as much as this many entries of a matrix


class Occupancy(NamedTuple):
    """Sums, over some steps, of the chance that a step is taken from each node."""

    visits: Array
    discounted: Array  # step t counts γ ** (t - 1) times
    timed: Array  # step t counts t times


def occupancy(chain: MarkovChain, roots: Array, gamma: float, cap: int) -> Occupancy:
    """One episode begins at each of `roots`, and takes at most `cap` steps."""
    size = len(chain.can_end)
    total = Occupancy(np.zeros(size), np.zeros(size), np.zeros(size))
    nodes = np.arange(size)
    advance = chain.backwards
    chances = np.bincount(roots, minlength=size).astype(float)
    taken = 0
    while taken < cap and len(nodes):
        count = cap - taken
        if taken and _doubling_is_cheaper(advance, count):
            part = by_doubling(advance, chances, gamma, count)
        else:
            count = min(count, _STEPS_AT_ONCE)
            part, chances = _by_stepping(advance, chances, gamma, count)
        for sums, more in zip(total, _delayed(part, taken, gamma), strict=True):
            sums[nodes] += more
        taken += count
        live = reachable_from(advance.T, np.flatnonzero(chances > NEGLIGIBLE))
        nodes = nodes[live]
        chances = chances[live]
        advance = advance[live][:, live]
    return total


def _delayed(sums: Occupancy, steps: int, gamma: float) -> Occupancy:
    """The same sums, for steps that come `steps` later."""
    return Occupancy(sums.visits, gamma**steps * sums.discounted, sums.timed + steps * sums.visits)


def _by_stepping(advance: Any, chances: Array, gamma: float, count: int) -> tuple[Occupancy, Array]:
    """The sums over `count` steps, and the chances after them."""
    history = np.empty((count, len(chances)))
    for step in range(count):
        history[step] = chances
        chances = advance @ chances
    steps = np.arange(count)
    weights = np.array([np.ones(count), gamma**steps, steps + 1])
    return Occupancy(*weights @ history), chances


def by_doubling(advance: Any, chances: Array, gamma: float, count: int) -> Occupancy:
    """The sums over `count` steps, from a block for each binary digit of `count`."""
    block = Occupancy(chances, chances, chances)
    length = 1
    total = Occupancy(*np.zeros((3, *chances.shape)))

    def block_and_then(later: Occupancy) -> Occupancy:
        moved = Occupancy(*(advance @ sums for sums in later))
        return Occupancy(*np.add(block, _delayed(moved, length, gamma)))

    while True:
        if count & length:
            total = block_and_then(total)
        if 2 * length > count:
            return total
        block = block_and_then(block)
        advance = advance @ advance
        length *= 2


def _doubling_is_cheaper(advance: Any, count: int) -> bool:
    """Squaring the matrix can cost the cube of each connected component's size."""
    sizes = np.bincount(components_of(advance)).astype(float)
    doubling_cost = np.log2(count) * (sizes**3).sum()
    stepping_cost = count * (advance.nnz + _COST_OF_A_CALL)
    return bool(doubling_cost < stepping_cost)
