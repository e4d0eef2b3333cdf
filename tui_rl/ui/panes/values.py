"""The Q-values that this step read, and those of any cell that the user points at."""

from tui_rl.paint.lines import Line, Panel, first_fit, joined
from tui_rl.paint.palette import Palette, shape
from tui_rl.runs.moment import Moment
from tui_rl.td.policy import MEMBERS, greedy_set, probabilities
from tui_rl.td.rules import EXPECTED_SARSA, Q_LEARNING, SARSA
from tui_rl.text import fixed_within, plural, short, squeezed
from tui_rl.world.dynamics import SAFE, Array, dynamics
from tui_rl.world.model import ACTIONS, ARROWS, CLIFF, GOAL, HOLE, KINDS, WALL, World

_NO_VALUES = {
    GOAL: "The episode ends here, so it is worth 0.",
    HOLE: "The episode ends here, so it is worth 0.",
    CLIFF: "Back to the start; the episode goes on.",
    WALL: "A move into it stays in place.",
}


def step_values(ink: Palette, moment: Moment, width: int) -> Panel:
    """Q(S,·) and Q(S′,·) as they were before the update, marked with who reads which."""
    if not moment.record:
        return cell_values(ink, moment, moment.position, width)
    row, agent, world = moment.record.row, moment.record.agent, moment.world
    wide = width >= 56
    column = 14 if wide else 10
    chances = probabilities(row.next_values, agent.epsilon, agent.ties == "random")
    best = MEMBERS[greedy_set(row.next_values)]
    sarsa, maximum, expected = (ink.series(rule) for rule in (SARSA, Q_LEARNING, EXPECTED_SARSA))
    here, there = f"S {world.label(row.state)}", f"S′ {world.label(row.next_state)}"
    lines = [
        [
            ink.dim(f"{here:>{column + 1}}  {there:>{column}}"),
            expected("" if row.terminated else f"   {shape(EXPECTED_SARSA)} π"),
            ink.faint("   read by" if wide and not row.terminated else ""),
        ]
    ]
    for action in ACTIONS:
        taken, next_taken = action == row.action, action == row.next_action
        line = [
            ink.dim(f" {ARROWS[action]}"),
            (ink.bold if taken else ink.text)(_cell(row.values[action], world, column - 1)),
            ink.bold(" A" if taken else "  "),
        ]
        if row.terminated:
            line.append(ink.faint(f"{0:>{column}}" + ("  terminal" if action == 0 else "")))
        else:
            pen = sarsa if next_taken else maximum if action in best else ink.text
            line += [
                pen(_cell(row.next_values[action], world, column)),
                expected(f" {chances[action]:.3f}".ljust(9 if wide else 7)),
                sarsa(f"{shape(SARSA)}A′{' SARSA' * wide} " if next_taken else ""),
                maximum(f"{shape(Q_LEARNING)}max" if action in best else ""),
            ]
        lines.append(line)
    return Panel(lines, [ink.bold("Q-values")], [ink.faint("before the update")])


def cell_values(
    ink: Palette, moment: Moment, state: int, width: int, exact: Array | None = None
) -> Panel:
    world, agent, tables = moment.world, moment.agent, dynamics(moment.world)
    kind = world.cells[state]
    title = [ink.bold(f"Cell {world.label(state)}"), ink.dim(f" state {state}")]
    footer = [
        ink.dim(KINDS[kind] + (f", reward {short(tables.reward[state])}" if kind != WALL else ""))
    ]
    if kind in _NO_VALUES:
        return Panel([[], [], [ink.dim(_NO_VALUES[kind].center(width))]], title, footer=footer)
    values, visits = moment.q[state], moment.visits[state]
    chances = probabilities(values, agent.epsilon, agent.ties == "random")
    best = MEMBERS[greedy_set(values)]
    heading = (
        f"{'π':>6}{'visits':>8}  leads to"
        if exact is None
        else f"{'exact':>10}{'error':>10}{'visits':>8}"
    )
    lines = [[ink.dim(f"{'Q':>11}{heading}")]]
    for action in ACTIONS:
        pen = ink.bold if action in best else ink.text
        line = [pen(f" {ARROWS[action]}{_cell(values[action], world, 9)}")]
        tried = f"{squeezed(int(visits[action]), 6):>8}"
        if exact is None:
            line += [
                ink.dim(f" {chances[action]:.3f}{tried}  "),
                *_destinations(ink, world, state, action, width - 27),
            ]
        else:
            true = exact[state, action]
            pen = ink.bold if true >= exact[state].max() - 1e-9 else ink.text
            line += [
                pen(_cell(true, world, 10)),
                ink.dim(_cell(values[action] - true, world, 10) + tried),
            ]
        lines.append(line)
    return Panel(lines, title, [], footer, [ink.dim(plural(int(visits.sum()), "visit"))])


def _destinations(ink: Palette, world: World, state: int, action: int, width: int) -> Line:
    tables = dynamics(world)
    landings = tables.landing[:, state, action]
    full, brief = [], []
    for cell in dict.fromkeys(landings.tolist()):
        effect, chance = tables.effect[cell], tables.chance[landings == cell].sum()
        name = world.label(cell) if effect == SAFE else KINDS[world.cells[cell]]
        pen = ink.good if name == "goal" else ink.dim if effect == SAFE else ink.warn
        full.append([pen(name + (f" {chance:.0%}" if chance < 0.9999 else ""))])
        brief.append([pen(name)])
    return first_fit(width, joined(ink.text(" "), full), joined(ink.text(" "), brief))


def _cell(value: float, world: World, width: int) -> str:
    return fixed_within(value, world.decimals, width - 1).rjust(width)
