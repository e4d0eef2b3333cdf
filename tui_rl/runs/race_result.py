"""How a race ended: the figures of its last episode, and the same under other seeds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.runs.jobs import Job
from tui_rl.runs.moment import Moment
from tui_rl.runs.other_seeds import FinalPolicy, Spread, Trial
from tui_rl.runs.race import TIE, Quality, common_gamma, merits, qualities, route_merit
from tui_rl.runs.session import Session

MOST_EPISODES_TO_REPEAT = 100_000

Winners = tuple[int, ...]  # the lanes that share first place; none if no lane has a figure


class Finish(NamedTuple):
    """Every lane at the end of the same episode. It is safe to hand to another thread."""

    names: tuple[str, ...]
    moments: tuple[Moment, ...]
    gamma: float  # under which the routes are compared
    trials: tuple[Trial, ...]  # how to repeat each lane under other seeds, if that can be done
    why_no_trials: str

    @property
    def episodes(self) -> int:
        return self.moments[0].returns.count


class Result(NamedTuple):
    finish: Finish
    routes: tuple[Quality, ...]

    @property
    def route_merits(self) -> Array:
        pairs = zip(self.routes, self.finish.moments, strict=True)
        return np.array([route_merit(route, moment.diverged) for route, moment in pairs])


class SeedWinners(NamedTuple):
    """Each has an entry for every seed, beginning with the race's own."""

    learning: list[Winners]
    route: list[Winners]


def last_episode(session: Session) -> int:
    """The episode that the result is about, or 0 if the race is not over.

    A race that was played on past its plan is judged where it has come to. A recording that
    is shorter than the other lanes limits the episodes that can be compared.
    """
    lengths = [lane.episodes for lane in session.lanes]
    if session.finished < min(session.episodes, max(lengths)):
        return 0
    return min(session.finished, *lengths)


def finish_of(session: Session) -> Job[Finish | None]:
    episodes = last_episode(session)
    if not episodes:
        return None
    moments = []
    for lane in session.lanes:
        step = yield from lane.reach(episode=episodes)
        moments.append((yield from lane.moment(step)))
    why_no_trials = _why_no_trials(session, episodes)
    trials: tuple[Trial, ...] = ()
    if not why_no_trials:
        trials = tuple(
            Trial(session.world, lane.agent, session.seed, episodes, smoothing=1)
            for lane in session.lanes
        )
    gamma = common_gamma(session.world, [moment.agent for moment in moments])
    return Finish(tuple(session.names), tuple(moments), gamma, trials, why_no_trials)


def _why_no_trials(session: Session, episodes: int) -> str:
    if not session.is_simulated:
        return "a recording cannot be run again"
    if any(lane.forks for lane in session.lanes):
        return "a lane was changed by hand during this run"
    if episodes > MOST_EPISODES_TO_REPEAT:
        return f"the race is longer than {MOST_EPISODES_TO_REPEAT:,} episodes"
    return ""


def judge(finish: Finish) -> Result:
    """Each policy is judged in the stage of the world that its lane came to."""
    routes = [
        qualities(moment.world, moment.policy[None], finish.gamma)[0] for moment in finish.moments
    ]
    return Result(finish, tuple(routes))


def learning_merits(moments: Sequence[Moment]) -> Array:
    means = np.array([moment.returns.measured_mean for moment in moments])
    return merits(means, moments[0].returns.measure.better)


def winners(merit: Array) -> Winners:
    is_best = np.isfinite(merit) & (merit >= merit.max() - TIE)
    return tuple(np.flatnonzero(is_best).tolist())


def seed_winners(finish: Finish, spreads: Sequence[Spread]) -> SeedWinners:
    better = finish.moments[0].returns.measure.better
    learning = merits(np.array([spread.overall for spread in spreads]), better)
    route = np.array(
        [[_merit_of(final, finish.gamma) for final in spread.policies] for spread in spreads]
    )
    return SeedWinners(list(map(winners, learning.T)), list(map(winners, route.T)))


def _merit_of(final: FinalPolicy, gamma: float) -> float:
    if final.world.action_count == 1:  # there is no route to choose
        return -np.inf
    return route_merit(qualities(final.world, final.policy[None], gamma)[0], final.has_diverged)
