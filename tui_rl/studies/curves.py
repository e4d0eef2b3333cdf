"""Any measure of many runs, against episode or step.

Only sums over the runs are kept, so memory does not grow with their number. Blocks of runs are
added up in order, so the number of threads cannot change a single bit.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial, reduce
from itertools import islice
from threading import Event
from typing import NamedTuple

import numpy as np

from tui_rl.agents.agent import Agent
from tui_rl.arrays import Array
from tui_rl.studies.blocks import MOST_BLOCK_VALUES, Job, even_size, in_slices, results_in_order
from tui_rl.studies.measures import (
    GREEDY_VALUE,
    RMS_ERROR,
    SUM_OF_REWARDS,
    Measure,
    exact_values,
)
from tui_rl.studies.outcome import Outcome, Plan, edge_of, rank_seeds
from tui_rl.studies.policy_prospects import by_stage, policy_prospects
from tui_rl.studies.running_variance import RunningVariance
from tui_rl.studies.size import check_size, check_total
from tui_rl.studies.smoothing import centred_mean
from tui_rl.studies.summary import Summary, outcome_of_summary, summary_of
from tui_rl.td import engine
from tui_rl.td.inspection import DIVERGED, has_diverged
from tui_rl.td.measuring import Measurements, new_measurements
from tui_rl.td.results import new_results
from tui_rl.td.storage import Storage
from tui_rl.world.model import World

MOST_STEP_POINTS = 10_000
MOST_POLICY_POINTS = 100  # each is an exact evaluation of a policy
RANKED_RUNS = 1_000  # among which the best, median and worst are picked
STEPS_PER_EPISODE = 20  # in a usual episode, for converting a run's length between the two units
_LEAST_BLOCK_LENGTH = 1_000  # episodes or steps in all its runs, so that it is worth a thread


class CurvePlan(NamedTuple):
    """What to measure. Run k has the seed `seed + k`."""

    world: World
    measure: Measure
    runs: int
    length: int  # of a run, in episodes or in steps
    is_by_step: bool = False
    seed: int = 0
    smoothing: int = 1  # the most points in the mean round each point

    @property
    def episodes(self) -> int:
        """The number of episodes in a run, or an estimate of it for judging the study's size."""
        return max(1, self.length // STEPS_PER_EPISODE) if self.is_by_step else self.length

    @property
    def recorded_episodes(self) -> int:
        """The number of episodes whose sums of rewards a run keeps."""
        return 0 if self.is_by_step else self.length

    @property
    def points(self) -> Array:
        """The episodes or steps after which a run is measured, counted from 1."""
        if self.measure == GREEDY_VALUE:
            most_points = MOST_POLICY_POINTS
        elif self.is_by_step:
            most_points = MOST_STEP_POINTS
        else:
            most_points = self.length
        stride = math.ceil(self.length / most_points)
        return np.append(np.arange(stride, self.length, stride), self.length)


class _Sums(NamedTuple):
    """What is kept of some runs' measurements. Those of two blocks can be added together."""

    raw: RunningVariance  # at each point
    smoothed: RunningVariance
    spans: RunningVariance  # of each run's mean over all its points, its early and its late ones
    diverged: int
    first_means: Array  # [run]: the mean over all its points, for the first RANKED_RUNS runs
    summary: Summary | None = None  # if an outcome is wanted

    def plus(self, other: "_Sums") -> "_Sums":
        summary = None
        if self.summary and other.summary:
            summary = self.summary.plus(other.summary)
        return _Sums(
            raw=self.raw.plus(other.raw),
            smoothed=self.smoothed.plus(other.smoothed),
            spans=self.spans.plus(other.spans),
            diverged=self.diverged + other.diverged,
            first_means=np.append(self.first_means, other.first_means)[:RANKED_RUNS],
            summary=summary,
        )


@dataclass(frozen=True, eq=False)
class Curve:
    """NaN stands where there is no mean: a run has diverged, or has not yet ended an episode."""

    plan: CurvePlan = field(repr=False)
    agent: Agent
    x: Array = field(repr=False)
    mean: Array = field(repr=False)
    sd: Array = field(repr=False)  # between runs
    smoothed: Array = field(repr=False)
    smoothed_sd: Array = field(repr=False)
    span_means: Array  # over the whole run, its early points and its late points
    span_sds: Array  # between runs
    diverged: float  # the share of runs whose values did
    ranked_seeds: dict[str, int] = field(repr=False)  # the best, the median and the worst


def program_for(plan: CurvePlan, agent: Agent) -> engine.Program:
    if plan.measure == SUM_OF_REWARDS and not plan.is_by_step:
        return engine.to_study(plan.world, agent.algorithm, agent.settings)
    return engine.Program(agent.algorithm, engine.MEASURED_STUDY)


def check_curves(wanted: Sequence[tuple[CurvePlan, Agent]]) -> None:
    """Refuses what could not finish or fit, whether alone or all together."""
    check_total(
        sum(plan.runs * plan.episodes for plan, _ in wanted),
        sum(MOST_STEP_POINTS if plan.is_by_step else plan.length for plan, _ in wanted),
    )
    for plan, agents in Counter(plan for plan, _ in wanted).items():
        size = Plan(plan.world, plan.runs, plan.episodes, plan.seed)
        check_size(size, agents, keeps_runs=False, is_by_step=plan.is_by_step)


def measure_curves(
    wanted: Sequence[tuple[CurvePlan, Agent]],
    progress: Callable[[float], object] = lambda share: None,
    threads: int | None = None,
) -> list[Curve]:
    """`progress` is called with the share done, and may raise to stop the work."""
    return measure_runs(wanted, None, progress, threads)[0]


def measure_runs(
    wanted: Sequence[tuple[CurvePlan, Agent]],
    outcome_plan: Plan | None,
    progress: Callable[[float], object],
    threads: int | None,
) -> tuple[list[Curve], list[Outcome]]:
    """Returns the curves and, if there is a plan for them, the outcomes of the same runs."""
    check_curves(wanted)
    engine.compile_now(program_for(plan, agent) for plan, agent in wanted)
    blocks = [_blocks_of(plan) for plan, _ in wanted]
    total = sum(plan.runs * plan.length for plan, _ in wanted)
    cached_exact_values = cache(exact_values)

    def jobs() -> Iterator[Job[_Sums]]:
        for (plan, agent), first_seeds in zip(wanted, blocks, strict=True):
            fresh = Storage.new(plan.world, agent.algorithm, agent.settings, 0, buckets=0).frozen()
            exact = np.zeros((1, plan.world.state_count))
            if plan.measure == RMS_ERROR:
                exact = cached_exact_values(plan.world, agent.settings.gamma)
            for first in first_seeds:
                seeds = range(first, min(first + first_seeds.step, first_seeds.stop))
                work = partial(_measure_block, plan, outcome_plan, agent, fresh, exact, seeds)
                yield Job(work, len(seeds) * plan.length)

    curves, outcomes = [], []
    with results_in_order(jobs(), lambda done: progress(done / total), threads) as results:
        for (plan, agent), first_seeds in zip(wanted, blocks, strict=True):
            with np.errstate(all="ignore"):
                sums = reduce(_Sums.plus, islice(results, len(first_seeds)))
            curves.append(_curve(plan, agent, sums))
            if outcome_plan and sums.summary:
                outcomes.append(outcome_of_summary(outcome_plan, agent, sums.summary))
    return curves, outcomes


def curve_of_outcome(plan: CurvePlan, outcome: Outcome) -> Curve:
    """Makes the curve of the sum of rewards by episode, from runs already made."""
    spans = RunningVariance.of(np.stack([outcome.overall, outcome.early, outcome.late], axis=1))
    return Curve(
        plan=plan,
        agent=outcome.agent,
        x=plan.points,
        mean=outcome.mean_return,
        sd=outcome.sd,
        smoothed=outcome.smoothed,
        smoothed_sd=outcome.smoothed_sd,
        span_means=spans.mean,
        span_sds=spans.sd,
        diverged=outcome.diverged,
        ranked_seeds=outcome.ranked_seeds,
    )


def _blocks_of(plan: CurvePlan) -> range:
    """Returns the first seed of each block. The size of a block depends on the plan alone."""
    values_per_run = len(plan.points)
    if plan.measure == GREEDY_VALUE:
        values_per_run *= plan.world.state_count  # each point is a whole policy
    largest_table = max(values_per_run, plan.world.state_count, plan.recorded_episodes)
    runs_in_cache = MOST_BLOCK_VALUES // largest_table
    # A small study needs threads too, so it is cut into about four blocks.
    runs_per_thread = max(plan.runs // 4, _LEAST_BLOCK_LENGTH // plan.length)
    size = even_size(min(runs_in_cache, runs_per_thread))
    return range(plan.seed, plan.seed + plan.runs, size)


def _measure_block(
    plan: CurvePlan,
    outcome_plan: Plan | None,
    agent: Agent,
    fresh: Storage,
    exact: Array,
    seeds: range,
    stop: Event,
) -> _Sums:
    program, measure = program_for(plan, agent), plan.measure
    results = new_results(seeds, plan.recorded_episodes, fresh.parts.q.shape)
    if program.kind == engine.MEASURED_STUDY:
        block = new_measurements(
            len(seeds), measure.code, plan.is_by_step, plan.points, measure.pair, exact
        )
        in_slices(engine.Block(program, fresh, results, block).work, stop)
        values = block.values
        if measure == GREEDY_VALUE and not stop.is_set():
            values = _greedy_values(plan.world, agent.settings.gamma, block)
    else:
        in_slices(engine.Block(program, fresh, results).work, stop)
        values = results.returns
    with np.errstate(all="ignore"):
        if measure == RMS_ERROR:
            values[~(values < DIVERGED)] = np.nan
        sums = _sums_of(plan, values, int(has_diverged(plan.world, results.q).sum()))
    if outcome_plan:
        return sums._replace(summary=summary_of(outcome_plan, results))
    return sums


def _sums_of(plan: CurvePlan, values: Array, diverged: int) -> _Sums:
    raw = smoothed = RunningVariance.of(values)
    # Against step, a run's measure of an episode is NaN until its first episode has ended.
    may_begin_with_nan = plan.is_by_step and plan.measure.is_of_episode
    if plan.smoothing > 1 and not may_begin_with_nan:
        smoothed = RunningVariance.of(centred_mean(values, plan.smoothing))
    edge = edge_of(values.shape[1])
    spans = (values, values[:, :edge], values[:, -edge:])
    if may_begin_with_nan:
        means = [np.nansum(span, axis=1) / (~np.isnan(span)).sum(axis=1) for span in spans]
    else:
        means = [span.mean(axis=1) for span in spans]
    return _Sums(raw, smoothed, RunningVariance.of(np.stack(means, axis=1)), diverged, means[0])


def _greedy_values(world: World, gamma: float, block: Measurements) -> Array:
    """Evaluates each policy in the world as it stood at the time, within its step cap."""
    values = np.zeros(block.values.shape)
    for stage, is_in_stage in by_stage(world, block.values):
        policies, policy_index = np.unique(block.policies[is_in_stage], axis=0, return_inverse=True)
        by_start = policy_prospects(stage, policies, gamma).value
        values[is_in_stage] = (by_start @ stage.start_chances)[policy_index.ravel()]
    return values


def _curve(plan: CurvePlan, agent: Agent, sums: _Sums) -> Curve:
    is_less_better = plan.measure.better < 0
    scores = -sums.first_means if is_less_better else sums.first_means
    # A run with no mean has diverged or never ended an episode. Sorting would put NaN on top.
    scores = np.where(np.isnan(scores), -np.inf, scores)
    with np.errstate(all="ignore"):
        return Curve(
            plan=plan,
            agent=agent,
            x=plan.points,
            mean=sums.raw.mean,
            sd=sums.raw.sd,
            smoothed=sums.smoothed.mean,
            smoothed_sd=sums.smoothed.sd,
            span_means=sums.spans.mean,
            span_sds=sums.spans.sd,
            diverged=sums.diverged / plan.runs,
            ranked_seeds=rank_seeds(scores, plan.seed),
        )
