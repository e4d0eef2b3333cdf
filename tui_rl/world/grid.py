"""A world that is a map: its cells, its rewards, its weather and how it changes."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.errors import BadInput, unknown
from tui_rl.text import setting, short
from tui_rl.values import SHARE
from tui_rl.world.model import World, WorldStage
from tui_rl.world.transitions import Transitions

UP, DOWN, LEFT, RIGHT = ACTIONS = range(4)
ACTION_NAMES = ("up", "down", "left", "right")
ARROWS = "↑↓←→"
OFFSETS = ((-1, 0), (1, 0), (0, -1), (0, 1))

FLOOR, START, GOAL, CLIFF, WALL, HOLE = ".", "S", "G", "C", "#", "H"
KINDS = {FLOOR: "floor", START: "start", GOAL: "goal", CLIFF: "cliff", WALL: "wall", HOLE: "hole"}
LARGEST = 200  # rows or columns
MOST_STARTS = 200
USUAL_WIND_CHANCE = 0.5
_SIDES = np.array([(LEFT, RIGHT), (RIGHT, LEFT), (DOWN, UP), (UP, DOWN)])  # of each action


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
        """Reads text such as `down:0.5`, `left` or `none`."""
        direction, colon, chance = (part.strip() for part in text.lower().partition(":"))
        if direction in ("none", "off") and not colon:
            return cls()
        if direction not in ACTION_NAMES:
            problem = unknown("wind direction", direction, (*ACTION_NAMES, "none"))
            raise BadInput(f"{problem} Write it like down:0.5.")
        strength = SHARE.read("the wind's chance", chance) if colon else USUAL_WIND_CHANCE
        return cls(ACTION_NAMES.index(direction), strength)

    @property
    def spec(self) -> str:
        """The wind as text that `parse` reads."""
        return f"{ACTION_NAMES[self.direction]}:{setting(self.chance)}"

    @property
    def sign(self) -> str:
        return f"{ARROWS[self.direction]} {setting(self.chance)}" if self.chance else "none"


class Change(NamedTuple):
    """The map once `after` steps of the run have been taken. Only its walls differ."""

    after: int
    rows: tuple[str, ...]


@dataclass(frozen=True)
class GridWorld(World):
    rows: tuple[str, ...]
    rewards: Rewards = Rewards()
    wind: Wind = Wind()
    slip: float = 0.0  # chance that a move veers, half of it to each side
    changes: tuple[Change, ...] = ()  # in order

    @property
    def view(self) -> str:
        return "grid"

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

    def is_kind(self, *kinds: str) -> Array:
        """[state]: is the cell of one of those kinds?"""
        codes = np.frombuffer(self.cells.encode(), np.uint8)
        return np.isin(codes, [ord(kind) for kind in kinds])

    @cached_property
    def starts(self) -> tuple[int, ...]:
        return tuple(state for state, cell in enumerate(self.cells) if cell == START)

    @cached_property
    def stands(self) -> Array:
        return self.is_kind(FLOOR, START)

    @property
    def is_end(self) -> Array:
        """A wall is not an end, since it may be taken away."""
        return self.is_kind(GOAL, HOLE, CLIFF)

    @cached_property
    def stages(self) -> tuple[WorldStage, ...]:
        if not self.changes:
            return (WorldStage(0, self),)
        maps = (Change(0, self.rows), *self.changes)
        return tuple(
            WorldStage(after, replace(self, rows=rows, changes=())) for after, rows in maps
        )

    @cached_property
    def decimals(self) -> int:
        return 2 if abs(self.rewards.step) >= 1 else 4

    def action_names(self, state: int) -> tuple[str, ...]:
        return ACTION_NAMES

    def action_signs(self, state: int) -> tuple[str, ...]:
        return tuple(ARROWS)

    @property
    def reward_key(self) -> str:
        """The rewards that can occur here, in words."""
        present = {"step", *(KINDS[cell] for cell in set(self.cells))}
        rewards = asdict(self.rewards).items()
        return ", ".join(f"{kind} {short(reward)}" for kind, reward in rewards if kind in present)

    @property
    def caption(self) -> str:
        return f"{self.name} ({self.reward_key})" if self.bare else self.name

    def with_wind(self, text: str) -> "GridWorld":
        """Changes the wind's direction and chance. Columns that it spares are still spared."""
        return replace(self, wind=replace(Wind.parse(text), columns=self.wind.columns))

    def place(self, state: int) -> tuple[int, int]:
        return divmod(int(state), self.width)

    def beside(self, state: int, action: int) -> int:
        """The next cell on the map, whatever is in it."""
        row, column = self.place(state)
        down, across = OFFSETS[action]
        is_on_map = 0 <= row + down < self.height and 0 <= column + across < self.width
        return state + down * self.width + across if is_on_map else state

    def label(self, state: int) -> str:
        row, column = self.place(state)
        return f"({row},{column})"

    def build_transitions(self) -> Transitions:
        neighbours = self._neighbours()
        headings = [
            (np.array(ACTIONS), 1 - self.slip, False),
            (_SIDES[:, 0], self.slip / 2, True),
            (_SIDES[:, 1], self.slip / 2, True),
        ]
        outcomes = []
        for heading, heading_chance, slipped in headings:
            for gust, wind_chance in ((False, 1 - self.wind.chance), (True, self.wind.chance)):
                chance = heading_chance * wind_chance
                if chance > 0:
                    moved = neighbours[:, heading]
                    landing = self._blown(neighbours, moved) if gust else moved
                    outcomes.append((landing, float(chance), gust, slipped))
        landing, chances, gusts, slips = map(np.array, zip(*outcomes, strict=True))

        def for_every_pair(by_outcome: Array) -> Array:
            return np.broadcast_to(by_outcome[:, None, None], landing.shape)

        rewards = self.rewards
        kinds = [self.is_kind(kind) for kind in (CLIFF, GOAL, HOLE)]
        by_cell = np.select(kinds, [rewards.cliff, rewards.goal, rewards.hole], float(rewards.step))
        return Transitions(
            chance=for_every_pair(chances),
            landing=landing,
            reward=by_cell[landing],
            deviation=np.broadcast_to(0.0, landing.shape),
            terminated=self.is_kind(GOAL, HOLE)[landing],
            falls=self.is_kind(CLIFF, HOLE)[landing],
            restarts=self.is_kind(CLIFF)[landing],
            gust=for_every_pair(gusts) & (self._pushes() > 0),
            slipped=for_every_pair(slips),
            action_counts=np.full(len(self.cells), len(ACTIONS)),
        )

    def _neighbours(self) -> Array:
        """[state, direction]: the next cell, or the same one at an edge or a wall."""
        states = np.arange(len(self.cells))[:, None]
        down, across = np.array(OFFSETS).T
        rows = (states // self.width + down).clip(0, self.height - 1)
        columns = (states % self.width + across).clip(0, self.width - 1)
        ahead = rows * self.width + columns
        return np.where(self.is_kind(WALL)[ahead], states, ahead)

    def _pushes(self) -> Array:
        """[state, 1]: how far the wind pushes a move that begins there."""
        by_column = self.wind.columns or (1,) * self.width
        return np.tile(by_column, self.height)[:, None]

    def _blown(self, neighbours: Array, landing: Array) -> Array:
        """[state, action]: where each move ends up after the wind has pushed it."""
        pushes = self._pushes()
        for push in range(pushes.max()):
            landing = np.where(push < pushes, neighbours[landing, self.wind.direction], landing)
        return landing
