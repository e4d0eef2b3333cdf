"""Allocates learners, and copies them for checkpoints."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tui_rl.td.agent import Agent
from tui_rl.td.loop import begin_episode
from tui_rl.td.luck import draw
from tui_rl.td.rules import N_STEP_SARSA
from tui_rl.td.scores import BUCKETS, LATEST
from tui_rl.td.state import NO_ACTION, Batch, Learner, Pending, Progress, Score, tables_of
from tui_rl.world.dynamics import dynamics
from tui_rl.world.model import ACTIONS, World


def new_batch(
    world: World, agent: Agent, seeds: Sequence[int], buckets: int, latest: int = 1
) -> Batch:
    runs, table = len(seeds), (len(seeds), len(world.cells), len(ACTIONS))
    now = Progress.array(runs)
    with np.errstate(over="ignore"):
        scrambled = draw(np.array(seeds, np.uint64), 1)
        now["step_key"], now["start_key"] = draw(scrambled, 1), draw(scrambled, 2)
    now["forced"] = NO_ACTION
    return Batch(
        agent.for_loop,
        now,
        np.zeros(table),
        np.zeros(table, np.int64),
        np.empty((2, _window_size(world, agent.rule)), Pending.dtype),
        Score.array(runs, buckets),
        Score.array(runs, latest),
    )


def new_learner(world: World, agent: Agent, seed: int) -> Learner:
    batch = new_batch(world, agent, [seed], BUCKETS, LATEST)
    learner = Learner(batch.agent, batch.now[0], *tables_of(batch, 0))
    with np.errstate(over="ignore"):
        begin_episode(dynamics(world), learner, draw(learner.now.step_key, 0))
    return learner


def frozen(learner: Learner) -> Learner:
    """A copy to keep. Its window holds only the waiting pairs, so thaw it before it runs."""
    waiting = learner.window[learner.now.oldest : learner.now.episode_step]
    return Learner(learner.agent, *map(_copy, learner._replace(window=waiting)[1:]))


def thawed(kept: Learner, world: World) -> Learner:
    window = np.empty(_window_size(world, kept.agent.rule), Pending.dtype)
    window[kept.now.oldest : kept.now.oldest + len(kept.window)] = kept.window
    return Learner(kept.agent, *map(_copy, kept[1:]))._replace(window=window)


def _window_size(world: World, rule: int) -> int:
    return world.max_steps if rule == N_STEP_SARSA else 0


def _copy(part: Any) -> Any:
    """Through raw bytes, because NumPy copies records field by field, ten times slower."""
    array = np.atleast_1d(part)
    copy = array.view(np.uint8).copy().view(part.dtype)
    return copy if part.ndim else copy[0]
