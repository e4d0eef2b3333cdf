"""Runs an experiment, and holds what it came to as lines of unsmoothed numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property

import numpy as np

from tui_rl.agents.agent import Agent
from tui_rl.arrays import Array
from tui_rl.studies.curves import Curve, curve_of_outcome, measure_curves, measure_runs, program_for
from tui_rl.studies.experiment import Experiment, whole_run_means
from tui_rl.studies.measures import SUM_OF_REWARDS
from tui_rl.studies.outcome import Outcome, Plan
from tui_rl.studies.size import check_size
from tui_rl.studies.study import study
from tui_rl.td.engine import Program


@dataclass(frozen=True, eq=False)
class MeasuredLine:
    """One line of a plot. Its y is NaN where runs have diverged, or have not ended an episode."""

    label: str
    agents: tuple[Agent, ...] = field(repr=False)  # one, or one for each x of a sweep
    measure: str
    runs: int
    x: Array = field(repr=False)
    y: Array = field(repr=False)
    standard_error: Array = field(repr=False)

    @property
    def agent(self) -> Agent:
        return self.agents[0]


@dataclass(frozen=True, eq=False, repr=False)
class MeasuredOutcome(Outcome):
    """An outcome, with the line of the study's measure."""

    label: str
    measure: str
    x: Array
    y: Array
    standard_error: Array


@dataclass(frozen=True, eq=False)
class Findings:
    experiment: Experiment
    curves: Sequence[Curve]
    outcomes: Sequence[Outcome] = ()  # one for each line, if they were asked for

    @cached_property
    def lines(self) -> list[MeasuredLine]:
        experiment = self.experiment
        by_entry = experiment.by_entry(self.curves)
        lines = []
        for entry, label, curves in zip(
            experiment.entries, experiment.labels, by_entry, strict=True
        ):
            if experiment.is_sweep:
                settings = [getattr(agent, experiment.x) for agent in entry.agents]
                has_words = any(isinstance(value, str) for value in settings)
                x = np.array(settings, object if has_words else float)
                y, sd = whole_run_means(curves)
            else:
                x, y, sd = curves[0].x, curves[0].mean, curves[0].sd
            error = sd / np.sqrt(entry.runs)
            measure = experiment.measure.name
            lines.append(MeasuredLine(label, entry.agents, measure, entry.runs, x, y, error))
        return lines

    @property
    def measured_outcomes(self) -> list[MeasuredOutcome]:
        return [
            MeasuredOutcome(
                **{member.name: getattr(outcome, member.name) for member in fields(Outcome)},
                label=line.label,
                measure=line.measure,
                x=line.x,
                y=line.y,
                standard_error=line.standard_error,
            )
            for outcome, line in zip(self.outcomes, self.lines, strict=True)
        ]


def plan_of_outcomes(experiment: Experiment) -> Plan:
    """The experiment must be by episode, and its entries must all be of one size."""
    entry = experiment.entries[0]
    return Plan(experiment.world, entry.runs, entry.length, experiment.seed, experiment.smoothing)


def check_experiment(experiment: Experiment, with_outcomes: bool) -> None:
    if with_outcomes:
        check_size(plan_of_outcomes(experiment), len(experiment.entries))
    experiment.check_size()


def programs_needed(experiment: Experiment) -> list[Program]:
    return list(dict.fromkeys(program_for(plan, agent) for plan, agent in experiment.wanted))


def run_experiment(
    experiment: Experiment,
    with_outcomes: bool = False,
    progress: Callable[[float], object] = lambda share: None,
    threads: int | None = None,
) -> Findings:
    """Outcomes hold the sum of rewards and the greedy policy of every run."""
    check_experiment(experiment, with_outcomes)
    wanted = experiment.wanted
    if not with_outcomes:
        return Findings(experiment, measure_curves(wanted, progress, threads))
    plan = plan_of_outcomes(experiment)
    if experiment.measure == SUM_OF_REWARDS:
        outcomes = study(plan, [agent for _, agent in wanted], progress, threads)
        curve_plan = experiment.plan_of(experiment.entries[0])
        curves = [curve_of_outcome(curve_plan, outcome) for outcome in outcomes]
    else:
        curves, outcomes = measure_runs(wanted, plan, progress, threads)
    return Findings(experiment, curves, outcomes)
