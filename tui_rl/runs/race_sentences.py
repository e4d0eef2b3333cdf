"""A race's standings and its result, in sentences made from its figures."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tui_rl.runs.live_measure import measure_decimals
from tui_rl.runs.moment import Moment
from tui_rl.runs.race import Quality, decimals_to_tell_apart
from tui_rl.runs.race_result import (
    Finish,
    Result,
    SeedWinners,
    Winners,
    learning_merits,
    winners,
)
from tui_rl.studies.measures import GOAL_SHARE, RMS_ERROR, STEPS, SUM_OF_REWARDS, Measure
from tui_rl.text import fixed, percent, plural, short
from tui_rl.world.model import World
from tui_rl.world.routes import RARE

# The shares of seeds from which a lead is said to hold, and usually to hold. A coin would come
# up heads 60 times in 100 in only 3% of tries.
HOLDS, USUALLY_HOLDS = 0.9, 0.6


class Wording(NamedTuple):
    """How to speak of one measure."""

    won: str
    figure: str
    behind: str  # what a lane did that trails by some amount
    ahead: str  # what a lane is doing that leads by some amount
    scale: int = 1


_WORDINGS = {
    SUM_OF_REWARDS: Wording(
        "earned the most",
        "{} per episode",
        "earned {} less per episode",
        "has earned {} more per episode",
    ),
    STEPS: Wording(
        "took the fewest steps",
        "{} per episode",
        "took {} more steps per episode",
        "has taken {} fewer steps per episode",
    ),
    GOAL_SHARE: Wording(
        "reached the goal most often",
        "{} times in 100 episodes",
        "reached the goal {} fewer times in 100 episodes",
        "has reached the goal {} more times in 100 episodes",
        scale=100,
    ),
    RMS_ERROR: Wording(
        "had the lowest RMS error",
        "{} on average",
        "had {} more RMS error",
        "has had {} less RMS error",
    ),
}


def standings_sentence(names: Sequence[str], moments: Sequence[Moment]) -> str:
    """Who leads so far, and by what."""
    if not all(moment.returns.count for moment in moments):
        return "The standings begin when every lane has finished an episode."
    measure, merit = moments[0].returns.measure, learning_merits(moments)
    best = winners(merit)
    if not best:
        return "No lane leads, since no lane's error is finite."
    if len(best) == len(names):
        return "The lanes are tied so far."
    if len(best) > 1:
        place = "the lead" if measure.better else "the highest figure"
        return f"{_listed(names, best)} are tied for {place}."
    (first,) = best
    second = _runner_up(merit.tolist(), best)
    if second is None:
        return f"{names[first]} leads, since no other lane's error is finite."
    did = _wording(measure).ahead.format(_gap(moments, first, second))
    leads = " leads: it" if measure.better else ""
    return f"{names[first]}{leads} {did} than {names[second]}."


def outcome_sentences(result: Result) -> list[str]:
    finish = result.finish
    sentences = [_learning(finish), _route(result), _cost(result), _without_route(result)]
    return [sentence for sentence in sentences if sentence]


def no_seeds_sentence(finish: Finish) -> str:
    return f"This is one run. Other seeds were not tried, because {finish.why_no_trials}."


def seed_sentences(finish: Finish, by_seed: SeedWinners) -> list[str]:
    first = finish.moments[0]
    if first.returns.measure.better:
        learning = _over_seeds(finish.names, by_seed.learning, "while learning", "does best")
    else:
        subject = f"in taking {_counted_action(first.returns.measure)}"
        learning = _over_seeds(finish.names, by_seed.learning, subject, "does it most")
    if first.world.action_count == 1:
        return [learning]
    return [
        learning,
        _over_seeds(finish.names, by_seed.route, "for the route", "finds the best one"),
    ]


def _over_seeds(names: Sequence[str], by_seed: list[Winners], subject: str, wins: str) -> str:
    here, counts = by_seed[0], Counter(by_seed)
    share, seeds = counts[here] / len(by_seed), f"{counts[here]} of {len(by_seed)} seeds"
    if share >= HOLDS:
        verdict = "holds"
    elif share >= USUALLY_HOLDS:
        verdict = "usually holds"
    else:
        verdict = "does not hold"
    if not here:
        text = f"There is no winner {subject} in {seeds}"
    elif len(here) > 1:
        text = f"The tie {subject} {verdict}: the same lanes tie in {seeds}"
    else:
        text = f"The lead {subject} {verdict}: {names[here[0]]} {wins} in {seeds}"
        if tied := sum(len(lanes) > 1 and here[0] in lanes for lanes in by_seed):
            text += f" and ties in {tied} more"
    rivals = [lanes for lanes, _ in counts.most_common() if lanes and lanes != here]
    if rivals and share < USUALLY_HOLDS:
        rival = rivals[0]
        who = _all_lanes(names).lower() if len(rival) == len(names) else _listed(names, rival)
        text += f"; {who} {wins if len(rival) == 1 else 'tie'} in {counts[rival]}"
    return text + "."


def _learning(finish: Finish) -> str:
    names, moments = finish.names, finish.moments
    wording, merit = _wording(moments[0].returns.measure), learning_merits(moments)
    best = winners(merit)
    if not best:
        return "No lane did best while learning, since no lane's error is finite."
    figures, decimals = _figures(moments)
    figure = wording.figure.format(fixed(figures[best[0]], decimals))
    if len(best) == len(names):
        return f"{_all_lanes(names)} tied while learning: {_tied_figure(moments[0], figure)}."
    who = _listed(names, best) + (" tied, and" if len(best) > 1 else "")
    text = f"{who} {wording.won} while learning: {figure}"
    second = _runner_up(merit.tolist(), best)
    if second is not None:
        text += f", against {fixed(figures[second], decimals)} for {names[second]}"
    return text + "."


def _tied_figure(moment: Moment, figure: str) -> str:
    """With no winner to describe, the figure has to say what it measures."""
    measure = moment.returns.measure
    starts = {
        SUM_OF_REWARDS: "each earned",
        STEPS: "the steps came to",
        GOAL_SHARE: "each reached the goal",
        RMS_ERROR: "the RMS error was",
    }
    start = starts.get(measure, f"each took {_counted_action(measure)}")
    return f"{start} {figure}"


def _route(result: Result) -> str:
    names, routes, merit = result.finish.names, result.routes, result.route_merits
    world, best = result.finish.moments[0].world, winners(merit)
    if world.action_count == 1:
        return "This world has only one action, so there is no route to find."
    if not best and any(moment.diverged for moment in result.finish.moments):
        return "No lane found a route."
    if not best:
        return (
            f"No lane found a route: no greedy policy reaches the goal{_from_every_start(world)}."
        )
    is_best = np.isin(np.arange(len(names)), best)
    decimals = decimals_to_tell_apart(merit, is_best, world.decimals)

    # Routes that are worth the same can differ in length, and then only the worth is told.
    descriptions = {_describe_route(world, routes[lane]) for lane in best}
    details = f"return {short(merit[best[0]], decimals)}"
    if len(descriptions) == 1:
        details = f"{descriptions.pop()}, {details}"
    second = _runner_up(merit.tolist(), best)
    if second is not None:
        details += f"; next best {short(merit[second], decimals)}"
    who = _all_lanes(names) if len(best) == len(names) else _listed(names, best)
    text = f"{who} {'tied for' if len(best) > 1 else 'found'} the best route ({details})"
    return text + (", as estimated from the recording." if world.is_estimated else ".")


def _from_every_start(world: World) -> str:
    return " from every start" if len(world.starts) > 1 else ""


def _describe_route(world: World, route: Quality) -> str:
    if route.success < 1 - RARE:
        return f"arrives {percent(route.success)} of the time"
    is_exact = world.is_certain and len(world.starts) == 1
    return plural(round(route.steps, 1), "step") + ("" if is_exact else " on average")


def _cost(result: Result) -> str:
    """What the finder of the best route gave up while learning."""
    names, moments = result.finish.names, result.finish.moments
    measure, merit = moments[0].returns.measure, learning_merits(moments)
    learners, finders = winners(merit), winners(result.route_merits)
    if moments[0].world.action_count == 1 or not measure.better or not learners or not finders:
        return ""
    if len(learners) == len(names) or len(finders) == len(names):
        return ""
    if both := tuple(lane for lane in finders if lane in learners):
        return f"That route cost nothing extra: no lane beat {_listed(names, both)} while learning."
    finder, learner = max(finders, key=lambda lane: merit[lane]), learners[0]
    if not np.isfinite(merit[finder]):
        return ""
    did = _wording(measure).behind.format(_gap(moments, learner, finder))
    text = f"The cost: {names[finder]} {did} than {names[learner]}"
    if moments[finder].falls > moments[learner].falls:
        text += f" ({plural(moments[finder].falls, 'fall')} against {moments[learner].falls:,})"
    return text + "."


def _without_route(result: Result) -> str:
    names, moments = result.finish.names, result.finish.moments
    diverged = tuple(lane for lane, moment in enumerate(moments) if moment.diverged)
    lost = tuple(
        lane
        for lane, route in enumerate(result.routes)
        if not route.arrives and lane not in diverged
    )
    sentences = []
    world = moments[0].world
    if lost and world.action_count > 1 and winners(result.route_merits):
        policies, does = ("policy", "does") if len(lost) == 1 else ("policies", "do")
        whose = f"The greedy {policies} of {_listed(names, lost)}"
        sentences.append(f"{whose} {does} not reach the goal{_from_every_start(world)}.")
    if diverged:
        sentences.append(f"The values of {_listed(names, diverged)} diverged.")
    return " ".join(sentences)


def _wording(measure: Measure) -> Wording:
    if measure in _WORDINGS:
        return _WORDINGS[measure]
    action = _counted_action(measure)
    ahead = f"has taken {action} {{}} more times per episode"
    return Wording(f"took {action} most often", "{} times per episode", "", ahead)


def _counted_action(measure: Measure) -> str:
    return measure.title.removeprefix("times an episode takes ")


def _figures(moments: Sequence[Moment]) -> tuple[list[float], int]:
    """Each lane's mean as the sentences give it, and the decimals that it needs."""
    measure = moments[0].returns.measure
    scale = _wording(measure).scale
    figures = scale * np.array([moment.returns.measured_mean for moment in moments])
    is_best = np.isin(np.arange(len(moments)), winners(learning_merits(moments)))
    usual = measure_decimals(measure, moments[0].world) if scale == 1 else 1
    return figures.tolist(), decimals_to_tell_apart(figures, is_best, usual)


def _gap(moments: Sequence[Moment], one: int, other: int) -> str:
    """The gap is between the rounded figures, so that a reader who subtracts them agrees."""
    figures, decimals = _figures(moments)
    return fixed(abs(round(figures[one], decimals) - round(figures[other], decimals)), decimals)


def _runner_up(merit: list[float], best: Winners) -> int | None:
    others = [lane for lane in range(len(merit)) if lane not in best and np.isfinite(merit[lane])]
    return max(others, key=lambda lane: merit[lane], default=None)


def _all_lanes(names: Sequence[str]) -> str:
    return "Both lanes" if len(names) == 2 else f"All {len(names)} lanes"


def _listed(names: Sequence[str], lanes: Winners) -> str:
    *most, last = (names[lane] for lane in lanes)
    return f"{', '.join(most)} and {last}" if most else last
