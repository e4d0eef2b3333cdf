"""A study as a file describes it: which runs to make, and how to plot them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from tui_rl.agents.agent import Agent, setting_named
from tui_rl.agents.specs import labels
from tui_rl.arrays import Array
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
        return CurvePlan(
            world=self.world,
            measure=self.measure,
            runs=entry.runs,
            length=entry.length,
            is_by_step=self.is_by_step,
            seed=self.seed,
            smoothing=smoothing,
        )

    @property
    def wanted(self) -> list[tuple[CurvePlan, Agent]]:
        """The plan and the agent of each curve, as `measure_curves` takes them."""
        return [(self.plan_of(entry), agent) for entry in self.entries for agent in entry.agents]

    def by_entry(self, curves: Sequence[Curve]) -> list[list[Curve]]:
        remaining = iter(curves)
        return [[next(remaining) for _ in entry.agents] for entry in self.entries]

    def setting_of(self, agent: Agent) -> Any:
        """Returns the agent's place on the x axis of a sweep: a number or a word."""
        value = getattr(agent, self.x)
        return "∞" if value == math.inf else value

    def with_runs(self, runs: int) -> "Experiment":
        return replace(self, entries=tuple(entry._replace(runs=runs) for entry in self.entries))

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
        """Makes a series of each entry's curves, with a band of one standard error either way."""
        words = self._x_words(curves)
        styles = [entry.agents[0].algorithm.series for entry in self.entries]
        are_styles_distinct = len(set(styles)) == len(styles)
        series = []
        by_entry = self.by_entry(curves)
        for entry, label, own_curves in zip(self.entries, self.labels, by_entry, strict=True):
            first = own_curves[0]
            if self.is_sweep:
                x = self._sweep_x(own_curves, words)
                y, sd = whole_run_means(own_curves)
            elif is_smoothed:
                x, y, sd = first.x, first.smoothed, first.smoothed_sd
            else:
                x, y, sd = first.x, first.mean, first.sd
            error = sd / np.sqrt(entry.runs)
            series.append(
                Series(
                    label=label,
                    x=x,
                    y=y,
                    low=y - error,
                    high=y + error,
                    has_diverged=any(curve.diverged for curve in own_curves),
                    family=entry.family,
                    style=entry.agents[0].algorithm.series if are_styles_distinct else None,
                )
            )
        changes = [stage.after for stage in self.world.stages[1:]] if self.x == STEP else []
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

    def _x_words(self, curves: Sequence[Curve]) -> tuple[str, ...]:
        """If any value of a sweep is a word, the axis has a label for each value and no scale."""
        if not self.is_sweep:
            return ()
        values = [self.setting_of(curve.agent) for curve in curves]
        if not any(isinstance(value, str) for value in values):
            return ()
        return tuple(dict.fromkeys(map(_word, values)))

    def _sweep_x(self, curves: Sequence[Curve], words: tuple[str, ...]) -> Array:
        values = [self.setting_of(curve.agent) for curve in curves]
        if words:
            values = [words.index(_word(value)) for value in values]
        return np.array(values, float)

    def _method(self, is_smoothed: bool) -> str:
        fewest_runs = min(entry.runs for entry in self.entries)
        most_runs = max(entry.runs for entry in self.entries)
        if fewest_runs == most_runs:
            phrases = [plural(most_runs, "run")]
        else:
            phrases = [f"{fewest_runs:,} to {most_runs:,} runs"]
        if not self.is_sweep:
            smoothing = self.smoothing if is_smoothed else 1
            phrases.append(f"smoothed over {smoothing}" if smoothing > 1 else "not smoothed")
        if most_runs > 1:
            phrases.append("± standard error")
        return ", ".join(phrases)

    @property
    def labels(self) -> list[str]:
        usual = _line_labels([entry.agents[0] for entry in self.entries], self.world, self.x)
        return [entry.label or label for entry, label in zip(self.entries, usual, strict=True)]

    def _y_label(self) -> str:
        if not self.is_sweep:
            return self.measure.title
        lengths = {entry.length for entry in self.entries}
        if len(lengths) > 1:
            return f"{self.measure.title}, mean of the whole run"
        unit = STEP if self.is_by_step else EPISODE
        return f"{self.measure.title}, mean of {unit}s 1 to {lengths.pop():,}"


def whole_run_means(curves: Sequence[Curve]) -> tuple[Array, Array]:
    """Returns a sweep's points: each curve's mean over the run, and its spread between runs."""
    means = np.array([curve.span_means[0] for curve in curves])
    sds = np.array([curve.span_sds[0] for curve in curves])
    return means, sds


def find_x(typed: str, is_by_step: bool) -> str:
    """Returns EPISODE, STEP or a setting. The default is the unit of a run's length."""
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
        first_agents = [line[0] for line in lines.values()]
        names = [f"{usual}, {label}" for usual in _line_labels(first_agents, world, x)]
    algorithms = list(dict.fromkeys(agent.name for agent in agents))
    return tuple(
        Entry(tuple(line), runs, length, name, algorithms.index(line[0].name))
        for line, name in zip(lines.values(), names, strict=True)
    )


def _line_labels(first_agents: list[Agent], world: World, x: str) -> list[str]:
    if x not in SETTINGS:
        return labels(first_agents, world)
    # The swept setting is on the axis, so it must neither tell lines apart nor be in their names.
    alike = [agent.changed({x: getattr(first_agents[0], x)}) for agent in first_agents]
    found = []
    for agent, label in zip(alike, labels(alike, world), strict=True):
        if agent.algorithm.title_shows(x):
            label = label.replace(agent.written(x).replace("inf", "∞"), x, 1)
        found.append(label)
    return found


def _word(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:g}"
