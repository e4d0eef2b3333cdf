"""Remembers the latest studies, so that screens and lessons share them."""

from collections.abc import Callable, Sequence

from tui_rl.agents.agent import Agent
from tui_rl.studies.curves import Curve, CurvePlan, curve_of_outcome, measure_curves, program_for
from tui_rl.studies.experiment import EPISODE, Experiment
from tui_rl.studies.findings import Findings, plan_of_outcomes
from tui_rl.studies.measures import SUM_OF_REWARDS
from tui_rl.studies.outcome import Outcome, Plan
from tui_rl.studies.study import programs_for, study
from tui_rl.td import engine

MOST_OUTCOMES = 120
MOST_KEPT_RUNS = 10_000  # an outcome needs memory for each run, and a curve does not
MOST_CURVES = 2_000
MOST_POINTS = 4_000_000  # of all the curves together: about 160 MB

# Each is replaced and never changed, since several threads read it.
_outcomes: dict[tuple[Plan, Agent], Outcome] = {}
_curves: dict[tuple[CurvePlan, Agent], Curve] = {}


def findings_of(experiment: Experiment, progress: Callable[[float], object]) -> Findings:
    """Call it in a background thread. Curves of the sum of rewards come with outcomes."""
    wanted = experiment.wanted
    if not _has_outcomes(experiment):
        return Findings(experiment, _curves_of(wanted, progress))
    outcomes: list[Outcome] = []

    def report(share: float) -> None:
        progress((len(outcomes) + share) / len(wanted))

    for _, agent in wanted:
        outcomes.append(outcome_of(plan_of_outcomes(experiment), agent, report))
    curve_plan = experiment.plan_of(experiment.entries[0])
    curves = [curve_of_outcome(curve_plan, outcome) for outcome in outcomes]
    return Findings(experiment, curves, outcomes)


def _has_outcomes(experiment: Experiment) -> bool:
    return (
        experiment.measure == SUM_OF_REWARDS
        and experiment.x == EPISODE
        and len({(entry.runs, entry.length) for entry in experiment.entries}) == 1
        and experiment.entries[0].runs <= MOST_KEPT_RUNS
    )


def outcome_of(
    plan: Plan, agent: Agent, progress: Callable[[float], object] = lambda share: None
) -> Outcome:
    """Call it in a background thread."""
    global _outcomes
    outcome = _outcomes.get((plan, agent))
    if outcome is None:
        engine.compile_in_background(programs_for(plan, [agent]))
        (outcome,) = study(plan, [agent], progress)
        # These are slow the first time, so they are worked out here and not during a frame.
        _ = outcome.greedy, outcome.margin
        oldest_first = [*_outcomes.items(), ((plan, agent), outcome)]
        _outcomes = dict(oldest_first[-MOST_OUTCOMES:])
    return outcome


def _curves_of(
    wanted: Sequence[tuple[CurvePlan, Agent]], progress: Callable[[float], object]
) -> list[Curve]:
    """Only the curves that are not remembered are measured."""
    known = _curves
    found = {key: known[key] for key in wanted if key in known}
    missing = [key for key in dict.fromkeys(wanted) if key not in found]
    if missing:
        engine.compile_in_background(dict.fromkeys(program_for(*key) for key in missing))
        found.update(zip(missing, measure_curves(missing, progress), strict=True))
    _remember(found)
    return [found[key] for key in wanted]


def _remember(latest: dict[tuple[CurvePlan, Agent], Curve]) -> None:
    global _curves
    kept: dict[tuple[CurvePlan, Agent], Curve] = {}
    points = 0
    for key, curve in [*latest.items(), *_curves.items()]:
        if key in kept:
            continue
        points += len(curve.x)
        if points > MOST_POINTS or len(kept) == MOST_CURVES:
            break
        kept[key] = curve
    _curves = kept
