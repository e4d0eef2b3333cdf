"""The three ways to say what a state is worth. Each tells the log what it read."""

from tui_rl.td.learner import Learner
from tui_rl.td.log import NO_ACTION, READS_ACTION, READS_EXPECTATION, READS_MAX, Log, note_read
from tui_rl.td.policy import action_count
from tui_rl.td.rows import pick_from_row, row_max, row_mean, softmax_mean
from tui_rl.td.settings import NO_SOFTMAX


def action_value(learner: Learner, state: int, action: int) -> float:
    """Q(S,A)"""
    value = learner.q[state, action]
    note_read(learner.log, READS_ACTION, state, action, value, 0)
    return value


def best_value(learner: Learner, state: int) -> float:
    """max Q(S,·)"""
    value = row_max(learner.q, state, action_count(learner, state))
    note_max(learner.log, learner, state, value)
    return value


def expected_value(learner: Learner, state: int) -> float:
    """Σ π(a|S) Q(S,a)"""
    value = policy_mean(learner, state)
    note_read(learner.log, READS_EXPECTATION, state, NO_ACTION, value, 0)
    return value


def is_greedy(learner: Learner, state: int, action: int) -> bool:
    """A tie for the best counts as greedy."""
    return learner.q[state, action] >= row_max(learner.q, state, action_count(learner, state))


def policy_mean(learner: Learner, state: int) -> float:
    count = action_count(learner, state)
    if not learner.is_simple and learner.settings.temperature != NO_SOFTMAX:
        return softmax_mean(learner.q, state, count, learner.settings.temperature)
    # However ties are broken, ε-greedy gives (1 - ε) × the best + ε × the mean.
    best = row_max(learner.q, state, count)
    return best + learner.current.epsilon * (row_mean(learner.q, state, count) - best)


def note_max(log: Log | None, learner: Learner, state: int, value: float) -> None:
    if log is not None:
        action = pick_from_row(learner.q, state, action_count(learner, state), False, 0)
        note_read(log, READS_MAX, state, action, value, 0)
