"""A study as a file describes it: which runs to make, and how to plot them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from tui_rl.agents.agent import Agent
from tui_rl.agents.specs import labels
from tui_rl.studies.curves import Curve, CurvePlan
from tui_rl.studies.measures import Measure
from tui_rl.studies.plot import Axes, Plot, Series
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
        return agent.used[self.x]

    def plot(self, curves: Sequence[Curve], is_smoothed: bool = True) -> Plot:
        """A band is one standard error either way."""
        values = [self.setting_of(each.agent) for each in curves] if self.is_sweep else []
        is_words = any(isinstance(value, str) for value in values)
        words = tuple(dict.fromkeys(map(str, values))) if is_words else ()
        series = []
        for entry, label, own in zip(
            self.entries, self._labels(), self.by_entry(curves), strict=True
        ):
            if self.is_sweep:
                settings = [self.setting_of(each.agent) for each in own]
                x = np.array(
                    [words.index(str(each)) for each in settings] if words else settings, float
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
            series.append(Series(label, x, y, y - error, y + error, has_diverged, entry.family))
        return Plot(
            tuple(series), self.x, self._y_label(), self.axes, self.title, self.is_sweep, words
        )

    def _labels(self) -> list[str]:
        firsts = [entry.agents[0] for entry in self.entries]
        if self.is_sweep:  # the swept setting is on the axis, so it must not tell lines apart
            firsts = [each.changed({self.x: self.setting_of(firsts[0])}) for each in firsts]
        usual = labels(firsts, self.world)
        return [entry.label or label for entry, label in zip(self.entries, usual, strict=True)]

    def _y_label(self) -> str:
        lengths = {entry.length for entry in self.entries}
        if not self.is_sweep:
            return self.measure.title
        span = f"{STEP if self.is_by_step else EPISODE}s 1 to {min(lengths):,}"
        return f"{self.measure.title}, mean of {span if len(lengths) == 1 else 'the whole run'}"
