"""Exact expected totals in a Markov chain, including the ones that are infinite."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from tui_rl.slow_imports import sparse
from tui_rl.world.dynamics import Array


class Chain(NamedTuple):
    moves: Any  # sparse [node, next node]: chances, less those of ending
    can_end: Array  # [node]


def link(nodes: int, origin: Array, destination: Array, chance: Array, ends: Array) -> Chain:
    """A chain from its edges. An edge that `ends` leads nowhere."""
    onward = ~ends & (chance > 0)
    moves = sparse().csr_matrix(
        (chance[onward], (origin[onward], destination[onward])), shape=(nodes, nodes)
    )
    return Chain(moves, np.bincount(origin[ends & (chance > 0)], minlength=nodes) > 0)


def totals(chain: Chain, gains: Array, gamma: float) -> Array:
    """[node, k]: the expected discounted sum of gains[node, k] from each node on."""
    if gamma < 1:
        return solve_linear(gamma * chain.moves, gains)
    trapped = _trapped(chain)
    moves = sparse().diags(~trapped * 1.0) @ chain.moves if trapped.any() else chain.moves
    result = solve_linear(moves, gains * ~trapped[:, None])
    for column, gain in enumerate(gains.T):
        for sign in (-1, 1):
            sources = np.flatnonzero(trapped & (sign * gain > 0))
            if len(sources):
                with np.errstate(invalid="ignore"):  # ∞ - ∞: rightly, no answer
                    result[np.isfinite(hops_to(chain, sources)), column] += sign * np.inf
    return result


def solve_linear(moves: Any, gains: Array) -> Array:
    """x = gains + moves x"""
    system = (_identity(moves.shape[0]) - moves).tocsc()
    # Diagonally dominant, so it needs no pivoting, and the small panels suit thin grids.
    factors = sparse().linalg.splu(
        system, "MMD_AT_PLUS_A", diag_pivot_thresh=0, panel_size=1, relax=1
    )
    return factors.solve(gains)


@lru_cache(maxsize=4)
def _identity(size: int) -> Any:
    return sparse().identity(size, format="csr")


def hops_to(chain: Chain, nodes: Array) -> Array:
    return sparse().csgraph.dijkstra(chain.moves.T, indices=nodes, unweighted=True, min_only=True)


def _trapped(chain: Chain) -> Array:
    """The nodes that are visited for ever, once reached."""
    count, group = sparse().csgraph.connected_components(chain.moves, connection="strong")
    origin, destination = chain.moves.nonzero()
    has_exit = np.zeros(count, bool)
    has_exit[group[origin[group[origin] != group[destination]]]] = True
    has_exit[group[chain.can_end]] = True
    return ~has_exit[group]
