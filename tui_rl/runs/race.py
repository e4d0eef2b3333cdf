"""What a race shows: who leads, whether that is typical, and where two lanes parted."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tui_rl.agents.agent import Agent
from tui_rl.arrays import Array
from tui_rl.errors import BadInput
from tui_rl.runs.jobs import Job
from tui_rl.runs.other_seeds import Spread
from tui_rl.runs.search import strides
from tui_rl.runs.session import MOST_LANES
from tui_rl.runs.timeline import Timeline
from tui_rl.td.log import ALL_PAIRS, NO_PAIRS, Log
from tui_rl.world.model import World
from tui_rl.world.routes import prospects, verdicts

TIE = 1e-9  # figures this close differ only by rounding
_MOST_STEPS_COMPARED = 4096  # A step can make hundreds of updates, and all are held at once.


class Quality(NamedTuple):
    """How well one greedy policy does."""

    value: float  # exact within the step cap, as the mean over the starts
    arrives: bool  # it can reach a goal from every start
    verdicts: tuple[str, ...]  # for each start
    success: float  # the chance of reaching a goal
    steps: float  # the mean length of the episodes that reach one


class Typical(NamedTuple):
    """How the standings in the first seed, by their means, compare with those in all seeds."""

    leader: int | None  # None if the lead is shared
    leads: int  # seeds in which that agent leads alone; with no leader, those with none
    tied: int  # seeds in which the lead is shared
    same_order: int


def check_entrants(agents: Sequence[Agent]) -> None:
    if 2 <= len(agents) <= MOST_LANES:
        return
    message = f"a race takes 2 to {MOST_LANES} different entrants, not {len(agents)}."
    if len(agents) < 2:
        message += " Repeats of one count once."
    raise BadInput(message)


def common_gamma(world: World, agents: Sequence[Agent]) -> float:
    """Policies can only be compared under one discount."""
    gammas = {agent.settings.gamma for agent in agents}
    return gammas.pop() if len(gammas) == 1 else world.defaults.gamma


def qualities(world: World, policies: Array, gamma: float) -> list[Quality]:
    found = prospects(world, policies, gamma)
    success = found.success @ world.start_chances
    steps = (np.where(found.success > 0, found.steps, 0) * found.success) @ world.start_chances
    return [
        Quality(
            float(found.value[index] @ world.start_chances),
            bool(found.success[index].all()),
            verdicts(world, found, index),
            float(success[index]),
            float(steps[index] / success[index]) if success[index] else np.inf,
        )
        for index in range(len(policies))
    ]


def route_merit(quality: Quality, has_diverged: bool) -> float:
    """A policy that does not arrive from every start comes last, whatever it earns."""
    return quality.value if quality.arrives and not has_diverged else -np.inf


def decimals_to_tell_apart(figures: Array, leads: Array, usual: int) -> int:
    """With these decimals, a figure that does not lead never reads the same as one that does."""
    ahead, behind = figures[leads].tolist(), figures[~leads].tolist()
    for decimals in range(usual, 10):
        rounded_ahead = {round(figure, decimals) for figure in ahead}
        if rounded_ahead.isdisjoint(round(figure, decimals) for figure in behind):
            return decimals
    return usual


def merits(figures: Array, better: int) -> Array:
    """More is better. A figure that is missing, or that has diverged, comes last."""
    return np.where(np.isfinite(figures), figures * (better or 1), -np.inf)


def leaders(merit: Array) -> Array:
    """Which lanes share the lead. If all are level, none leads."""
    leads = merit >= merit.max() - TIE
    return leads & ~leads.all()


def how_typical(spreads: Sequence[Spread], better: int = 1) -> Typical:
    """Where neither more nor less is better, the highest counts as the leader."""
    means = merits(np.array([spread.overall for spread in spreads]), better)  # [agent, seed]
    # An agent's rank is the number of others that did better, so ties share a rank.
    ranks = (means[None] > means[:, None] + TIE).sum(axis=1)
    is_shared = (ranks == 0).sum(axis=0) > 1
    tied = int(is_shared.sum())
    same_order = int((ranks == ranks[:, :1]).all(axis=0).sum())
    if is_shared[0]:
        return Typical(None, tied, tied, same_order)
    leader = int(ranks[:, 0].argmin())
    leads_alone = (ranks[leader] == 0) & ~is_shared
    return Typical(leader, int(leads_alone.sum()), tied, same_order)


def first_difference(
    one: Timeline, other: Timeline, in_moves: bool, episodes: int
) -> Job[int | None]:
    """The first step on which their moves, or their updates, are not the same."""
    after = 0
    for stride in strides([one]):
        reached = yield from one.reach(after + min(stride, _MOST_STEPS_COMPARED), episodes)
        until = min(other.length, reached)
        if until == after:
            break
        ours = yield from _rows(one, after, until, in_moves)
        theirs = yield from _rows(other, after, until, in_moves)
        shared = min(len(ours), len(theirs))
        same = np.isclose(ours[:shared], theirs[:shared], rtol=0, atol=0, equal_nan=True)
        differing = np.flatnonzero(~same.all(axis=1))
        # If the shared rows all agree, any row that only one lane has is the first difference.
        index = differing[0] if len(differing) else shared
        steps = [rows[index, 0] for rows in (ours, theirs) if index < len(rows)]
        if steps:
            return int(min(steps))
        after = until
    return None


def _rows(run: Timeline, after: int, until: int, in_moves: bool) -> Job[Array]:
    pieces = []
    for log in run.logs(after, until, NO_PAIRS if in_moves else ALL_PAIRS):
        if isinstance(log, Log):
            rows = log.steps if in_moves else log.updates
            fields = ("step", "state", "action", "next_state" if in_moves else "new_q")
            pieces.append(np.stack([rows[field] for field in fields], axis=1, dtype=float))
        yield until
    return np.concatenate(pieces)
