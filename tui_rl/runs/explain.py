"""A step in words: what happened, and why the targets agree or differ. Each fits 76 columns."""

import math

from tui_rl.runs.moment import StepRecord
from tui_rl.td.policy import MEMBERS, greedy_set
from tui_rl.td.rules import N_STEP_SARSA, commits_early
from tui_rl.text import fixed, plural, short
from tui_rl.world.dynamics import FALL, dynamics
from tui_rl.world.model import ARROWS, GOAL, World

OUTDATED = "greedy when chosen"


def how_chosen(record: StepRecord, ahead: bool = False) -> str:
    """Of A, or of A′."""
    if record.next_forced if ahead else record.forced:
        return "your move"
    row = record.row
    if row.next_explored if ahead else row.explored:
        return "exploring"
    # SARSA chose A before the last update, which may have lowered its value.
    return "greedy" if ahead or row.action in MEMBERS[greedy_set(row.values)] else OUTDATED


def what_happened(world: World, record: StepRecord) -> str:
    row = record.row
    luck = (" gust," if row.gust else "") + (" slip," if row.slipped else "")
    there = world.label(row.next_state)
    if row.fell:
        where = f"falls, back to {there}"
    elif row.terminated:
        where = "reaches the goal" if world.cells[row.landing] == GOAL else "falls in a hole"
    else:
        where = "stays put" if row.next_state == row.state else f"to {there}"
    move = f"{world.label(row.state)} {ARROWS[row.action]}"
    text = f"{move} {how_chosen(record)},{luck} {where}. R = {short(row.reward)}."
    if row.terminated:
        return text
    if row.truncated:
        return f"{text} Cut off at the step cap."
    verb = "is" if commits_early(record.agent.rule) else "would be"
    return f"{text} A′ {verb} {ARROWS[row.next_action]}, {how_chosen(record, ahead=True)}."


def why(world: World, record: StepRecord) -> str:
    if record.agent.rule == N_STEP_SARSA and record.agent.n > 1:
        return _why_n_step(record)
    return why_targets_differ(world, record)


def why_targets_differ(world: World, record: StepRecord) -> str:
    row, agent = record.row, record.agent
    if row.terminated:
        return "The episode is over, so there is no future to estimate: every target is R."
    if agent.gamma == 0:
        return "With γ = 0 the future counts for nothing: every target is R."
    best = MEMBERS[greedy_set(row.next_values)]
    if len(best) == len(ARROWS):
        return "All four values at S′ are equal, so it does not matter which one is read."
    if row.next_action not in best:
        tables = dynamics(world)
        risky = (tables.effect[tables.landing[:, row.next_state, row.next_action]] == FALL).any()
        if risky:
            return "A′ risks the cliff. SARSA reads that in full, Expected a share, max none."
        return "A′ is not the best move. SARSA reads it anyway; max reads the best instead."
    if agent.epsilon == 0:
        return "With ε = 0 the policy is greedy, so all three read the best value at S′."
    cost = row.max_target - row.expected_target
    if cost < 0.5 * 10**-world.decimals:
        return "A′ is the best move: SARSA and max agree. Exploring costs Expected a hair."
    price = fixed(cost, world.decimals)
    return f"A′ is the best move: SARSA and max agree. Exploring costs Expected {price}."


def _why_n_step(record: StepRecord) -> str:
    row, n, seen = record.row, record.agent.n, len(record.window)
    pairs = plural(len(record.updates), "waiting pair")
    if row.terminated:
        return f"Episode over: {pairs} flushed, oldest first, with no bootstrap."
    if row.truncated:
        return f"Cut off: {pairs} flushed, oldest first, all bootstrapping."
    if n == math.inf:
        return "Monte Carlo never bootstraps: every pair waits for the episode to end."
    if not len(record.updates):
        return (
            f"No update yet: the oldest pair has {seen:,} of the {int(n):,} rewards it waits for."
        )
    return f"The oldest pair gets {seen:,} real rewards, then SARSA's estimate of the rest."
