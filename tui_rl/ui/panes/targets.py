"""The one-step targets of SARSA, Q-learning and Expected SARSA, with this step's numbers."""

from collections.abc import Collection

from tui_rl.paint.lines import Line, joined, width_of
from tui_rl.paint.palette import Palette, shape
from tui_rl.runs.moment import StepRecord
from tui_rl.td.log import (
    PLANNING,
    READS_ACTION,
    READS_EXPECTATION,
    READS_MAX,
    READS_NOTHING,
    READS_SEVERAL,
    UpdateRow,
)
from tui_rl.td.memory.two_tables import TwoTables
from tui_rl.td.storage import find
from tui_rl.text import setting
from tui_rl.ui.panes.numbers import brief, number, working
from tui_rl.ui.views.canvas import first_that_fits
from tui_rl.world.model import World

_NAMES = {READS_ACTION: "SARSA", READS_MAX: "Q-learning", READS_EXPECTATION: "Expected SARSA"}
_FORMULAS = {READS_ACTION: "Q(S′,A′)", READS_MAX: "max Q(S′,·)", READS_EXPECTATION: "Σ π Q(S′,·)"}
_OLD = "┼"
_SHORTEST_NUMBER_LINE = 5
_LONGEST_NUMBER_LINE = 48
_LEAST_TERMS_WIDTH = 20  # which leaves room for the heading over them
_NUMBER_LINE_START = 5  # the part of a target's line with which its number line begins


def targets_of(record: StepRecord) -> dict[int, float]:
    row = record.row
    return dict(zip(_NAMES, (row.sarsa_target, row.max_target, row.expected_target), strict=True))


def running_target(record: StepRecord) -> int | None:
    """Returns which of the three targets this step's update used, if any."""
    update = record.first_update
    if not update or update.kind == PLANNING or len(record.window):
        return None
    if find(record.memory_before, TwoTables) or update.read_table != update.table:
        return None
    if has_own_target(record):
        return None
    if update.reads != READS_NOTHING:
        return update.reads
    # At a terminal state all three are R. The mark stays where it is on other steps.
    return usual_target(record)


def usual_target(record: StepRecord) -> int:
    """Returns what the algorithm reads at S′ on a step that does not end the episode."""
    algorithm = record.agent.algorithm
    if not algorithm.on_policy:
        return READS_MAX
    return READS_ACTION if algorithm.chooses_ahead else READS_EXPECTATION


def has_own_target(record: StepRecord) -> bool:
    """Is a one-step target none of the three? It may combine them, or read past the end."""
    update = record.first_update
    if not update or update.kind == PLANNING or len(record.window):
        return False
    reads_past_the_end = record.row.terminated and update.reads != READS_NOTHING
    return reads_past_the_end or update.reads == READS_SEVERAL


def own_target_line(palette: Palette, world: World, update: UpdateRow, series: int) -> Line:
    """Writes a target that is none of the three."""
    pen = palette.series(series, "bold")
    terms = palette.text(f"{working(update, world.decimals)} = ")
    return [pen(" ▸ its own    "), terms, pen(number(update.target, world.decimals))]


def shown_targets(record: StepRecord, hidden: Collection[str]) -> dict[int, float]:
    """Returns the targets that a lesson's page does not hide. The agent's own is never hidden."""
    left_out = {READS_EXPECTATION} if "chances" in hidden else set()
    if "targets" in hidden or "algorithm" in hidden:
        left_out = set(_NAMES)
    running = running_target(record)
    targets = targets_of(record).items()
    return {reads: target for reads, target in targets if reads == running or reads not in left_out}


def target_lines(
    palette: Palette, world: World, record: StepRecord, width: int, hidden: Collection[str] = ()
) -> dict[int, Line]:
    """Writes a line for each target, by what it reads. With one action, the three are one."""
    row, running, targets = record.row, running_target(record), shown_targets(record, hidden)
    names, formulas = _NAMES, _FORMULAS
    if world.action_count == 1:
        running = running or READS_ACTION
        names, formulas = {running: "TD"}, {running: "V(S′)"}
        targets = {running: targets_of(record)[running]}
    if not targets:
        return {}
    if "algorithm" in hidden:
        names = dict.fromkeys(names, "target")
    if "chances" in hidden:
        formulas = formulas | {READS_EXPECTATION: "mean Q(S′,·)"}
    next_values = (row.next_value, row.next_max, row.next_expected)
    futures = {
        reads: "0" if row.terminated else number(next_values[reads], world.decimals)
        for reads in targets
    }
    totals = {reads: number(target, world.decimals) for reads, target in targets.items()}
    future_width = max(7, *map(len, futures.values()))
    total_width = max(7, *map(len, totals.values()))
    old = float(record.values[row.action])
    span = min(old, *targets.values()), max(old, *targets.values())
    rewards = f"{brief(row.reward)} + {setting(record.agent.settings.gamma)} × "
    lines: dict[int, Line] = {}
    for reads, target in targets.items():
        is_running = reads == running
        pen = palette.series(reads, "bold" if is_running else "")
        plain = palette.text if is_running else palette.dim
        name = names[reads].ljust(16) if width >= 96 else names[reads].split()[0].ljust(11)
        formula = "" if "symbols" in hidden else f"R + γ {formulas[reads]:<12}= "
        line = [
            pen(f" {'▸' if is_running else ' '} {name}"),
            plain((formula + rewards).rjust(_LEAST_TERMS_WIDTH)),
            pen(futures[reads].rjust(future_width)),
            plain(" = "),
            pen(totals[reads].rjust(total_width)),
        ]
        length = min(_LONGEST_NUMBER_LINE, width - width_of(line) - 3)
        if length >= _SHORTEST_NUMBER_LINE:
            number_line = ["─"] * length
            number_line[_place(span, length, old)] = _OLD
            place = _place(span, length, target)
            line += [
                palette.frame("  " + "".join(number_line[:place])),
                pen(shape(reads)),
                palette.frame("".join(number_line[place + 1 :])),
            ]
        lines[reads] = line
    return lines


def has_number_line(line: Line) -> bool:
    return any("─" in part.text for part in line[_NUMBER_LINE_START:])


def without_number_line(line: Line) -> Line:
    return line[:_NUMBER_LINE_START] if has_number_line(line) else line


def target_headings(palette: Palette, line: Line, hidden: Collection[str] = ()) -> Line:
    """Names the columns of one of the `target_lines`."""
    name, formula, future, equals, total = (width_of([part]) for part in line[:_NUMBER_LINE_START])
    discount = "discount" if "symbols" in hidden else "discount γ"
    terms = f"reward + {discount} × next value".rjust(name + formula + future)
    text = terms + "target".rjust(equals + total)
    number_line = "".join(part.text for part in line[_NUMBER_LINE_START:])[2:]
    return [palette.dim(f"{text}  {_number_line_heading(number_line)}" if number_line else text)]


def _number_line_heading(number_line: str) -> str:
    """Names the old value above its mark, and says which way the values run."""
    width = len(number_line)
    if width < 20:
        return first_that_fits(
            width, f"{_OLD} is the old value", f"{_OLD} old value", f"{_OLD} old"
        )
    name = "old value"
    # The target's shape hides the mark only where the two are at the same place.
    place = (
        number_line.index(_OLD)
        if _OLD in number_line
        else len(number_line) - len(number_line.lstrip("─"))
    )
    first = min(max(0, place - len(name) // 2), width - len(name))
    after = width - first - len(name)
    lower = first_that_fits(first - 2, "← lower")
    higher = first_that_fits(after - 2, "higher →")
    return lower.ljust(first) + name + higher.rjust(after)


def targets_in_brief(
    palette: Palette, world: World, record: StepRecord, hidden: Collection[str] = ()
) -> Line:
    targets = shown_targets(record, hidden)
    names = {READS_ACTION: "TD"} if world.action_count == 1 else _NAMES
    parts = [
        [palette.series(reads)(f"{name.split()[0]} {number(targets[reads], world.decimals)}")]
        for reads, name in names.items()
        if reads in targets
    ]
    if not parts:
        return []
    return [palette.dim("   targets    "), *joined(palette.text("   "), parts)]


def _place(span: tuple[float, float], length: int, value: float) -> int:
    low, high = span
    share = (value - low) / (high - low) if high - low > 1e-9 else 0.5
    return round(share * (length - 1)) if 0 <= share <= 1 else 0
