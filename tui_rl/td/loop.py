"""The step loop that every screen and command runs (Sutton & Barto, sections 6.4-6.6 and 7.2).

This is plain Python. compiled.py hands the same functions to numba, and both give the same bits.
"""

import numpy as np

from tui_rl.td import window
from tui_rl.td.log import Log, note_step, note_update
from tui_rl.td.luck import draw, weather_roll
from tui_rl.td.policy import choose, explores, greedy_set
from tui_rl.td.rules import N_STEP_SARSA, bootstrap, commits_early
from tui_rl.td.scores import score_episode
from tui_rl.td.state import NO_ACTION, Batch, Learner, tables_of
from tui_rl.world.dynamics import END, FALL, Dynamics


def take_step(world: Dynamics, learner: Learner, log: Log | None) -> None:
    agent, now, q = learner.agent, learner.now, learner.q
    now.step += 1
    now.episode_step += 1
    luck = draw(now.step_key, now.step)

    # Take action A; observe R and S′.
    state, action = now.state, now.action
    outcome = roll_outcome(world, luck)
    landing = world.landing[outcome, state, action]
    reward, next_state = world.reward[landing], landing
    if world.effect[landing] == FALL:
        next_state = now.start
        now.episode_falls += 1
    terminated = world.effect[landing] == END
    episode_over = terminated | (now.episode_step == world.max_steps)
    learner.visits[state, action] += 1
    now.episode_return += reward

    # Choose A′ now if the target reads it. The log shows SARSA's target for every rule.
    next_action = action
    if commits_early(agent.rule) or log is not None:
        next_action = choose(agent, q[next_state], luck)
        if now.forced != NO_ACTION and not episode_over:
            next_action = now.forced

    # Nothing follows a terminal state. An episode that is merely cut off still bootstraps.
    future = 0.0 if terminated else bootstrap(agent.rule, q[next_state], next_action, agent.epsilon)
    if log is not None:
        note_step(log, world, learner, luck, outcome, next_state, next_action, future)

    if agent.rule == N_STEP_SARSA:
        window.push(learner, state, action, reward)
        while window.is_due(learner, episode_over):
            earlier_state, earlier_action, target = window.pop(learner, future)
            update(learner, earlier_state, earlier_action, target, log)
    else:
        update(learner, state, action, reward + agent.gamma * future, log)

    # S ← S′ and A ← A′.
    if episode_over:
        now.episode_falls += world.is_hole[landing]
        score_episode(learner)
        begin_episode(world, learner, luck)
    else:
        if not commits_early(agent.rule):
            next_action = choose(agent, q[next_state], luck)
        now.state, now.action, now.explored = next_state, next_action, explores(agent, luck)


def update(learner: Learner, state: int, action: int, target: float, log: Log | None) -> None:
    """Q(S,A) ← Q(S,A) + α [target - Q(S,A)]"""
    values = learner.q[state]
    old, was_greedy = values[action], greedy_set(values)
    values[action] = old + learner.agent.alpha * (target - old)
    if log is not None:
        note_update(log, learner, state, action, old, target, was_greedy)


def roll_outcome(world: Dynamics, luck: np.uint64) -> np.uint32:
    """Which way the wind and the ice go. Unsigned, like every index: see records.py."""
    outcome = 0
    for index in range(len(world.thresholds)):
        outcome += weather_roll(luck) >= world.thresholds[index]
    return np.uint32(outcome)


def begin_episode(world: Dynamics, learner: Learner, luck: np.uint64) -> None:
    agent, now = learner.agent, learner.now
    start_roll = draw(now.start_key, now.episodes) >> np.uint64(32)
    now.start = now.state = world.starts[np.int64(start_roll) * len(world.starts) >> 32]
    now.action, now.explored = choose(agent, learner.q[now.state], luck), explores(agent, luck)
    now.episode_step, now.episode_return, now.episode_falls = 0, 0.0, 0
    window.clear(now)


def learn(world: Dynamics, learner: Learner, steps: int, episodes: int, log: Log | None) -> None:
    """Go on until the run has taken `steps` steps or finished `episodes` episodes."""
    while learner.now.step < steps and learner.now.episodes < episodes:
        take_step(world, learner, log)


def learn_batch(world: Dynamics, batch: Batch, episodes: int, turns: int) -> bool:
    """Train runs for `episodes` episodes each. False if `turns` ran out first: call again.

    Two runs take turns, because the processor can work on one while the other waits for memory.
    """
    for run in range(0, len(batch.now), 2):
        partner = min(run + 1, len(batch.now) - 1)
        one = Learner(batch.agent, batch.now[run], *tables_of(batch, run))
        other = Learner(batch.agent, batch.now[partner], *tables_of(batch, partner))
        if one.now.step == 0:
            begin_episode(world, one, draw(one.now.step_key, 0))
            begin_episode(world, other, draw(other.now.step_key, 0))
        while one.now.episodes < episodes or other.now.episodes < episodes:
            if one.now.episodes < episodes:
                take_step(world, one, None)
            if other.now.episodes < episodes:
                take_step(world, other, None)
            turns -= 1
            if turns == 0:
                return False
    return True
