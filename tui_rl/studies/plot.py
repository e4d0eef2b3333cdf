"""What a chart shows, whether it is drawn in the terminal or in a file."""

from typing import NamedTuple

from tui_rl.arrays import Array

LINEAR, LOGARITHMIC, COMPRESSED = "linear", "log", "compressed"


class Series(NamedTuple):
    label: str
    x: Array
    y: Array  # NaN where there is no value
    low: Array | None = None  # the edges of a band round it
    high: Array | None = None
    has_diverged: bool = False  # that is why some of y is missing
    family: int = 0  # series that belong together, such as one algorithm at several α
    style: int | None = None  # the number of its colour and shape; None goes by its position


class Axes(NamedTuple):
    x_scale: str = LINEAR  # or LOGARITHMIC
    y_scale: str = LINEAR  # or COMPRESSED
    y_range: tuple[float, float] | None = None  # None lets the chart cut off an early plunge
    x_range: tuple[float, float] | None = None  # None fits the series


class Plot(NamedTuple):
    series: tuple[Series, ...]
    x_label: str
    y_label: str
    axes: Axes = Axes()
    title: str = ""
    is_sweep: bool = False  # x is a setting, so each point is marked
    x_words: tuple[str, ...] = ()  # for a setting that is a word: x is an index into these
    levels: tuple[tuple[str, float], ...] = ()  # horizontal lines, such as the best possible
    events: tuple[tuple[str, float], ...] = ()  # vertical lines, such as a change of the world
    method: str = ""  # how the series were made, such as the number of runs
