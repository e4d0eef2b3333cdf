"""What the loop writes down when someone is watching: a row a step, and a row an update."""

from typing import NamedTuple

import numpy as np

from tui_rl.td.policy import explores, greedy_set
from tui_rl.td.records import Index, Record, Row
from tui_rl.td.rules import EXPECTED_SARSA, Q_LEARNING, SARSA, bootstrap
from tui_rl.td.state import NO_ACTION, Learner
from tui_rl.world.dynamics import END, FALL, Array, Dynamics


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
    fell: bool
    gust: bool
    slipped: bool
    terminated: bool
    truncated: bool
    wrong: bool  # only in a recording of someone's own agent
    values: Row  # Q(S,·) before the update
    next_values: Row  # Q(S′,·) before the update
    bootstrap: float
    sarsa_target: float
    max_target: float
    expected_target: float


class UpdateRow(Record):
    step: int
    state: Index
    action: Index
    old: float
    target: float
    new: float
    flipped: bool  # no action that was greedy before still is


class Log(NamedTuple):
    steps: Array
    updates: Array
    used: Array  # rows written so far to each


def empty_log(steps: int, updates: int) -> Log:
    return Log(np.empty(steps, StepRow.dtype), np.empty(updates, UpdateRow.dtype), np.zeros(2, int))


def note_step(
    log: Log,
    world: Dynamics,
    learner: Learner,
    luck: np.uint64,
    outcome: np.uint32,
    next_state: int,
    next_action: int,
    future: float,
) -> None:
    agent, now = learner.agent, learner.now
    row = log.steps[log.used[0]]
    log.used[0] += 1
    landing = world.landing[outcome, now.state, now.action]
    row.step, row.episode = now.step, now.episodes + 1
    row.episode_step, row.episode_return = now.episode_step, now.episode_return
    row.start, row.state, row.action, row.explored = now.start, now.state, now.action, now.explored
    row.landing, row.next_state, row.reward = landing, next_state, world.reward[landing]
    row.fell, row.terminated = world.effect[landing] == FALL, world.effect[landing] == END
    row.truncated = now.episode_step == world.max_steps and not row.terminated
    row.next_action = NO_ACTION if row.terminated else next_action
    row.next_explored = explores(agent, luck) and now.forced == NO_ACTION
    row.gust = world.gust[outcome, now.state]
    row.slipped, row.wrong, row.bootstrap = world.slip[outcome], False, future
    for action in range(4):
        row.values[action] = learner.q[now.state, action]
        row.next_values[action] = learner.q[next_state, action]
    note_targets(row, agent.gamma, agent.epsilon)


def note_targets(row: StepRow, gamma: float, epsilon: float) -> None:
    """All three one-step targets, whichever rule is running."""
    if row.terminated:
        row.sarsa_target = row.max_target = row.expected_target = row.reward
        return
    reward, values, action = row.reward, row.next_values, row.next_action
    row.sarsa_target = reward + gamma * bootstrap(SARSA, values, action, epsilon)
    row.max_target = reward + gamma * bootstrap(Q_LEARNING, values, action, epsilon)
    row.expected_target = reward + gamma * bootstrap(EXPECTED_SARSA, values, action, epsilon)


def note_update(
    log: Log, learner: Learner, state: int, action: int, old: float, target: float, was_greedy: int
) -> None:
    row = log.updates[log.used[1]]
    log.used[1] += 1
    row.step, row.state, row.action = learner.now.step, state, action
    row.old, row.target, row.new = old, target, learner.q[state, action]
    row.flipped = was_greedy & greedy_set(learner.q[state]) == 0
