"""Line charts in braille dots, and bar charts in block characters."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.paint.lines import Line
from tui_rl.paint.palette import Palette, Pen
from tui_rl.paint.scale import Scale, axis_number

GUTTER = 7  # the labels and the axis, left of a plot
_DOTS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]], np.uint32)
_BARS = np.array([ord(bar) for bar in " ▁▂▃▄▅▆▇█"], np.uint32)


class Curve(NamedTuple):
    x: Array  # ascending
    y: Array
    colour: str
    marker: str = ""
    at_points: bool = False  # mark each point, rather than here and there
    dashed: bool = False


class Band(NamedTuple):
    x: Array
    low: Array
    high: Array
    colour: str


def plot(
    palette: Palette,
    size: tuple[int, int],
    span: tuple[float, float],
    scale: Scale,
    curves: Sequence[Curve],
    bands: Sequence[Band] = (),
) -> list[Line]:
    """`size` includes the gutter. Later curves are drawn over earlier ones."""
    width, height = size[0] - GUTTER, size[1]
    codes = np.zeros((height, width), np.uint32)
    front, back = np.zeros((2, height, width), np.int64)
    edges = np.linspace(span[0], max(span[1], span[0] + 1e-9), 2 * width + 1)
    for number, band in enumerate(bands, 1):
        low = _extent(band.x, band.low, edges)[0]
        dots = _dots(low, _extent(band.x, band.high, edges)[1], scale, height)
        # A tint fills a whole cell, so it would overstate a narrow band: those get dots.
        solid = (dots == 0xFF) & palette.blends
        back[solid] = number
        codes = np.where(solid, 0, np.where(dots, dots & (0xFF if palette.blends else 0x55), codes))
        front = np.where(dots, len(curves) + number, front)
    for number, curve in enumerate(curves, 1):
        dots = _dots(*_extent(curve.x, curve.y, edges), scale, height)
        if curve.dashed:
            dots[:, 1::2] = 0
        codes, front = np.where(dots, dots, codes), np.where(dots, number, front)
    codes = np.where(codes, codes + 0x2800, ord(" ")).astype(np.uint32)
    for number, curve in enumerate(curves, 1):
        if curve.marker and len(curve.x):
            spots = edges[(2 * number * 3 % 36) + 1 :: max(36, width // 2)]
            x = (
                curve.x
                if curve.at_points
                else spots[(spots >= curve.x[0]) & (spots <= curve.x[-1])]
            )
            y = np.interp(x, curve.x, curve.y)
            in_view = (y >= scale.low) & (y <= scale.high)
            x, y = x[in_view], scale.share(y[in_view])
            columns = (
                ((x - edges[0]) / (edges[-1] - edges[0]) * width).astype(int).clip(0, width - 1)
            )
            rows = ((1 - y) * height).astype(int).clip(0, height - 1)
            codes[rows, columns], front[rows, columns] = ord(curve.marker), number
    grounds = ["", *(palette.tint(band.colour) for band in bands)]
    hazes = [palette.mix("page", band.colour, 0.4) if palette.blends else "faint" for band in bands]
    colours = ["faint", *(curve.colour for curve in curves), *hazes]
    pens = [palette.pen(colour, ground) for colour in colours for ground in grounds]
    return _with_axis(palette, scale, _coloured(codes, front * len(grounds) + back, pens))


def bars(shares: Array, pen: Pen, height: int) -> list[Line]:
    """A column for each share of the full height. Even the least shows a sliver."""
    eighths = 1 + np.rint(shares * (8 * height - 1)).astype(int)
    codes = _BARS[np.minimum(np.maximum(eighths - 8 * np.arange(height)[::-1, None], 0), 8)]
    return [[pen(text)] for text in _texts(codes)]


def bar_chart(palette: Palette, values: Array, pen: Pen, scale: Scale, height: int) -> list[Line]:
    return _with_axis(palette, scale, bars(scale.share(values), pen, height))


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


def _extent(x: Array, y: Array, edges: Array) -> tuple[Array, Array]:
    """The least and greatest height of the curve in each column of dots; NaN where it is absent."""
    if not len(x):
        return np.full(len(edges) - 1, np.nan), np.full(len(edges) - 1, np.nan)
    crossing = np.interp(edges, x, y, left=np.nan, right=np.nan)
    low, high = np.fmin(crossing[:-1], crossing[1:]), np.fmax(crossing[:-1], crossing[1:])
    first, last = np.searchsorted(x, edges[0]), np.searchsorted(x, edges[-1], "right")
    column = np.minimum(np.searchsorted(edges, x[first:last], "right") - 1, len(low) - 1)
    np.fmin.at(low, column, y[first:last])
    np.fmax.at(high, column, y[first:last])
    return low, high


def _dots(low: Array, high: Array, scale: Scale, height: int) -> Array:
    depth = 4 * height
    top, bottom = (np.minimum((1 - scale.share(v)) * depth, depth - 1) // 1 for v in (high, low))
    rows = np.arange(depth)[:, None]
    in_view = (high >= scale.low) & (low <= scale.high)
    lit = ((rows >= top) & (rows <= bottom) & in_view).reshape(height, 4, -1, 2)
    weighted = (lit * _DOTS[None, :, None, :]).sum(axis=1, dtype=np.uint32)
    return weighted[..., 0] + weighted[..., 1]


def _texts(codes: Array) -> list[str]:
    height, width = codes.shape
    text = codes.astype("<u4").tobytes().decode("utf-32-le")
    return [text[row * width : (row + 1) * width] for row in range(height)]


def _coloured(codes: Array, colours: Array, pens: Sequence[Pen]) -> list[Line]:
    begins = np.ones(colours.shape, bool)
    begins[:, 1:] = colours[:, 1:] != colours[:, :-1]
    rows, columns = np.nonzero(begins)
    ends = np.append(columns[1:], 0)
    ends[ends == 0] = codes.shape[1]
    texts = _texts(codes)
    lines: list[Line] = [[] for _ in texts]
    pieces = (rows, columns, ends, colours[begins])
    for row, begin, end, colour in zip(*(piece.tolist() for piece in pieces), strict=True):
        lines[row].append(pens[colour](texts[row][begin:end]))
    return lines


def _with_axis(palette: Palette, scale: Scale, lines: list[Line]) -> list[Line]:
    return [
        [palette.dim(label.rjust(GUTTER - 1)), palette.frame("┤" if label else "│"), *line]
        for label, line in zip(scale.labels(len(lines)), lines, strict=True)
    ]
