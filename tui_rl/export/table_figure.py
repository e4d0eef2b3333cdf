"""Draws the values of a world that has no map: as a line if it has one action, or as a table."""

import math

import numpy as np
from matplotlib.axes import Axes

from tui_rl.arrays import Array
from tui_rl.export import value_cells as cells
from tui_rl.export.style import inches, palette_of, short_name
from tui_rl.export.value_picture import ValuePicture
from tui_rl.paint.axis import drawable
from tui_rl.paint.palette import series_role
from tui_rl.world.model import World

LINE_INCHES = (4.8, 3.0)
_MOST_ROWS = 40
_MOST_COLUMNS = 10
_MOST_MARKED = 60  # states on a line
_TICK_LETTERS_PER_INCH = 11


def draw_line(axes: Axes, picture: ValuePicture) -> None:
    colours, world = palette_of(axes).colours, picture.world
    states = np.flatnonzero(world.stands)
    places = np.arange(len(states))
    values = drawable(np.where(picture.is_known, picture.values, np.nan)[states])
    if picture.exact_values is not None:
        exact = drawable(picture.exact_values[states])
        axes.plot(places, exact, color=colours["dim"], lw=1.2, ls="--", label="exact")
    colour = colours[series_role(picture.series)]
    marker = "o" if len(states) <= _MOST_MARKED else ""
    axes.plot(places, values, color=colour, lw=1.8, marker=marker, ms=5, label="learned")
    if picture.exact_values is not None:
        axes.legend(frameon=False, fontsize=9, labelcolor=colours["text"], loc="upper left")
    if picture.value_range:
        low, high = picture.range_of(values)
        axes.set_ylim(low - (high - low) / 20, high + (high - low) / 20)

    names = [short_name(world.label(state), 12) for state in states.tolist()]
    longest_name = max(len(name) for name in names)
    most_ticks = max(2, int(inches(axes)[0] * _TICK_LETTERS_PER_INCH / (longest_name + 1)))
    step = math.ceil(len(states) / most_ticks)
    axes.set_xticks(places[::step], names[::step], parse_math=False)
    axes.set(xlabel="state", ylabel=picture.value_name)
    axes.grid(axis="y", alpha=0.2)
    axes.spines[["top", "right"]].set_visible(False)


def table_inches(world: World) -> tuple[float, float]:
    rows, columns = len(_listed_states(world)), min(world.action_count, _MOST_COLUMNS)
    row_height = 0.24 if _shared_actions(world) else 0.44
    return min(6.2, max(2.8, 0.85 * columns)), max(1.0, min(9.0, rows * row_height))


def draw_table(axes: Axes, picture: ValuePicture) -> None:
    """A row for each state and a cell for each action, with the greedy ones outlined."""
    colours, world = palette_of(axes).colours, picture.world
    states, headings = _listed_states(world), _shared_actions(world)
    actions = [_listed_actions(picture, state) for state in states]
    columns = min(world.action_count, _MOST_COLUMNS)
    table = np.full((len(states), columns), np.nan)
    for row, state in enumerate(states):
        if picture.is_known[state]:
            table[row, : len(actions[row])] = picture.q[state, actions[row]]
    limits = picture.range_of(table)
    scale = cells.value_scale(axes, limits)
    width, height = inches(axes)
    aspect = min(0.8, (height / len(states)) / (width / columns))
    cells.draw_cells(axes, scale.to_rgba(drawable(table)), has_gaps=True, aspect=aspect)

    longest_name = max(4, int(14 * width / columns))
    font_size = min(8.5, 72 * height / len(states) / (1.4 if headings else 2.8))
    for row, column in np.argwhere(~np.isnan(table)):
        state, action = states[row], actions[row][column]
        text = cells.value_text(table[row, column], cells.decimals_for(limits))
        if not headings:
            text = f"{short_name(world.action_names(state)[action], longest_name)}\n{text}"
        is_greedy = picture.is_greedy[state, action]
        cells.write_in_cell(axes, column, row, text, font_size, colours["text"], bold=is_greedy)
        if is_greedy:
            cells.outline(axes, column, row, colours[series_role(picture.series)], height=0.84)

    names = [short_name(world.label(state)) for state in states]
    axes.set_yticks(range(len(states)), names, fontsize=font_size, parse_math=False)
    names = [short_name(name, longest_name) for name in headings]
    axes.set_xticks(range(len(headings)), names, fontsize=9, parse_math=False)
    axes.set_ylabel("state", fontsize=9, color=colours["dim"])
    axes.set_xlabel(_table_key(world), fontsize=9, color=colours["dim"], loc="left")


def _table_key(world: World) -> str:
    lines = ["Q of each action. The greedy ones are outlined."]
    count = int(world.stands.sum())
    if count > _MOST_ROWS:
        lines.append(f"These are the first {_MOST_ROWS} of {count:,} states.")
    if world.action_count > _MOST_COLUMNS:
        lines.append(f"A state shows only its best {_MOST_COLUMNS} actions.")
    return "\n".join(lines)


def _listed_states(world: World) -> list[int]:
    return np.flatnonzero(world.stands)[:_MOST_ROWS].tolist()


def _shared_actions(world: World) -> tuple[str, ...]:
    """The names of the actions, if they can head the columns."""
    names = {world.action_names(state) for state in _listed_states(world)}
    return names.pop() if len(names) == 1 and world.action_count <= _MOST_COLUMNS else ()


def _listed_actions(picture: ValuePicture, state: int) -> Array:
    count = len(picture.world.action_names(state))
    best_first = np.argsort(-picture.q[state, :count], kind="stable")
    return np.sort(best_first[:_MOST_COLUMNS])
