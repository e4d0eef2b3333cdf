"""A race's lanes: each one's name, sparkline and target."""

from collections.abc import Sequence
from typing import NamedTuple

from tui_rl.paint.bars import axis_for_bars, bars
from tui_rl.paint.lines import Line, first_fit, fitted
from tui_rl.paint.palette import Palette, series_role, shape
from tui_rl.runs.moment import Moment, StepRecord
from tui_rl.td.log import PLANNING, READS_NOTHING, UpdateRow
from tui_rl.text import plural
from tui_rl.ui.panes.numbers import brief, number
from tui_rl.ui.panes.rewards import Columns
from tui_rl.ui.panes.window import main_update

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
        line = first_fit(width or 99, *([pen(text + name)] for name in names))
        return fitted(palette, line, width) if width else line


def sparklines(
    palette: Palette, lanes: Sequence[Lane], scale: str, width: int, height: int
) -> list[list[Line]]:
    """One for each lane, all on one scale."""
    if not height:
        return [[] for _ in lanes]
    means = [Columns.of(lane.moment.returns, width).means for lane in lanes]
    axis = axis_for_bars(means, scale, height)
    pens = [palette.pen(palette.mix(series_role(lane.series), "page", 0.3)) for lane in lanes]
    return [bars(each, axis, pen, height) for each, pen in zip(means, pens, strict=True)]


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
    forms = [[label, working, target]]
    if width >= 28 and update.kind != PLANNING:  # narrow lanes all keep to one form
        forms.append([working, target])
    return first_fit(width - 3, *forms, [label, target])


def departure(palette: Palette, width: int) -> Line:
    """In place of a target, which may not be what is wrong."""
    return first_fit(width, [palette.warn("✕ not the textbook's")], [palette.warn("✕ mistake")])


def _endings(palette: Palette, record: StepRecord) -> list[Line]:
    """How its episode ended, in more words and in fewer."""
    row = record.row
    pen, how = palette.warn, "cut off at" if row.truncated else "fell after"
    if row.terminated and not row.fell:
        pen, how = palette.good, "done in"
    counts = (plural(row.episode_step, "step"), f"{row.episode_step:,}")
    return [[pen(f"{how} {count}")] for count in counts]


def working_of(update: UpdateRow, decimals: int) -> str:
    """The terms of its target, in as few characters as will do."""
    terms = [brief(update.rewards, decimals)]
    if update.bonus:
        terms.append(brief(update.bonus, decimals))
    if update.discount or update.reads != READS_NOTHING:
        terms.append(f"{brief(update.discount, 3)}×{brief(update.future, decimals)}")
    return " + ".join(terms)
