"""Choosing an action: ε-greedy (Sutton & Barto, section 5.4) or softmax (section 13.1)."""

import numpy as np

from tui_rl.td.learner import Learner
from tui_rl.td.log import NO_ACTION, Log
from tui_rl.td.randomness import EXPLORE_MASK, EXPLORE_SHIFT, PICK_MASK, ROLLS
from tui_rl.td.rows import pick_from_row, row_max, softmax_pick
from tui_rl.td.settings import NO_SOFTMAX, RANDOM


def choose_action(learner: Learner, state: int) -> int:
    """Choose A from S, using the policy that Q gives."""
    action, learner.current.explored = sample_action(learner, state)
    return np.uint32(action)  # type: ignore[return-value]  # unsigned, as Index is


def sample_action(learner: Learner, state: int) -> tuple[int, bool]:
    """Returns an action and whether it explores. Asking again in one step gives the same."""
    q, current, settings = learner.q, learner.current, learner.settings
    count = action_count(learner, state)
    explore_roll = int(np.int64((current.draw >> EXPLORE_SHIFT) & EXPLORE_MASK)) / ROLLS
    if not learner.is_simple and settings.temperature != NO_SOFTMAX:
        action = softmax_pick(q, state, count, settings.temperature, explore_roll)
        explores = q[state, action] < row_max(q, state, count)
        return unless_given(learner.log, learner, action, explores)
    explores = explore_roll < current.epsilon
    pick_roll = int(np.int64(current.draw & PICK_MASK))
    if settings.ties != RANDOM and not explores:
        pick_roll = 0
    action = pick_from_row(q, state, count, explores, pick_roll)
    return unless_given(learner.log, learner, action, explores)


def action_count(learner: Learner, state: int) -> int:
    return 4 if learner.is_simple else learner.environment.action_counts[state]


def unless_given(
    log: Log | None, learner: Learner, action: int, explores: bool
) -> tuple[int, bool]:
    """The user's move replaces the policy's. After an episode's end, it is the next one's first."""
    if log is not None:
        given, current = log.notes.given_action, learner.current
        is_possible = given != NO_ACTION and given < action_count(learner, current.state)
        if is_possible and not current.episode_is_over:
            return int(given), log.notes.given_explored
    return action, explores
