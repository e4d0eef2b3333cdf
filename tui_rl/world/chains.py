"""Exact expected totals in a Markov chain, including the ones that are infinite."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tui_rl.arrays import Array
from tui_rl.slow_imports import sparse


@dataclass(frozen=True, eq=False)
class MarkovChain:
    """A chain as a list of its edges, which leave out the chances of ending."""

    origin: Array
    destination: Array
    chance: Array
    can_end: Array  # [node]

    @cached_property
    def backwards(self) -> Any:
        """The chances as a sparse matrix, [next node, node]."""
        shape = (len(self.can_end), len(self.can_end))
        return sparse().csr_matrix((self.chance, (self.destination, self.origin)), shape=shape)

    @cached_property
    def trapped(self) -> Array:
        """[node]: is it visited for ever, once reached?"""
        count, group = sparse().csgraph.connected_components(self.backwards, connection="strong")
        leaves_group = group[self.origin] != group[self.destination]
        has_exit = np.zeros(count, bool)
        has_exit[group[self.origin[leaves_group]]] = True
        has_exit[group[self.can_end]] = True
        return ~has_exit[group]


def link(nodes: int, origin: Array, destination: Array, chance: Array, ends: Array) -> MarkovChain:
    """Makes a chain from its edges. An edge that `ends` leads nowhere."""
    onward = ~ends & (chance > 0)
    can_end = np.bincount(origin[ends & (chance > 0)], minlength=nodes) > 0
    return MarkovChain(origin[onward], destination[onward], chance[onward], can_end)


def totals(chain: MarkovChain, gains: Array, gamma: float) -> Array:
    """[node, k]: the expected discounted sum of gains[node, k] from each node on."""
    if gamma < 1:
        return factorise(chain, gamma * chain.chance).solve(gains)
    # The trapped nodes are left out of the solve. A gain in one of them comes for ever, so it makes
    # the total infinite in every node that leads there.
    trapped = chain.trapped
    weights = chain.chance * ~trapped[chain.origin]
    result = factorise(chain, weights).solve(gains * ~trapped[:, None])
    for column, gain in enumerate(gains.T):
        for sign in (-1, 1):
            sources = np.flatnonzero(trapped & (sign * gain > 0))
            if len(sources):
                with np.errstate(invalid="ignore"):  # ∞ - ∞: rightly, no answer
                    result[np.isfinite(hops_to(chain, sources)), column] += sign * np.inf
    return result


def factorise(chain: MarkovChain, weights: Array) -> Any:
    """Factors that solve x = gains + W x, where W has one of `weights` for each edge."""
    size = len(chain.can_end)
    diagonal = np.arange(size)
    places = np.append(chain.origin, diagonal), np.append(chain.destination, diagonal)
    entries = np.append(-weights, np.ones(size))
    system = sparse().csc_matrix((entries, places), shape=(size, size))
    # The system is diagonally dominant, so it needs no pivoting. Small panels suit thin grids.
    return sparse().linalg.splu(system, "MMD_AT_PLUS_A", diag_pivot_thresh=0, panel_size=1, relax=1)


def hops_to(chain: MarkovChain, nodes: Array) -> Array:
    """[node]: the fewest edges from there to one of `nodes`, or ∞ if no path leads to one."""
    if not len(nodes):
        return np.full(len(chain.can_end), np.inf)
    return sparse().csgraph.dijkstra(chain.backwards, indices=nodes, unweighted=True, min_only=True)


def reachable_from(forwards: Any, nodes: Array) -> Array:
    """Those nodes and all that they lead to. `forwards` is sparse [node, next node]."""
    if not len(nodes):
        return nodes
    hops = sparse().csgraph.dijkstra(forwards, indices=nodes, unweighted=True, min_only=True)
    return np.flatnonzero(np.isfinite(hops))


def components_of(edges: Any) -> Array:
    """[node]: a number that it shares with every node that it is linked to, either way."""
    return sparse().csgraph.connected_components(edges, connection="weak")[1]
