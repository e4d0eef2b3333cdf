"""The world's side of the loop: starting an episode, and taking an action."""

import numpy as np

from tui_rl.td.learner import Learner
from tui_rl.td.log import NO_ACTION, Log, note_rewards
from tui_rl.td.packing import FALLS_AND_RESTARTS, GUST_FLAG, NO_FALL, SLIP_FLAG
from tui_rl.td.policy import action_count, sample_action
from tui_rl.td.randomness import OUTCOME_SHIFT, draw, standard_normal
from tui_rl.td.rows import row_max
from tui_rl.td.values import policy_mean


def start_episode(learner: Learner) -> None:
    current = learner.current
    current.start = current.state = next_start(learner)
    current.episode_step = 0
    current.episode_return = 0.0
    current.episode_falls = 0
    current.episode_is_over = False


def next_start(learner: Learner) -> int:
    environment, current = learner.environment, learner.current
    roll = np.int64(draw(current.start_key, current.episodes) >> np.uint64(32))
    # The search begins at the start that the roll would give if all had the same chance.
    index = (roll * len(environment.starts)) >> 32
    while roll >= environment.start_thresholds[index]:
        index += 1
    while index > 0 and roll < environment.start_thresholds[index - 1]:
        index -= 1
    return environment.starts[index]


def take_action(learner: Learner, state: int, action: int) -> tuple[float, int, bool]:
    """Take A; observe R, S′, and whether S′ is terminal. The agent is then in S′.

    An episode that meets the step cap is over too, but its S′ is not terminal.
    """
    environment, current = learner.environment, learner.current
    current.step += 1
    current.episode_step += 1
    current.draw = draw(current.step_key, current.step)
    row = state
    if not learner.is_simple:
        learner.visits[state, action] += 1
        for after in environment.changes:
            if current.step > after:
                row += len(learner.q)  # each stage of the world has a row for each state

    # Counting the thresholds that the roll reaches finds its outcome without a branch.
    roll = current.draw >> OUTCOME_SHIFT
    index = 0
    for earlier in range(len(environment.outcomes) - 1):
        index += roll >= environment.outcomes[earlier, row, action].threshold
    outcome = environment.outcomes[index, row, action]
    reward, next_state, terminated = outcome.reward, outcome.landing, outcome.terminated
    if not learner.is_simple and len(environment.deviations):
        reward += environment.deviations[index, row, action] * standard_normal(current.draw)
    if outcome.fall != NO_FALL:
        current.episode_falls += 1
        if outcome.fall == FALLS_AND_RESTARTS:
            next_state = current.start

    current.state = next_state
    current.episode_return += reward
    if terminated or current.episode_step == environment.max_steps:
        current.episode_is_over = True
        current.reached_goal = terminated and outcome.fall == NO_FALL
    note_step(learner.log, learner, state, reward, (index, row, action))
    return reward, next_state, terminated


def note_step(
    log: Log | None, learner: Learner, state: int, reward: float, index: tuple[int, int, int]
) -> None:
    """Logs the step, with all three one-step targets, whichever algorithm is running."""
    if log is not None:
        current, notes, gamma = learner.current, log.notes, learner.settings.gamma
        note_rewards(log, reward, 1, gamma)
        notes.given_action = notes.given_next_action
        notes.given_explored = False
        notes.given_next_action = NO_ACTION
        notes.steps += 1
        if notes.steps > len(log.steps):
            return
        outcome = learner.environment.outcomes[index]
        row = log.steps[notes.steps - 1]
        row.step = current.step
        row.episode = current.episodes + 1
        row.episode_step = current.episode_step
        row.episode_return = current.episode_return
        row.start = current.start
        row.state = state
        row.action = index[2]
        row.landing = outcome.landing
        row.next_state = current.state
        row.reward = reward
        row.explored = current.explored
        row.fell = outcome.fall != NO_FALL
        row.gust = (log.weather[index] & GUST_FLAG) > 0
        row.slipped = (log.weather[index] & SLIP_FLAG) > 0
        row.terminated = outcome.terminated
        row.truncated = current.episode_is_over and not outcome.terminated
        row.traces_cut = row.wrong = False
        row.alpha, row.epsilon = current.alpha, current.epsilon
        if outcome.terminated:
            row.next_action, row.next_explored = NO_ACTION, False
            row.next_value = row.next_max = row.next_expected = 0.0
        else:
            row.next_action, row.next_explored = sample_action(learner, current.state)
            row.next_value = learner.q[current.state, row.next_action]
            row.next_max = row_max(learner.q, current.state, action_count(learner, current.state))
            row.next_expected = policy_mean(learner, current.state)
        row.sarsa_target = reward + gamma * row.next_value
        row.max_target = reward + gamma * row.next_max
        row.expected_target = reward + gamma * row.next_expected
