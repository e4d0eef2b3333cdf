"""A plot's axes: the range that each shows, what is cut off, and where the ticks are."""

import math
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.studies.plot import COMPRESSED, LINEAR, LOGARITHMIC, Plot, Series

EARLY = 0.1  # the share of a curve that may be cut off
LARGEST = 1e100  # values are held within this, so that arithmetic on them stays finite
_LEAST_TICK_GAP = 0.7  # on a compressed axis, as a share of the gap between evenly spaced ticks


class Axis(NamedTuple):
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...]
    scale: str = LINEAR
    unit: float = 1.0  # a compressed scale is nearly linear within this distance of zero
    padding: float = 0.0  # the share that is left empty before the low end, for labels

    def share(self, values: Any) -> Any:
        """Returns 0 at the low end and 1 at the high end, and beyond those if cut off."""
        low, high = self._scaled(self.low), self._scaled(self.high)
        return self.padding + (self._scaled(values) - low) * ((1 - self.padding) / (high - low))

    def _scaled(self, values: Any) -> Any:
        if self.scale == LOGARITHMIC:
            return np.log(np.maximum(values, 1 / LARGEST))
        if self.scale == COMPRESSED:
            return np.arcsinh(values / self.unit)
        return values


def drawable(values: Array) -> Array:
    """Returns the values with NaN in place of an infinity."""
    return np.where(np.isfinite(values), np.clip(values, -LARGEST, LARGEST), np.nan)


def x_axis(plot: Plot, most_ticks: int) -> Axis:
    if plot.x_words:
        words = tuple((float(index), word) for index, word in enumerate(plot.x_words))
        return Axis(-0.25, len(words) - 0.75, words)
    is_logarithmic = plot.axes.x_scale == LOGARITHMIC
    parts = [series.x[series.x > 0] if is_logarithmic else series.x for series in plot.series]
    low, high = plot.axes.x_range or extremes(parts) or (1.0, 10.0)
    if is_logarithmic:
        if low == high:
            low, high = low / 2, high * 2
        values = _logarithmic_ticks(plot, low, high, most_ticks)
        return Axis(low, high, _labelled(values), LOGARITHMIC)
    if low == high:
        low, high = low - 1, high + 1
    is_whole = not plot.is_sweep or all((series.x % 1 == 0).all() for series in plot.series)
    least_step = (high - low) / max(most_ticks, 1)
    if is_whole:
        least_step = max(least_step, 1.0)
    step = next(_round_steps(least_step))
    values = _multiples(step, low, high)
    if low == 1 and step > 2:  # episodes and steps count from 1
        values = [1.0, *values]
    return Axis(low, high, _labelled(values))


def y_axis(plot: Plot, most_ticks: int) -> Axis:
    low, high = y_range(plot)
    if plot.axes.y_scale == COMPRESSED:
        return _compressed_axis(low, high, most_ticks)
    step = next(_round_steps((high - low) / most_ticks))
    if plot.axes.y_range is None:
        low, high = _rounded_outwards(low, high, step / 2)
    return Axis(low, high, _labelled(_multiples(step, low, high)))


def y_axis_in_rows(plot: Plot, rows: int) -> Axis:
    """Makes an axis for a terminal, where a tick can only be drawn at the middle of a row."""
    low, high = y_range(plot)
    if plot.axes.y_scale == COMPRESSED:
        return _compressed_axis(low, high, max(2, rows // 3))
    if rows < 3:
        return Axis(low, high, ())
    choices = []
    for spacing in _tick_spacings(rows):
        for step in _round_steps((high - low) / rows * spacing):
            per_row = step / spacing
            first = math.floor(low / per_row + 0.5)
            last = math.ceil(high / per_row - 0.5)
            if last - first < rows:
                # Spare rows go on the side away from zero, which is often a bound of the values.
                if high <= 0:
                    first = last - rows + 1
                ticks = _multiples(step, (first - 0.1) * per_row, (first + rows - 0.9) * per_row)
                choices.append((len(ticks) < 2, per_row, first, ticks))
                break
    # The best choice has at least two ticks, and then the finest rows.
    _, per_row, first, ticks = min(choices)
    return Axis((first - 0.5) * per_row, (first + rows - 0.5) * per_row, _labelled(ticks))


def _tick_spacings(rows: int) -> tuple[int, ...]:
    """Returns the numbers of rows that may lie between one tick and the next."""
    if rows < 7:
        return (1, 2, 3)
    if rows < 16:
        return (2, 3, 4)
    return (3, 4, 5, 6, 7)


def y_range(plot: Plot) -> tuple[float, float]:
    """Spans all the values, but for an early plunge or a divergence that would flatten the rest."""
    if plot.axes.y_range:
        return plot.axes.y_range
    levels = np.array([value for _, value in plot.levels])
    low, high = extremes([levels, *(series.y for series in plot.series)]) or (0.0, 1.0)
    usual = extremes([levels, *_usual_values(plot)])
    if usual and plot.axes.y_scale != COMPRESSED:
        usual_low, usual_high = usual
        room = range_size(usual_low, usual_high)
        if room and low < usual_low - 2 * room:
            low = usual_low - room / 2
        if room and high > usual_high + 2 * room:
            high = usual_high + room / 2
    if low == high == 0:  # shares, counts and errors begin at zero, and are never below it
        return 0.0, 1.0
    if high - low < 1e-9 * max(1, abs(high)):
        room = abs(high) / 4 or 1
        return low - room, high + room
    if 0 < low < high / 4:  # zero is near, so it costs little to show it
        low = 0.0
    return low, high


def range_size(low: float, high: float) -> float:
    """Returns the width of a range, or its distance from zero if that is greater."""
    return max(high - low, min(abs(low), abs(high)))


def extremes(parts: Sequence[Array]) -> tuple[float, float] | None:
    """Returns the least and the greatest finite value, if there is any."""
    ends = []
    for part in parts:
        finite = part[np.isfinite(part)]
        if len(finite):
            ends += [float(finite.min()), float(finite.max())]
    ends = [min(max(end, -LARGEST), LARGEST) for end in ends]
    return (min(ends), max(ends)) if ends else None


def cut_off(series: Sequence[Series], axis: Axis) -> tuple[float | None, float | None]:
    """Returns the farthest value below the axis and the farthest above it, or None for either."""
    low, high = extremes([curve.y for curve in series]) or (axis.low, axis.high)
    slack = 1e-9 * (axis.high - axis.low)
    below = low if low < axis.low - slack else None
    above = high if high > axis.high + slack else None
    return below, above


def tick_text(value: float, digits: int = 10) -> str:
    if abs(value) >= 1e7 or 0 < abs(value) < 1e-4:
        return f"{value:.{min(digits, 4)}g}".replace("e+0", "e").replace("e+", "e")
    rounded = float(f"{value:.{digits}g}")
    return f"{rounded:z,.10g}"


def _usual_values(plot: Plot) -> list[Array]:
    """Returns the values that must stay in view."""
    finite = [series.y[np.isfinite(series.y)] for series in plot.series]
    if plot.is_sweep and any(map(len, finite)):
        pooled = np.concatenate(finite)
        low, middle, high = np.percentile(pooled, (25, 50, 75), method="nearest")
        reach = 2 * max(min(middle - low, high - middle), abs(middle))
        # Every series keeps its most ordinary point, so that none vanishes.
        nearest = [part[[np.abs(part - middle).argmin()]] for part in finite if len(part)]
        return [pooled[np.abs(pooled - middle) <= reach], *nearest]
    return [
        part[:1] if series.has_diverged else part[int(EARLY * len(part)) :]
        for series, part in zip(plot.series, finite, strict=True)
    ]


def _compressed_axis(low: float, high: float, most_ticks: int) -> Axis:
    """Makes an axis that is logarithmic far from zero, and linear near it."""
    sizes = [abs(end) for end in (low, high)]
    unit = max(min(sizes) / 2, min(1.0, max(sizes) / 100))
    axis = Axis(low, high, (), COMPRESSED, unit)
    powers = range(math.floor(math.log10(unit)), math.ceil(math.log10(max(sizes))) + 1)
    candidates = [0.0]
    for factor in (1, 2, 5, 3, 1.5):  # the roundest numbers choose their places first
        candidates += [sign * factor * 10.0**power for power in powers for sign in (1, -1)]
    candidates += _multiples(next(_round_steps((high - low) / most_ticks)), low, high)
    kept: dict[float, float] = {}
    for value in candidates:
        share = float(axis.share(value))
        is_apart = all(abs(share - other) > _LEAST_TICK_GAP / most_ticks for other in kept.values())
        if 0 <= share <= 1 and is_apart:
            kept[value] = share
    return axis._replace(ticks=_labelled(sorted(kept)))


def _logarithmic_ticks(plot: Plot, low: float, high: float, most: int) -> list[float]:
    if plot.is_sweep:
        swept: set[float] = set()
        for series in plot.series:
            swept.update(value for value in series.x.tolist() if low <= value <= high)
        gaps = np.diff(np.log(sorted(swept)))
        if len(gaps) and gaps.min() >= math.log(high / low) / (1.5 * max(most, 1)):
            return sorted(swept)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    values = [factor * 10.0**power for power in powers for factor in (1, 2, 5)]
    if sum(low <= value <= high for value in values) > most:
        powers_per_tick = math.ceil(len(powers) / (most + 2))
        values = values[:: 3 * powers_per_tick]  # every third value is a power of ten
    values = [value for value in values if low <= value <= high]
    return values if len(values) > 1 else [low, high]


def _round_steps(least: float) -> Iterator[float]:
    """Yields 1, 2 and 5 times each power of ten, from `least` upwards."""
    for power in count(math.floor(math.log10(least))):
        for factor in (1, 2, 5):
            if factor * 10.0**power >= least * (1 - 1e-9):
                yield factor * 10.0**power


def _multiples(step: float, low: float, high: float) -> list[float]:
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    return [number * step for number in range(first, last + 1)]


def _rounded_outwards(low: float, high: float, step: float) -> tuple[float, float]:
    return math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step


def _labelled(values: Sequence[float]) -> tuple[tuple[float, str], ...]:
    return tuple((value, tick_text(value)) for value in values)
