"""What a race shows: who leads, whether that is typical, and where two lanes parted."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tui_rl.errors import BadInput
from tui_rl.runs.jobs import Job
from tui_rl.runs.outcome import Outcome
from tui_rl.runs.search import strides
from tui_rl.runs.session import MOST_LANES
from tui_rl.runs.timeline import Timeline
from tui_rl.td.agent import Agent
from tui_rl.td.log import Log
from tui_rl.world import solver
from tui_rl.world.dynamics import Array
from tui_rl.world.model import World
from tui_rl.world.routes import prospects, verdict


class Quality(NamedTuple):
    """Of one greedy policy."""

    value: float  # exact, as the mean over the starts
    verdicts: tuple[str, ...]  # for each start


def check_entrants(agents: Sequence[Agent]) -> None:
    twins = " Repeats of one count once." if len(agents) < 2 else ""
    if not 2 <= len(agents) <= MOST_LANES:
        raise BadInput(
            f"a race takes 2 to {MOST_LANES} different entrants, not {len(agents)}." + twins
        )


def common_gamma(world: World, agents: Sequence[Agent]) -> float:
    """Policies can only be compared under one discount."""
    gammas = {agent.gamma for agent in agents}
    return gammas.pop() if len(gammas) == 1 else world.defaults.gamma


def qualities(world: World, policies: Array, gamma: float) -> list[Quality]:
    value, *rest = prospects(world, policies, gamma)
    return [
        Quality(float(mean), tuple(verdict(world, *each) for each in zip(*parts, strict=True)))
        for mean, *parts in zip(value.mean(axis=1), *rest, strict=True)
    ]


def optimal_return(world: World, gamma: float) -> float:
    """What the optimal policy earns in an episode, undiscounted as the charts are."""
    returns = [
        prospects(world, solver.solve(world, gamma, 0.0, start).policy[None], 1.0, (start,)).value
        for start in world.starts
    ]
    return float(np.mean(returns))


def how_typical(outcomes: Sequence[Outcome]) -> tuple[int, int, int]:
    """By mean return: the first run's leader, and in how many runs it leads and the order holds."""
    orders = np.argsort([-outcome.overall for outcome in outcomes], axis=0, kind="stable")
    same = orders == orders[:, :1]
    return int(orders[0, 0]), int(same[0].sum()), int(same.all(axis=0).sum())


def first_difference(
    one: Timeline, other: Timeline, in_moves: bool, episodes: int
) -> Job[int | None]:
    """The first step on which their moves, or their updates, are not the same."""
    after = 0
    for stride in strides([one]):
        until = min(other.length, (yield from one.reach(after + stride, episodes)))
        if until == after:
            break
        ours = yield from _rows(one, after, until, in_moves)
        theirs = yield from _rows(other, after, until, in_moves)
        shared = min(len(ours), len(theirs))
        differing = np.flatnonzero((ours[:shared] != theirs[:shared]).any(axis=1))
        at = differing[0] if len(differing) else shared
        if steps := [rows[at, 0] for rows in (ours, theirs) if at < len(rows)]:
            return int(min(steps))
        after = until
    return None


def _rows(run: Timeline, after: int, until: int, in_moves: bool) -> Job[Array]:
    pieces = []
    for log in run.logs(after, until):
        if isinstance(log, Log):
            rows = log.steps if in_moves else log.updates
            fields = ("step", "state", "action", "next_state" if in_moves else "new")
            pieces.append(np.stack([rows[field] for field in fields], axis=1, dtype=float))
        yield until
    return np.concatenate(pieces)
