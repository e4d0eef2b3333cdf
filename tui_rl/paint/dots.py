"""Curves as braille dots, and grids of characters as lines of text."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from tui_rl.arrays import Array
from tui_rl.paint.lines import Line
from tui_rl.paint.palette import Pen

BRAILLE = 0x2800  # plus the bits of a cell's dots
SPACE = ord(" ")
# The bits of the first 0 to 4 dots from the top of a cell, in its left and its right column.
_FIRST_DOTS = np.array([[0, 0x01, 0x03, 0x07, 0x47], [0, 0x08, 0x18, 0x38, 0xB8]], np.uint8)


def extent(x: Array, y: Array, width: int) -> tuple[Array, Array]:
    """Finds the least and greatest y in each column of dots, and NaN where the curve is absent.

    `x` ascends, and is a share of the `width` cells.
    """
    columns = 2 * width
    if not len(x):
        return np.full(columns, np.nan), np.full(columns, np.nan)
    edges = np.linspace(0, 1, columns + 1)
    crossing = np.interp(edges, x, y, left=np.nan, right=np.nan)
    low, high = np.fmin(crossing[:-1], crossing[1:]), np.fmax(crossing[:-1], crossing[1:])
    starts = np.searchsorted(x, edges)
    starts[-1] = np.searchsorted(x, 1 + 1e-9)
    filled = np.flatnonzero(starts[1:] > starts[:-1])
    if len(filled):
        within = y[: starts[-1]]
        low[filled] = np.fmin(low[filled], np.fmin.reduceat(within, starts[filled]))
        high[filled] = np.fmax(high[filled], np.fmax.reduceat(within, starts[filled]))
    return low, high


def dots_between(low: Array, high: Array, height: int) -> Array:
    """Returns the bits of each cell's dots from `low` to `high`, which are shares of the height."""
    depth = 4 * height
    in_view = (high >= -1e-9) & (low <= 1 + 1e-9)

    def dot_rows(shares: Array) -> Array:
        from_top = (1 - np.where(in_view, shares, 0)) * depth + 1e-6
        return np.asarray(np.clip(from_top, 0, depth - 1), np.int16)

    top = dot_rows(high)
    below = np.where(in_view, dot_rows(low) + 1, top)
    left, right = _dots_from_top(height)
    # The exclusive or takes the dots above the top away from all those down to the bottom.
    bits = (left[below[::2]] ^ left[top[::2]]) | (right[below[1::2]] ^ right[top[1::2]])
    return np.asarray(bits.T)


@lru_cache(maxsize=16)
def _dots_from_top(height: int) -> Array:
    """[side of the cell, count, row]: the bits of that count of dots from the top of a plot."""
    in_row = np.clip(np.arange(4 * height + 1)[:, None] - 4 * np.arange(height), 0, 4)
    return np.ascontiguousarray(_FIRST_DOTS[:, in_row])


def texts(codes: Array) -> list[str]:
    """Turns a grid of character codes into a string for each row."""
    height, width = codes.shape
    text = codes.astype("<u4").tobytes().decode("utf-32-le")
    return [text[row * width : (row + 1) * width] for row in range(height)]


def coloured(codes: Array, colours: Array, pens: Sequence[Pen]) -> list[Line]:
    """`colours` holds an index into `pens` for each character."""
    begins = np.ones(colours.shape, bool)
    begins[:, 1:] = colours[:, 1:] != colours[:, :-1]
    rows, columns = np.nonzero(begins)
    ends = np.append(columns[1:], 0)
    ends[ends == 0] = codes.shape[1]
    row_texts = texts(codes)
    lines: list[Line] = [[] for _ in row_texts]
    pieces = (rows, columns, ends, colours[begins])
    for row, begin, end, colour in zip(*(piece.tolist() for piece in pieces), strict=True):
        lines[row].append(pens[colour](row_texts[row][begin:end]))
    return lines
