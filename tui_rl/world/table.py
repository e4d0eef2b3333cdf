"""A world that is given as a list of its transitions."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.world.model import World
from tui_rl.world.transitions import Transitions

VIEWS = ("general", "row", "diagram", "taxi")


class Transition(NamedTuple):
    chance: float
    next_state: int
    reward: float
    terminated: bool
    deviation: float = 0.0  # of a reward that is normal around `reward`
    falls: bool = False


class Action(NamedTuple):
    name: str
    transitions: tuple[Transition, ...]  # each with a chance above 0; they add up to 1
    sign: str = ""  # shorter than its name


class State(NamedTuple):
    name: str
    actions: tuple[Action, ...] = ()  # none where episodes end
    start_chance: float = 0.0


@dataclass(frozen=True)
class TableWorld(World):
    # Hashing thousands of transitions would slow every look-up in a cache.
    states: tuple[State, ...] = field(hash=False)
    drawn_as: str = "general"  # one of VIEWS

    @property
    def view(self) -> str:
        return self.drawn_as

    @cached_property
    def starts(self) -> tuple[int, ...]:
        return tuple(number for number, state in enumerate(self.states) if state.start_chance)

    @property
    def start_chances(self) -> Array:
        return np.array([self.states[start].start_chance for start in self.starts])

    @cached_property
    def stands(self) -> Array:
        return np.array([bool(state.actions) for state in self.states])

    @property
    def is_end(self) -> Array:
        return ~self.stands

    def label(self, state: int) -> str:
        return self.states[state].name

    def action_names(self, state: int) -> tuple[str, ...]:
        return tuple(action.name for action in self._actions(state))

    def action_signs(self, state: int) -> tuple[str, ...]:
        return tuple(action.sign or action.name for action in self._actions(state))

    def _actions(self, state: int) -> tuple[Action, ...]:
        """An end gets one action, which is never taken, so that no row of a table is empty."""
        return self.states[state].actions or (Action("-", (Transition(1, state, 0, True),)),)

    def build_transitions(self) -> Transitions:
        actions_by_state = [self._actions(state) for state in range(len(self.states))]
        counts = np.array([len(actions) for actions in actions_by_state])
        places: list[tuple[int, int, int]] = []  # outcome, state, action
        transitions: list[Transition] = []
        for state, actions in enumerate(actions_by_state):
            for number, action in enumerate(actions):
                places += [(outcome, state, number) for outcome in range(len(action.transitions))]
                transitions += action.transitions
        # Each field of a Transition fills one array, [outcome, state, action].
        index = np.array(places).T
        shape = index.max(axis=1) + 1
        columns = np.zeros((len(Transition._fields), *shape))
        columns[:, *index] = np.array(transitions, np.float64).T
        chance, landing, reward, terminated, deviation, falls = columns
        never = np.zeros(chance.shape, bool)
        return Transitions(
            chance=chance,
            landing=landing.astype(np.int64),
            reward=reward,
            deviation=deviation,
            terminated=terminated > 0,
            falls=falls > 0,
            restarts=never,
            gust=never,
            slipped=never,
            action_counts=counts,
        )
