"""A race's lanes: each one's name, sparkline and target."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tui_rl.paint import chart
from tui_rl.paint.lines import Line, first_fit, fitted
from tui_rl.paint.palette import Palette, series_role, shape
from tui_rl.paint.scale import Scale
from tui_rl.runs.moment import Moment
from tui_rl.td.rules import N_STEP_SARSA
from tui_rl.text import fixed, plural, short
from tui_rl.ui.panes.rewards import Columns
from tui_rl.world.grid import GOAL


class Lane(NamedTuple):
    moment: Moment
    name: str
    series: int
    chosen: bool

    def tag(self, palette: Palette, width: int = 0) -> Line:
        text = f"{'▸' if self.chosen else ' '}{shape(self.series)} "
        pen = palette.series(self.series, "bold" if self.chosen else "")
        names = (
            self.name,
            self.name.replace(" SARSA", ""),
            self.name.replace(" SARSA", "").replace("-learning", "").replace(" 0.", " ."),
        )
        line = first_fit(width or 99, *([pen(text + name)] for name in names))
        return fitted(palette, line, width) if width else line


def sparklines(palette: Palette, lanes: Sequence[Lane], width: int, height: int) -> list[list[Line]]:
    """One for each lane, all on one scale."""
    means = [Columns.of(lane.moment.returns, width).means for lane in lanes]
    scale = Scale.around(means)
    pens = [palette.pen(palette.mix(series_role(lane.series), "page", 0.3)) for lane in lanes]
    return [
        chart.bars(scale.share(each), pen, height) for each, pen in zip(means, pens, strict=True)
    ]


def target_line(palette: Palette, lane: Lane, width: int, waits: bool) -> Line:
    record, decimals = lane.moment.record, lane.moment.world.decimals
    if not record:
        return []
    if waits:
        return first_fit(width, *_endings(palette, lane.moment))
    if record.remark:
        return departure(palette, width)
    if not len(record.updates):
        return [palette.dim("no update yet")]
    target = palette.series(lane.series, "bold")(fixed(record.updates["target"][0], decimals))
    working = palette.text(f"{working_of(lane.moment, decimals)} = ")
    endings = _endings(palette, lane.moment) if lane.moment.episode_over else []
    return first_fit(
        width - 3,
        *([*ending, palette.dim(", target "), target] for ending in endings),
        [palette.dim("target "), working, target],
        *([[working, target]] if width >= 28 else []),  # narrow lanes all keep to one form
        [palette.dim("target "), target],
    )


def departure(palette: Palette, width: int) -> Line:
    """In place of a target, which may not be what is wrong."""
    return first_fit(width, [palette.warn("✕ not the textbook's")], [palette.warn("✕ mistake")])


def _endings(palette: Palette, moment: Moment) -> list[Line]:
    """How its episode ended, in more words and in fewer."""
    assert moment.record
    row = moment.record.row
    pen, how = palette.warn, "cut off at" if row.truncated else "fell after"
    if moment.world.cells[row.landing] == GOAL:
        pen, how = palette.good, "done in"
    counts = (plural(row.episode_step, "step"), f"{row.episode_step:,}")
    return [[pen(f"{how} {count}")] for count in counts]


def working_of(moment: Moment, decimals: int) -> str:
    """The working of the step's first target."""
    assert moment.record
    row, agent, window = moment.record.row, moment.record.agent, moment.record.window
    rewards, discount = row.reward, agent.gamma
    if agent.rule == N_STEP_SARSA and len(window):
        rewards = window["reward"] @ agent.gamma ** np.arange(len(window))
        discount = agent.gamma ** len(window)
    return f"{short(rewards, decimals)} + {short(discount, 3)}×{short(row.bootstrap, decimals)}"
