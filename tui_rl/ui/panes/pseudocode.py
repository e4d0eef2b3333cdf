"""Inside one step: the algorithm's lines, lit one phase at a time, with their variables."""

from dataclasses import replace

from tui_rl.paint.lines import Line, Panel
from tui_rl.paint.palette import Palette
from tui_rl.runs.explain import how_chosen
from tui_rl.runs.moment import Moment, StepRecord
from tui_rl.td.log import UpdateRow
from tui_rl.td.rules import N_STEP_SARSA, RULES, commits_early
from tui_rl.text import fixed, plural, setting, short
from tui_rl.world.model import ARROWS, World

PHASES = ("choose", "move", "target", "update")
CHOOSE, MOVE, TARGET, UPDATE = range(4)


def part_way(moment: Moment, phase: int) -> Moment:
    """The moment as it stood at `phase` of its step, for the grid and the cell pane."""
    if not moment.record or phase == UPDATE:
        return moment
    row, q = moment.record.row, moment.q.copy()
    for state, action, old in moment.record.updates[["state", "action", "old"]][::-1].tolist():
        q[state, action] = old
    if phase == CHOOSE:
        visits = moment.visits.copy()
        visits[row.state, row.action] -= 1
        return replace(
            moment, q=q, visits=visits, position=row.state, record=None, trail=moment.trail[:-1]
        )
    return replace(moment, q=q, record=replace(moment.record, updates=moment.record.updates[:0]))


def pseudocode_panel(
    ink: Palette, world: World, record: StepRecord, phase: int, height: int
) -> Panel:
    lines: list[Line] = []
    previous = None
    for line_phase, code, filled in _lines(world, record):
        lit, first = line_phase == phase, line_phase != previous
        if first and previous is not None and height >= 9:
            lines.append([])
        pen = (
            ink.series(record.agent.rule, "bold")
            if lit
            else ink.dim
            if line_phase < phase
            else ink.faint
        )
        label = f" {'▸' if lit and first else ' '} {PHASES[line_phase] * first:<7}"
        values = (ink.bold if lit else ink.dim)(filled * (line_phase <= phase))
        lines.append([pen(label), pen(f"{code:<33}"), values])
        previous = line_phase
    title = [ink.bold("Inside"), ink.dim(f" step {record.row.step:,}")]
    return Panel(lines, title, [ink.dim(f"{record.agent.title}, phase {phase + 1} of 4")])


def _lines(world: World, record: StepRecord) -> list[tuple[int, str, str]]:
    row, agent = record.row, record.agent
    early, there = commits_early(agent.rule), world.label(row.next_state)
    chosen = f"S = {world.label(row.state)}  A = {ARROWS[row.action]} {how_chosen(record)}"
    moved = f"R = {short(row.reward)}  S′ = {there}" + (" after a fall" if row.fell else "")
    ahead = "S′ is terminal"
    if not row.terminated:
        ahead = f"A′ = {ARROWS[row.next_action]} {how_chosen(record, ahead=True)}"
    future = "0" if row.terminated else fixed(row.bootstrap, world.decimals)
    target = change = f"{plural(len(record.window), 'pair')} waiting, none due"
    if len(record.updates):
        update = UpdateRow.plain(record.updates[0])
        old, goal, error, new = (
            fixed(value, world.decimals)
            for value in (update.old, update.target, update.target - update.old, update.new)
        )
        target = f"{short(row.reward)} + {setting(agent.gamma)} × {future} = {goal}"
        change = f"{old} + {setting(agent.alpha)} × {error} = {new}"
    forming, writing = f"G ← R + γ {RULES[agent.rule].formula}", "Q(S,A) ← Q(S,A) + α [G - Q(S,A)]"
    if agent.rule == N_STEP_SARSA:
        forming, writing = "G ← R₁ + γR₂ + … + γⁿ Q(S′,A′)", "Q(oldest) += α [G - Q(oldest)]"
        if len(record.updates):
            target = f"{plural(len(record.window), 'reward')}, then {future}: {goal}"
    after = "the episode is over" if row.terminated or row.truncated else f"S = {there}"
    return [
        (
            CHOOSE,
            "A is the last step's A′"
            if early and row.episode_step > 1
            else "A ← ε-greedy from Q(S,·)",
            chosen,
        ),
        (MOVE, "take A; observe R and S′", moved),
        *([(TARGET, "A′ ← ε-greedy from Q(S′,·)", ahead)] if early else []),
        (TARGET, forming, target),
        (UPDATE, writing, change),
        (UPDATE, "S ← S′; A ← A′" if early else "S ← S′", after),
    ]
