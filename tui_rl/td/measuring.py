"""The loop of a study that measures something besides each episode's sum of rewards.

It is a loop of its own, so that a study that asks for nothing else pays nothing for it.
"""

from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.td.algorithm import Algorithm
from tui_rl.td.environment import start_episode
from tui_rl.td.learner import Learner
from tui_rl.td.loop import Loop, Worker, begin_run, finish_episode
from tui_rl.td.records import Record
from tui_rl.td.results import NO_RUN, Results, record_episode, record_run

# What can be measured. The first five belong to the latest episode that has ended.
REWARDS, RETURN, STEPS, GOAL, ACTION, REWARD_SO_FAR, EPISODES, RMS_ERROR, POLICY = range(9)


class Tally(Record):
    """How far the block has got, and the sums of the run that is under way."""

    run: int
    point: int
    latest: float  # the measure of the last episode that ended
    earned: float  # in the episodes that have ended
    discounted: float  # the return of this episode so far
    discount: float
    taken_before: int  # how often the action had been taken when this episode began


class Measurements(NamedTuple):
    """What to measure in a block of runs, and the tables that receive the measurements."""

    measure: int
    is_by_step: bool
    points: Array  # the episodes or steps after which to measure, counted from 1
    state: int  # for ACTION
    action: int
    exact: Array  # [stage, state] for RMS_ERROR: NaN where the agent never stands
    tally: Tally
    values: Array  # [run, point]. For POLICY, the steps taken by then
    policies: Array  # [run, point, state], for POLICY only


def measuring_loop(algorithm: Algorithm) -> Loop:
    begin_episode, step = algorithm.begin_episode, algorithm.step

    def measure_runs(
        worker: Worker, fresh_block: Array, results: Results, block: Measurements, steps: int
    ) -> bool:
        """Do all the runs of `results`. Returns False if `steps` ran out first: call again."""
        learner, memory, tally = worker.learner, worker.memory, block.tally
        current = learner.current
        for _ in range(steps):
            if tally.point == len(block.points) and not next_run(
                worker, fresh_block, results, block
            ):
                return True
            if current.episode_is_over:
                start_episode(learner)
                begin_episode(learner, memory)
                tally.discounted, tally.discount = 0.0, 1.0
            earned_before = current.episode_return
            step(learner, memory)
            tally.discounted += tally.discount * (current.episode_return - earned_before)
            tally.discount *= learner.settings.gamma
            if current.episode_is_over:
                if not block.is_by_step:  # then the number of episodes is known beforehand
                    record_episode(results, tally.run, learner)
                measure_episode(learner, block)
                finish_episode(learner)
            time = current.step if block.is_by_step else current.episodes
            if time == block.points[tally.point]:
                block.values[tally.run, tally.point] = measure_now(learner, block)
                tally.point += 1
        return False

    return measure_runs


def next_run(worker: Worker, fresh_block: Array, results: Results, block: Measurements) -> bool:
    """Record the run that has ended, and begin another. Returns False if none is left."""
    tally = block.tally
    if tally.run != NO_RUN:
        record_run(results, tally.run, worker.learner)
    if not begin_run(worker, fresh_block, results):
        return False
    tally.run = worker.run[0]
    tally.point = 0
    tally.latest = np.nan
    tally.earned = 0.0
    tally.taken_before = 0
    return True


def measure_episode(learner: Learner, block: Measurements) -> None:
    current, tally = learner.current, block.tally
    tally.earned += current.episode_return
    if block.measure == REWARDS:
        tally.latest = current.episode_return
    elif block.measure == RETURN:
        tally.latest = tally.discounted
    elif block.measure == STEPS:
        tally.latest = current.episode_step
    elif block.measure == GOAL:
        tally.latest = 1.0 if current.reached_goal else 0.0
    elif block.measure == ACTION:
        taken = learner.visits[block.state, block.action]
        tally.latest = taken - tally.taken_before
        tally.taken_before = taken


def measure_now(learner: Learner, block: Measurements) -> float:
    current, tally = learner.current, block.tally
    if block.measure == REWARD_SO_FAR:
        return tally.earned + (0.0 if current.episode_is_over else current.episode_return)
    if block.measure == EPISODES:
        return float(current.episodes)
    if block.measure == RMS_ERROR:
        return rms_error(learner, block.exact)
    if block.measure == POLICY:
        for state in range(len(learner.q)):
            block.policies[tally.run, tally.point, state] = first_best_action(learner, state)
        return float(current.step)
    return tally.latest


def rms_error(learner: Learner, exact: Array) -> float:
    """Compares each state's best value with the exact one, wherever the agent can stand."""
    stage = 0
    for after in learner.environment.changes:
        stage += learner.current.step > after
    squares, states = 0.0, 0
    for state in range(len(learner.q)):
        if not np.isnan(exact[stage, state]):
            value = learner.q[state, first_best_action(learner, state)]
            squares += (value - exact[stage, state]) ** 2
            states += 1
    return np.sqrt(squares / states)


def first_best_action(learner: Learner, state: int) -> int:
    best = 0
    for action in range(1, learner.environment.action_counts[state]):
        if learner.q[state, action] > learner.q[state, best]:
            best = action
    return best


def new_measurements(
    runs: int,
    measure: int,
    is_by_step: bool,
    points: Array,
    pair: tuple[int, int],
    exact: Array,
) -> Measurements:
    tally = Tally.one()
    tally.run = NO_RUN
    tally.point = len(points)  # so that the loop begins with a new run
    policy_points = len(points) if measure == POLICY else 0
    return Measurements(
        measure=measure,
        is_by_step=is_by_step,
        points=points,
        state=pair[0],
        action=pair[1],
        exact=exact,
        tally=tally,
        values=np.zeros((runs, len(points))),
        policies=np.zeros((runs, policy_points, exact.shape[1]), np.uint8),
    )
