"""The small chart of one value's history."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.paint import dots
from tui_rl.paint.lines import Line
from tui_rl.paint.palette import Palette
from tui_rl.paint.scale import Scale, axis_number

GUTTER = 7  # the labels and the axis, left of a plot


class Curve(NamedTuple):
    x: Array  # ascending
    y: Array
    colour: str


def plot(
    palette: Palette,
    size: tuple[int, int],
    span: tuple[float, float],
    scale: Scale,
    curves: Sequence[Curve],
) -> list[Line]:
    """`size` includes the gutter. Later curves are drawn over earlier ones."""
    width, height = size[0] - GUTTER, size[1]
    codes, inks = np.full((height, width), dots.SPACE), np.zeros((height, width), int)
    for ink, curve in enumerate(curves):
        x = (curve.x - span[0]) / max(span[1] - span[0], 1e-9)
        bits = dots.dots_between(*dots.extent(x, scale.share(curve.y), width), height)
        codes, inks = (
            np.where(bits, dots.BRAILLE + bits.astype(int), codes),
            np.where(bits, ink, inks),
        )
    lines = dots.coloured(codes, inks, [palette.pen(curve.colour) for curve in curves])
    return [
        [palette.dim(label.rjust(GUTTER - 1)), palette.frame("┤" if label else "│"), *line]
        for label, line in zip(scale.labels(height), lines, strict=True)
    ]


def x_axis(palette: Palette, width: int, span: tuple[float, float], name: str) -> Line:
    """Round numbers under a plot, with the axis's name in the gutter."""
    columns, (first, last) = width - GUTTER, span
    least = max(1.0, (last - first) * max(7 / columns, 0.08))
    decade = 10.0 ** np.floor(np.log10(least))
    unit = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= least)
    ticks = np.arange(np.ceil(first / unit) * unit, last + unit / 2, unit)
    places = {(tick - first) / max(last - first, 1e-9): axis_number(tick) for tick in ticks}
    return labelled_axis(palette, width, places, name)


def labelled_axis(palette: Palette, width: int, labels: dict[float, str], name: str) -> Line:
    """`labels` maps a share of the plot's width to its text."""
    text = name
    for share, label in labels.items():
        middle = GUTTER + min(int(share * (width - GUTTER)), width - GUTTER - 1)
        at = min(middle - len(label) // 2, width - len(label))
        if at > len(text) and share <= 1:
            text = text.ljust(at) + label
    return [palette.faint(name), palette.dim(text[len(name) :])]
