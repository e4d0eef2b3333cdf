"""Evaluates many runs' greedy policies exactly, each in the world as it stood at the time."""

from collections.abc import Iterator

import numpy as np

from tui_rl.arrays import Array
from tui_rl.studies.certain_prospects import certain_prospects, has_one_path_from_each_state
from tui_rl.world.model import World
from tui_rl.world.routes import Prospects, prospects

_NODES_AT_ONCE = 600_000  # bounds the memory that an evaluation takes


def by_stage(world: World, steps: Array) -> Iterator[tuple[World, Array]]:
    """Yields each stage in which some of `steps` were taken, with a mask of those steps."""
    stage_at = np.searchsorted([stage.after for stage in world.stages], steps) - 1
    for index in np.unique(stage_at):
        yield world.stages[index].world, stage_at == index


def policy_prospects(stage: World, policies: Array, gamma: float) -> Prospects:
    """The same as `routes.prospects`, by the quicker way where there is one, and in batches."""
    is_quick = has_one_path_from_each_state(stage)
    evaluate = certain_prospects if is_quick else prospects
    nodes_per_policy = stage.state_count * (1 if is_quick else len(stage.starts))
    batch_size = max(1, _NODES_AT_ONCE // nodes_per_policy)
    batches = [
        evaluate(stage, policies[first : first + batch_size], gamma)
        for first in range(0, len(policies), batch_size)
    ]
    return Prospects(*map(np.concatenate, zip(*batches, strict=True)))
