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


class Axis(NamedTuple):
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...]
    scale: str = LINEAR
    unit: float = 1.0  # a compressed scale is nearly linear within this distance of zero
    padding: float = 0.0  # the share that is left empty before the low end, for labels

    def share(self, values: Any) -> Any:
        """0 at the low end and 1 at the high end. Values that are cut off lie beyond those."""
        low, high = self._warped(self.low), self._warped(self.high)
        return self.padding + (self._warped(values) - low) * ((1 - self.padding) / (high - low))

    def _warped(self, values: Any) -> Any:
        if self.scale == LOGARITHMIC:
            return np.log(np.maximum(values, 1 / LARGEST))
        if self.scale == COMPRESSED:
            return np.arcsinh(values / self.unit)
        return values


def drawable(values: Array) -> Array:
    """With NaN in place of an infinity."""
    return np.where(np.isfinite(values), np.clip(values, -LARGEST, LARGEST), np.nan)


def x_axis(plot: Plot, most_ticks: int) -> Axis:
    if plot.x_words:
        words = tuple((float(at), word) for at, word in enumerate(plot.x_words))
        return Axis(-0.25, len(words) - 0.75, words)
    is_logarithmic = plot.axes.x_scale == LOGARITHMIC
    parts = [each.x[each.x > 0] if is_logarithmic else each.x for each in plot.series]
    low, high = plot.axes.x_range or extremes(parts) or (1.0, 10.0)
    if is_logarithmic:
        low, high = (low / 2, high * 2) if low == high else (low, high)
        values = _logarithmic_ticks(plot, low, high, most_ticks)
        return Axis(low, high, _labelled(values), LOGARITHMIC)
    if low == high:
        low, high = low - 1, high + 1
    is_whole = not plot.is_sweep or all((each.x % 1 == 0).all() for each in plot.series)
    step = next(_round_steps(max((high - low) / max(most_ticks, 1), float(is_whole))))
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
    """An axis for a terminal, where a tick can only be drawn at the middle of a row."""
    low, high = y_range(plot)
    if plot.axes.y_scale == COMPRESSED:
        return _compressed_axis(low, high, max(2, rows // 3))
    if rows < 3:
        return Axis(low, high, ())
    spacings = (1, 2, 3) if rows < 7 else (2, 3, 4) if rows < 16 else (3, 4, 5, 6, 7)
    choices = []
    for spacing in spacings:
        for step in _round_steps((high - low) / rows * spacing):
            row = step / spacing
            first, last = math.floor(low / row + 0.5), math.ceil(high / row - 0.5)
            if last - first < rows:
                # Spare rows go on the side away from zero, which is often a bound of the values.
                first = last - rows + 1 if high <= 0 else first
                ticks = _multiples(step, (first - 0.1) * row, (first + rows - 0.9) * row)
                choices.append((len(ticks) < 2, row, first, ticks))
                break
    _, row, first, ticks = min(choices)
    return Axis((first - 0.5) * row, (first + rows - 0.5) * row, _labelled(ticks))


def y_range(plot: Plot) -> tuple[float, float]:
    """All the values, but for an early plunge or a divergence that would flatten the rest."""
    if plot.axes.y_range:
        return plot.axes.y_range
    levels = np.array([value for _, value in plot.levels])
    low, high = extremes([levels, *(each.y for each in plot.series)]) or (0.0, 1.0)
    usual = extremes([levels, *_usual_values(plot)])
    if usual and plot.axes.y_scale != COMPRESSED:
        room = max(usual[1] - usual[0], min(abs(usual[0]), abs(usual[1])))
        if room and low < usual[0] - 2 * room:
            low = usual[0] - room / 2
        if room and high > usual[1] + 2 * room:
            high = usual[1] + room / 2
    if low == high == 0:  # shares, counts and errors begin at zero, and are never below it
        return 0.0, 1.0
    if high - low < 1e-9 * max(1, abs(high)):
        room = abs(high) / 4 or 1
        return low - room, high + room
    return (0.0 if 0 < low < high / 4 else low), high


def extremes(parts: Sequence[Array]) -> tuple[float, float] | None:
    """The least and the greatest finite value, if there is any."""
    finite = [part[np.isfinite(part)] for part in parts]
    ends = [float(end) for part in finite if len(part) for end in (part.min(), part.max())]
    ends = [min(max(end, -LARGEST), LARGEST) for end in ends]
    return (min(ends), max(ends)) if ends else None


def cut_off(series: Sequence[Series], axis: Axis) -> tuple[float | None, float | None]:
    """The farthest value below the axis and the farthest above it, where there are such."""
    low, high = extremes([each.y for each in series]) or (axis.low, axis.high)
    slack = 1e-9 * (axis.high - axis.low)
    return (low if low < axis.low - slack else None, high if high > axis.high + slack else None)


def tick_text(value: float, digits: int = 10) -> str:
    if abs(value) >= 1e7 or 0 < abs(value) < 1e-4:
        return f"{value:.{min(digits, 4)}g}".replace("e+0", "e").replace("e+", "e")
    return f"{float(f'{value:.{digits}g}') + 0.0:,.10g}"


def _usual_values(plot: Plot) -> list[Array]:
    """The values that must stay in view."""
    finite = [each.y[np.isfinite(each.y)] for each in plot.series]
    if plot.is_sweep and any(map(len, finite)):
        pooled = np.concatenate(finite)
        low, middle, high = np.percentile(pooled, (25, 50, 75), method="nearest")
        reach = 2 * max(min(middle - low, high - middle), abs(middle))
        # Every series keeps its most ordinary point, so that none vanishes.
        nearest = [part[[np.abs(part - middle).argmin()]] for part in finite if len(part)]
        return [pooled[np.abs(pooled - middle) <= reach], *nearest]
    return [
        part[:1] if each.has_diverged else part[int(EARLY * len(part)) :]
        for each, part in zip(plot.series, finite, strict=True)
    ]


def _compressed_axis(low: float, high: float, most_ticks: int) -> Axis:
    """Logarithmic far from zero, and linear near it."""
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
        if 0 <= share <= 1 and all(abs(share - at) > 0.7 / most_ticks for at in kept.values()):
            kept[value] = share
    return axis._replace(ticks=_labelled(sorted(kept)))


def _logarithmic_ticks(plot: Plot, low: float, high: float, most: int) -> list[float]:
    if plot.is_sweep:
        swept = {value for each in plot.series for value in each.x.tolist() if low <= value <= high}
        gaps = np.diff(np.log(sorted(swept)))
        if len(gaps) and gaps.min() >= math.log(high / low) / (1.5 * max(most, 1)):
            return sorted(swept)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    values = [factor * 10.0**power for power in powers for factor in (1, 2, 5)]
    if sum(low <= value <= high for value in values) > most:
        values = values[:: 3 * math.ceil(len(powers) / (most + 2))]
    values = [value for value in values if low <= value <= high]
    return values if len(values) > 1 else [low, high]


def _round_steps(least: float) -> Iterator[float]:
    """1, 2 and 5 times each power of ten, from `least` upwards."""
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
