"""What a world is: a grid, its rewards and its weather."""

from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from tui_rl.errors import BadInput, unknown
from tui_rl.text import setting, short
from tui_rl.values import SHARE

UP, DOWN, LEFT, RIGHT = ACTIONS = range(4)
ACTION_NAMES = ("up", "down", "left", "right")
ARROWS = "↑↓←→"
OFFSETS = ((-1, 0), (1, 0), (0, -1), (0, 1))

FLOOR, START, GOAL, CLIFF, WALL, HOLE = ".", "S", "G", "C", "#", "H"
KINDS = {FLOOR: "floor", START: "start", GOAL: "goal", CLIFF: "cliff", WALL: "wall", HOLE: "hole"}
LARGEST = 200  # rows or columns
MOST_STARTS = 200


@dataclass(frozen=True)
class Rewards:
    """The reward for a step, by the kind of cell on which it ends."""

    step: float = -1.0
    goal: float = -1.0
    cliff: float = -100.0
    hole: float = -100.0


@dataclass(frozen=True)
class Wind:
    direction: int = DOWN
    chance: float = 0.0
    columns: tuple[int, ...] = ()  # cells pushed, by the column moved from; empty means 1 in all

    @classmethod
    def parse(cls, text: str) -> "Wind":
        """From `down:0.5`, `left` or `none`."""
        direction, colon, chance = (part.strip() for part in text.lower().partition(":"))
        if direction in ("none", "off") and not colon:
            return cls()
        if direction not in ACTION_NAMES:
            problem = unknown("wind direction", direction, (*ACTION_NAMES, "none"))
            raise BadInput(f"{problem} Write it like down:0.5.")
        strength = SHARE.read("the wind's chance", chance) if colon else 0.5
        return cls(ACTION_NAMES.index(direction), strength)

    @property
    def spec(self) -> str:
        """As `parse` takes it."""
        return f"{ACTION_NAMES[self.direction]}:{setting(self.chance)}"

    @property
    def sign(self) -> str:
        return f"{ARROWS[self.direction]} {setting(self.chance)}" if self.chance else "none"


@dataclass(frozen=True)
class Defaults:
    """Settings under which learning works well in a world."""

    alpha: float = 0.1
    gamma: float = 1.0
    epsilon: float = 0.1
    episodes: int = 10_000
    study_episodes: int = 1_000  # or `episodes`, if that is fewer


@dataclass(frozen=True)
class World:
    name: str
    rows: tuple[str, ...]
    rewards: Rewards = Rewards()
    wind: Wind = Wind()
    slip: float = 0.0  # chance that a move veers, half of it to each side
    max_steps: int = 100_000
    defaults: Defaults = Defaults()
    source: str = field(default="", compare=False)  # what --world takes to load it
    bare: bool = field(default=False, compare=False)  # its file gave no rewards

    @cached_property
    def height(self) -> int:
        return len(self.rows)

    @cached_property
    def width(self) -> int:
        return len(self.rows[0])

    @cached_property
    def cells(self) -> str:
        """One letter for each state."""
        return "".join(self.rows)

    @cached_property
    def starts(self) -> tuple[int, ...]:
        return tuple(state for state, cell in enumerate(self.cells) if cell == START)

    @cached_property
    def stands(self) -> Any:
        """[state]: can the agent be there?"""
        return np.isin(np.frombuffer(self.cells.encode(), np.uint8), (ord(FLOOR), ord(START)))

    @cached_property
    def decimals(self) -> int:
        """How many decimals it takes to follow the arithmetic in this world."""
        return 2 if abs(self.rewards.step) >= 1 else 4

    @property
    def is_certain(self) -> bool:
        """Does each move have only one outcome?"""
        return self.slip == 0 and self.wind.chance in (0, 1)

    @property
    def only_goal_pays(self) -> bool:
        """Is every reward 0, but for a gain at the goal? Then failing earns the least possible."""
        rewards = {CLIFF: self.rewards.cliff, HOLE: self.rewards.hole}
        others = [reward for kind, reward in rewards.items() if kind in self.cells]
        return self.rewards.goal > 0 and not self.rewards.step and not any(others)

    @property
    def reward_key(self) -> str:
        """The rewards that can occur here, in words."""
        present = {"step", *(KINDS[cell] for cell in set(self.cells))}
        rewards = asdict(self.rewards).items()
        return ", ".join(f"{kind} {short(reward)}" for kind, reward in rewards if kind in present)

    @property
    def caption(self) -> str:
        """Its name and, if its file did not say, the rewards that it was given."""
        return f"{self.name} ({self.reward_key})" if self.bare else self.name

    def with_wind(self, text: str) -> "World":
        """A new direction and chance. Columns that the wind spares are still spared."""
        return replace(self, wind=replace(Wind.parse(text), columns=self.wind.columns))

    def place(self, state: int) -> tuple[int, int]:
        return divmod(int(state), self.width)

    def beside(self, state: int, action: int) -> int:
        """The next cell on the map, whatever is in it."""
        (row, column), (down, across) = self.place(state), OFFSETS[action]
        is_on_map = 0 <= row + down < self.height and 0 <= column + across < self.width
        return state + (down * self.width + across) * is_on_map

    def label(self, state: int) -> str:
        return "({},{})".format(*self.place(state))
