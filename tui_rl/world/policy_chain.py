"""The Markov chain of one policy, which serves every start.

A fall returns the agent to its episode's own start. The chain therefore stops at a fall, and the
start enters only through one number, its own value: V = earned + V(start) × falls.
"""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.world import chains
from tui_rl.world.model import World


class Moves:
    """Arrays are [outcome, action, state], since NumPy is quickest along a long last axis."""

    def __init__(self, world: World, epsilon: float) -> None:
        table = world.transitions
        stands = world.stands

        def states_last(array: Array) -> Array:
            return np.ascontiguousarray(array.transpose(0, 2, 1))

        self.size = world.state_count
        self.epsilon = epsilon
        self.available = table.available.T
        self.action_counts = table.action_counts
        self.chance = states_last(table.chance)
        self.landing = states_last(table.landing)
        self.ends = states_last(table.terminated) | ~stands | (self.chance == 0)
        self.restarts = states_last(table.restarts) & ~self.ends
        self.wins = states_last(table.terminated & ~table.falls) & stands
        # These five are [action, state].
        self.reward = (self.chance * states_last(table.reward)).sum(axis=0) * stands
        self.end_chance = (self.chance * self.ends).sum(axis=0)
        self.restart_chance = (self.chance * self.restarts).sum(axis=0)
        self.win_chance = (self.chance * self.wins).sum(axis=0)
        self.fall_chance = (self.chance * states_last(table.falls)).sum(axis=0) * stands
        self._reward_if_available = np.where(self.available, self.reward, -np.inf)
        # Where each outcome finds its next value. Two more entries follow those of the states: one
        # for an end, and one for the start.
        self._next_index = np.select(
            [self.ends, self.restarts], [self.size, self.size + 1], self.landing
        )

    def back_up(self, values: Array, gamma: float, start: int) -> Array:
        """[action, state]: the expected reward, plus the discounted value of what comes next."""
        next_values = np.append(values, (0, values[start])).take(self._next_index)
        with np.errstate(invalid="ignore"):
            expected_next = np.einsum("oas,oas->as", self.chance, next_values)
            return self._reward_if_available + gamma * expected_next

    def state_values(self, q: Array) -> Array:
        """[state]: the value of acting ε-greedily on `q`."""
        if not self.epsilon:
            return q.max(axis=0)
        mean = np.where(self.available, q, 0).sum(axis=0) / self.action_counts
        return (1 - self.epsilon) * q.max(axis=0) + self.epsilon * mean

    def action_chances(self, policy: Array) -> Array:
        greedy = np.arange(len(self.available))[:, None] == policy
        return (1 - self.epsilon) * greedy + self.epsilon * self.available / self.action_counts

    def towards_goals(self, start: int) -> Array:
        """A first policy: the move that ends fewest hops from a goal."""
        anywhere = self.chain(np.ones(self.reward.shape), start)
        beside_goals = np.flatnonzero(self.wins.any(axis=(0, 1)))
        if not len(beside_goals):
            return np.zeros(self.size, int)
        hops = np.minimum(chains.hops_to(anywhere, beside_goals) + 1, self.size)
        hops = np.append(hops, (self.size, hops[start]))
        expected = (self.chance * hops[self._next_index] * ~self.wins).sum(axis=0)
        return np.where(self.available, expected, np.inf).argmin(axis=0)

    def chain(self, action_chances: Array, start: int | None = None) -> chains.MarkovChain:
        """A fall leads to `start`. With no start, it ends the chain."""
        origin = np.broadcast_to(np.arange(self.size), self.landing.shape)
        chance = self.chance * action_chances
        if start is None:
            return chains.link(self.size, origin, self.landing, chance, self.ends | self.restarts)
        onward = np.where(self.restarts, start, self.landing)
        return chains.link(self.size, origin, onward, chance, self.ends)


moves_of = lru_cache(maxsize=2)(Moves)


class Attempt(NamedTuple):
    """[state]: discounted expectations, from there until the episode ends or restarts."""

    earned: Array
    steps: Array
    falls: Array  # the weight of the start's value
    escapes: Array  # 1 - falls, worked out by itself because `falls` can be almost 1

    def start_value(self, start: int) -> float:
        earned = self.earned[start]
        if earned == 0 or self.falls[start] == 0:
            return float(earned)
        with np.errstate(divide="ignore", over="ignore"):  # an agent that always falls earns ±∞
            return float(earned / self.escapes[start])

    def values(self, start: int) -> Array:
        with np.errstate(invalid="ignore"):
            return self.earned + np.where(self.falls > 0, self.falls * self.start_value(start), 0)


class PolicyChain:
    def __init__(self, moves: Moves, policy: Array) -> None:
        self.moves = moves
        self.policy = policy
        self.action_chances = moves.action_chances(policy)
        self._attempts: dict[float, Attempt] = {}

    @cached_property
    def until_fall(self) -> chains.MarkovChain:
        return self.moves.chain(self.action_chances)

    def expected(self, by_action: Array) -> Array:
        """[state]: the mean of `by_action`, which is [action, state], under the policy."""
        return (self.action_chances * by_action).sum(axis=0)

    def attempt(self, gamma: float) -> Attempt:
        if gamma not in self._attempts:
            self._attempts[gamma] = self._attempt(gamma)
        return self._attempts[gamma]

    def _attempt(self, gamma: float) -> Attempt:
        moves = self.moves
        chain = self.until_fall
        reward = self.expected(moves.reward)
        restarts = self.expected(moves.restart_chance)
        ones = np.ones(moves.size)
        if not restarts.any():
            earned, steps = chains.totals(chain, np.column_stack([reward, ones]), gamma).T
            return Attempt(earned, steps, np.zeros(moves.size), ones)
        escapes = 1 - gamma + gamma * self.expected(moves.end_chance)
        if gamma == 1:
            # An agent that enters a loop which it never leaves does not fall either.
            is_stuck = chain.trapped
            enters = is_stuck[chain.destination] & ~is_stuck[chain.origin]
            escapes += np.bincount(chain.origin, chain.chance * enters, moves.size)
        gains = np.column_stack([reward, ones, gamma * restarts, escapes])
        return Attempt(*chains.totals(chain, gains, gamma).T)
