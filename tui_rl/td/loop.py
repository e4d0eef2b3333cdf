"""The loop over a study's many runs, and the parts that every loop round an algorithm shares."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.td.algorithm import Algorithm
from tui_rl.td.environment import start_episode
from tui_rl.td.learner import Learner, RunState
from tui_rl.td.randomness import draw
from tui_rl.td.results import NO_RUN, Results, record_episode, record_run

Loop = Callable[..., Any]


class Worker(NamedTuple):
    """A learner that does one of a study's runs after another."""

    learner: Learner
    memory: Any
    storage: Array  # all its tables, as 64-bit words
    run: Array  # [1]: which run it is doing, or NO_RUN


def seed_run(current: RunState, seed: Any) -> None:
    scrambled = draw(seed, 1)
    current.step_key = draw(scrambled, 1)
    current.start_key = draw(scrambled, 2)
    current.draw = draw(current.step_key, 0)


def finish_episode(learner: Learner) -> None:
    current, settings = learner.current, learner.settings
    current.episodes += 1
    current.epsilon = max(settings.epsilon_min, current.epsilon * settings.epsilon_decay)
    current.alpha = max(settings.alpha_min, current.alpha * settings.alpha_decay)


def study_loop(algorithm: Algorithm, is_simple: bool) -> Loop:
    begin_episode, step = algorithm.begin_episode, algorithm.step

    def take_turn(worker: Worker, fresh_block: Array, results: Results) -> None:
        # Here `is_simple` is a constant, so the compiler can leave out what it rules out.
        environment, settings, current, q, visits, update_counts, log, _ = worker.learner
        learner = Learner(environment, settings, current, q, visits, update_counts, log, is_simple)
        if is_simple:
            assert q.shape[1] == environment.outcomes.shape[2] == 4
        if current.episode_is_over:
            if not next_episode(worker, fresh_block, results):
                return
            begin_episode(learner, worker.memory)
        step(learner, worker.memory)

    def learn_runs(
        one: Worker, other: Worker, fresh_block: Array, results: Results, turns: int
    ) -> bool:
        """Do all the runs of `results`. Returns False if `turns` ran out first: call again.

        Two workers take turns, so the processor has work while one of them waits for memory.
        """
        for _ in range(turns):
            take_turn(one, fresh_block, results)
            take_turn(other, fresh_block, results)
            if results.counts.finished == len(results.steps):
                return True
        return False

    return learn_runs


def next_episode(worker: Worker, fresh_block: Array, results: Results) -> bool:
    """Start the next episode, in this run or a new one. Returns False if no runs are left."""
    learner, run = worker.learner, worker.run[0]
    if run != NO_RUN:
        record_episode(results, run, learner)
        finish_episode(learner)
        if learner.current.episodes == results.returns.shape[1]:
            record_run(results, run, learner)
            worker.run[0] = run = NO_RUN
    if run == NO_RUN and not begin_run(worker, fresh_block, results):
        return False
    start_episode(learner)
    return True


def begin_run(worker: Worker, fresh_block: Array, results: Results) -> bool:
    """Give the worker the next run. Returns False if none is left."""
    run = results.counts.begun
    if run == len(results.steps):
        return False
    for index in range(len(fresh_block)):
        worker.storage[index] = fresh_block[index]
    worker.run[0] = run
    seed_run(worker.learner.current, np.uint64(results.first_seed + run))
    results.counts.begun += 1
    return True
