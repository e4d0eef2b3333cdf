"""Where a greedy policy leads from each start, and exactly what it earns within the step cap."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tui_rl.text import percent, plural, short
from tui_rl.world import chains
from tui_rl.world.dynamics import END, FALL, Array, dynamics
from tui_rl.world.model import GOAL, World
from tui_rl.world.occupancy import occupancy

RARE = 0.005  # a chance that rounds to 0%
OFTEN = 0.3  # visits in an episode, from which a cell counts as part of a route


class Prospects(NamedTuple):
    """Expected figures of one episode, each [policy, start]."""

    value: Array  # the discounted return
    total: Array  # the sum of rewards
    success: Array  # the chance of reaching a goal
    steps: Array  # of the episodes that reach a goal; ∞ if none does
    falls: Array  # into a cliff or a hole
    cut_off: Array  # the chance of meeting the step cap
    endless: Array  # 1 if it might never end, even with no cap


class Route(NamedTuple):
    cells: frozenset[int]  # where chance plays a part, the cells that it often crosses
    verdict: str  # "12 steps", "≈14.2 steps", "74% get there", "loops", "falls", "cut off"


def prospects(
    world: World, policies: Array, gamma: float, starts: tuple[int, ...] = ()
) -> Prospects:
    """Evaluate many policies ([policy, state] → action) together."""
    return _evaluate(world, policies, starts or world.starts, gamma)[0]


def routes(world: World, policy: Array) -> tuple[Route, ...]:
    """One for each start."""
    return _routes(world, policy.astype(np.uint8).tobytes(), world.starts)


def route_from(world: World, policy: Array, start: int) -> Route:
    return _routes(world, policy.astype(np.uint8).tobytes(), (start,))[0]


def verdicts(world: World, found: Prospects, policy: int = 0) -> tuple[str, ...]:
    """What that policy does from each start, in a few words."""
    figures = (found.success, found.steps, found.falls, found.endless)
    by_start = zip(*(each[policy] for each in figures), strict=True)
    return tuple(_verdict(world, *each) for each in by_start)


def _verdict(world: World, success: float, steps: float, falls: float, endless: bool) -> str:
    if success == 0:
        if falls > RARE:
            return "falls"
        return "loops" if endless else "cut off"
    if success < 1 - RARE:
        return f"{percent(success)} get there"
    if world.is_certain:
        return plural(round(steps), "step")
    return f"≈{short(steps, 1)} steps" + (", may fall" if falls > RARE else "")


@lru_cache(maxsize=32)
def _routes(world: World, policy: bytes, starts: tuple[int, ...]) -> tuple[Route, ...]:
    if world.is_certain:
        return tuple(_walk(world, policy, start) for start in starts)
    found, nodes, visits = _evaluate(world, np.frombuffer(policy, np.uint8)[None], starts, 1.0)
    trips, states = np.divmod(nodes[visits >= OFTEN], len(world.cells))
    return tuple(
        Route(frozenset(states[trips == trip].tolist()), verdict)
        for trip, verdict in enumerate(verdicts(world, found))
    )


def _walk(world: World, policy: bytes, start: int) -> Route:
    """With no chance involved there is one path, and following it is quick enough for a frame."""
    tables = dynamics(world)
    path, state = dict[int, None](), start
    while state not in path and tables.effect.item(state) not in (FALL, END):
        path[state] = None
        state = tables.landing.item(0, state, policy[state])
    loops, in_time = state in path, len(path) <= world.max_steps
    arrives = in_time and world.cells[state] == GOAL
    falls = in_time and not loops and not arrives
    cells = [*path, state][: world.max_steps + 1]
    return Route(frozenset(cells), _verdict(world, arrives, len(path), falls, loops))


def _evaluate(
    world: World, policies: Array, starts: tuple[int, ...], gamma: float
) -> tuple[Prospects, Array, Array]:
    """The prospects, the nodes that can be reached, and how often each of those is visited."""
    tables, size = dynamics(world), len(world.cells)
    # A trip is one policy from one start. A node is a state on a trip, because a fall returns to
    # the episode's own start.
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
    ends = tables.effect[landing] == END
    chain = chains.link(
        len(nodes),
        np.tile(np.arange(len(nodes)), len(tables.chance)),
        np.searchsorted(nodes, onward.ravel()),
        np.repeat(tables.chance, len(nodes)),
        ends.ravel(),
    )
    sums = occupancy(chain, np.searchsorted(nodes, roots), gamma, world.max_steps)

    def by_trip(by_node: Array) -> Array:
        return np.bincount(nodes // size, by_node, len(trips)).reshape(-1, len(starts))

    reward = tables.chance @ tables.reward[landing]
    arrives = tables.chance @ (ends & ~tables.is_hole[landing])
    falls = tables.chance @ ((tables.effect[landing] == FALL) | tables.is_hole[landing])
    success = by_trip(sums.visits * arrives)
    steps = np.full(success.shape, np.inf)
    np.divide(by_trip(sums.timed * arrives), success, out=steps, where=success > 0)
    found = Prospects(
        value=by_trip(sums.discounted * reward),
        total=by_trip(sums.visits * reward),
        success=success.clip(0, 1),
        steps=steps,
        falls=by_trip(sums.visits * falls),
        cut_off=1 - by_trip(sums.visits * (tables.chance @ ends)),
        endless=by_trip(chains.trapped(chain)) > 0,
    )
    return found, nodes, sums.visits
