"""What many runs of one setting came to."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tui_rl.agents.agent import Agent
from tui_rl.arrays import Array
from tui_rl.slow_imports import load
from tui_rl.studies.policy_prospects import by_stage, policy_prospects
from tui_rl.world import solver
from tui_rl.world.model import World
from tui_rl.world.routes import Prospects

EDGE = 100  # episodes that count as early, and as late


class Plan(NamedTuple):
    """What the settings of a study share. Run k has the seed `seed + k`."""

    world: World
    runs: int
    episodes: int
    seed: int = 0
    smoothing: int = 1  # the most episodes in the mean round each episode

    @property
    def edge(self) -> int:
        return edge_of(self.episodes)


class Estimate(NamedTuple):
    mean: float
    standard_error: float  # NaN for a single run
    margin: float  # half the 95% interval


class Greedy(NamedTuple):
    """How the final greedy policies do, exactly."""

    success: float  # share of their episodes that reach a goal within the step cap
    steps: Array  # [start]: mean length of those episodes
    gap: float  # nine runs in ten are within this of the best possible sum of rewards

    @property
    def failing(self) -> float:
        return 1 - self.success


@dataclass(frozen=True, eq=False)
class Outcome:
    plan: Plan = field(repr=False)
    agent: Agent
    steps: int
    mean_return: Array  # [episode]
    sd: Array  # [episode]: between runs
    smoothed: Array  # [episode]: the mean of the runs' smoothed curves
    smoothed_sd: Array
    overall: Array  # [run]: mean return
    early: Array  # [run]
    late: Array  # [run]
    falls: Array  # [run]
    run_steps: Array  # [run]
    has_diverged: Array  # [run]: its values have
    policies: Array  # [run, state]: the greedy action at the end

    def __repr__(self) -> str:
        size = f"{self.plan.runs} runs of {self.plan.episodes} episodes"
        means = f"early {self.early.mean():.4g}, late {self.late.mean():.4g}"
        return f"<{self.agent.spec}: {size}, mean return {self.overall.mean():.4g}, {means}>"

    @property
    def margin(self) -> Array:
        """[episode]: half the 95% interval of mean_return."""
        return _margin(self.sd, self.plan.runs)

    @property
    def smoothed_margin(self) -> Array:
        return _margin(self.smoothed_sd, self.plan.runs)

    @property
    def diverged(self) -> float:
        """The share of runs whose values diverged."""
        return float(self.has_diverged.mean())

    @property
    def seeds(self) -> range:
        return range(self.plan.seed, self.plan.seed + self.plan.runs)

    @cached_property
    def ranked_seeds(self) -> dict[str, int]:
        """The seeds of the best, the median and the worst run, by mean return."""
        return rank_seeds(self.overall, self.plan.seed)

    @cached_property
    def prospects(self) -> Prospects:
        """Evaluates each run's final greedy policy, in the world as it stood at the end."""
        world = self.plan.world
        found = np.zeros((len(Prospects._fields), self.plan.runs, len(world.starts)))
        gamma = self.agent.settings.gamma
        for stage, runs in by_stage(world, self.run_steps):
            found[:, runs] = policy_prospects(stage, self.policies[runs], gamma)
        return Prospects(*found)

    @cached_property
    def greedy(self) -> Greedy:
        found, world = self.prospects, self.plan.world
        arrives = found.success > 0
        with np.errstate(invalid="ignore"):
            steps = (np.where(arrives, found.steps, 0) * found.success).sum(axis=0)
            steps /= found.success.sum(axis=0)
        success = found.success.mean(axis=0) @ world.start_chances
        return Greedy(float(success), steps, self._gap())

    def _gap(self) -> float:
        """How far below the best nine greedy policies in ten stay."""
        found, world = self.prospects, self.plan.world

        def of_nine_in_ten(gaps: Array) -> float:
            # A mean would be ∞ as soon as one run in a hundred failed.
            return float(np.percentile(gaps @ world.start_chances, 90, method="higher"))

        gaps = np.zeros(found.total.shape)
        if not world.only_goal_pays:
            # A quick end in a hole, or idling until a short cap, could earn more than arriving.
            gaps[(found.success <= 0) & ~np.isin(world.starts, world.stranded_starts)] = np.inf
        if of_nine_in_ten(gaps) == np.inf:
            return np.inf  # whatever the best is, which in a large world is slow to find
        for stage, runs in by_stage(world, self.run_steps):
            gaps[runs] += np.maximum(solver.best_sums(stage) - found.total[runs], 0)
        return of_nine_in_ten(gaps)


def edge_of(points: int) -> int:
    """How many of a run's points count as early, and as late."""
    return min(EDGE, max(1, points // 2))


def rank_seeds(scores: Array, first_seed: int) -> dict[str, int]:
    """The seeds of the best, the median and the worst run. A higher score is better."""
    order = np.argsort(scores, kind="stable")
    ranks = {"best": -1, "median": len(order) // 2, "worst": 0}
    return {name: first_seed + int(order[rank]) for name, rank in ranks.items()}


def estimate(by_run: Array) -> Estimate:
    runs = len(by_run)
    sd = by_run.std(ddof=1) if runs > 1 else np.nan
    return Estimate(float(by_run.mean()), float(sd / np.sqrt(runs)), float(_margin(sd, runs)))


def _margin(sd: Any, runs: int) -> Any:
    """Student's t interval, widened because returns are skewed.

    A few runs do far worse than the rest, and a small sample often has none of them. The plain
    interval then covers the true mean only 78% of the time, for 25-step SARSA with 10 runs.
    """
    widening = 1 + 20 / runs
    return widening * load("scipy.special").stdtrit(runs - 1, 0.975) * sd / np.sqrt(runs)
