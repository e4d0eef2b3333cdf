"""Where a greedy policy leads from each start, and exactly what it earns within the step cap."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.text import percent, plural, short
from tui_rl.world import chains
from tui_rl.world.episode_figures import EpisodeFigures, is_large
from tui_rl.world.model import World
from tui_rl.world.occupancy import SHORT_CAP, occupancy
from tui_rl.world.policy_chain import PolicyChain, moves_of

RARE = 0.005  # a chance that rounds to 0%
_UNRESOLVED = 1e-15  # in a large world, a smaller chance cannot be told from none
_FEW_NODES = 200  # a policy that keeps to so few is quicker to follow than to solve for
_MOST_NODES = 200_000  # states × starts, up to which all starts are followed in one chain
_OFTEN = 0.3  # visits in an episode, from which a state counts as part of a route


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
    cells: frozenset[int]  # where chance plays a part, the states that it often crosses
    verdict: str  # "12 steps", "≈14.2 steps", "74% get there", "loops", "falls", "cut off"


class _Evaluation(NamedTuple):
    prospects: Prospects
    nodes: Array  # those that can be reached, numbered as in `_Trips`
    visits: Array  # to each of `nodes`, in an episode


def prospects(
    world: World, policies: Array, gamma: float, starts: tuple[int, ...] = ()
) -> Prospects:
    """Evaluates many policies ([policy, state] → action) together."""
    starts = starts or world.starts
    if not _spreads_widely(world):
        return _evaluate(world, policies, starts, gamma).prospects
    by_policy = []
    for policy in policies:
        if _reaches_far(world, policy, starts):
            by_policy.append(_in_large_world(world, _figures(world, policy), starts, gamma))
        else:
            by_policy.append(_evaluate(world, policy[None], starts, gamma).prospects)
    by_figure = zip(*by_policy, strict=True)
    return Prospects(*(np.concatenate(figure) for figure in by_figure))


def routes(world: World, policy: Array) -> tuple[Route, ...]:
    """Finds the route from each start."""
    return _routes(world, _hashable(policy), world.starts)


def route_from(world: World, policy: Array, start: int) -> Route:
    return _routes(world, _hashable(policy), (start,))[0]


def _hashable(policy: Array) -> bytes:
    return policy.astype(np.uint8).tobytes()


def verdicts(world: World, found: Prospects, policy: int = 0) -> tuple[str, ...]:
    """What that policy does from each start, in a few words."""
    by_start = zip(
        found.success[policy],
        found.steps[policy],
        found.falls[policy],
        found.endless[policy],
        strict=True,
    )
    return tuple(_verdict(world, *figures) for figures in by_start)


def verdicts_from(world: World, policy: Array, starts: list[int]) -> list[str]:
    """The verdicts of those starts' routes, which in a large world are quicker without cells."""
    if not _spreads_widely(world):
        return [route.verdict for route in _routes(world, _hashable(policy), tuple(starts))]
    return list(verdicts(world, prospects(world, policy[None], 1.0, tuple(starts))))


def _verdict(world: World, success: float, steps: float, falls: float, endless: bool) -> str:
    if success == 0:
        if falls > RARE:
            return "falls"
        return "loops" if endless else "cut off"
    if success < 1 - RARE:
        return f"{percent(success)} get there"
    if world.is_certain:
        return plural(round(steps), "step")
    warning = ", may fall" if falls > RARE else ""
    return f"≈{short(steps, 1)} steps{warning}"


@lru_cache(maxsize=32)
def _routes(world: World, policy: bytes, starts: tuple[int, ...]) -> tuple[Route, ...]:
    if world.is_certain:
        return tuple(_walk(world, policy, start) for start in starts)
    actions = np.frombuffer(policy, np.uint8)
    if _spreads_widely(world) and _reaches_far(world, actions, starts):
        figures = _figures(world, actions)
        in_words = verdicts(world, _in_large_world(world, figures, starts, 1.0))
        found_routes = []
        for start, verdict in zip(starts, in_words, strict=True):
            cells = np.flatnonzero(figures.visits(start) >= _OFTEN)
            found_routes.append(Route(frozenset(cells.tolist()), verdict))
        return tuple(found_routes)
    found, nodes, visits = _evaluate(world, actions[None], starts, 1.0)
    trips, states = np.divmod(nodes[visits >= _OFTEN], world.state_count)
    return tuple(
        Route(frozenset(states[trips == trip].tolist()), verdict)
        for trip, verdict in enumerate(verdicts(world, found))
    )


def _walk(world: World, policy: bytes, start: int) -> Route:
    """With no chance involved there is one path, and following it is quick enough for a frame."""
    table = world.transitions
    path: dict[int, None] = {}  # a set that keeps its order
    state = start
    ended = falls = False
    while state not in path and not ended:
        path[state] = None
        move = (0, state, policy[state])
        falls = table.falls.item(move)
        ended = falls or table.terminated.item(move)
        state = table.landing.item(move)
    in_time = ended and len(path) <= world.max_steps
    verdict = _verdict(
        world,
        success=in_time and not falls,
        steps=len(path),
        falls=in_time and falls,
        endless=not ended,
    )
    return Route(frozenset([*path, state][: world.max_steps + 1]), verdict)


def _spreads_widely(world: World) -> bool:
    """Would one chain of all the starts' episodes take too long to follow, or too much memory?"""
    is_costly = world.max_steps > SHORT_CAP or world.state_count * len(world.starts) > _MOST_NODES
    return is_costly and is_large(world) and not world.is_certain


def _reaches_far(world: World, policy: Array, starts: tuple[int, ...]) -> bool:
    return _Trips(world, policy[None], starts).reached(most=_FEW_NODES) is None


def _figures(world: World, policy: Array) -> EpisodeFigures:
    return EpisodeFigures(world, PolicyChain(moves_of(world, 0.0), policy))


def _in_large_world(
    world: World, figures: EpisodeFigures, starts: tuple[int, ...], gamma: float
) -> Prospects:
    """The prospects of one policy, whose starts share the work."""
    moves = figures.chain.moves
    chain = figures.chain.until_fall
    gains = [moves.reward, moves.win_chance, moves.fall_chance, moves.end_chance]
    sums = figures.sums(gains, list(starts), gamma)
    total, success, falls, ends = sums.visits.T
    value, _, _, _ = sums.discounted.T
    _, timed_success, _, _ = sums.timed.T

    def hops_to(is_wanted: Array) -> Array:
        return chains.hops_to(chain, np.flatnonzero(is_wanted))[list(starts)]

    # The sums cannot tell a tiny chance from none, but the links between states can.
    can_arrive = hops_to(figures.chain.expected(moves.win_chance)) < world.max_steps
    can_end = np.isfinite(hops_to(figures.chain.expected(moves.end_chance)))
    success = np.where(can_arrive, success.clip(_UNRESOLVED, 1), 0)
    steps = np.full(len(starts), np.inf)
    np.divide(timed_success, success, out=steps, where=can_arrive)
    found = Prospects(
        value=value,
        total=total,
        success=success,
        steps=np.where(can_arrive, steps.clip(1, world.max_steps), np.inf),
        falls=falls.clip(0),
        cut_off=(1 - ends).clip(0, 1),
        endless=np.isfinite(hops_to(chain.trapped)) | ~can_end,
    )
    return Prospects(*(figure[None] for figure in found))


class _Trips:
    """A trip is one policy from one start. A node is a state on a trip, because a fall returns to
    the episode's own start."""

    def __init__(self, world: World, policies: Array, starts: tuple[int, ...]) -> None:
        self.table = world.transitions
        self.size = world.state_count
        self.policies = policies
        self.starts = starts
        self.count = len(policies) * len(starts)
        self.roots = np.arange(self.count) * self.size + np.tile(starts, len(policies))

    def follow(self, nodes: Array) -> tuple[tuple[slice, Array, Array], Array]:
        """Where the nodes' moves are in the table, and the nodes that they lead to."""
        trip, state = np.divmod(nodes, self.size)
        action = self.policies[trip // len(self.starts), state]
        moves = (slice(None), state, action)  # every outcome of each pair
        landings = trip * self.size + self.table.landing[moves]
        return moves, np.where(self.table.restarts[moves], self.roots[trip], landings)

    def reached(self, most: float = np.inf) -> Array | None:
        """The nodes that can be reached, or None if they are more than `most`."""
        is_reached = np.zeros(self.count * self.size, bool)
        frontier = self.roots
        count = 0
        while len(frontier):
            count += len(frontier)
            if count > most:
                return None
            is_reached[frontier] = True
            moves, onward = self.follow(frontier)
            goes_on = (self.table.chance[moves] > 0) & ~self.table.terminated[moves]
            frontier = np.unique(onward[goes_on & ~is_reached[onward]])
        return np.flatnonzero(is_reached)


def _evaluate(world: World, policies: Array, starts: tuple[int, ...], gamma: float) -> _Evaluation:
    """Follows all the trips together, in one Markov chain."""
    table = world.transitions
    trips = _Trips(world, policies, starts)
    nodes = trips.reached()
    assert nodes is not None
    moves, onward = trips.follow(nodes)
    chance = table.chance[moves]
    ends = table.terminated[moves]
    origin = np.broadcast_to(np.arange(len(nodes)), chance.shape)
    chain = chains.link(len(nodes), origin, np.searchsorted(nodes, onward), chance, ends)
    sums = occupancy(chain, np.searchsorted(nodes, trips.roots), gamma, world.max_steps)

    def by_trip(by_node: Array) -> Array:
        return np.bincount(nodes // trips.size, by_node, trips.count).reshape(-1, len(starts))

    def expected(by_outcome: Array) -> Array:
        return (chance * by_outcome).sum(axis=0)

    reward = expected(table.reward[moves])
    falls = expected(table.falls[moves])
    arrives = expected(ends & ~table.falls[moves])
    success = by_trip(sums.visits * arrives)
    steps = np.full(success.shape, np.inf)
    np.divide(by_trip(sums.timed * arrives), success, out=steps, where=success > 0)
    found = Prospects(
        value=by_trip(sums.discounted * reward),
        total=by_trip(sums.visits * reward),
        success=success.clip(0, 1),
        steps=steps,
        falls=by_trip(sums.visits * falls),
        cut_off=1 - by_trip(sums.visits * expected(ends)),
        endless=by_trip(chain.trapped) > 0,
    )
    return _Evaluation(found, nodes, sums.visits)
