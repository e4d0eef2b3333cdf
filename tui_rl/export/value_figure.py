"""Draws a `ValuePicture` in the way that suits its world."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tui_rl.arrays import Array
from tui_rl.export.grid_figure import draw_grid, grid_inches
from tui_rl.export.style import new_figure, pyplot_axes, set_heading
from tui_rl.export.table_figure import LINE_INCHES, draw_line, draw_table, table_inches
from tui_rl.export.taxi_figure import TAXI_INCHES, draw_taxi
from tui_rl.export.value_picture import ValuePicture
from tui_rl.world.grid import GridWorld
from tui_rl.world.model import World

_LEAST_WIDTH = 3.2  # in inches, so that a heading fits
_MARGINS = (1.35, 1.4)  # for the heading, the ticks and the key


def panel_inches(world: World) -> tuple[float, float]:
    """Returns the room that the world's picture needs, with its heading, ticks and key."""
    if isinstance(world, GridWorld):
        width, height = grid_inches(world)
    elif world.view == "taxi":
        width, height = TAXI_INCHES
    elif world.action_count == 1:
        width, height = LINE_INCHES
    else:
        width, height = table_inches(world)
    return max(width, _LEAST_WIDTH) + _MARGINS[0], height + _MARGINS[1]


def draw_values(axes: Axes, picture: ValuePicture) -> None:
    world = picture.world
    details = [picture.details, picture.paths_text]
    set_heading(axes, picture.title, details)
    axes.set_anchor("NW")
    if isinstance(world, GridWorld):
        draw_grid(axes, picture, world)
    elif world.view == "taxi":
        draw_taxi(axes, picture)
    elif world.action_count == 1:
        draw_line(axes, picture)
    else:
        draw_table(axes, picture)


def value_figure(picture: ValuePicture) -> Figure:
    figure = new_figure(*panel_inches(picture.world))
    draw_values(figure.subplots(), picture)
    return figure


def plot_values(picture: ValuePicture, axes: Axes | None) -> Axes:
    axes = axes or pyplot_axes(*panel_inches(picture.world))
    draw_values(axes, picture)
    return axes


def drawn_numbers(picture: ValuePicture) -> Array:
    """Returns the numbers that the picture's scale must cover."""
    world = picture.world
    if world.action_count > 1 and world.view not in ("grid", "taxi"):
        return picture.q[picture.is_known].ravel()
    exact = np.zeros(0) if picture.exact_values is None else picture.exact_values
    return np.append(picture.values[picture.is_known], exact)
