"""Episodes in which the learner chooses every move. No agent learns from them."""

import random
from typing import NamedTuple

import numpy as np

from tui_rl.world.model import World

MOST_MOVES = 1_000  # in which the return that a question asks for must be possible


class HandStep(NamedTuple):
    state: int
    action: int
    reward: float
    next_state: int
    fell: bool  # off a cliff, and back to the start
    terminated: bool


class HandDrive:
    def __init__(self, world: World, seed: int) -> None:
        self._world = world
        self._random = random.Random(seed)
        self._steps_taken = 0
        self.returns: list[float] = []  # of the finished episodes
        self.steps: list[HandStep] = []  # of this episode
        self.begin_episode()

    @property
    def world(self) -> World:
        """The world as it stands for the next move, since its walls can change."""
        return self._world.at(self._steps_taken + 1)

    @property
    def state(self) -> int:
        return self.steps[-1].next_state if self.steps else self._start

    @property
    def return_so_far(self) -> float:
        return sum(step.reward for step in self.steps)

    @property
    def is_over(self) -> bool:
        """Has the episode ended, or been cut off at the world's limit of steps?"""
        has_ended = bool(self.steps) and self.steps[-1].terminated
        return has_ended or len(self.steps) == self._world.max_steps

    def is_in(self, world: World) -> bool:
        return world == self._world

    def begin_episode(self) -> None:
        self.steps = []
        self._start = self._random.choice(self._world.starts)

    def move(self, action: int) -> HandStep:
        move = self.world.transitions.move(self._start, self.state, action, self._random.random())
        step = HandStep(
            self.state, action, move.reward, move.next_state, move.fell, move.terminated
        )
        self.steps.append(step)
        self._steps_taken += 1
        if self.is_over:
            self.returns.append(self.return_so_far)
        return step


def can_earn(world: World, least_return: float) -> bool:
    """Can an episode end with that return or more, given the best moves and the best luck?"""
    return any(
        _can_earn_from(stage.world, start, least_return)
        for stage in world.stages
        for start in world.starts
    )


def _can_earn_from(world: World, start: int, least_return: float) -> bool:
    table = world.transitions
    possible = table.chance > 0
    origins = np.nonzero(possible)[1]
    rewards, ends = table.reward[possible], table.terminated[possible]
    next_states = np.where(table.restarts, start, table.landing)[possible]
    best = np.full(world.state_count, -np.inf)  # the most with which each state can be reached
    best[start] = 0.0
    for _ in range(min(world.max_steps, MOST_MOVES)):
        earned = best[origins] + rewards
        if (earned[ends] >= least_return - 1e-9).any():
            return True
        before = best.copy()
        np.maximum.at(best, next_states[~ends], earned[~ends])
        if np.array_equal(best, before):
            break
    return False
