"""A race's lane under many seeds, to tell whether the seed on screen is typical."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tui_rl.agents.agent import Agent
from tui_rl.arrays import Array
from tui_rl.runs.live_measure import live_measure, measurer_for
from tui_rl.runs.moment import Returns
from tui_rl.td import engine
from tui_rl.td.inspection import has_diverged
from tui_rl.td.storage import Storage
from tui_rl.world.model import World

RUNS = 100
_STEPS_BETWEEN_REPORTS = 50_000


class Trial(NamedTuple):
    """Run k has the seed `seed + k`."""

    world: World
    agent: Agent
    seed: int
    episodes: int
    smoothing: int


class FinalPolicy(NamedTuple):
    world: World  # the stage that the run came to
    policy: Array
    has_diverged: bool


class Spread(NamedTuple):
    overall: Array  # [run]: the mean of the measure over its episodes
    episodes: Array
    low: Array  # the 10th percentile of the smoothed curves, at each of those episodes
    high: Array  # the 90th
    policies: tuple[FinalPolicy, ...] = ()  # [run]


def try_seeds(trial: Trial, progress: Callable[[float], object] = lambda share: None) -> Spread:
    """Runs on a background thread. `progress` is given the share done, and may raise to stop."""
    world, algorithm, settings = trial.world, trial.agent.algorithm, trial.agent.settings
    engine.compile_in_background([engine.Program(algorithm, engine.RUN)])
    measurer = measurer_for(world, settings.gamma)
    means, curves, policies = [], [], []
    for run in range(RUNS):
        storage = Storage.new(world, algorithm, settings, trial.seed + run, measurer=measurer)
        while storage.current.episodes < trial.episodes:
            progress((run + storage.current.episodes / trial.episodes) / RUNS)
            stop = int(storage.current.step) + _STEPS_BETWEEN_REPORTS
            engine.learn(algorithm, storage, stop, trial.episodes)
        returns = Returns.of(storage, live_measure(world).shown)
        episodes, curve = returns.smoothed(trial.smoothing)
        means.append(returns.measured_mean)
        curves.append(curve)
        stage, q = world.at(int(storage.current.step)), storage.parts.q
        policies.append(FinalPolicy(stage, q.argmax(axis=1), bool(has_diverged(stage, q))))
    with np.errstate(invalid="ignore"):  # some runs may have diverged
        low, high = np.percentile(curves, [10, 90], axis=0)
    return Spread(np.array(means), episodes, low, high, tuple(policies))
