"""Reduces blocks of runs to what an `Outcome` needs, so that their tables can be dropped."""

from typing import NamedTuple

import numpy as np

from tui_rl.agents.agent import Agent
from tui_rl.arrays import Array
from tui_rl.studies.outcome import Outcome, Plan
from tui_rl.studies.running_variance import RunningVariance
from tui_rl.studies.smoothing import centred_mean
from tui_rl.td.inspection import has_diverged
from tui_rl.td.results import Results


class _ByRun(NamedTuple):
    """One block's part of those arrays of `Outcome` that have an item for each run."""

    overall: Array
    early: Array
    late: Array
    falls: Array
    run_steps: Array
    has_diverged: Array
    policies: Array


class Summary(NamedTuple):
    """What is kept of some blocks of runs."""

    steps: int
    raw: RunningVariance
    smoothed: RunningVariance
    blocks: list[_ByRun]

    def plus(self, other: "Summary") -> "Summary":
        return Summary(
            self.steps + other.steps,
            self.raw.plus(other.raw),
            self.smoothed.plus(other.smoothed),
            self.blocks + other.blocks,
        )


def summary_of(plan: Plan, results: Results) -> Summary:
    returns = results.returns
    raw = smoothed = RunningVariance.of(returns)
    if plan.smoothing > 1:
        smoothed = RunningVariance.of(centred_mean(returns, plan.smoothing))
    by_run = _ByRun(
        overall=returns.mean(axis=1),
        early=returns[:, : plan.edge].mean(axis=1),
        late=returns[:, -plan.edge :].mean(axis=1),
        falls=results.falls,
        run_steps=results.steps,
        has_diverged=has_diverged(plan.world, results.q),
        policies=results.q.argmax(axis=2).astype(np.uint8),
    )
    return Summary(int(results.steps.sum()), raw, smoothed, [by_run])


def outcome_of_summary(plan: Plan, agent: Agent, summary: Summary) -> Outcome:
    by_run = {
        name: np.concatenate([getattr(block, name) for block in summary.blocks])
        for name in _ByRun._fields
    }
    return Outcome(
        plan=plan,
        agent=agent,
        steps=summary.steps,
        mean_return=summary.raw.mean,
        sd=summary.raw.sd,
        smoothed=summary.smoothed.mean,
        smoothed_sd=summary.smoothed.sd,
        **by_run,
    )
