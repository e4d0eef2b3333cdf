"""Chooses the view for a world, and moves the cursor about in it."""

from collections.abc import Sequence

from tui_rl.ui.views.base import View
from tui_rl.ui.views.cards import CardsView
from tui_rl.ui.views.chain import ChainView
from tui_rl.ui.views.grid import GridView
from tui_rl.ui.views.links import chain_of
from tui_rl.ui.views.listing import ListView
from tui_rl.ui.views.row import RowView, row_order
from tui_rl.ui.views.taxi import TaxiView, street_beside
from tui_rl.world.grid import OFFSETS, GridWorld
from tui_rl.world.model import World

_LIST_JUMP = 10  # states, for a move of the cursor to the left or the right


def fit_view(world: World, width: int, height: int, focus: int, numbered: bool = True) -> View:
    """`focus` is the state to keep in view. `numbered` is for a grid's rows and columns."""
    if isinstance(world, GridWorld):
        # An estimated grid's cells keep their own coordinates, which may run another way.
        return GridView(world, width, height, focus, numbered and not world.is_estimated)
    if world.view == "row":
        return RowView(world, width, height, focus)
    if world.view == "taxi":
        return TaxiView(world, width, height, focus)
    if world.view == "diagram":
        chain = chain_of(world)
        if chain and ChainView.fits(world, width, height):
            return ChainView(world, chain, width, height)
        return CardsView(world, width, height, focus)
    return ListView(world, width, height, focus)


def beside(world: World, state: int, direction: int) -> int:
    """Returns the state to which the cursor moves. `direction` is one of a grid's four actions."""
    if isinstance(world, GridWorld):
        return world.beside(state, direction)
    if world.view == "taxi":
        return street_beside(state, direction)
    down, across = OFFSETS[direction]
    order: Sequence[int] = range(world.state_count)
    if world.view == "row":
        order = list(dict.fromkeys([*row_order(world), *order]))
    elif world.view == "general":
        across *= _LIST_JUMP
    elif chain := chain_of(world):
        order = chain.states
    place = order.index(state) + down + across
    return order[min(max(place, 0), len(order) - 1)]
