"""A world's transition table: the one account of where each action leads."""

from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array


class Move(NamedTuple):
    next_state: int
    reward: float
    fell: bool  # and the episode goes on
    terminated: bool


class Transitions(NamedTuple):
    """Arrays are [outcome, state, action]. An outcome is one way that chance can go.

    Where a pair has fewer outcomes than others, or a state fewer actions, the chance is 0.
    """

    chance: Array
    landing: Array  # the state in which the move ends up
    reward: Array  # the mean
    deviation: Array  # of a reward that is normal around its mean
    terminated: Array
    falls: Array  # into a cliff or a hole. Any other end of an episode is a goal
    restarts: Array  # S′ is not the landing, but the start on which this episode began
    gust: Array  # the wind blew
    slipped: Array  # the move veered
    action_counts: Array  # [state]: a state's actions are numbered from 0. Each has at least one

    @property
    def available(self) -> Array:
        """[state, action]: does the state have that action?"""
        return np.arange(self.chance.shape[2]) < self.action_counts[:, None]

    def move(self, start: int, state: int, action: int, roll: float) -> Move:
        """Takes a step for someone's own agent. `roll` is uniform in [0, 1)."""
        if action not in range(self.action_counts[state]):
            last = self.action_counts[state] - 1
            raise ValueError(f"an action is a whole number from 0 to {last}, not {action!r}")
        thresholds = self.chance[:-1, state, int(action)].cumsum()
        outcome = int((roll >= thresholds).sum())
        index = (outcome, state, int(action))
        restarts = self.restarts.item(index)
        next_state = start if restarts else self.landing.item(index)
        return Move(next_state, self.reward.item(index), restarts, self.terminated.item(index))

    def can_reach_goal(self) -> set[int]:
        """The states from which some actions have a chance of reaching a goal."""
        possible = self.chance > 0
        onward = possible & ~self.terminated & ~self.restarts
        comes_from: list[list[int]] = [[] for _ in self.action_counts]
        _, origins, _ = np.nonzero(onward)
        for state, landing in zip(origins.tolist(), self.landing[onward].tolist(), strict=True):
            comes_from[landing].append(state)
        _, beside_goals, _ = np.nonzero(possible & self.terminated & ~self.falls)
        connected: set[int] = set(beside_goals.tolist())
        waiting = list(connected)
        while waiting:
            for state in comes_from[waiting.pop()]:
                if state not in connected:
                    connected.add(state)
                    waiting.append(state)
        return connected
