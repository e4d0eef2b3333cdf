"""What every world is: a finite transition table, names for its parts, and a way to draw it.

grid.py makes one from a map, and table.py from a list of transitions.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.errors import BadInput, unknown
from tui_rl.world.transitions import Transitions

MOST_STATES = 40_000
MOST_ACTIONS = 100


@dataclass(frozen=True)
class Defaults:
    """Settings under which learning works well in a world."""

    alpha: float = 0.1
    gamma: float = 1.0
    epsilon: float = 0.1
    episodes: int = 10_000
    study_episodes: int = 1_000  # or `episodes`, if that is fewer
    initial: float = 0.0
    measure: str = ""  # the one that shows learning, in a world whose rewards do not


class WorldStage(NamedTuple):
    """A world as it stands once `after` steps of the run have been taken."""

    after: int
    world: "World"


@dataclass(frozen=True)
class World(ABC):
    name: str
    max_steps: int = field(default=100_000, kw_only=True)
    defaults: Defaults = field(default=Defaults(), kw_only=True)
    source: str = field(default="", compare=False, kw_only=True)  # what --world takes to load it
    bare: bool = field(default=False, compare=False, kw_only=True)  # its file gave no rewards
    # It was made from someone's recorded steps, so nothing that is solved in it is exact.
    is_estimated: bool = field(default=False, kw_only=True)

    @abstractmethod
    def build_transitions(self) -> Transitions:
        """Builds the table anew. Callers use `transitions`, which keeps the result."""

    @property
    @abstractmethod
    def starts(self) -> tuple[int, ...]: ...

    @property
    @abstractmethod
    def stands(self) -> Array:
        """[state]: can the agent be there, with the episode going on?"""

    @property
    @abstractmethod
    def is_end(self) -> Array:
        """[state]: is it one in which no action is ever taken, so that its values stay 0?"""

    @property
    @abstractmethod
    def view(self) -> str:
        """The name of the way to draw it."""

    @abstractmethod
    def label(self, state: int) -> str: ...

    @abstractmethod
    def action_names(self, state: int) -> tuple[str, ...]:
        """The names of the actions that the state has, as users type them."""

    def action_signs(self, state: int) -> tuple[str, ...]:
        """The shortest names of the state's actions, such as arrows."""
        return self.action_names(state)

    @property
    def transitions(self) -> Transitions:
        """The transition table. If the world changes, it is that of the first stage."""
        return _transitions(self)

    @property
    def state_count(self) -> int:
        return len(self.stands)

    @cached_property
    def action_count(self) -> int:
        """The most actions that a state has."""
        return self.transitions.chance.shape[2]

    @property
    def start_chances(self) -> Array:
        return np.full(len(self.starts), 1 / len(self.starts))

    @property
    def stages(self) -> tuple[WorldStage, ...]:
        """Each stage is a world that does not change."""
        return (WorldStage(0, self),)

    def at(self, step: int) -> "World":
        """The stage in which that step of the run, counted from 1, is taken."""
        begun = [world for after, world in self.stages if after < max(step, 1)]
        return begun[-1]

    @cached_property
    def decimals(self) -> int:
        """How many decimals it takes to follow the arithmetic in this world."""
        table = self.transitions
        rewards = table.reward[(table.chance > 0) & self.stands[:, None]]
        return 2 if len(rewards) and np.median(np.abs(rewards)) >= 1 else 4

    @cached_property
    def is_certain(self) -> bool:
        """Does each action lead to only one state?"""
        return len(self.transitions.chance) == 1

    @cached_property
    def restarts(self) -> bool:
        """Can a fall return the agent to its episode's start? Then values depend on that start."""
        return bool(self.transitions.restarts.any())

    @cached_property
    def only_goal_pays(self) -> bool:
        """Is every reward 0, but for a gain at a goal? Then failing earns the least possible."""
        table = self.transitions
        pays = (table.reward != 0) & (table.chance > 0) & self.stands[:, None]
        gains_at_goal = table.terminated & ~table.falls & (table.reward > 0)
        return bool(gains_at_goal[pays].all())

    @cached_property
    def stranded_starts(self) -> list[int]:
        """The starts from which no actions have any chance of reaching a goal."""
        connected = self.transitions.can_reach_goal()
        return [start for start in self.starts if start not in connected]

    @property
    def caption(self) -> str:
        """The world's name, and anything that its user may not know about it."""
        return self.name

    def with_wind(self, text: str) -> "World":
        raise BadInput(f"wind blows only on a map, and {self.name} is a table of transitions.")

    def pair_label(self, state: int, action: int) -> str:
        """A state and an action, as in Q(state, action)."""
        if self.action_count == 1:
            return self.label(state)
        return f"{self.label(state)},{self.action_signs(state)[action]}"

    def value_label(self, state: int, action: int) -> str:
        """With one action, Q is V."""
        letter = "V" if self.action_count == 1 else "Q"
        return f"{letter}({self.pair_label(state, action)})"

    @cached_property
    def move_names(self) -> dict[str, int]:
        """The names that mean the same action in every state that has them, with its number."""
        states = np.flatnonzero(self.stands).tolist()
        distinct_name_lists = dict.fromkeys(self.action_names(state) for state in states)
        actions_by_name: dict[str, set[int]] = {}
        for names in distinct_name_lists:
            for action, name in enumerate(names):
                actions_by_name.setdefault(name.lower(), set()).add(action)
        return {
            name: min(actions) for name, actions in actions_by_name.items() if len(actions) == 1
        }

    def find_move(self, typed: str) -> int:
        """Finds an action by its name, or else by its number."""
        name = typed.strip().lower()
        if name in self.move_names:
            return self.move_names[name]
        if name in map(str, range(self.action_count)):
            return int(name)
        raise unknown("move", typed, self.move_names)

    def move_name(self, action: int) -> str:
        """Names an action in a way that `find_move` reads."""
        for name, number in self.move_names.items():
            if number == action:
                return name
        return str(action)


@lru_cache(maxsize=16)
def _transitions(world: World) -> Transitions:
    return world.build_transitions()
