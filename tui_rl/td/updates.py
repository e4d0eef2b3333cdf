"""Changing a value, and writing down how it changed."""

import math

from tui_rl.td.learner import Learner
from tui_rl.td.log import ALL_PAIRS, DIRECT, PLANNING, READS_SEVERAL, TRACE, Log
from tui_rl.td.policy import action_count
from tui_rl.td.settings import ONE_OVER_N


def update(learner: Learner, state: int, action: int, target: float) -> None:
    """Q(S,A) ← Q(S,A) + α [target - Q(S,A)], from real experience."""
    move_towards(learner, state, action, target, DIRECT)


def planning_update(learner: Learner, state: int, action: int, target: float) -> None:
    """The same, from the model."""
    move_towards(learner, state, action, target, PLANNING)


def move_towards(learner: Learner, state: int, action: int, target: float, kind: int) -> None:
    old = learner.q[state, action]
    alpha = learning_rate(learner, 0, state, action)
    new = old + alpha * (target - old)
    note_update(learner.log, learner, kind, 0, state, action, (old, target, new, alpha, 1.0, new))
    learner.q[state, action] = new


def learning_rate(learner: Learner, table: int, state: int, action: int) -> float:
    """α for an update that is about to be made."""
    if learner.is_simple or learner.settings.alpha != ONE_OVER_N:
        return learner.current.alpha
    learner.update_counts[table, state, action] += 1
    return 1 / learner.update_counts[table, state, action]


def note_update(
    log: Log | None,
    learner: Learner,
    kind: int,
    table: int,
    state: int,
    action: int,
    numbers: tuple[float, float, float, float, float, float],
) -> None:
    """Call it before Q changes. `numbers` are old, target, new, α, the trace, and the new Q."""
    if log is not None:
        notes = log.notes
        if notes.only_pair != ALL_PAIRS and notes.only_pair != state * learner.q.shape[1] + action:
            return
        notes.updates += 1
        if notes.updates > len(log.updates):
            return
        terms = log.terms
        if terms.reads == READS_SEVERAL and terms.discount and kind != TRACE:
            # Only the target tells how the values that it read were combined.
            terms.future = (numbers[1] - terms.rewards - terms.bonus) / terms.discount
        log.updates[notes.updates - 1] = terms
        row = log.updates[notes.updates - 1]
        row.step, row.kind, row.table = learner.current.step, kind, table
        row.state, row.action, row.old_q = state, action, learner.q[state, action]
        row.old, row.target, row.new, alpha, trace, row.new_q = numbers
        row.eligibility, row.step_size = trace, alpha * trace
        row.flipped = flips(learner, state, action, row.new_q)


def flips(learner: Learner, state: int, action: int, new: float) -> bool:
    """With that new value, would no action that is greedy now still be?"""
    old, rival = learner.q[state, action], -math.inf
    for other in range(action_count(learner, state)):
        if other != action:
            rival = max(rival, learner.q[state, other])
    return old < rival < new or new < rival < old
