"""Inside one step: the algorithm's lines, lit one phase at a time, with their numbers."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tui_rl.agents.agent import Agent
from tui_rl.arrays import Array
from tui_rl.paint.lines import Line, Panel
from tui_rl.paint.palette import Palette
from tui_rl.runs.explain import entry_noun, how_chosen
from tui_rl.runs.moment import Moment, StepRecord
from tui_rl.td.algorithm import CHOOSE, PLAN, UPDATE
from tui_rl.td.log import PLANNING, READS_NOTHING, UpdateRow
from tui_rl.td.memory.queue import Queue
from tui_rl.td.memory.traces import Traces
from tui_rl.text import plural
from tui_rl.ui.panes.numbers import brief, factor, number, table_name, working
from tui_rl.ui.panes.window import main_update


def phases_of(agent: Agent) -> tuple[str, ...]:
    return tuple(dict.fromkeys(line.phase for line in agent.algorithm.pseudocode))


def part_way(moment: Moment, phase: str) -> Moment:
    """Returns the moment as it stood at `phase` of its step, for the world and the values."""
    record, phases = moment.record, phases_of(moment.agent)
    if not record or phase not in phases[:-1]:
        return moment
    reached = phases[: phases.index(phase) + 1]
    is_made = np.where(record.updates["kind"] == PLANNING, PLAN in reached, UPDATE in reached)
    row, q = record.row, moment.q.copy()
    undone = record.updates[~is_made][["state", "action", "old_q"]]
    for state, action, old in undone[::-1].tolist():
        q[state, action] = old
    memory = moment.memory if UPDATE in reached else record.memory_before
    if row.episode_step == 1 and UPDATE not in reached and moment.remembers(Traces) is not None:
        memory = None  # those traces are the last episode's, and this one has cleared them
    earlier = replace(moment, q=q, memory=memory)
    if phase == CHOOSE:
        visits = moment.visits.copy()
        visits[row.state, row.action] -= 1
        trail = moment.trail[:-1]
        return replace(earlier, visits=visits, position=row.state, record=None, trail=trail)
    return replace(earlier, record=replace(record, updates=record.updates[is_made]))


def pseudocode_panel(
    palette: Palette, moment: Moment, phase: str, width: int, height: int
) -> Panel:
    record = moment.record
    assert record
    algorithm, phases = record.agent.algorithm, phases_of(record.agent)
    current_index = phases.index(phase) if phase in phases else len(phases) - 1
    codes = [line.code for line in algorithm.pseudocode]
    if moment.world.action_count == 1:
        codes = [_with_state_values(code) for code in codes]
    code_width = max(map(len, codes)) + (2 if width >= 90 else 1)
    is_roomy = height >= len(codes) + len(phases) - 1
    lines: list[Line] = []
    previous = None
    for line, code in zip(algorithm.pseudocode, codes, strict=True):
        index = phases.index(line.phase)
        is_first = line.phase != previous
        if is_first and lines and is_roomy:
            lines.append([])
        if index == current_index:
            pen, figures_pen = palette.series(algorithm.series, "bold"), palette.bold
        elif index < current_index:
            pen, figures_pen = palette.dim, palette.dim
        else:
            pen, figures_pen = palette.faint, palette.dim
        figures = ""
        if index <= current_index and line.shows in _SHOWS:
            figures = _SHOWS[line.shows](moment, record)
        pointer = "▸" if index == current_index and is_first else " "
        phase_name = line.phase if is_first else ""
        label = f" {pointer} {phase_name:<7}"
        if len(label) + code_width + len(figures) > width:
            figures = figures.replace(" × ", "×").replace(" + ", "+").replace("  ", " ")
        lines.append([pen(label), pen(code.ljust(code_width)), figures_pen(figures)])
        previous = line.phase
    title = [palette.bold("Inside"), palette.dim(f" step {record.row.step:,}")]
    corner = f"{record.agent.title_in(moment.world)}, phase {current_index + 1} of {len(phases)}"
    return Panel(lines, title, [palette.dim(corner)])


def _with_state_values(code: str) -> str:
    """With one action, Q(S,A) is V(S)."""
    if re.match(r"A′? (←|is) ", code):
        return "there is only one action"
    code = re.sub(r"(?:max |Σ π )?Q\(([Ss]′?),[Aa·]′?\)", r"V(\1)", code)
    code = code.replace("; A ← A′", "").replace("z(S,A)", "z(S)")
    return re.sub(r"Q(?=[ (])", "V", code)


def _action(moment: Moment, record: StepRecord) -> str:
    world, row = moment.world, record.row
    state = f"S = {world.label(row.state)}"
    if world.action_count == 1:
        return state
    how = how_chosen(record).replace("greedy when chosen", "was greedy")
    return f"{state}  A = {world.action_signs(row.state)[row.action]} {how}"


def _move(moment: Moment, record: StepRecord) -> str:
    row = record.row
    fall = " (fell)" if row.fell else ""
    return f"R = {brief(row.reward)}  S′ = {moment.world.label(row.next_state)}{fall}"


def _next_action(moment: Moment, record: StepRecord) -> str:
    row = record.row
    if row.terminated:
        return "S′ is terminal"
    if moment.world.action_count == 1:
        return ""
    sign = moment.world.action_signs(row.next_state)[row.next_action]
    return f"A′ = {sign} {how_chosen(record, ahead=True)}"


def _waiting(moment: Moment, record: StepRecord) -> str:
    return f"{plural(len(record.window), 'step')} waiting, none due"


def _target(moment: Moment, record: StepRecord) -> str:
    update, decimals = main_update(record), moment.world.decimals
    if not update:
        return _waiting(moment, record)
    target = number(update.target, decimals)
    if not len(record.window):
        return f"{working(update, decimals)} = {target}"
    rewards = plural(update.reward_count, "reward")
    if update.reads == READS_NOTHING:
        return f"{rewards}: {target}"
    return f"{rewards}, then {number(update.future, decimals)}: {target}"


def _error(moment: Moment, record: StepRecord) -> str:
    update = record.first_update
    if not update:
        return ""
    decimals = moment.world.decimals
    target = number(update.target, decimals)
    old = number(abs(update.old), decimals)
    error = number(update.target - update.old, decimals)
    return f"{target} {'+' if update.old < 0 else '-'} {old} = {error}"


def _update(moment: Moment, record: StepRecord) -> str:
    update = main_update(record)
    if not update:
        return _waiting(moment, record)
    decimals = moment.world.decimals
    old = number(update.old, decimals)
    error = number(update.target - update.old, decimals)
    new = number(update.new, decimals)
    return f"{old} + {factor(update.step_size)} × {error} = {new}"


def _next_state(moment: Moment, record: StepRecord) -> str:
    row = record.row
    if row.terminated or row.truncated:
        return "the episode is over"
    return f"S = {moment.world.label(row.next_state)}"


def _tables(moment: Moment, record: StepRecord) -> str:
    update = record.first_update
    if not update:
        return ""
    return f"{table_name(update.table)} chooses, {table_name(1 - update.table)} values"


def _traced_updates(moment: Moment, record: StepRecord) -> str:
    return f"δ reaches {plural(len(record.updates), entry_noun(moment.world))}"


def _fading(moment: Moment, record: StepRecord) -> str:
    if record.row.traces_cut:
        return "A′ is not greedy: z ← 0"
    settings = record.agent.settings
    return f"γλ = {factor(settings.gamma * settings.lambda_)}"


def _model(moment: Moment, record: StepRecord) -> str:
    world, row = moment.world, record.row
    pair = world.pair_label(row.state, row.action)
    return f"{pair}: {brief(row.reward)}, {world.label(row.next_state)}"


def _priority(moment: Moment, record: StepRecord) -> str:
    change = abs(record.row.max_target - record.values[record.row.action])
    verdict = "queued" if change > record.agent.settings.theta else "not queued"
    return f"P = {change:.3g}, {verdict}"


def _planned(record: StepRecord) -> Array:
    return record.updates[record.updates["kind"] == PLANNING]


def _planning(moment: Moment, record: StepRecord) -> str:
    planned = _planned(record)
    changed = np.count_nonzero(planned["new"] != planned["old"])
    return f"{plural(len(planned), 'update')}, {changed:,} with effect"


def _planning_update(moment: Moment, record: StepRecord) -> str:
    """Describes the planning update that changed its value most."""
    planned, world = _planned(record), moment.world
    if not len(planned):
        return ""
    update = UpdateRow.plain(planned[np.abs(planned["new"] - planned["old"]).argmax()])
    old, new = number(update.old, world.decimals), number(update.new, world.decimals)
    return f"{world.pair_label(update.state, update.action)}: {old} to {new}"


def _queue(moment: Moment, record: StepRecord) -> str:
    queue = moment.remembers(Queue)
    return f"{queue.pairs.span.end:,} left in the queue" if queue else ""


# By the `shows` of a line of pseudocode.
_SHOWS: dict[str, Callable[[Moment, StepRecord], str]] = {
    "action": _action,
    "move": _move,
    "next action": _next_action,
    "target": _target,
    "error": _error,
    "update": _update,
    "next state": _next_state,
    "tables": _tables,
    "traced updates": _traced_updates,
    "fading": _fading,
    "model": _model,
    "priority": _priority,
    "planning": _planning,
    "planning update": _planning_update,
    "queue": _queue,
}
