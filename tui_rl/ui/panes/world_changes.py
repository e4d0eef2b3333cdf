"""Points out that a world has changed during the run, and where."""

import numpy as np

from tui_rl.ui.panes.activity import MOST_MARKS, Tag
from tui_rl.ui.views.scene import Scene
from tui_rl.world.model import World

RECENT = 50  # steps for which a change stays lit


def stage_number(world: World, step: int) -> int:
    """Returns the number of the stage in which that step is taken, counted from 0."""
    return sum(after < step for after, _ in world.stages[1:])


def add_changed_walls(scene: Scene, world: World, step: int) -> None:
    if _is_recent(world, step):
        before = world.stages[stage_number(world, step) - 1].world
        for state in np.flatnonzero(before.stands != scene.world.stands)[:MOST_MARKS].tolist():
            is_open = scene.world.stands[state]
            scene.mark(state, tint="good" if is_open else "warn", strength=0.5)


def change_tags(world: World, step: int) -> list[Tag]:
    return [("walls changed", "accent")] if _is_recent(world, step) else []


def _is_recent(world: World, step: int) -> bool:
    number = stage_number(world, step)
    return number > 0 and step <= world.stages[number].after + RECENT
