"""Figures for print, drawn by Matplotlib. Import this only when a file is asked for."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import FuncFormatter, NullLocator

from tui_rl.arrays import Array
from tui_rl.export.plot_figure import new_figure as new_figure
from tui_rl.export.plot_figure import plot_figure
from tui_rl.files import writing
from tui_rl.paint.palette import SERIES, palette_for, series_role
from tui_rl.paint.scale import Scale
from tui_rl.paint.study import Entry, band, method
from tui_rl.studies.plot import Plot
from tui_rl.text import fixed, short
from tui_rl.world.grid import ARROWS, CLIFF, FLOOR, GOAL, HOLE, START, WALL, GridWorld
from tui_rl.world.routes import routes

COLOURS = palette_for(dark=False).colours
_MARKERS = "o^DsPX"  # a rule has the same shape as in the terminal
_DASHES = ("-", "--", ":", "-.")
_CELLS = {START: "start", GOAL: "goal", CLIFF: "cliff", HOLE: "cliff", WALL: "wall"}
_RAMP = LinearSegmentedColormap.from_list("value", [COLOURS[k] for k in ("low", "middle", "high")])


def colour(series: int) -> str:
    return COLOURS[series_role(series)]


def save_plot(plot: Plot, path: Path) -> None:
    save(plot_figure(plot), path)


def save(figure: Figure, path: Path) -> None:
    with writing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower())


def curves_figure(shown: Sequence[Entry], title: str) -> Figure:
    figure = new_figure(8, 4.8)
    draw_curves(figure.subplots(), shown, title)
    return figure


def draw_curves(axes: Axes, shown: Sequence[Entry], title: str) -> None:
    plan = shown[0].outcome.plan
    for index, (outcome, label, series) in enumerate(shown):
        area = band(outcome, series)
        axes.fill_between(area.x, area.low, area.high, color=colour(series), alpha=0.18, lw=0)
        axes.plot(
            area.x,
            outcome.smoothed,
            color=colour(series),
            label=label,
            lw=1.4,
            ls=_DASHES[series // SERIES % len(_DASHES)],
            marker=_MARKERS[series % SERIES],
            markersize=4.5,
            markevery=(0.03 * (index % 5), 0.16) if plan.episodes > 1 else None,
        )
    scale = Scale.around(entry.outcome.smoothed for entry in shown)
    if scale.logarithmic:
        axes.set_yscale("function", functions=(scale.warp, scale.unwarp))
        axes.set_yticks(scale.ticks(17)[::2])
        axes.yaxis.set_major_formatter(
            FuncFormatter(lambda value, _: short(value).replace("-", "−"))
        )
        axes.yaxis.set_minor_locator(NullLocator())
    label_axes(
        axes,
        f"{title}\n{method(plan)}",
        "Mean sum of rewards" + (" (log-like scale)" if scale.logarithmic else ""),
    )
    axes.legend(
        frameon=False,
        loc="lower right",
        fontsize=9 if len(shown) < 9 else 7,
        ncols=1 + len(shown) // 10,
    )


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
