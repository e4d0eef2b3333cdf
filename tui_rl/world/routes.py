"""Where a greedy policy leads from each start, and exactly what it earns."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tui_rl.text import plural, short
from tui_rl.world import chains
from tui_rl.world.dynamics import END, FALL, Array, dynamics
from tui_rl.world.model import GOAL, World


class Prospects(NamedTuple):
    """Expected values, each [policy, start]."""

    value: Array  # discounted return
    steps: Array  # ∞ if it may never end
    falls: Array
    success: Array  # chance of reaching a goal


class Route(NamedTuple):
    cells: frozenset[int]  # where luck plays a part, the cells that it often crosses
    verdict: str  # "12 steps", "≈14.2 steps", "loops", "falls"


def prospects(
    world: World, policies: Array, gamma: float, starts: tuple[int, ...] = ()
) -> Prospects:
    """Evaluate many policies ([policy, state] → action) in one sparse system."""
    return _evaluate(world, policies, starts or world.starts, gamma, with_visits=False)[0]


def routes(world: World, policy: Array) -> tuple[Route, ...]:
    """One for each start."""
    return _routes(world, policy.astype(np.uint8).tobytes(), world.starts)


def route_from(world: World, policy: Array, start: int) -> Route:
    return _routes(world, policy.astype(np.uint8).tobytes(), (start,))[0]


def verdict(world: World, steps: float, falls: float, success: float) -> str:
    if np.isinf(falls):
        return "falls"
    if np.isinf(steps):
        return "loops" if success < 0.005 else "may loop"
    if success < 0.005:
        return "falls"
    if success < 0.995:
        return f"{success:.0%} get there"
    if world.is_certain:
        return plural(round(steps), "step")
    return f"≈{short(steps, 1)} steps" + (", may fall" if falls > 0.005 else "")


@lru_cache(maxsize=32)
def _routes(world: World, policy: bytes, starts: tuple[int, ...]) -> tuple[Route, ...]:
    if world.is_certain:
        return tuple(_walk(world, policy, start) for start in starts)
    policies = np.frombuffer(policy, np.uint8)[None]
    found, visits = _evaluate(world, policies, starts, 1.0, with_visits=True)
    return tuple(
        Route(frozenset(np.flatnonzero(often >= 0.3).tolist()), verdict(world, *figures))
        for often, *figures in zip(visits, *(part[0] for part in found[1:]), strict=True)
    )


def _walk(world: World, policy: bytes, start: int) -> Route:
    """With no luck involved there is one path, and following it is quick enough for each frame."""
    tables, state, seen = dynamics(world), start, set()
    while state not in seen:
        seen.add(state)
        state = tables.landing.item(0, state, policy[state])
        if tables.effect.item(state) in (FALL, END):
            success = world.cells[state] == GOAL
            return Route(frozenset(seen | {state}), verdict(world, len(seen), 0, success))
    return Route(frozenset(seen), verdict(world, np.inf, 0, 0))


def _evaluate(
    world: World, policies: Array, starts: tuple[int, ...], gamma: float, with_visits: bool
) -> tuple[Prospects, Array]:
    tables, size = dynamics(world), len(world.cells)
    # A node is (policy, start, state), because a fall returns to the episode's own start.
    trips = np.arange(len(policies) * len(starts))
    roots = trips * size + np.tile(starts, len(policies))

    def follow(nodes: Array) -> tuple[Array, Array]:
        trip, state = np.divmod(nodes, size)
        landing = tables.landing[:, state, policies[trip // len(starts), state]]
        return landing, np.where(tables.effect[landing] == FALL, roots[trip], trip * size + landing)

    reached, frontier = np.zeros(len(trips) * size, bool), roots
    while len(frontier):
        reached[frontier] = True
        landing, onward = follow(frontier)
        frontier = np.unique(onward[(tables.effect[landing] != END) & ~reached[onward]])
    nodes = np.flatnonzero(reached)
    landing, onward = follow(nodes)
    chain = chains.link(
        len(nodes),
        np.tile(np.arange(len(nodes)), len(tables.chance)),
        np.searchsorted(nodes, onward.ravel()),
        np.repeat(tables.chance, len(nodes)),
        tables.effect[landing].ravel() == END,
    )
    is_goal = np.array(list(world.cells)) == GOAL
    by_cell = (tables.reward, np.ones(size), tables.effect == FALL, is_goal)
    gains = np.stack([tables.chance @ gain[landing] for gain in by_cell], axis=1)
    sums = chains.totals(chain, gains, 1.0)
    if gamma < 1:
        sums[:, :1] = chains.totals(chain, gains[:, :1], gamma)
    at_roots = np.searchsorted(nodes, roots)
    visits = np.zeros(len(trips) * size * with_visits)
    if with_visits:
        visits[nodes] = chains.visits(chain, at_roots)
    return Prospects(*sums[at_roots].T.reshape(4, -1, len(starts))), visits.reshape(-1, size)
