"""This step's updates, explained from their records with the real numbers filled in."""

from collections.abc import Collection

import numpy as np

from tui_rl.arrays import Array
from tui_rl.paint.lines import Line, Panel, first_fit, hanging, width_of
from tui_rl.paint.palette import Palette
from tui_rl.runs import explain
from tui_rl.runs.moment import Moment, StepRecord
from tui_rl.td.log import PLANNING, READS_NOTHING, UpdateRow
from tui_rl.td.memory.model import Model
from tui_rl.td.memory.queue import Queue
from tui_rl.td.memory.two_tables import TwoTables
from tui_rl.text import plural, printable
from tui_rl.ui.panes import window
from tui_rl.ui.panes.numbers import (
    brief,
    entry_in_words,
    factor,
    has_symbols,
    number,
    table_name,
    working,
)
from tui_rl.ui.panes.targets import (
    has_number_line,
    has_own_target,
    own_target_line,
    running_target,
    shown_targets,
    target_headings,
    target_lines,
    targets_in_brief,
    without_number_line,
)
from tui_rl.world.model import World

Block = list[Line]
# Spare rows become blank lines after the targets, then after the first line, then after the update.
_SPACED_BLOCKS = (1, 0, 2)
_DIVERGED = "The values have diverged: they grew without limit. A smaller α may help."
# These take the place of a comparison of the three targets, where a lesson hides some of them.
_WHY_ON_THE_WAY = "The target is one real reward, plus an estimate of what follows."
_WHY_AT_THE_END = "The episode is over, so the target is just the reward."


def update_panel(
    palette: Palette, moment: Moment, width: int, height: int, hidden: Collection[str] = ()
) -> Panel:
    """`hidden` names the parts that a lesson's page leaves out."""
    record, world = moment.record, moment.world
    if not record:
        hint = [palette.dim(" No step yet. Press "), palette.key(".")]
        hint += [palette.dim(" to take one, or "), palette.key("space"), palette.dim(" to play.")]
        return Panel([[], hint], [palette.bold("Update")])
    wordings = explain.what_happened(world, record)
    if "next" in hidden or "symbols" in hidden:
        wordings = tuple(wording for wording in wordings if "A′" not in wording)
    happened = first_fit(width, *([palette.text(f" {wording}")] for wording in wordings))
    title = [palette.bold("Update"), palette.dim(f" step {moment.step:,}")]
    if record.remark:
        blocks = _departure(palette, world, record, happened, width, height)
        title.append(palette.pen("warn", look="bold")(" ✕ not the textbook's"))
    else:
        blocks = [[happened], *_explanation(palette, moment, record, width, height - 1, hidden)]
    if moment.diverged:
        title.append(palette.pen("warn", look="bold")(" ✕ diverged"))
    spare = height - sum(map(len, blocks))
    for index in _SPACED_BLOCKS[: max(0, spare)]:
        if blocks[index]:
            blocks[index].append([])
    corner = [palette.dim(f"episode {moment.episode:,}, step {record.row.episode_step:,}")]
    return Panel([line for block in blocks for line in block], title, corner)


def _explanation(
    palette: Palette,
    moment: Moment,
    record: StepRecord,
    width: int,
    height: int,
    hidden: Collection[str],
) -> list[Block]:
    """Returns three blocks: the targets, the real step's updates, and planning or a reason."""
    world, first = moment.world, record.first_update
    is_planned = record.updates["kind"] == PLANNING
    direct = first if first and first.kind != PLANNING else None
    two_tables = moment.remembers(TwoTables) is not None
    if moment.diverged and not np.isfinite(record.updates["new"]).all():
        return [
            [],
            [[palette.warn(" The values are now too large to compute with.")]],
            [[palette.text(f" {_DIVERGED}")]],
        ]
    why = explain.why_targets_differ(world, record)
    if len(shown_targets(record, hidden)) < 3 and world.action_count > 1:
        why = (_WHY_AT_THE_END if record.row.terminated else _WHY_ON_THE_WAY,)
    update_block: Block = []
    if len(record.window):
        direct = window.main_update(record)
        why = explain.why_waiting(world, record)
        update_block.append(window.pairs(palette, world, record, width))
        update_block.append(window.terms(palette, world, record, width))
    elif direct and two_tables:
        update_block += _two_tables(palette, world, direct, record.agent.algorithm.series, hidden)
        why = ("One table chooses and the other values, so noise is not mistaken for value.",)
    elif direct and has_own_target(record):
        update_block.append(own_target_line(palette, world, direct, record.agent.algorithm.series))
        why = ("On this step, the agent's own target is none of the three usual ones.",)
    labels: Line = []
    labels_row = len(update_block)
    if direct:
        labels, line = _update_lines(palette, world, record, direct, two_tables, width, hidden)
        update_block.append(line)
    elif moment.remembers(Model):
        update_block.append([palette.dim(" The real step changes no value by itself.")])
    else:
        update_block.append([palette.dim(" No value changes on this step.")])
    if direct and "lambda" in record.agent.used:
        update_block.append(_traces(palette, world, record.updates[~is_planned], width, hidden))
        why = explain.why_traced(world, record)
    if moment.diverged:
        why = (_DIVERGED,)
    if "symbols" in hidden:
        why = tuple(wording for wording in why if not has_symbols(wording)) or ("",)

    plans = "planning" in record.agent.used and not moment.diverged
    room = height - len(update_block) - (2 if plans else 1)
    targets = _targets(palette, world, record, width, room, hidden)
    if plans:
        room = height - len(update_block) - len(targets) - 1  # the targets' headings come first
        last = _planning(palette, moment, record.updates[is_planned], width, room)
    else:
        italic = palette.pen("text", look="italic")
        last = [first_fit(width, *([italic(f" {wording}")] for wording in why))]
    spare = height - len(targets) - len(update_block) - len(last)
    if targets and has_number_line(targets[-1]):
        if spare > 0 and has_number_line(targets[0]):
            targets.insert(0, target_headings(palette, targets[0], hidden))
            spare -= 1
        else:  # it would mean nothing without its heading
            targets = [without_number_line(line) for line in targets]
    if labels and spare > 0:
        update_block.insert(labels_row, labels)
    return [targets, update_block, last]


def _targets(
    palette: Palette,
    world: World,
    record: StepRecord,
    width: int,
    room: int,
    hidden: Collection[str],
) -> Block:
    running = running_target(record)
    lines = target_lines(palette, world, record, width, hidden)
    has_only_summary = world.action_count == 1 and running is None
    if (len(lines) <= room and not has_only_summary) or list(lines) == [running]:
        return list(lines.values())
    summary = targets_in_brief(palette, world, record, hidden)
    if running is not None:
        return [summary, lines[running]]
    return [summary] if summary else []


def _update_lines(
    palette: Palette,
    world: World,
    record: StepRecord,
    update: UpdateRow,
    two_tables: bool,
    width: int,
    hidden: Collection[str],
) -> tuple[Line, Line]:
    """Writes the names of the terms, and under them new = old + α × (target - old) in numbers."""
    old = number(update.old, world.decimals)
    unsigned_old = number(abs(update.old), world.decimals)
    target = number(update.target, world.decimals)
    new = number(update.new, world.decimals)
    delta = number(update.target - update.old, world.decimals)
    running = running_target(record)
    pen = palette.series(record.agent.algorithm.series if running is None else running, "bold")
    table = update.table if two_tables else None
    name = [palette.bold(f" New {entry_in_words(world, update.state, update.action, table)}")]
    rate = factor(update.step_size)
    if update.eligibility != 1:  # an accumulating trace
        rate = f"{factor(update.step_size / update.eligibility)} × z {factor(update.eligibility)}"
    arithmetic = [
        palette.text(f" = {old} + {rate} × ("),
        pen(target),
        palette.text(f" {'+' if update.old < 0 else '-'} {unsigned_old}) = "),
        palette.bold(new),
    ]
    error_name, error_sign, rate_name = "error δ", "δ", "α"
    if "symbols" in hidden:
        error_name, error_sign, rate_name = "error", "error", "share"
    error = [palette.dim(f"   {error_name} = "), palette.bold(delta)]
    more = []
    if len(record.window) and len(record.updates) > 1:
        more = [palette.dim(f"  and {len(record.updates) - 1:,} more")]
    full = name + arithmetic + error
    brief_error = [palette.dim(f"  {error_sign} = "), palette.bold(delta)]
    line = first_fit(width, full + more, full, name + arithmetic + brief_error)
    if width_of(line) > width:
        change = [*name, palette.text(" = "), palette.bold(new), palette.dim(f", from {old}")]
        unnamed = [palette.bold(" New value"), *arithmetic, *brief_error]
        return [], first_fit(width, unnamed, change + error, change)
    names = (
        f"{'':{width_of(name)}}   {'old':^{len(old)}}   {rate_name:<{len(rate) + 2}}"
        f"{'target':>{len(target) + 2}}   {'old':^{len(unsigned_old)}}"
    )
    return [palette.dim(names)], line


def _two_tables(
    palette: Palette, world: World, update: UpdateRow, series: int, hidden: Collection[str]
) -> Block:
    pen, chooser = palette.series(series, "bold"), table_name(update.table)
    roles = f"A coin toss picked {chooser}. The episode is over, so no table is read."
    formula = "R + γ 0"
    if update.reads != READS_NOTHING:
        valuer = table_name(update.read_table)
        sign = world.action_signs(update.read_state)[update.read_action]
        future = number(update.future, world.decimals)
        roles = f"{chooser} chose {sign} as the best at S′, and {valuer} valued that at {future}."
        formula = f"R + γ {valuer}(S′,{sign})"
    terms = f"{working(update, world.decimals)} = "
    target = [
        pen(" ▸ target     "),
        palette.text(terms if "symbols" in hidden else f"{formula} = {terms}"),
    ]
    return [
        [palette.dim("   two tables "), palette.text(roles)],
        [*target, pen(number(update.target, world.decimals))],
    ]


def _traces(
    palette: Palette, world: World, updates: Array, width: int, hidden: Collection[str]
) -> Line:
    """Lists the traces, the strongest first."""
    order = np.argsort(-updates["eligibility"], kind="stable")

    def traced(index: int) -> Line:
        update = updates[order[index]]
        name = window.step_name(world, int(update["state"]), int(update["action"]))
        gap = "  " if index + 1 < len(order) else ""
        return [palette.text(name), palette.dim(f" {update['eligibility']:.3g}{gap}")]

    reached = plural(len(updates), explain.entry_noun(world))
    error = "The error" if "symbols" in hidden else "δ"
    head = [palette.bold(f" {error} reaches {reached}"), palette.dim(". Traces: ")]
    return head + window.elided(
        palette, traced, len(order), width - width_of(head), "… {:,} more  "
    )


def _planning(palette: Palette, moment: Moment, updates: Array, width: int, height: int) -> Block:
    """Writes a summary, and as many updates as fit: in the queue's order, or the largest first."""
    world, queue = moment.world, moment.remembers(Queue)
    pen = palette.series(moment.agent.algorithm.series, "bold")
    label = pen(" Planning ")
    if not len(updates):
        reason = "the queue is empty" if queue and not queue.pairs.span.end else "it is set to 0"
        return [[label, palette.dim(f"made no update: {reason}.")]]
    changes = np.abs(updates["new"] - updates["old"])
    summary = f"made {plural(len(updates), 'update')} from the model"
    if queue:
        order = np.arange(len(updates))
        summary += f", with {queue.pairs.span.end:,} still queued. It began with:"
    else:
        order = np.argsort(-changes, kind="stable")
        changed = np.count_nonzero(changes)
        if changed:
            summary += f", and {changed} changed a value. Largest:"
        else:
            summary += ", and none changed a value. First:"
    lines = [[label, palette.text(summary)]]
    for index in order[: max(1, height - 1)]:
        update = UpdateRow.plain(updates[index])
        old = number(update.old, world.decimals)
        target = number(update.target, world.decimals)
        new = number(update.new, world.decimals)
        name = entry_in_words(world, update.state, update.action, None).removeprefix("value of ")
        change = [palette.text(f"   {name}: {old} became "), palette.bold(new)]
        terms = f"{working(update, world.decimals)} = "
        extra = [palette.dim(f"  priority {update.priority:.3g}")] if update.priority else []
        bonus = [palette.dim(f"  bonus {brief(update.bonus)}")] if update.bonus else []
        lines.append(
            first_fit(
                width,
                [*change, palette.dim(f"  target {terms}"), pen(target), *extra],
                [*change, palette.dim(f"  G = {terms}"), pen(target), *extra],
                [*change, palette.dim("  target "), pen(target), *bonus, *extra],
            )
        )
    return lines


def _departure(
    palette: Palette, world: World, record: StepRecord, happened: Line, width: int, height: int
) -> list[Block]:
    """Returns the pane's four blocks, on a step where someone's own agent leaves the textbook."""
    assert record.remark
    transition, textbook, theirs, cause = map(printable, record.remark)
    context = list(map(without_number_line, target_lines(palette, world, record, width).values()))
    if len(record.window):
        context = [window.pairs(palette, world, record, width)]
        if transition:  # the pair at fault is not this step's
            happened = first_fit(
                width, [palette.text(f" For {transition}.")], [palette.text(f" {transition}")]
            )
    sums = []
    if textbook:  # a crash has none
        sums = hanging(palette, palette.good(" textbook "), palette.text(textbook), width + 1)
        sums += hanging(palette, palette.warn(" yours    "), palette.bold(theirs), width + 1)
    italic = palette.pen("text", look="italic")
    reason = hanging(palette, palette.text(" "), italic(cause), width + 1)
    room = height - len(sums + reason)
    opening = [happened] if room > 0 else []
    if room <= len(context):
        context = []
    return [opening, context, sums, reason]
