"""Chooses the view for a world."""

from typing import cast

from tui_rl.ui.views.base import View
from tui_rl.ui.views.grid import GridView
from tui_rl.world.grid import GridWorld
from tui_rl.world.model import World


def fit_view(world: World, width: int, height: int, focus: int, numbered: bool = True) -> View:
    return GridView(cast(GridWorld, world), width, height, focus, numbered)


def beside(world: World, state: int, direction: int) -> int:
    return cast(GridWorld, world).beside(state, direction)
