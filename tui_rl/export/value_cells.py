"""Draws cells that are coloured by value, with their arrows and numbers."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_rgba
from matplotlib.patches import Rectangle
from matplotlib.typing import ColorType

from tui_rl.arrays import Array
from tui_rl.export.style import background, inches, number_text, palette_of
from tui_rl.text import fixed_within

_UNIT_VECTORS = np.array([(0, -1), (0, 1), (-1, 0), (1, 0)])  # up, down, left and right
# An arrow of length 1 that points along x from the origin.
_ARROW = np.array(
    [(0, -0.07), (0.55, -0.07), (0.55, -0.27), (1, 0), (0.55, 0.27), (0.55, 0.07), (0, 0.07)]
)


def value_scale(axes: Axes, limits: tuple[float, float]) -> ScalarMappable:
    colours = palette_of(axes).colours
    ramp = [colours[role] for role in ("low", "middle", "high")]
    colour_map = LinearSegmentedColormap.from_list("value", ramp)
    return ScalarMappable(Normalize(*limits), colour_map.with_extremes(bad=background(axes)))


def unknown_colour(axes: Axes) -> tuple[float, float, float, float]:
    """Returns the colour of a cell that has no value."""
    return to_rgba(palette_of(axes).colours["wall"], 0.1)


def add_colour_bar(axes: Axes, scale: ScalarMappable, label: str, columns: int, rows: int) -> None:
    """The bar is placed by the cells, so that it is as tall as they are in any layout."""
    thickness = 0.025 * max(columns, rows)
    height = max(1, 0.2 * columns / rows)  # beside a thin map it needs room for its numbers
    place = axes.inset_axes((1 + thickness / columns, 1 - height, thickness / columns, height))
    bar = axes.figure.colorbar(scale, cax=place)
    bar.set_label(label, fontsize=9, color=palette_of(axes).colours["dim"])
    place.tick_params(length=0, labelsize=8, labelcolor=palette_of(axes).colours["dim"])
    place.spines[:].set_visible(False)


def draw_cells(axes: Axes, colours: Array, has_gaps: bool, aspect: float = 1) -> None:
    """`colours` is [row, column, RGBA]. A cell's middle is at x = column, y = row.

    `aspect` is a cell's height divided by its width.
    """
    rows, columns, _ = colours.shape
    axes.imshow(colours, interpolation="nearest", aspect=aspect, origin="upper")
    if has_gaps:
        across = [[(-0.5, row - 0.5), (columns - 0.5, row - 0.5)] for row in range(rows + 1)]
        down = [[(column - 0.5, -0.5), (column - 0.5, rows - 0.5)] for column in range(columns + 1)]
        gaps = LineCollection(across + down, colors=background(axes), linewidths=1.2, zorder=1)
        axes.add_collection(gaps, autolim=False)
    axes.grid(False)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, labelsize=8, labelcolor=palette_of(axes).colours["dim"])


def cell_points(axes: Axes, columns: int, rows: int) -> float:
    """Roughly the side of a square cell, in points."""
    width, height = inches(axes)
    return 72 * min(width / columns, height / rows)


def draw_arrows(
    axes: Axes, middles: Array, directions: Array, length: float, colour: ColorType
) -> None:
    """`middles` is [cell, (x, y)], and `directions` is [cell, (up, down, left, right)].

    A single arrow lies across the middle of its cell. Tied ones are shorter, and spread from it.
    """
    cells, actions = np.nonzero(directions)
    is_single = (directions.sum(axis=1) == 1)[cells, None, None]
    shapes = length * np.where(is_single, _ARROW - (0.5, 0), _ARROW * (0.58, 0.7))
    along = _UNIT_VECTORS[actions][:, None]
    sideways = along[..., ::-1]  # the arrow is symmetrical, so either side will do
    corners = middles[cells][:, None] + shapes[..., :1] * along + shapes[..., 1:] * sideways
    arrows = PolyCollection(corners, facecolors=colour, linewidths=0, zorder=3)
    axes.add_collection(arrows, autolim=False)


def decimals_for(limits: tuple[float, float]) -> int:
    """Returns enough decimals to show three digits of the largest value."""
    largest = max(map(abs, limits))
    if largest < 1:
        return 3
    return 2 if largest <= 10 else 1


def value_text(value: float, decimals: int) -> str:
    return number_text(fixed_within(value, decimals, 6))


def write_in_cell(
    axes: Axes, x: float, y: float, text: str, size: float, colour: ColorType, bold: bool = False
) -> None:
    axes.text(
        x,
        y,
        text,
        fontsize=size,
        color=colour,
        weight="bold" if bold else "normal",
        ha="center",
        va="center",
        parse_math=False,
        in_layout=False,  # measuring every number would double the time
        clip_on=True,
    )


def outline(axes: Axes, x: float, y: float, colour: ColorType, height: float = 0.94) -> None:
    corner = x - 0.47, y - height / 2
    axes.add_patch(Rectangle(corner, 0.94, height, fill=False, ec=colour, lw=1.4, zorder=2))
