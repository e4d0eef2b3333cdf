"""Two tables of values, Q₁ and Q₂ (Sutton & Barto, section 6.7). "Q" is kept as their mean."""

from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.td.learner import Learner
from tui_rl.td.log import DIRECT, READS_ACTION, note_read
from tui_rl.td.policy import action_count
from tui_rl.td.randomness import PICK_ROLLS, random_index
from tui_rl.td.rows import pick_from_row
from tui_rl.td.settings import RANDOM
from tui_rl.td.updates import learning_rate, note_update


class TwoTables(NamedTuple):
    values: Array  # [table, state, action]


def new_two_tables(q: Array) -> TwoTables:
    return TwoTables(np.array([q, q]))


def best_action_in(learner: Learner, tables: TwoTables, table: int, state: int) -> int:
    """argmax Qₜ(S,·)"""
    values, count = tables.values[table], action_count(learner, state)
    roll = random_index(learner, PICK_ROLLS) if learner.settings.ties == RANDOM else 0
    return pick_from_row(values, state, count, False, roll)


def value_in(learner: Learner, tables: TwoTables, table: int, state: int, action: int) -> float:
    """Qₜ(S,A)"""
    value = tables.values[table, state, action]
    note_read(learner.log, READS_ACTION, state, action, value, table)
    return value


def update_in(
    learner: Learner, tables: TwoTables, table: int, state: int, action: int, target: float
) -> None:
    """Qₜ(S,A) ← Qₜ(S,A) + α [target - Qₜ(S,A)]"""
    old = tables.values[table, state, action]
    alpha = learning_rate(learner, table, state, action)
    new = old + alpha * (target - old)
    tables.values[table, state, action] = new
    mean = (new + tables.values[1 - table, state, action]) / 2
    numbers = (old, target, new, alpha, 1.0, mean)
    note_update(learner.log, learner, DIRECT, table, state, action, numbers)
    learner.q[state, action] = mean
