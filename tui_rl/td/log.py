"""What the loop writes down when someone is watching: a row a step, and a row an update.

Each `note_` function takes the log first, and does nothing if that is None. numba then compiles it
away. Rows that do not fit are counted and not written, so the caller can try again with more room.
"""

from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.td.records import Index, Record, Small

NO_ACTION = 255
# Kinds of update.
DIRECT, TRACE, PLANNING = range(3)
KIND_NAMES = ("direct", "trace", "planning")
# What a target reads at its last state. The first three are those of SARSA, Q-learning and
# Expected SARSA. A target that combines them, as Q(σ) does, reads several.
READS_ACTION, READS_MAX, READS_EXPECTATION, READS_NOTHING, READS_SEVERAL = range(5)
ALL_PAIRS, NO_PAIRS = -1, -2


class StepRow(Record):
    step: int
    episode: int
    episode_step: int
    episode_return: float
    start: Index
    state: Index
    action: Index
    landing: Index  # where the move ended up: the cliff cell itself, on a fall
    next_state: Index
    next_action: Index  # NO_ACTION when terminated
    reward: float
    explored: bool
    next_explored: bool
    fell: bool  # into a cliff or a hole
    gust: bool
    slipped: bool
    terminated: bool
    truncated: bool
    traces_cut: bool
    wrong: bool  # only in a recording of someone's own agent
    alpha: float  # as far as it has decayed
    epsilon: float
    next_value: float  # Q(S′,A′), and the two below, before the step's updates
    next_max: float
    next_expected: float
    sarsa_target: float
    max_target: float
    expected_target: float


class UpdateRow(Record):
    """new = old + step_size × (target - old)

    For a direct or a planning update, target = rewards + bonus + discount × future. A trace passes
    on the error of the step's direct update, so it has that one's terms, and its target is old + δ.
    """

    step: int
    state: Index
    action: Index
    old: float  # in its own table, like `new`
    target: float
    new: float
    step_size: float  # α, times the trace
    eligibility: float  # its trace z, or 1 for an algorithm without traces
    old_q: float  # what "Q" showed: with two tables, their mean
    new_q: float
    rewards: float  # their discounted sum
    bonus: float
    discount: float
    future: float
    priority: float  # its place in the sweeping queue, or 0
    reward_count: Index
    read_state: Index
    read_action: Index  # NO_ACTION for an expectation, which reads them all
    reads: Small
    read_table: Small
    table: Small
    kind: Small
    flipped: bool  # no action that was greedy before still is


class Notes(Record):
    steps: int  # rows so far, written or not
    updates: int
    only_pair: int  # whose updates are wanted: state × actions + action, ALL_PAIRS or NO_PAIRS
    # The user's choices, in place of the policy's: for now, and for after the next step.
    given_action: Index
    given_explored: bool
    given_next_action: Index


class Log(NamedTuple):
    steps: Array  # StepRow
    updates: Array  # UpdateRow
    notes: Notes
    terms: UpdateRow  # of the target that is being put together
    weather: Array  # [outcome, row, action]: 1 for a gust, and 2 for a slip


def empty_log(steps: int, updates: int, weather: Array, only_pair: int = ALL_PAIRS) -> Log:
    notes = Notes.one()
    notes.only_pair = only_pair
    notes.given_action = notes.given_next_action = NO_ACTION
    rows = np.empty(steps, StepRow.dtype), np.empty(updates, UpdateRow.dtype)
    return Log(*rows, notes, UpdateRow.one(), weather)


def note_rewards(log: Log | None, total: float, count: int, discount: float) -> None:
    """A new target begins with these rewards. So far it reads no value."""
    if log is not None:
        terms = log.terms
        terms.rewards, terms.reward_count, terms.discount = total, count, discount
        terms.bonus, terms.future, terms.reads = 0.0, 0.0, READS_NOTHING
        terms.read_state, terms.read_action, terms.read_table = 0, NO_ACTION, 0


def note_more_rewards(log: Log | None, total: float, count: int, discount: float) -> None:
    """Another target, which reads the value that the last one read."""
    if log is not None:
        log.terms.rewards, log.terms.reward_count, log.terms.discount = total, count, discount


def note_read(
    log: Log | None, reads: int, state: int, action: int, value: float, table: int
) -> None:
    if log is not None:
        terms = log.terms
        if terms.reads != READS_NOTHING:
            reads, action = READS_SEVERAL, NO_ACTION
        terms.reads, terms.read_state, terms.read_action = reads, state, action
        terms.future, terms.read_table = value, table


def note_bonus(log: Log | None, bonus: float) -> None:
    if log is not None:
        log.terms.bonus = bonus


def note_priority(log: Log | None, priority: float) -> None:
    if log is not None:
        log.terms.priority = priority


def note_cut(log: Log | None) -> None:
    if log is not None and log.notes.steps <= len(log.steps):
        log.steps[log.notes.steps - 1].traces_cut = True
