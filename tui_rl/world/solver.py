"""Exact values by policy iteration (Sutton & Barto, sections 4.3 and 5.4).

A fall returns the agent to its episode's own start, so each start is solved by itself. The values
are those that learning heads for, so the step cap plays no part in them. It does in what an episode
earns.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tui_rl.errors import BadInput
from tui_rl.world import chains
from tui_rl.world.dynamics import END, FALL, Array, dynamics
from tui_rl.world.model import ACTIONS, CLIFF, GOAL, World
from tui_rl.world.occupancy import occupancy
from tui_rl.world.routes import prospects

_ALMOST_ONE = 1 - 1e-9
_SWEEPS = 40  # cheap back-ups between exact evaluations, so that few of those are needed
_MOST_ROUNDS = 200
_SHORT_CAP = 2_000  # steps that are quick to work back through, one by one


class Solution(NamedTuple):
    """Infinite where an episode need never end, and 0 on cells where the agent never stands."""

    values: Array  # [state], under the policy, exploring included
    q: Array  # [state, action]
    policy: Array  # [state]: the greedy action


def solve(world: World, gamma: float, epsilon: float, start: int) -> Solution:
    """The best ε-greedy policy for episodes from `start`. With ε 0, that is the optimal one."""
    return _solve(world, gamma, epsilon, start if CLIFF in world.cells else world.starts[0])


def sum_of_rewards(world: World, policy: Array, epsilon: float, start: int) -> float:
    """What an episode earns on average within the step cap, with `policy` made ε-greedy."""
    model = _Model(world, epsilon, start)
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
    # Near the cap the best move depends on the time that is left, so work back from the last step.
    model = _Model(world, 0.0, start)
    values = gain = np.zeros(model.size)
    for steps_left in range(world.max_steps - 1, -1, -1):
        longer = model.back_up(values, 1.0).max(axis=0)
        values, gain, last_gain = longer, longer - values, gain
        if world.max_steps > _SHORT_CAP and np.abs(gain - last_gain).max() < 1e-13:
            return float(values[start] + steps_left * gain[start])
    return float(values[start])


def solve_finite(world: World, gamma: float, epsilon: float, start: int) -> Solution:
    solution = solve(world, gamma, epsilon, start)
    if not np.isfinite(value := solution.values[start]):
        cause = "the episode may never end" if value < 0 else "a loop pays for ever"
        where = f"from {world.label(start)}"
        raise BadInput(f"no finite value {where}: {cause}. Try γ below 1.")
    return solution


@lru_cache(maxsize=16)
def _solve(world: World, gamma: float, epsilon: float, start: int) -> Solution:
    model = _Model(world, epsilon, start)
    # A trace of discount keeps the values of looping policies finite during the search.
    discount = min(gamma, _ALMOST_ONE)
    policy, states = model.towards_goals(), np.arange(len(world.cells))
    for _ in range(_MOST_ROUNDS):
        values = model.evaluate(policy, discount)
        q = model.back_up(values, discount)
        if (q.max(axis=0) - q[policy, states] <= _noise(values)).all():
            values = model.evaluate(policy, gamma) if gamma != discount else values
            return Solution(values, model.back_up(values, gamma).T, policy)
        for _ in range(min(_SWEEPS, world.height + world.width)):
            q = model.back_up((1 - epsilon) * q.max(axis=0) + epsilon * q.mean(axis=0), discount)
        policy = np.where(q.max(axis=0) > q[policy, states], q.argmax(axis=0), policy)
    raise BadInput("the exact values of this world do not settle. Try γ below 1.")


def _noise(values: Array) -> Array:
    """How far rounding can put an evaluation off. Long episodes make it worse."""
    return 1e-12 * np.abs(values) + 1e-15 * values**2 + 1e-300


class _Model:
    """Arrays are [outcome, action, state]."""

    def __init__(self, world: World, epsilon: float, start: int) -> None:
        tables, cells = dynamics(world), np.array(list(world.cells))
        landing = np.ascontiguousarray(tables.landing.transpose(0, 2, 1), np.int64)
        stands = world.stands
        self.size, self.epsilon, self.chance = len(cells), epsilon, tables.chance
        self.onward = np.where(tables.effect[landing] == FALL, start, landing)
        self.ends = (tables.effect[landing] == END) | ~stands
        self.wins = (cells == GOAL)[landing] & stands
        self.reward = np.tensordot(tables.chance, tables.reward[landing], 1) * stands
        self._read = np.where(self.ends, self.size, self.onward)  # one past the end holds a 0

    def back_up(self, values: Array, gamma: float) -> Array:
        ahead = np.append(values, 0).take(self._read)
        with np.errstate(invalid="ignore"):
            expected = sum(chance * part for chance, part in zip(self.chance, ahead, strict=True))
        return self.reward + gamma * expected

    def action_chances(self, policy: Array) -> Array:
        greedy = np.array(ACTIONS)[:, None] == policy
        return (1 - self.epsilon) * greedy + self.epsilon / len(ACTIONS)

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
        return np.tensordot(self.chance, hops[self._read] * ~self.wins, 1).argmin(axis=0)

    def chain(self, action_chances: Array) -> chains.Chain:
        origin = np.broadcast_to(np.arange(self.size), self.onward.shape)
        chance = self.chance[:, None, None] * action_chances
        return chains.link(self.size, origin, self.onward, chance, self.ends)
