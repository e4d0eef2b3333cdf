"""A race's lanes: each one's name, sparkline and target."""

from collections.abc import Sequence
from typing import NamedTuple

from tui_rl.paint.bars import axis_for_bars, bars
from tui_rl.paint.lines import Line, first_fit, fitted
from tui_rl.paint.palette import Palette, series_role, shape
from tui_rl.runs.moment import Moment, StepRecord
from tui_rl.studies.measures import GOAL_SHARE, RMS_ERROR, STEPS, SUM_OF_REWARDS, Measure
from tui_rl.td.log import PLANNING, READS_NOTHING, UpdateRow
from tui_rl.text import plural
from tui_rl.ui.panes.numbers import brief, number
from tui_rl.ui.panes.rewards import Columns
from tui_rl.ui.panes.window import main_update

_BAR_HEIGHTS = {SUM_OF_REWARDS: "reward", STEPS: "steps", GOAL_SHARE: "goals", RMS_ERROR: "error"}
_WIDEST_TAG = 99
_ABBREVIATIONS = (
    (" SARSA", ""),
    ("Watkins's ", ""),
    ("Prioritized s", "S"),
    ("-learning", ""),
    (" 0.", " ."),
)


class Lane(NamedTuple):
    moment: Moment
    name: str
    series: int
    chosen: bool

    def tag(self, palette: Palette, width: int = 0) -> Line:
        text = f"{'▸' if self.chosen else ' '}{shape(self.series)} "
        pen = palette.series(self.series, "bold" if self.chosen else "")
        names = [self.name]
        for long, shorter in _ABBREVIATIONS:
            names.append(names[-1].replace(long, shorter))
        forms = [[pen(text + name)] for name in names]
        line = first_fit(width or _WIDEST_TAG, *forms)
        return fitted(palette, line, width) if width else line


def sparklines(
    palette: Palette, lanes: Sequence[Lane], scale: str, width: int, height: int
) -> list[list[Line]]:
    """Draws bars for each lane, all on one scale, over a label. One row is too little for both."""
    if height < 2:
        return [[[]] * height for _ in lanes]
    size = max(Columns.of(lane.moment.returns, width).size for lane in lanes)
    columns = [Columns.of(lane.moment.returns, width, size) for lane in lanes]
    axis = axis_for_bars([lane_columns.means for lane_columns in columns], scale, height - 1)
    labels = _bar_labels(lanes[0].moment.returns.measure, columns, width)
    charts = []
    for lane, lane_columns, label in zip(lanes, columns, labels, strict=True):
        pen = palette.pen(palette.mix(series_role(lane.series), "page", 0.3))
        charts.append([*bars(lane_columns.means, axis, pen, height - 1), [palette.dim(label)]])
    return charts


def _bar_labels(measure: Measure, columns: Sequence[Columns], width: int) -> list[str]:
    """In narrow lanes the first label says what the height is, and the others what a bar is."""
    height = _BAR_HEIGHTS.get(measure, "times taken")
    sizes = [f"1 bar = {plural(lane_columns.size, 'episode')}" for lane_columns in columns]
    labels = [f"{height}: {size}" for size in sizes]
    if max(map(len, labels)) > width:
        labels = [size if len(size) <= width else size.partition(" episode")[0] for size in sizes]
        named = f"bar height: {height}"
        labels[0] = named if len(named) <= width else height
    return [
        label if len(lane_columns.means) else ""
        for label, lane_columns in zip(labels, columns, strict=True)
    ]


def target_line(palette: Palette, lane: Lane, width: int, waits: bool) -> Line:
    record, decimals = lane.moment.record, lane.moment.world.decimals
    if not record:
        return []
    if lane.moment.diverged:
        return [palette.warn("✕ diverged")]
    endings = _endings(palette, record) if lane.moment.episode_over else []
    if waits and endings:
        return first_fit(width, *endings)
    if record.remark:
        return departure(palette, width)
    update = main_update(record)
    if not update:
        return first_fit(width, *endings) if endings else [palette.dim("no update yet")]
    target = palette.series(lane.series, "bold")(number(update.target, decimals))
    label = palette.dim("planned " if update.kind == PLANNING else "target ")
    if endings:  # that it has finished matters more than its last target
        both = ([*ending, palette.dim(", "), label, target] for ending in endings)
        return first_fit(width - 3, *both, *endings)
    working = palette.text(f"{working_of(update, decimals)} = ")
    # The bare word "target" can be read as a score to reach, so it is the last choice.
    names = ["planned "] if update.kind == PLANNING else ["update target ", "target "]
    forms = [[palette.dim(name), working, target] for name in names]
    if width >= 28 and update.kind != PLANNING:  # narrow lanes all keep to one form
        forms.append([working, target])
    forms += [[palette.dim(name), target] for name in names]
    return first_fit(width - 3, *forms)


def departure(palette: Palette, width: int) -> Line:
    """Says that the step is not the textbook's. The target may not be what is wrong."""
    return first_fit(width, [palette.warn("✕ not the textbook's")], [palette.warn("✕ mistake")])


def _endings(palette: Palette, record: StepRecord) -> list[Line]:
    """Says how the episode ended, in more words and in fewer."""
    row = record.row
    if row.terminated and not row.fell:
        pen, how = palette.good, "done in"
    elif row.truncated:
        pen, how = palette.warn, "cut off at"
    else:
        pen, how = palette.warn, "fell after"
    counts = (plural(row.episode_step, "step"), f"{row.episode_step:,}")
    return [[pen(f"{how} {count}")] for count in counts]


def working_of(update: UpdateRow, decimals: int) -> str:
    """Writes the terms of the update's target, in as few characters as will do."""
    terms = [brief(update.rewards, decimals)]
    if update.bonus:
        terms.append(brief(update.bonus, decimals))
    if update.discount or update.reads != READS_NOTHING:
        terms.append(f"{brief(update.discount, 3)}×{brief(update.future, decimals)}")
    return " + ".join(terms)
