"""A study as a file describes it: which runs to make, and how to plot them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from tui_rl.agents.agent import Agent, setting_named
from tui_rl.agents.specs import labels
from tui_rl.errors import BadInput, unknown
from tui_rl.studies.curves import Curve, CurvePlan, check_curves
from tui_rl.studies.measures import Measure
from tui_rl.studies.plot import LOGARITHMIC, Axes, Plot, Series
from tui_rl.td.settings import SETTINGS
from tui_rl.text import plural
from tui_rl.world.model import World

EPISODE, STEP = "episode", "step"


class Entry(NamedTuple):
    """One line of the plot."""

    agents: tuple[Agent, ...]  # one, or one for each value of the setting that is swept
    runs: int
    length: int  # of a run, in episodes or in steps
    label: str = ""  # in place of the one that its settings give
    family: int = 0


@dataclass(frozen=True)
class Experiment:
    world: World
    entries: tuple[Entry, ...]
    measure: Measure
    x: str = EPISODE  # or STEP, or the name of a setting
    is_by_step: bool = False  # are runs as long as a number of steps? Always so if x is STEP
    seed: int = 0
    smoothing: int = 1
    axes: Axes = field(default_factory=Axes)
    title: str = ""
    caption: str = ""

    @property
    def is_sweep(self) -> bool:
        return self.x not in (EPISODE, STEP)

    def plan_of(self, entry: Entry) -> CurvePlan:
        smoothing = 1 if self.is_sweep else self.smoothing
        length, is_by_step = entry.length, self.is_by_step
        return CurvePlan(
            self.world, self.measure, entry.runs, length, is_by_step, self.seed, smoothing
        )

    @property
    def wanted(self) -> list[tuple[CurvePlan, Agent]]:
        """What to hand to `measure_curves`."""
        return [(self.plan_of(entry), agent) for entry in self.entries for agent in entry.agents]

    def by_entry(self, curves: Sequence[Curve]) -> list[list[Curve]]:
        remaining = iter(curves)
        return [[next(remaining) for _ in entry.agents] for entry in self.entries]

    def setting_of(self, agent: Agent) -> Any:
        """A number, or a word where users type one."""
        value = getattr(agent, self.x)
        return "∞" if value == math.inf else value

    def with_runs(self, runs: int) -> "Experiment":
        return replace(self, entries=tuple(each._replace(runs=runs) for each in self.entries))

    def check_size(self) -> None:
        check_curves(self.wanted)

    def check_axes(self) -> None:
        if self.axes.x_scale == LOGARITHMIC and self.axes.x_range and self.axes.x_range[0] <= 0:
            raise BadInput("on a log axis, x_range must begin above 0.")
        if self.is_sweep and self.axes.x_scale == LOGARITHMIC:
            for _, agent in self.wanted:
                if self.setting_of(agent) == 0:
                    raise BadInput(f"a log axis has no place for {self.x} = 0.")

    def plot(self, curves: Sequence[Curve], is_smoothed: bool = True) -> Plot:
        """A band is one standard error either way."""
        values = [self.setting_of(each.agent) for each in curves] if self.is_sweep else []
        is_words = any(isinstance(value, str) for value in values)
        words = tuple(dict.fromkeys(map(_word, values))) if is_words else ()
        algorithms = [entry.agents[0].algorithm for entry in self.entries]
        has_repeats = len({algorithm.series for algorithm in algorithms}) < len(algorithms)
        series = []
        for entry, label, own in zip(self.entries, self.labels, self.by_entry(curves), strict=True):
            if self.is_sweep:
                settings = [self.setting_of(each.agent) for each in own]
                x = np.array(
                    [words.index(_word(each)) for each in settings] if words else settings, float
                )
                y = np.array([each.span_means[0] for each in own])
                sd = np.array([each.span_sds[0] for each in own])
            else:
                x = own[0].x
                y, sd = (
                    (own[0].smoothed, own[0].smoothed_sd)
                    if is_smoothed
                    else (own[0].mean, own[0].sd)
                )
            error = sd / np.sqrt(entry.runs)
            has_diverged = any(each.diverged for each in own)
            style = None if has_repeats else entry.agents[0].algorithm.series
            band = y - error, y + error
            series.append(Series(label, x, y, *band, has_diverged, entry.family, style))
        changes = [stage.after for stage in self.world.stages[1:] if self.x == STEP]
        longest = max(entry.length for entry in self.entries)
        return Plot(
            series=tuple(series),
            x_label=self.x,
            y_label=self._y_label(),
            axes=self.axes,
            title=self.title,
            is_sweep=self.is_sweep,
            x_words=words,
            events=tuple(("the world changes", step) for step in changes if step < longest),
            method=self._method(is_smoothed),
        )

    def _method(self, is_smoothed: bool) -> str:
        runs = sorted({entry.runs for entry in self.entries})
        words = [plural(runs[0], "run") if len(runs) == 1 else f"{runs[0]:,} to {runs[-1]:,} runs"]
        if not self.is_sweep:
            smoothing = self.smoothing if is_smoothed else 1
            words.append(f"smoothed over {smoothing}" if smoothing > 1 else "not smoothed")
        return ", ".join(words + (["± standard error"] if runs[-1] > 1 else []))

    @property
    def labels(self) -> list[str]:
        usual = _line_labels([entry.agents[0] for entry in self.entries], self.world, self.x)
        return [entry.label or label for entry, label in zip(self.entries, usual, strict=True)]

    def _y_label(self) -> str:
        lengths = {entry.length for entry in self.entries}
        if not self.is_sweep:
            return self.measure.title
        span = f"{STEP if self.is_by_step else EPISODE}s 1 to {min(lengths):,}"
        return f"{self.measure.title}, mean of {span if len(lengths) == 1 else 'the whole run'}"


def find_x(typed: str, is_by_step: bool) -> str:
    """EPISODE, STEP or a setting. With nothing typed, whichever a run's length is given in."""
    name = typed.strip().lower()
    if not name:
        return STEP if is_by_step else EPISODE
    if name.removesuffix("s") == STEP:
        if not is_by_step:
            raise BadInput("to plot against step, give a run's length in steps, not in episodes.")
        return STEP
    if name.removesuffix("s") == EPISODE:
        if is_by_step:
            raise BadInput("to plot against episode, give a run's length in episodes, not steps.")
        return EPISODE
    try:
        return setting_named(name)
    except BadInput:
        raise unknown("x", typed, [EPISODE, STEP, *SETTINGS]) from None


def entries_of(
    agents: Sequence[Agent], world: World, x: str, runs: int, length: int, label: str = ""
) -> tuple[Entry, ...]:
    """A line for each agent or, if x is a setting, for the agents that differ in nothing else.

    `label` names a single line, and is added to the name of each of several.
    """
    lines: dict[object, list[Agent]] = {}
    for agent in agents:
        if x in SETTINGS and (reason := agent.why_unused(x)):
            raise BadInput(f"{x} cannot be on the x axis: {reason}.")
        others = tuple(value for name, value in agent.values.items() if name != x)
        lines.setdefault((agent.name, others), []).append(agent)
    if x in SETTINGS:
        for line in lines.values():
            line.sort(key=lambda agent: agent.values[x])
    names = [label] * len(lines)
    if label and len(lines) > 1:
        firsts = [line[0] for line in lines.values()]
        names = [f"{usual}, {label}" for usual in _line_labels(firsts, world, x)]
    algorithms = list(dict.fromkeys(agent.name for agent in agents))
    return tuple(
        Entry(tuple(line), runs, length, name, algorithms.index(line[0].name))
        for line, name in zip(lines.values(), names, strict=True)
    )


def _line_labels(firsts: list[Agent], world: World, x: str) -> list[str]:
    if x not in SETTINGS:
        return labels(firsts, world)
    # The swept setting is on the axis, so it must neither tell lines apart nor be in their names.
    alike = [each.changed({x: getattr(firsts[0], x)}) for each in firsts]
    found = []
    for agent, label in zip(alike, labels(alike, world), strict=True):
        if f"{{{x}}}" in agent.algorithm.title:
            label = label.replace(agent.written(x).replace("inf", "∞"), x, 1)
        found.append(label)
    return found


def _word(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:g}"
