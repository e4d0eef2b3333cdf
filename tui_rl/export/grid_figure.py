"""Draws a map with its values and its greedy policy."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.ticker import MaxNLocator

from tui_rl.arrays import Array
from tui_rl.export import value_cells as cells
from tui_rl.export.style import palette_of
from tui_rl.export.value_picture import ValuePicture
from tui_rl.paint.palette import series_role
from tui_rl.world.grid import CLIFF, GOAL, HOLE, START, WALL, GridWorld

_BACKGROUND_ROLES = {GOAL: "goal", CLIFF: "chasm", HOLE: "chasm", WALL: "wall"}
_LETTER_ROLES = {GOAL: "white", CLIFF: "cliff", HOLE: "cliff"}
# The least side of a cell, in points, that has room for these.
_ROOM_FOR_ARROWS, _ROOM_FOR_LETTERS, _ROOM_FOR_NUMBERS = 7, 14, 21
_MOST_MARKS = 200  # of starts, and of goals, on a map whose cells are too small for letters


def grid_inches(world: GridWorld) -> tuple[float, float]:
    side = min(0.9, 6 / world.width, 4.6 / world.height)
    return world.width * side, max(world.height, 0.2 * world.width) * side


def draw_grid(axes: Axes, picture: ValuePicture, world: GridWorld) -> None:
    colours = palette_of(axes).colours
    side = cells.cell_points(axes, world.width, world.height)
    values = np.where(picture.is_known, picture.values, np.nan)
    limits = picture.range_of(values)
    scale = cells.value_scale(axes, limits)
    path_colour = colours[series_role(picture.series)]
    is_on_path = picture.is_on_path & world.stands

    backgrounds = scale.to_rgba(np.where(np.isfinite(values), values, np.nan))
    backgrounds[world.stands & ~np.isfinite(values)] = cells.unknown_colour(axes)
    if side < _ROOM_FOR_ARROWS:
        backgrounds[is_on_path] = to_rgba(path_colour)
    for kind, role in _BACKGROUND_ROLES.items():
        backgrounds[world.is_kind(kind)] = to_rgba(colours[role])
    cells.draw_cells(
        axes, backgrounds.reshape(world.height, world.width, 4), side >= _ROOM_FOR_LETTERS
    )
    for axis, count in ((axes.xaxis, world.width), (axes.yaxis, world.height)):
        axis.set_major_locator(MaxNLocator(min(count, 13), integer=True, min_n_ticks=1))
    if picture.is_known.any():
        cells.add_colour_bar(axes, scale, picture.value_name, world.width, world.height)

    rows, columns = np.divmod(np.arange(world.state_count), world.width)
    middles = np.column_stack([columns, rows]).astype(float)
    _mark_starts_and_ends(axes, world, middles, side)
    if side >= _ROOM_FOR_ARROWS:
        has_numbers = picture.has_numbers and side >= _ROOM_FOR_NUMBERS
        draw_policy(axes, picture, middles, picture.is_greedy, has_numbers, path_colour)
        if has_numbers:
            write_values(axes, values, middles, side, cells.decimals_for(limits))


def draw_policy(
    axes: Axes,
    picture: ValuePicture,
    middles: Array,
    directions: Array,
    has_numbers: bool,
    path_colour: str,
) -> None:
    """`middles` is [state, (x, y)], with NaN for a state that is not in the picture."""
    is_shown = picture.is_known & np.isfinite(middles[:, 0])
    # Where every action ties, as before any reward has been seen, there is no preference to show.
    is_shown &= ~picture.is_greedy.all(axis=1)
    if has_numbers:  # the arrow moves up and shrinks, to leave room for the number under it
        places, length = middles - (0, 0.14), 0.44
    else:
        places, length = middles, 0.66
    dim = palette_of(axes).colours["dim"]
    path = is_shown & picture.is_on_path
    others = is_shown & ~path
    cells.draw_arrows(axes, places[others], directions[others], length * 0.85, to_rgba(dim, 0.7))
    cells.draw_arrows(axes, places[path], directions[path], length * 1.2, path_colour)


def write_values(axes: Axes, values: Array, middles: Array, side: float, decimals: int) -> None:
    colour = palette_of(axes).colours["text"]
    for state in np.flatnonzero(~np.isnan(values) & np.isfinite(middles[:, 0])):
        x, y = middles[state]
        text = cells.value_text(values[state], decimals)
        cells.write_in_cell(axes, x, y + 0.29, text, min(10, 0.26 * side), colour)


def _mark_starts_and_ends(axes: Axes, world: GridWorld, middles: Array, side: float) -> None:
    colours = palette_of(axes).colours
    if side < _ROOM_FOR_LETTERS:
        # A cell is too small to find, so a start or a goal gets a mark that is larger than it.
        for kind, role, marker in ((START, "start", "o"), (GOAL, "goal", "s")):
            x, y = middles[world.is_kind(kind)][:_MOST_MARKS].T
            axes.scatter(
                x, y, 36, colours[role], marker=marker, ec="white", zorder=4, clip_on=False
            )
        return
    for kind, role in _LETTER_ROLES.items():
        for x, y in middles[world.is_kind(kind)]:
            cells.write_in_cell(axes, x, y, kind, min(15, 0.4 * side), colours[role], kind == GOAL)
    for x, y in middles[list(world.starts)]:
        cells.outline(axes, x, y, colours["start"])
        size = min(10, 0.26 * side)
        cells.write_in_cell(axes, x - 0.33, y - 0.3, START, size, colours["accent"], bold=True)
