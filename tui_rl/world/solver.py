"""Exact values by policy iteration (Sutton & Barto, sections 4.3 and 5.4).

A fall returns the agent to its episode's own start, so each start is solved by itself. The values
are those that learning heads for, so the step cap plays no part in them. It does in what an episode
earns.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.errors import BadInput
from tui_rl.world import chains
from tui_rl.world.model import World
from tui_rl.world.occupancy import occupancy
from tui_rl.world.routes import prospects

_ALMOST_ONE = 1 - 1e-9
_SWEEPS = 40  # cheap back-ups between exact evaluations, so that few of those are needed
_MOST_ROUNDS = 200
_SHORT_CAP = 2_000  # steps that are quick to work back through, one by one


class Solution(NamedTuple):
    """Infinite where an episode need never end, and 0 where the agent never stands."""

    values: Array  # [state], under the policy, exploring included
    q: Array  # [state, action]: -∞ for an action that the state does not have
    policy: Array  # [state]: the greedy action


def solve(world: World, gamma: float, epsilon: float, start: int) -> Solution:
    """The best ε-greedy policy for episodes from `start`. With ε 0, that is the optimal one."""
    return _solve(world, gamma, epsilon, _anchor(world, start))


def _anchor(world: World, start: int) -> int:
    """Without falls that return to the start, one solution serves every start."""
    return start if world.restarts else world.starts[0]


def sum_of_rewards(world: World, policy: Array, epsilon: float, start: int) -> float:
    """What an episode earns on average within the step cap, with `policy` made ε-greedy."""
    model = _model(world, epsilon, _anchor(world, start))
    chances = model.action_chances(policy)
    visits = occupancy(model.chain(chances), np.array([start]), 1.0, world.max_steps).visits
    return float(visits @ (chances * model.reward).sum(axis=0))


@lru_cache(maxsize=16)
def best_sums(world: World) -> Array:
    """[start]: the most that any way of acting can earn in an episode, within the step cap."""
    return np.array([_best_sum(world, start) for start in world.starts])


def _best_sum(world: World, start: int) -> float:
    if world.max_steps > _SHORT_CAP:
        optimal = prospects(world, solve(world, 1.0, 0.0, start).policy[None], 1.0, (start,))
        if optimal.cut_off.item() < 1e-9:
            return optimal.total.item()
    return float(_best_within_cap(world, _anchor(world, start))[start])


@lru_cache(maxsize=1)
def _best_within_cap(world: World, start: int) -> Array:
    """[state]. Near the cap the best move depends on the time left, so work back from there."""
    model = _model(world, 0.0, start)
    values = gain = np.zeros(model.size)
    for steps_left in range(world.max_steps - 1, -1, -1):
        longer = model.back_up(values, 1.0).max(axis=0)
        values, gain, last_gain = longer, longer - values, gain
        if world.max_steps > _SHORT_CAP and np.abs(gain - last_gain).max() < 1e-13:
            return values + steps_left * gain
    return values


def solve_finite(world: World, gamma: float, epsilon: float, start: int) -> Solution:
    solution = solve(world, gamma, epsilon, start)
    if not np.isfinite(value := solution.values[start]):
        cause = "the episode may never end" if value < 0 else "a loop pays for ever"
        where = f"from {world.label(start)}"
        raise BadInput(f"no finite value {where}: {cause}. Try γ below 1.")
    return solution


@lru_cache(maxsize=16)
def _solve(world: World, gamma: float, epsilon: float, start: int) -> Solution:
    model = _model(world, epsilon, _anchor(world, start))
    # A trace of discount keeps the values of looping policies finite during the search.
    discount = min(gamma, _ALMOST_ONE)
    policy, states = model.towards_goals(), np.arange(world.state_count)
    for _ in range(_MOST_ROUNDS):
        values = model.evaluate(policy, discount)
        q = model.back_up(values, discount)
        if (q.max(axis=0) - q[policy, states] <= _noise(values)).all():
            values = model.evaluate(policy, gamma) if gamma != discount else values
            return Solution(values, model.back_up(values, gamma).T, policy)
        for _ in range(min(_SWEEPS, 2 * math.isqrt(world.state_count))):
            q = model.back_up((1 - epsilon) * q.max(axis=0) + epsilon * model.mean(q), discount)
        policy = np.where(q.max(axis=0) > q[policy, states], q.argmax(axis=0), policy)
    raise BadInput("the exact values of this world do not settle. Try γ below 1.")


def _noise(values: Array) -> Array:
    """How far rounding can put an evaluation off. Long episodes make it worse."""
    return 1e-12 * np.abs(values) + 1e-15 * values**2 + 1e-300


class _Model:
    """Arrays are [outcome, action, state], since NumPy is quickest along a long last axis."""

    def __init__(self, world: World, epsilon: float, start: int) -> None:
        table, stands = world.transitions, world.stands

        def turned(array: Array) -> Array:
            return np.ascontiguousarray(array.transpose(0, 2, 1))

        self.size, self.epsilon = world.state_count, epsilon
        self.available, self.action_counts = table.available.T, table.action_counts
        self.chance = turned(table.chance)
        self.onward = turned(np.where(table.restarts, start, table.landing))
        self.ends = turned(table.terminated) | ~stands | (self.chance == 0)
        self.wins = turned(table.terminated & ~table.falls) & stands
        self.reward = (self.chance * turned(table.reward)).sum(axis=0) * stands
        self._floor = np.where(self.available, self.reward, -np.inf)
        self._read = np.where(self.ends, self.size, self.onward)  # one past the end holds a 0

    def back_up(self, values: Array, gamma: float) -> Array:
        ahead = np.append(values, 0).take(self._read)
        with np.errstate(invalid="ignore"):
            return self._floor + gamma * np.einsum("oas,oas->as", self.chance, ahead)

    def mean(self, q: Array) -> Array:
        return np.where(self.available, q, 0).sum(axis=0) / self.action_counts

    def action_chances(self, policy: Array) -> Array:
        greedy = np.arange(len(self.available))[:, None] == policy
        return (1 - self.epsilon) * greedy + self.epsilon * self.available / self.action_counts

    def evaluate(self, policy: Array, gamma: float) -> Array:
        chances = self.action_chances(policy)
        gains = (chances * self.reward).sum(axis=0)[:, None]
        return chains.totals(self.chain(chances), gains, gamma)[:, 0]

    def towards_goals(self) -> Array:
        """A first policy: the move that ends fewest hops from a goal."""
        anywhere = self.chain(np.ones(self.reward.shape))
        last = np.flatnonzero(self.wins.any(axis=(0, 1)))
        if not len(last):
            return np.zeros(self.size, int)
        hops = np.append(np.minimum(chains.hops_to(anywhere, last) + 1, self.size), self.size)
        expected = (self.chance * hops[self._read] * ~self.wins).sum(axis=0)
        return np.where(self.available, expected, np.inf).argmin(axis=0)

    def chain(self, action_chances: Array) -> chains.MarkovChain:
        origin = np.broadcast_to(np.arange(self.size), self.onward.shape)
        return chains.link(self.size, origin, self.onward, self.chance * action_chances, self.ends)


_model = lru_cache(maxsize=2)(_Model)
