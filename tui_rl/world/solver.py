"""Exact values by policy iteration (Sutton & Barto, sections 4.3 and 5.4).

A fall returns the agent to its episode's own start, so each start has its own solution. The values
are those that learning heads for, so the step cap plays no part in them. It does in what an episode
earns.
"""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.errors import BadInput
from tui_rl.world.episode_figures import EpisodeFigures
from tui_rl.world.model import World
from tui_rl.world.occupancy import SHORT_CAP
from tui_rl.world.policy_chain import PolicyChain, moves_of

_ALMOST_ONE = 1 - 1e-9
_SWEEPS = 40  # cheap back-ups between exact evaluations, so that few of those are needed
_MOST_ROUNDS = 200
_NEGLIGIBLE_CUT_OFF = 1e-9  # a smaller chance of meeting the step cap changes no sum
_STEADY_GAIN = 1e-13  # a step's gain that changes by less than this has settled
_CAP_IN_MEAN_LENGTHS = 50  # a cap of this many mean episodes is almost never met
_FEW_STARTS = 4  # these are each solved afresh, so that they break ties as `solve` does


class Solution(NamedTuple):
    """Values are infinite where an episode need never end, and 0 where the agent never stands."""

    values: Array  # [state], under the policy, exploring included
    q: Array  # [state, action]: -∞ for an action that the state does not have
    policy: Array  # [state]: the greedy action


class SolvedStarts(NamedTuple):
    """Starts that share a policy. It is the best wherever their episodes go, if not elsewhere."""

    policy: Array
    starts: list[int]
    values: list[float]
    sums_of_rewards: list[float]  # of an episode, on average, within the step cap


def solve(world: World, gamma: float, epsilon: float, start: int) -> Solution:
    """The best ε-greedy policy for episodes from `start`. With ε 0, that is the optimal one."""
    return _solve(world, gamma, epsilon, _start_to_solve(world, start))


def solve_finite(world: World, gamma: float, epsilon: float, start: int) -> Solution:
    """Solves as `solve` does, and refuses a start whose value is not finite."""
    solution = solve(world, gamma, epsilon, start)
    _require_finite(world, start, solution.values[start])
    return solution


def solve_from(world: World, gamma: float, epsilon: float, start: int, policy: Array) -> Solution:
    """The solution in every state, given the policy that `solve_starts` found for `start`."""
    if not world.restarts or len(world.starts) <= _FEW_STARTS:
        return solve(world, gamma, epsilon, start)
    first = PolicyChain(moves_of(world, epsilon), policy.astype(int))
    return _solution(_improved(first, gamma, start), gamma, start)


def solve_starts(world: World, gamma: float, epsilon: float) -> Iterator[SolvedStarts]:
    """Solves every start, in the order that is quickest. A value that is not finite is refused."""
    for chain, starts in _best_policies(world, gamma, epsilon):
        values = [chain.attempt(gamma).start_value(start) for start in starts]
        for start, value in zip(starts, values, strict=True):
            _require_finite(world, start, value)
        if gamma == 1 and _ends_long_before_cap(world, chain, starts):
            sums = values
        else:
            sums = EpisodeFigures(world, chain).sums_of_rewards(starts)
        yield SolvedStarts(chain.policy.astype(np.uint8), starts, values, sums)


@lru_cache(maxsize=16)
def best_sums(world: World) -> Array:
    """[start]: the most that any way of acting can earn in an episode, within the step cap."""
    sums: dict[int, float] = {}
    if world.max_steps > SHORT_CAP:
        for chain, starts in _best_policies(world, 1.0, 0.0):
            if _ends_long_before_cap(world, chain, starts):
                sums |= {start: chain.attempt(1.0).start_value(start) for start in starts}
                continue
            figures = EpisodeFigures(world, chain)
            totals = figures.sums_of_rewards(starts)
            cut_offs = figures.cut_off_chances(starts)
            for start, total, cut_off in zip(starts, totals, cut_offs, strict=True):
                if cut_off < _NEGLIGIBLE_CUT_OFF:
                    sums[start] = total
    for start in world.starts:
        if start not in sums:
            sums[start] = _best_within_cap(world, _start_to_solve(world, start))[start]
    return np.array([sums[start] for start in world.starts])


@lru_cache(maxsize=1)
def _best_within_cap(world: World, start: int) -> Array:
    """[state]: the most that an episode can earn within the step cap.

    Near the cap the best move depends on the time left, so this works back from there.
    """
    moves = moves_of(world, 0.0)
    values = np.zeros(moves.size)
    gain = np.zeros(moves.size)  # what the last step that was added is worth
    for steps_left in reversed(range(world.max_steps)):
        last_values = values
        last_gain = gain
        values = moves.back_up(last_values, 1.0, start).max(axis=0)
        gain = values - last_values
        if world.max_steps > SHORT_CAP and np.abs(gain - last_gain).max() < _STEADY_GAIN:
            return values + steps_left * gain
    return values


def _ends_long_before_cap(world: World, chain: PolicyChain, starts: list[int]) -> bool:
    """If episodes last at most m steps on average from anywhere, under 1e-19 last 50 m."""
    attempt = chain.attempt(1.0)
    counting_steps = attempt._replace(earned=attempt.steps)
    lengths = counting_steps.values(max(starts, key=counting_steps.start_value))
    is_finite = np.isfinite(lengths)  # a state from which episodes end leads only to other such
    if not is_finite[starts].all():
        return False
    return bool(_CAP_IN_MEAN_LENGTHS * lengths[is_finite].max() < world.max_steps)


def _start_to_solve(world: World, start: int) -> int:
    """Without falls that return to the start, one solution serves every start."""
    return start if world.restarts else world.starts[0]


def _require_finite(world: World, start: int, value: float) -> None:
    if not np.isfinite(value):
        cause = "the episode may never end" if value < 0 else "a loop pays for ever"
        raise BadInput(f"no finite value from {world.label(start)}: {cause}. Try γ below 1.")


@lru_cache(maxsize=16)
def _solve(world: World, gamma: float, epsilon: float, start: int) -> Solution:
    return _solution(_solved_afresh(world, gamma, epsilon, start), gamma, start)


def _solution(chain: PolicyChain, gamma: float, start: int) -> Solution:
    values = chain.attempt(gamma).values(start)
    return Solution(values, chain.moves.back_up(values, gamma, start).T, chain.policy)


def _solved_afresh(world: World, gamma: float, epsilon: float, start: int) -> PolicyChain:
    moves = moves_of(world, epsilon)
    return _improved(PolicyChain(moves, moves.towards_goals(start)), gamma, start)


def _best_policies(
    world: World, gamma: float, epsilon: float
) -> Iterator[tuple[PolicyChain, list[int]]]:
    """Yields policies, each with the starts from which it is the best."""
    if world.restarts and len(world.starts) <= _FEW_STARTS:
        for start in world.starts:
            yield _solved_afresh(world, gamma, epsilon, start), [start]
        return
    chain = _solved_afresh(world, gamma, epsilon, world.starts[0])
    if not world.restarts:
        yield chain, list(world.starts)
        return
    # Starts of similar value have similar policies, so each search begins where the last ended.
    discount = _search_discount(gamma)
    waiting = list(world.starts)
    while waiting:
        best = max(waiting, key=chain.attempt(discount).start_value)
        chain = _improved(chain, gamma, best)
        served = [start for start in waiting if _also_serves(chain, discount, best, start)]
        yield chain, served
        waiting = [start for start in waiting if start not in served]


def _also_serves(chain: PolicyChain, discount: float, solved: int, start: int) -> bool:
    """Is the best policy from `solved` the best from `start` too?

    If `start` is worth less, no policy earns more from it than this one would if its falls led to
    `solved`. So this one is the best if it makes no difference where its falls lead.
    """
    attempt = chain.attempt(discount)
    value = attempt.start_value(start)
    difference = attempt.start_value(solved) - value
    weight = attempt.falls[start] if difference >= 0 else 1
    return bool(weight * abs(difference) <= 1e-12 * abs(value))


def _search_discount(gamma: float) -> float:
    """A very slight discount keeps the values of looping policies finite during the search."""
    return min(gamma, _ALMOST_ONE)


def _improved(chain: PolicyChain, gamma: float, start: int) -> PolicyChain:
    """Improves a policy until it is the best in every state, for episodes from `start`."""
    moves = chain.moves
    discount = _search_discount(gamma)
    states = np.arange(moves.size)
    for _ in range(_MOST_ROUNDS):
        policy = chain.policy
        values = chain.attempt(discount).values(start)
        q = moves.back_up(values, discount, start)
        improvement = q.max(axis=0) - q[policy, states]
        if (improvement <= _rounding_error(values)).all():
            return chain
        for _ in range(min(_SWEEPS, 2 * math.isqrt(moves.size))):
            q = moves.back_up(moves.state_values(q), discount, start)
        is_beaten = q.max(axis=0) > q[policy, states]
        chain = PolicyChain(moves, np.where(is_beaten, q.argmax(axis=0), policy))
    raise BadInput("the exact values of this world do not settle. Try γ below 1.")


def _rounding_error(values: Array) -> Array:
    """How far rounding can put an evaluation off. Long episodes make it worse."""
    return 1e-12 * np.abs(values) + 1e-15 * values**2 + 1e-300
