"""Many runs of many settings, on all cores.

Runs are trained in blocks whose size depends on the plan alone, and blocks are added up in order,
so the number of threads cannot change a single bit.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import islice
from threading import Event
from typing import NamedTuple

import numpy as np

from tui_rl.agents.agent import Agent
from tui_rl.arrays import Array
from tui_rl.studies.blocks import Job, in_slices, results_in_order
from tui_rl.studies.outcome import Outcome, Plan
from tui_rl.studies.running_variance import RunningVariance
from tui_rl.studies.size import check_size
from tui_rl.studies.smoothing import centred_mean
from tui_rl.td import engine
from tui_rl.td.inspection import has_diverged
from tui_rl.td.results import Results, new_results
from tui_rl.td.storage import Storage
from tui_rl.world.model import World


class Summary(NamedTuple):
    """Of some blocks of runs."""

    steps: int
    raw: RunningVariance
    smoothed: RunningVariance
    by_run: list[tuple[Array, ...]]  # for each block, as in Outcome from `overall` on

    def plus(self, other: "Summary") -> "Summary":
        return Summary(
            self.steps + other.steps,
            self.raw.plus(other.raw),
            self.smoothed.plus(other.smoothed),
            self.by_run + other.by_run,
        )


def usual_episodes(world: World) -> int:
    return min(world.defaults.episodes, world.defaults.study_episodes)


def usual_smoothing(episodes: int) -> int:
    if episodes < 100:
        return 1
    return max(20, episodes // 100)


def programs_for(plan: Plan, agents: Sequence[Agent]) -> list[engine.Program]:
    return [engine.to_study(plan.world, agent.algorithm, agent.settings) for agent in agents]


def study(
    plan: Plan,
    agents: Sequence[Agent],
    progress: Callable[[float], object] = lambda share: None,
    threads: int | None = None,
) -> list[Outcome]:
    """`progress` is called with the share done, and may raise to stop the study."""
    check_size(plan, len(agents))
    programs = programs_for(plan, agents)
    engine.compile_now(programs)
    seeds, size = range(plan.seed, plan.seed + plan.runs), _block_size(plan)
    parts = [seeds[first : first + size] for first in range(0, plan.runs, size)]

    def job(program: engine.Program, fresh: Storage, part: range) -> Job[Summary]:
        results = new_results(part, plan.episodes, fresh.parts.q.shape)
        work = partial(_train, plan, program, fresh, results)
        return Job(work, results.returns.size, lambda: int(results.counts.episodes))

    def jobs() -> Iterator[Job[Summary]]:
        for agent, program in zip(agents, programs, strict=True):
            fresh = Storage.new(plan.world, agent.algorithm, agent.settings, 0, buckets=0).frozen()
            yield from (job(program, fresh, part) for part in parts)

    total = len(agents) * plan.runs * plan.episodes
    with results_in_order(jobs(), lambda done: progress(done / total), threads) as blocks:
        return [
            outcome_of_summary(plan, agent, reduce(Summary.plus, islice(blocks, len(parts))))
            for agent in agents
        ]


def _block_size(plan: Plan) -> int:
    """Even, since runs go in pairs; long enough to be worth a thread; small enough to cache."""
    wanted = max(10_000 // plan.episodes, plan.runs // 32)
    fits = min(50_000 // plan.episodes, 50_000 // plan.world.state_count)
    shared_out = (plan.runs + 7) // 8 * 2  # a small study of a slow algorithm needs threads too
    return max(2, min(wanted, fits, shared_out) // 2 * 2)


def _train(
    plan: Plan, program: engine.Program, fresh: Storage, results: Results, stop: Event
) -> Summary:
    in_slices(engine.Block(program, fresh, results).work, stop)
    return summary_of(plan, results)


def summary_of(plan: Plan, results: Results) -> Summary:
    returns = results.returns
    raw = RunningVariance.of(returns)
    curves = centred_mean(returns, plan.smoothing) if plan.smoothing > 1 else returns
    smoothed = raw if curves is returns else RunningVariance.of(curves)
    spans = (returns, returns[:, : plan.edge], returns[:, -plan.edge :])
    by_run = (
        *(span.mean(axis=1) for span in spans),
        results.falls,
        results.steps,
        has_diverged(plan.world, results.q),
        results.q.argmax(axis=2).astype(np.uint8),
        curves[:, plan.sampled_episodes],
    )
    return Summary(int(results.steps.sum()), raw, smoothed, [by_run])


def outcome_of_summary(plan: Plan, agent: Agent, summary: Summary) -> Outcome:
    steps, raw, smoothed, by_run = summary
    curves = [part for s in (raw, smoothed) for part in (s.total / s.runs, s.sd)]
    return Outcome(plan, agent, steps, *curves, *map(np.concatenate, zip(*by_run, strict=True)))
