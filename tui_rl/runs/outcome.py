"""What many runs of one setting came to."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tui_rl.slow_imports import load
from tui_rl.td.agent import Agent
from tui_rl.world import solver
from tui_rl.world.dynamics import Array
from tui_rl.world.model import World
from tui_rl.world.routes import Prospects, prospects

EDGE = 100  # episodes that count as early, and as late


class Plan(NamedTuple):
    """What the settings of a study share. Run k has the seed `seed + k`."""

    world: World
    runs: int
    episodes: int
    seed: int = 0
    smoothing: int = 1  # episodes in each run's rolling mean

    @property
    def edge(self) -> int:
        return min(EDGE, max(1, self.episodes // 2))


class Estimate(NamedTuple):
    mean: float
    margin: float  # half the 95% interval; NaN for a single run


class Greedy(NamedTuple):
    """How the final greedy policies do, exactly."""

    steps: Array  # [start]: mean length of the paths that reach a goal
    failing: float  # share of runs in which the path from some start never does
    gap: float  # optimal value less the policy's, over the paths that reach a goal


@dataclass(frozen=True, eq=False)
class Outcome:
    plan: Plan = field(repr=False)
    agent: Agent
    steps: int
    mean_return: Array  # [episode]
    sd: Array  # [episode]: between runs
    smoothed: Array  # [episode]: the mean of the runs' rolling means
    smoothed_sd: Array
    overall: Array  # [run]: mean return
    early: Array  # [run]
    late: Array  # [run]
    falls: Array  # [run]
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
    def seeds(self) -> range:
        return range(self.plan.seed, self.plan.seed + self.plan.runs)

    @cached_property
    def ranked_seeds(self) -> dict[str, int]:
        """By mean return over the whole run."""
        order = np.argsort(self.overall, kind="stable")
        ranks = {"best": -1, "median": len(order) // 2, "worst": 0}
        return {name: self.seeds[order[rank]] for name, rank in ranks.items()}

    @cached_property
    def prospects(self) -> Prospects:
        """Of each run's final greedy policy."""
        world = self.plan.world
        each = max(1, 150_000 // (len(world.cells) * len(world.starts)))
        parts = [
            prospects(world, self.policies[first : first + each], self.agent.gamma)
            for first in range(0, self.plan.runs, each)
        ]
        return Prospects(*map(np.concatenate, zip(*parts, strict=True)))

    @cached_property
    def greedy(self) -> Greedy:
        found = self.prospects
        works = np.isfinite(found.steps) & (found.success > 1e-9)
        with np.errstate(invalid="ignore"):
            gaps = solver.best_returns(self.plan.world, self.agent.gamma) - found.value
            steps = np.where(works, found.steps, 0).sum(axis=0) / works.sum(axis=0)
            gap = gaps[works].sum() / works.sum()
        return Greedy(steps, float(1 - works.all(axis=1).mean()), float(gap))


def estimate(by_run: Array) -> Estimate:
    sd = by_run.std(ddof=1) if len(by_run) > 1 else np.nan
    return Estimate(float(by_run.mean()), float(_margin(sd, len(by_run))))


def _margin(sd: Any, runs: int) -> Any:
    """Student's t interval."""
    return load("scipy.special").stdtrit(runs - 1, 0.975) * sd / np.sqrt(runs)
