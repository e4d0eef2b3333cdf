"""The values that this step read, and those of any state that the user points at."""

import math
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.paint.lines import Line, Panel, clipped, first_fit, fitted, joined, width_of
from tui_rl.paint.palette import Palette, Pen, shape
from tui_rl.runs.moment import Moment, StepRecord
from tui_rl.runs.race import decimals_to_tell_apart
from tui_rl.td.inspection import greedy_actions
from tui_rl.td.log import READS_ACTION, READS_EXPECTATION, READS_MAX, READS_NOTHING
from tui_rl.td.memory.model import Model
from tui_rl.td.memory.queue import ABSENT, Queue
from tui_rl.td.memory.traces import Traces
from tui_rl.td.memory.two_tables import TwoTables
from tui_rl.td.storage import find
from tui_rl.text import plural, short, squeezed
from tui_rl.ui.panes.numbers import table_name, within
from tui_rl.ui.panes.targets import usual_target
from tui_rl.world.grid import CLIFF, GOAL, HOLE, KINDS, WALL, GridWorld
from tui_rl.world.model import World

_MOST_MORE_DECIMALS = 2
_ENDS = "The episode ends here, so it is worth 0."
_NO_VALUES = {
    GOAL: _ENDS,
    HOLE: _ENDS,
    CLIFF: "A fall leads back to the start.",
    WALL: "A move into it stays in place.",
}


class Column(NamedTuple):
    heading: Line
    cells: list[Line]
    is_text: bool = False  # set to the left, where numbers are set to the right
    rank: int = 0  # in a narrow pane the highest rank goes first, and 0 never goes


def step_values(
    palette: Palette, moment: Moment, width: int, height: int = 5, hidden: Collection[str] = ()
) -> Panel:
    """Q(S,·) and Q(S′,·) as they were before the update, with the next move and the best marked.

    `hidden` names the parts that a lesson's page leaves out.
    """
    record, world = moment.record, moment.world
    if not record:
        return cell_values(palette, moment, moment.position, width, None, height, hidden)
    row, update = record.row, record.first_update
    tables = find(record.memory_before, TwoTables)
    actions = _shown_actions(record.values, [row.action], height - 1)
    marked = [row.next_action]
    if tables and update:
        marked = [update.read_action]
    shows_next = "next" not in hidden
    next_actions: list[int] = []
    if shows_next and not row.terminated:
        next_actions = _shown_actions(record.next_values, marked, height - 1)
    is_alike = world.action_signs(row.state) == world.action_signs(row.next_state)
    if is_alike and next_actions and len(actions) < len(record.values):
        best = int(record.next_values.argmax())
        actions = next_actions = _shown_actions(
            record.next_values, [row.action, *marked, best], height - 1
        )
    columns = _names(palette, world, row.state, actions)
    next_names = (
        [] if is_alike or not next_actions else _names(palette, world, row.next_state, next_actions)
    )
    taken = [[palette.bold("taken" if action == row.action else "")] for action in actions]
    mark = [Column([], taken, True)] if world.action_count > 1 else []
    footer: Line = []
    if tables:
        left, right, footer = _both_tables(palette, world, record, tables, actions, next_actions)
    else:
        pens = [palette.bold if action == row.action else palette.text for action in actions]
        heading = _state_heading(palette, world, "S", row.state)
        left = [_numbers(heading, world, record.values[actions], pens)]
        right = _next_values(palette, world, record, next_actions, hidden)
        next_best = greedy_actions(record.next_values)
        is_next_best = row.next_action in next_actions and row.next_action in next_best
        if is_next_best and world.action_count > 1 and not _sole_mark(record, hidden):
            footer = _marks_key(palette)
    if not shows_next:
        right, footer = [], []
    elif row.terminated:
        right = [Column([palette.dim("nothing follows")], [[palette.faint("0")]])]
    columns += [*left, *mark, *next_names, *right]
    count = max(len(record.values), 0 if row.terminated else len(record.next_values))
    title = [palette.bold("Values" if world.action_count == 1 else "Q-values")]
    note = _left_out(palette, height - 1, count)
    return Panel(
        _table(palette, columns, width),
        title,
        [palette.faint("before the update")],
        footer if tables or not note else [],
        note,
    )


def _marks_key(palette: Palette) -> Line:
    """The key names no algorithm, because a practice question may ask which one is learning."""
    return [
        palette.bold("both"),
        palette.dim(" = its "),
        palette.series(READS_ACTION)("next"),
        palette.dim(" move and its "),
        palette.series(READS_MAX)("best"),
    ]


def _sole_mark(record: StepRecord, hidden: Collection[str]) -> str:
    """With the other rules' targets hidden, only the value that the agent reads is marked."""
    if "targets" not in hidden:
        return ""
    if "algorithm" in hidden:  # the choice of mark must not give the algorithm away
        return "next"
    return {READS_ACTION: "next", READS_MAX: "best"}.get(usual_target(record), "")


def _next_values(
    palette: Palette, world: World, record: StepRecord, actions: list[int], hidden: Collection[str]
) -> list[Column]:
    if not actions:
        return []
    row, best = record.row, greedy_actions(record.next_values)
    sarsa, maximum, expected = map(palette.series, (READS_ACTION, READS_MAX, READS_EXPECTATION))
    sole_mark = _sole_mark(record, hidden)
    if sole_mark == "next":
        best = []
    pens, marks = [], []
    for action in actions:
        is_next = action == row.next_action and sole_mark != "best"
        if is_next:
            pens.append(sarsa)
            marks.append([palette.bold("both") if action in best else sarsa("next")])
        elif action in best:
            pens.append(maximum)
            marks.append([maximum("best")])
        else:
            pens.append(palette.text)
            marks.append([maximum("")])
    heading = _state_heading(palette, world, "S′", row.next_state)
    values = _ranked_numbers(heading, world, record.next_values[actions], pens)
    if world.action_count == 1:
        return [values]
    if "chances" in hidden:
        return [values, Column([], marks, True)]
    chances = [[expected(_chance(record.next_chances[action]))] for action in actions]
    return [
        values,
        Column([expected("chance")], chances, rank=1),
        Column([], marks, True),
    ]


def _both_tables(
    palette: Palette,
    world: World,
    record: StepRecord,
    tables: TwoTables,
    actions: list[int],
    next_actions: list[int],
) -> tuple[list[Column], list[Column], Line]:
    """Returns the columns for S, those for S′, and the key to their marks."""
    row, update = record.row, record.first_update
    chose, valued = palette.series(READS_MAX, "bold"), palette.series(READS_ACTION, "bold")
    read = update if update and update.reads != READS_NOTHING else None
    left, right = [], []
    for table, values in enumerate(tables.values):
        name = table_name(table)
        written = row.action if update and update.table == table else None
        pens = [palette.bold if action == written else palette.text for action in actions]
        column = _numbers([palette.dim(f"{name}(S)")], world, values[row.state, actions], pens)
        # In a narrow pane, S keeps only the table that is updated.
        kept_table = update.table if update else 0
        left.append(column._replace(rank=0 if table == kept_table else 1))
        plain = [palette.text] * len(next_actions)
        column = _numbers(
            [palette.dim(f"{name}(S′)")], world, values[row.next_state, next_actions], plain
        )
        for action, cell in zip(next_actions, column.cells, strict=True):
            if read and action == read.read_action:
                pen, reads = (chose, READS_MAX) if table == read.table else (valued, READS_ACTION)
                cell[:] = [pen(shape(reads) + cell[0].text)]
        right.append(column)
    key = []
    if read:
        key = [
            chose(f"{shape(READS_MAX)}{table_name(read.table)} chose "),
            valued(f"{shape(READS_ACTION)}{table_name(read.read_table)} valued"),
        ]
    return left, right, key


def cell_values(
    palette: Palette,
    moment: Moment,
    state: int,
    width: int,
    exact: Array | None = None,
    height: int = 5,
    hidden: Collection[str] = (),
) -> Panel:
    world = moment.world
    footer: Line = []
    reason = ""  # why the state has no values
    title = [palette.bold(f"State {world.label(state)}")]
    if isinstance(world, GridWorld):
        kind = world.cells[state]
        title = [palette.bold(f"Cell {world.label(state)}"), palette.dim(f" state {state}")]
        reward = getattr(world.rewards, KINDS[kind], world.rewards.step)
        footer = [palette.dim(KINDS[kind] + ("" if kind == WALL else f", reward {short(reward)}"))]
        reason = _NO_VALUES.get(kind, "")
    elif world.is_end[state]:
        reason = _ENDS
    if reason:
        return Panel([[], [], [palette.dim(reason.center(width))]], title, footer=footer)
    values, visits = moment.values_at(state), moment.visits[state]
    actions = _shown_actions(values, [], height - 1)
    best = greedy_actions(values)
    pens = [palette.bold if action in best else palette.text for action in actions]
    letter = "V" if world.action_count == 1 else "Q"
    columns = _names(palette, world, state, actions)
    columns.append(_ranked_numbers([palette.dim(letter)], world, values[actions], pens))
    tried = _texts(palette, "visits", (squeezed(int(visits[action]), 6) for action in actions), 2)
    if exact is None:
        remembered = _remembered(palette, moment, state, actions)
        columns += [column for column in remembered if not column.is_text]
        if len(values) > 1 and "chances" not in hidden:
            chances = moment.chances_at(state)[actions]
            columns.append(_texts(palette, "chance", map(_chance, chances), 3))
        columns += [tried, *(column for column in remembered if column.is_text)]
        room = max(12, width - width_of(_table(palette, columns, width)[0]) - 6)
        leads = [_destinations(palette, world, state, action, room) for action in actions]
        columns.append(Column([palette.dim("leads to")], leads, True, 4 if remembered else 1))
    else:
        true_values = exact[state, actions]
        least = exact[state, : len(values)].max() - 1e-9
        pens = [palette.bold if value >= least else palette.text for value in true_values]
        columns.append(_numbers([palette.dim("exact")], world, true_values, pens))
        dim = [palette.dim] * len(actions)
        columns += [
            _numbers([palette.dim("error")], world, values[actions] - true_values, dim),
            tried,
        ]
    corner = _left_out(palette, len(actions), len(values))
    footnote = [palette.dim(plural(int(visits.sum()), "visit"))]
    return Panel(_table(palette, columns, width), title, corner, footer, footnote)


def _remembered(palette: Palette, moment: Moment, state: int, actions: list[int]) -> list[Column]:
    """Shows what the algorithm's memory holds about these pairs."""
    world, columns = moment.world, []
    if tables := moment.remembers(TwoTables):
        for table, values in enumerate(tables.values):
            heading, pens = [palette.dim(table_name(table))], [palette.text] * len(actions)
            columns.append(_numbers(heading, world, values[state, actions], pens))
    if traces := moment.remembers(Traces):
        listed = traces.pairs.items[: traces.pairs.span.end]
        found = dict(listed[listed["state"] == state][["action", "eligibility"]].tolist())
        columns.append(
            _texts(palette, "trace", (f"{found.get(action, 0):.3g}" for action in actions))
        )
    if queue := moment.remembers(Queue):
        priorities = [
            "-" if place == ABSENT else f"{queue.pairs.items['priority'][place]:.2g}"
            for place in queue.places[state, actions]
        ]
        columns.append(_texts(palette, "priority", priorities))
    if model := moment.remembers(Model):
        if "kappa" in moment.agent.used:
            waits = moment.step - model.predictions["last_tried"][state, actions]
            bonuses = (moment.agent.settings.kappa * math.sqrt(wait) for wait in waits)
            columns.append(_texts(palette, "bonus", (squeezed(bonus, 6) for bonus in bonuses)))
        predictions = [_prediction(palette, world, model, state, action) for action in actions]
        columns.append(Column([palette.dim("model")], predictions, True))
    return columns


def _prediction(palette: Palette, world: World, model: Model, state: int, action: int) -> Line:
    prediction, table = model.predictions[state, action], world.transitions
    if not prediction["last_tried"]:
        return [palette.faint("untried")]
    next_state = int(prediction["next_state"])
    pair = np.s_[:, state, action]
    leads_there = (table.landing[pair] == next_state) | table.restarts[pair]
    if not (leads_there & (table.chance[pair] > 0)).any():
        return [palette.warn(f"{world.label(next_state)} outdated")]
    reward = short(prediction["reward"], 2)
    return [palette.text(world.label(next_state)), palette.dim(f" R {reward}")]


def _destinations(palette: Palette, world: World, state: int, action: int, width: int) -> Line:
    table = world.transitions
    pair = np.s_[:, state, action]
    chances, landings = table.chance[pair], table.landing[pair]
    full, brief = [], []
    for landing in dict.fromkeys(landings[chances > 0].tolist()):
        outcomes = (landings == landing) & (chances > 0)
        chance = chances[outcomes].sum()
        falls = table.falls[pair][outcomes].any()
        ends = table.terminated[pair][outcomes].any()
        name, pen = world.label(landing), palette.dim
        if falls or ends:
            pen = palette.warn if falls else palette.good
            if isinstance(world, GridWorld):
                name = KINDS[world.cells[landing]]
        full.append([pen(name + (f" {chance:.0%}" if chance < 0.9999 else ""))])
        brief.append([pen(name)])
    gap = palette.text(" ")
    return clipped(first_fit(width, joined(gap, full), joined(gap, brief)), width)


def _shown_actions(values: Array, marked: Sequence[int], rows: int) -> list[int]:
    """Chooses the actions that there are rows for: the marked ones, and then the best."""
    ranked = [*marked, *np.argsort(-values, kind="stable").tolist()]
    return sorted([action for action in dict.fromkeys(ranked) if action < len(values)][:rows])


def _chance(chance: float) -> str:
    return "<0.1%" if 0 < chance < 0.0005 else f"{chance:.1%}"


def _left_out(palette: Palette, shown: int, count: int) -> Line:
    return [palette.dim(f"{shown} of {count} actions")] if shown < count else []


def _state_heading(palette: Palette, world: World, symbol: str, state: int) -> Line:
    label = world.label(state)
    gap = " " if isinstance(world, GridWorld) else " = "
    return [palette.dim(f"{symbol}{gap}{label}" if len(label) <= 9 else symbol)]


def _names(palette: Palette, world: World, state: int, actions: list[int]) -> list[Column]:
    if world.action_count == 1:
        return []
    signs = world.action_signs(state)
    return [Column([], [clipped([palette.dim(signs[action])], 8) for action in actions], True)]


def _ranked_numbers(heading: Line, world: World, values: Array, pens: Sequence[Pen]) -> Column:
    """Adds decimals where a value that is not the best would look like a tie."""
    needed = decimals_to_tell_apart(values, values == values.max(), world.decimals)
    more = needed - world.decimals
    return _numbers(heading, world, values, pens, more if more <= _MOST_MORE_DECIMALS else 0)


def _numbers(
    heading: Line, world: World, values: Array, pens: Sequence[Pen], more_decimals: int = 0
) -> Column:
    texts = [within(value, world.decimals + more_decimals, 8) for value in values.tolist()]
    # A least width keeps the columns still while the run plays.
    heading = [heading[0]._replace(text=heading[0].text.rjust(7))]
    return Column(heading, [[pen(text)] for pen, text in zip(pens, texts, strict=True)])


def _texts(palette: Palette, heading: str, texts: Iterable[str], rank: int = 0) -> Column:
    return Column([palette.dim(heading)], [[palette.dim(text)] for text in texts], rank=rank)


def _table(palette: Palette, columns: list[Column], width: int) -> list[Line]:
    sized = [(column, max(map(width_of, [column.heading, *column.cells]))) for column in columns]
    for rank in sorted({column.rank for column in columns} - {0}, reverse=True):
        if sum(size + 1 for _, size in sized) > width:
            sized = [(column, size) for column, size in sized if column.rank != rank]
    gap = 2 if sum(size + 2 for _, size in sized) + 4 <= width else 1
    lines: list[Line] = [[] for _ in range(1 + max(len(column.cells) for column, _ in sized))]
    for index, (column, size) in enumerate(sized):
        cells = [column.heading, *column.cells] + [[]] * len(lines)
        margin = gap if index else 1
        for line, cell in zip(lines, cells, strict=False):
            if column.is_text:
                line += [palette.text(" " * margin), *fitted(palette, cell, size)]
            else:
                line += [palette.text(" " * (margin + size - width_of(cell))), *cell]
    return lines
