"""What episodes come to within the step cap, under one ε-greedy policy, from many starts."""

from functools import cached_property
from typing import Any

import numpy as np

from tui_rl.arrays import Array
from tui_rl.world import chains
from tui_rl.world.grid import GridWorld
from tui_rl.world.long_sums import discount_for, long_sums
from tui_rl.world.model import World
from tui_rl.world.occupancy import Occupancy, occupancy
from tui_rl.world.policy_chain import PolicyChain

_FEW_STATES = 1_000
_FEW_STEPS = 200  # these are quicker to take one by one than to skip
_CHECK_EVERY = 64  # steps between looks at whether anything is left to add
_FADED = 30  # a cycle that fades by this many factors of e is too faint to change any figure


def is_large(world: World) -> bool:
    """Would it be slow to follow an episode's chances one step at a time?"""
    return world.state_count > _FEW_STATES


class EpisodeFigures:
    def __init__(self, world: World, chain: PolicyChain) -> None:
        self.chain = chain
        self.cap = world.max_steps
        self._is_large = is_large(world)
        # With no chance involved, stepping is quick and keeps whole numbers whole. In a table, any
        # loop can pay in a cycle, which `long_sums` would miss. On a map, only falls can.
        has_chance = not world.is_certain or chain.moves.epsilon > 0
        is_long = self._is_large and self.cap > _FEW_STEPS
        self._skips_steps = is_long and has_chance and isinstance(world, GridWorld)
        self._restarts = chain.expected(chain.moves.restart_chance)

    def sums_of_rewards(self, starts: list[int]) -> list[float]:
        return self.sums([self.chain.moves.reward], starts).visits[:, 0].tolist()

    def cut_off_chances(self, starts: list[int]) -> Array:
        return 1 - self.sums([self.chain.moves.end_chance], starts).visits[:, 0]

    def sums(self, gains: list[Array], starts: list[int], gamma: float = 1.0) -> Occupancy:
        """Sums each gain[action, state] over an average episode. Each result is [start, gain].

        The quickest methods go first, and each leaves NaN for the starts that it cannot do.
        """
        by_state = np.array([self.chain.expected(gain) for gain in gains])
        states = np.array(starts)
        found = np.full((3, len(starts), len(gains)), np.nan)
        if self._skips_steps:
            chosen = ~self._falls_in_a_cycle[states]
            if chosen.any():
                found[:, chosen] = long_sums(
                    self._factors.solve, by_state, self._restarts, states[chosen], gamma, self.cap
                )
        if self._is_large and np.isnan(found).any():
            hops_to_fall = chains.hops_to(self.chain.until_fall, np.flatnonzero(self._restarts))
            chosen = np.isnan(found[0, :, 0]) & (hops_to_fall[states] >= self.cap)
            if chosen.sum() > len(gains):
                found[:, chosen] = self._by_stepping_back(by_state, states[chosen], gamma)
        for index in np.flatnonzero(np.isnan(found[0, :, 0])):
            found[:, index] = np.array(self._by_stepping(starts[index], gamma)) @ by_state.T
        return Occupancy(*found)

    def visits(self, start: int) -> Array:
        """[state]: how many steps an episode takes from there, on average."""
        if self._skips_steps and not self._falls_in_a_cycle[start]:
            visits = self._visits_by_long_sums(start)
            if not np.isnan(visits).any():
                return visits
        return self._by_stepping(start, 1.0).visits

    @cached_property
    def _factors(self) -> Any:
        chain = self.chain.until_fall
        return chains.factorise(chain, discount_for(self.cap) * chain.chance)

    @cached_property
    def _falls_in_a_cycle(self) -> Array:
        """[start]: are its falls so sure and so regular that their cycle lasts to the cap?"""
        chance = self._factors.solve(self._restarts)
        # Solving once and twice more gives the mean and the variance of the time to a fall.
        once = self._factors.solve(chance)
        twice = self._factors.solve(once)
        with np.errstate(all="ignore"):  # where the agent never falls
            period = once / chance
            variance = 2 * twice / chance - period - period**2
            # The solves are discounted, which this takes out of the chance of a fall.
            log_chance = np.log(chance) - (period - 1) * np.log(discount_for(self.cap))
            fading_per_cycle = 2 * np.pi**2 * variance / period**2 - np.minimum(log_chance, 0)
            return (chance > 1e-12) & (fading_per_cycle * self.cap / period < _FADED)

    def _by_stepping(self, start: int, gamma: float) -> Occupancy:
        chain = self.chain.moves.chain(self.chain.action_chances, start)
        return occupancy(chain, np.array([start]), gamma, self.cap)

    def _by_stepping_back(self, gains: Array, starts: Array, gamma: float) -> Array:
        """[3, start, gain], for starts that share one chain because the agent never falls back."""
        forwards = self.chain.until_fall.backwards.T.tocsr()
        live = chains.reachable_from(forwards, starts)
        forwards = forwards[live][:, live]
        places = np.searchsorted(live, starts)
        ahead = gains.T[live]
        negligible = 1e-20 * np.abs(ahead).max(axis=0)
        sums = np.zeros((3, len(starts), len(gains)))
        for step in range(self.cap):
            sums += np.multiply.outer([1, gamma**step, step + 1], ahead[places])
            ahead = forwards @ ahead
            if step % _CHECK_EVERY == 0:
                ahead[np.abs(ahead) < negligible] = 0
                if not ahead.any():
                    break
        return sums

    def _visits_by_long_sums(self, start: int) -> Array:
        """The chain is transposed, so that it carries the chance of being in each state."""
        states = np.arange(len(self._restarts))
        at_start = (states == start).astype(float)
        restarts = discount_for(self.cap) * self._restarts
        first_attempt = self._factors.solve(at_start, "T")
        all_attempts = first_attempt / (1 - restarts @ first_attempt)

        def solve(chances: Array) -> Array:
            """The visits until the first fall, and then those after it (Sherman and Morrison)."""
            visits = self._factors.solve(chances, "T")
            return visits + (restarts @ visits) * all_attempts

        no_restarts = np.zeros(len(states))  # `solve` has already counted them
        sums = long_sums(solve, at_start[None], no_restarts, states, 1.0, self.cap)
        return Occupancy(*sums).visits[:, 0]
