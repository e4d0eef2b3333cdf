"""Figures for print, drawn by Matplotlib. Import this only when a file is asked for."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from tui_rl.arrays import Array
from tui_rl.export.plot_figure import new_figure as new_figure
from tui_rl.export.plot_figure import plot_figure
from tui_rl.files import writing
from tui_rl.paint.palette import palette_for, series_role
from tui_rl.studies.plot import Plot
from tui_rl.text import fixed
from tui_rl.world.grid import ARROWS, CLIFF, FLOOR, GOAL, HOLE, START, WALL, GridWorld
from tui_rl.world.routes import routes

COLOURS = palette_for(dark=False).colours
_CELLS = {START: "start", GOAL: "goal", CLIFF: "cliff", HOLE: "cliff", WALL: "wall"}
_RAMP = LinearSegmentedColormap.from_list("value", [COLOURS[k] for k in ("low", "middle", "high")])


def colour(series: int) -> str:
    return COLOURS[series_role(series)]


def save_plot(plot: Plot, path: Path) -> None:
    save(plot_figure(plot), path)


def save(figure: Figure, path: Path) -> None:
    with writing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower())


def label_axes(axes: Axes, title: str, vertical: str) -> None:
    axes.set_title(title, loc="left", fontsize=11, parse_math=False)
    axes.set(xlabel="Episode", ylabel=vertical)
    axes.margins(x=0)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)


def draw_policy(axes: Axes, world: GridWorld, q: Array, series: int, title: str) -> None:
    """Greedy arrows over max Q, with the greedy paths picked out."""
    policy, best, known = q.argmax(axis=1), q.max(axis=1), np.count_nonzero(q, axis=1) > 0
    found = routes(world, policy)
    on_path = frozenset().union(*(route.cells for route in found))
    image = axes.imshow(np.where(known, best, np.nan).reshape(world.height, -1), cmap=_RAMP)
    for state, kind in enumerate(world.cells):
        row, column = world.place(state)
        lit = state in on_path and kind == FLOOR
        if kind in _CELLS or lit:
            fill = COLOURS[_CELLS[kind]] if kind in _CELLS else colour(series)
            axes.add_patch(
                Rectangle(
                    (column - 0.5, row - 0.5),
                    1,
                    1,
                    color=fill,
                    lw=0,
                    alpha=0.55 if kind == CLIFF else 0.9,
                )
            )
        text = kind * (kind in (START, GOAL, HOLE)) + ARROWS[policy[state]] * bool(known[state])
        if world.width <= 4 and known[state]:
            text += f"\n{fixed(best[state], 3)}"
        strong = lit or kind in _CELLS
        axes.text(
            column,
            row,
            text,
            ha="center",
            va="center",
            color="white" if strong else COLOURS["dim"],
            weight="bold" if strong else None,
        )
    paths = ", ".join(
        f"{world.label(start)} {route.verdict}"
        for start, route in zip(world.starts, found, strict=True)
    )
    axes.set_title(f"{title}\nfrom {paths}", loc="left", fontsize=11, parse_math=False)
    axes.set(xticks=range(world.width), yticks=range(world.height))
    axes.tick_params(length=0, labelsize=8)
    if world.width > 4:
        axes.figure.colorbar(image, ax=axes, label="max Q", shrink=0.75)
