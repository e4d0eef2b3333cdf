"""Why is this value here? Its curve, and its latest updates."""

import numpy as np

from tui_rl.paint.lines import Line, Panel
from tui_rl.paint.palette import Palette
from tui_rl.paint.plot import draw_plot
from tui_rl.runs.history import History
from tui_rl.runs.moment import Moment
from tui_rl.studies.plot import Axes, Plot, Series
from tui_rl.td.inspection import DIVERGED
from tui_rl.td.log import KIND_NAMES, TRACE, UpdateRow
from tui_rl.td.memory.two_tables import TwoTables
from tui_rl.text import plural, squeezed
from tui_rl.ui.panes.numbers import factor, number, table_name, within, working
from tui_rl.world.model import World


def history_panel(
    palette: Palette,
    moment: Moment,
    past: History,
    chosen: int,
    series: int,
    width: int,
    height: int,
) -> Panel:
    """`chosen` counts back from the latest update."""
    world, two_tables = moment.world, moment.remembers(TwoTables) is not None
    value = number(past.values[-1], world.decimals)
    title = [palette.bold(f"Why is {world.value_label(*past.pair)} {value}?")]
    if not len(past.updates):
        return Panel([[], [palette.dim(" The run began with that value.")]], title)
    values = np.nan_to_num(past.values).clip(-DIVERGED, DIVERGED)
    # The whole range is given, since the early values are as much a part of the answer as the late.
    low, high = float(values.min()), float(values.max())
    is_flat = high - low <= 1e-9 * max(1, abs(high))
    margin = max(0.01, abs(high) / 2) if is_flat else 0.0
    axes = Axes(y_range=(low - margin, high + margin), x_range=(0, past.until))
    plot = Plot((Series("", past.steps, values, style=series),), "step", "", axes)
    size = 9 if width >= 48 else 8
    headings = "".join(name.rjust(size) for name in ("old", "target", "new"))
    lines = [
        *draw_plot(palette, plot, width, list_top(height) - 1),
        [palette.dim(f"{'step':>8} {'table' if two_tables else 'kind':<7}{headings}")],
    ]
    for back in listed(past, chosen, height):
        update = UpdateRow.plain(past.updates[-1 - back])
        kind = table_name(update.table) if two_tables else KIND_NAMES[update.kind]
        kind = kind.replace("planning", "plan")
        later, count = place_in_step(past, back)
        if count > 1:
            number_in_step = f"#{count - later}"
            kind = kind.replace("direct", "dir.")[: 7 - len(number_in_step)]
            kind += number_in_step.rjust(7 - len(kind))
        figures = "".join(
            within(figure, world.decimals, size - 1).rjust(size)
            for figure in (update.old, update.target, update.new)
        )
        pen, mark = (palette.series(series, "bold"), "▸") if back == chosen else (palette.text, " ")
        lines.append([pen(f"{mark}{squeezed(update.step, 7):>7} {kind:<7}{figures}")])
    count_text = plural(len(past.updates), "update")
    footnote = [palette.dim(count_text if past.complete else f"the last {count_text}")]
    footer = _working(palette, world, UpdateRow.plain(past.updates[-1 - chosen]))
    return Panel(lines, title, footer=footer, footnote=footnote)


def place_in_step(past: History, back: int) -> tuple[int, int]:
    """Counts the pair's updates that followed that one in its step, and all that the step made."""
    steps, index = past.updates["step"], len(past.updates) - 1 - back
    same = np.flatnonzero(steps == steps[index])
    return int(same[-1]) - index, len(same)


def _working(palette: Palette, world: World, update: UpdateRow) -> Line:
    if update.kind == TRACE:
        error = number(update.target - update.old, world.decimals)
        return [palette.dim(f"▸ error δ = {error}, trace {factor(update.eligibility)}")]
    return [palette.dim(f"▸ target = {working(update, world.decimals)}")]


def list_top(height: int) -> int:
    return height // 2 + 1


def listed(past: History, chosen: int, height: int) -> range:
    """Returns the updates that the list shows, counting back from the latest."""
    rows = height - list_top(height)
    first = max(0, chosen - rows + 1)
    return range(first, min(first + rows, len(past.updates)))
