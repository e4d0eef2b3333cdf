"""Draws one trip of Gymnasium's Taxi: the streets before the passenger is picked up, and after."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from tui_rl.arrays import Array
from tui_rl.export import value_cells as cells
from tui_rl.export.grid_figure import draw_policy, write_values
from tui_rl.export.style import palette_of
from tui_rl.export.value_picture import ValuePicture
from tui_rl.paint.palette import series_role
from tui_rl.world.taxi import EAST, IN_TAXI, NORTH, PICK_UP, SIDE, SOUTH, STANDS, STATE_SHAPE, WEST

_COLUMNS = 2 * SIDE + 1  # two maps, and a gap
_STATES = np.arange(np.prod(STATE_SHAPE)).reshape(STATE_SHAPE)
_PLACE_NAMES = (*(stand.letter for stand in STANDS), "the taxi")  # by the passenger's number
TAXI_INCHES = (6.2, 6.2 * SIDE / _COLUMNS)


def draw_taxi(axes: Axes, picture: ValuePicture) -> None:
    colours = palette_of(axes).colours
    _, _, passenger, destination = np.unravel_index(picture.starts[0], _STATES.shape)
    middles = np.full((_STATES.size, 2), np.nan)
    rows, columns = np.indices((SIDE, SIDE))
    for left, passenger_place in ((0, passenger), (SIDE + 1, IN_TAXI)):
        states = _STATES[:, :, passenger_place, destination]
        middles[states] = np.stack([columns + left, rows], axis=-1)
        _draw_streets(axes, picture, states, left)

    is_shown = np.isfinite(middles[:, 0])
    values = np.where(picture.is_known & is_shown, picture.values, np.nan)
    limits = picture.range_of(values)
    scale = cells.value_scale(axes, limits)
    table = np.full((SIDE, _COLUMNS), np.nan)
    x, y = middles[is_shown].astype(int).T
    table[y, x] = values[is_shown]
    backgrounds = scale.to_rgba(table)
    backgrounds[np.isnan(table) & (np.arange(_COLUMNS) != SIDE)] = cells.unknown_colour(axes)
    cells.draw_cells(axes, backgrounds, has_gaps=True)
    captions = [
        f"fetching the passenger from {_PLACE_NAMES[passenger]}",
        f"taking the passenger to {_PLACE_NAMES[destination]}",
    ]
    axes.set_xticks([SIDE // 2, SIDE + 1 + SIDE // 2], captions, fontsize=9)
    axes.tick_params(pad=6)
    axes.set_yticks([])
    if picture.is_known.any():
        cells.add_colour_bar(axes, scale, picture.value_name, _COLUMNS, SIDE)

    side = cells.cell_points(axes, _COLUMNS, SIDE)
    path_colour = colours[series_role(picture.series)]
    directions = picture.is_greedy[:, [NORTH, SOUTH, WEST, EAST]]
    draw_policy(axes, picture, middles, directions, has_numbers=True, path_colour=path_colour)
    write_values(axes, values, middles, side, cells.decimals_for(limits))
    is_on_path = picture.is_on_path
    for state in np.flatnonzero(~np.isnan(values) & ~directions.any(axis=1)):
        word = "pick up" if picture.policy[state] == PICK_UP else "drop off"
        colour = path_colour if is_on_path[state] else colours["dim"]
        x, y = middles[state]
        cells.write_in_cell(axes, x, y - 0.03, word, min(9, 0.2 * side), colour, bold=True)


def _draw_streets(axes: Axes, picture: ValuePicture, states: Array, left: int) -> None:
    """Draws the walls of one map, and the letters of its stands."""
    colours = palette_of(axes).colours
    table = picture.world.transitions
    likeliest = table.chance[:, states, EAST].argmax(axis=0)
    is_blocked = table.landing[likeliest, states, EAST] == states
    west, east, south = left - 0.5, left + SIDE - 0.5, SIDE - 0.5
    walls = [[(east, -0.5), (west, -0.5), (west, south), (east, south), (east, -0.5)]]
    for row, column in np.argwhere(is_blocked):
        walls.append([(left + column + 0.5, row - 0.5), (left + column + 0.5, row + 0.5)])
    lines = LineCollection(walls, colors=colours["wall"], linewidths=2.2, zorder=2, clip_on=False)
    axes.add_collection(lines, autolim=False)
    size = min(10, 0.24 * cells.cell_points(axes, _COLUMNS, SIDE))
    for letter, (row, column) in STANDS:
        x, y = left + column - 0.33, row - 0.31
        cells.write_in_cell(axes, x, y, letter, size, colours["text"], bold=True)
