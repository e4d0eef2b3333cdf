"""What episodes come to within the step cap, under one ε-greedy policy, from many starts."""

from functools import cached_property
from typing import Any

import numpy as np

from tui_rl.arrays import Array
from tui_rl.world import chains
from tui_rl.world.long_sums import discount_for, long_sums
from tui_rl.world.model import World
from tui_rl.world.occupancy import occupancy
from tui_rl.world.policy_chain import PolicyChain

_FEW_STATES = 1_000  # in a world as small as this, stepping is quick
_SHORT_CAP = 2_000


def is_large(world: World) -> bool:
    """Would it be slow to follow an episode's chances one step at a time?"""
    return world.state_count > _FEW_STATES and world.max_steps > _SHORT_CAP


class EpisodeFigures:
    def __init__(self, world: World, chain: PolicyChain) -> None:
        self.chain, self.cap = chain, world.max_steps
        self.is_large = is_large(world)
        # With no chance involved, stepping is quick and keeps whole numbers whole.
        self._is_certain = world.is_certain and not chain.moves.epsilon
        self._restarts = chain.expected(chain.moves.restart_chance)

    def sums_of_rewards(self, starts: list[int]) -> list[float]:
        return self.sums([self.chain.moves.reward], starts)[:, 0, 0].tolist()

    def cut_off_chances(self, starts: list[int]) -> Array:
        return 1 - self.sums([self.chain.moves.end_chance], starts)[:, 0, 0]

    def sums(self, gains: list[Array], starts: list[int]) -> Array:
        """[start, 2, gain]: each gain[action, state] summed over an episode, on average.

        In the second row, step t counts t times.
        """
        by_state = np.array([self.chain.expected(gain) for gain in gains])
        found = self._without_restarts(by_state, starts) if self.is_large else {}
        for start in starts:
            if start not in found:
                found[start] = self._from_one_start(by_state, start)
        return np.array([found[start] for start in starts])

    @cached_property
    def _factors(self) -> Any:
        chain = self.chain.until_fall
        return chains.factorise(chain, discount_for(self.cap) * chain.chance)

    def _without_restarts(self, gains: Array, starts: list[int]) -> dict[int, Array]:
        """The starts from which the agent never falls back have one chain, and share the work."""
        falls = self._factors.solve(self._restarts)
        safe = [start for start in starts if falls[start] == 0]
        if len(safe) <= len(gains):
            return {}
        by_gain = []
        for gain in gains:
            sums = None
            if not self._is_certain:
                sums = long_sums(self._factors.solve, gain, self.cap, lambda vector: vector[safe])
            if sums is None:
                sums = self._by_stepping_back(gain, safe)
            by_gain.append(sums)
        return dict(zip(safe, np.array(by_gain).T, strict=True))

    def _by_stepping_back(self, gain: Array, starts: list[int]) -> Array:
        """[2, start], for starts from which the agent never falls back."""
        forwards = self.chain.until_fall.backwards.T.tocsr()
        live = chains.reachable_from(forwards, np.array(starts))
        forwards, gain, places = forwards[live][:, live], gain[live], np.searchsorted(live, starts)
        negligible = 1e-20 * np.abs(gain).max()
        sums = np.zeros((2, len(starts)))
        for step in range(1, self.cap + 1):
            sums[0] += gain[places]
            sums[1] += step * gain[places]
            gain = forwards @ gain
            if step % 64 == 0:
                gain[np.abs(gain) < negligible] = 0
                if not gain.any():
                    break
        return sums

    def _from_one_start(self, gains: Array, start: int) -> Array:
        if self.is_large and not self._is_certain:
            sums = self._by_long_sums(gains, start)
            if sums is not None:
                return sums
        chain = self.chain.moves.chain(self.chain.action_chances, start)
        visited = occupancy(chain, np.array([start]), 1.0, self.cap)
        return np.array([gains @ visited.visits, gains @ visited.timed])

    def _by_long_sums(self, gains: Array, start: int) -> Array | None:
        at_start = np.zeros(len(self._restarts))
        at_start[start] = 1
        restarts = discount_for(self.cap) * self._restarts
        first_attempt = self._factors.solve(at_start, "T")
        all_attempts = first_attempt / (1 - restarts @ first_attempt)

        def solve(chances: Array) -> Array:
            """The visits until the first fall, and then those after it (Sherman and Morrison)."""
            visits = self._factors.solve(chances, "T")
            return visits + (restarts @ visits) * all_attempts

        return long_sums(solve, at_start, self.cap, lambda visits: gains @ visits)
