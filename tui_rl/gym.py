"""Importing this registers every world with Gymnasium, as `tui_rl/ShortCut-v0` and so on."""

from typing import Any

import gymnasium
import numpy as np

from tui_rl.world.catalogue import load_world
from tui_rl.world.dynamics import END, FALL, dynamics
from tui_rl.world.model import ACTIONS

IDS = {
    "ShortCut": "shortcut",
    "WindyShortCut": "windy",
    "CliffWalking": "cliff",
    "Tiny": "tiny",
    "FrozenLake": "frozen-lake",
    "FrozenLake8x8": "frozen-lake-8x8",
    "WindyGridworld": "windy-gridworld",
}


class GridEnvironment(gymnasium.Env[int, int]):
    """Actions are 0 up, 1 down, 2 left, 3 right. `world` is a name, a map file or a World."""

    metadata = {"render_modes": ["ansi"], "render_fps": 4}

    def __init__(
        self, world: Any = "shortcut", render_mode: str | None = None, wind: str | None = None
    ) -> None:
        self.world, self.render_mode = load_world(world, wind), render_mode
        self.observation_space = gymnasium.spaces.Discrete(len(self.world.cells))  # type: ignore[assignment]
        self.action_space = gymnasium.spaces.Discrete(len(ACTIONS))  # type: ignore[assignment]
        self._tables = dynamics(self.world)
        self._start = self._state = self.world.starts[0]
        self._steps = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self._start = self._state = self.world.starts[
            self.np_random.integers(len(self.world.starts))
        ]
        self._steps = 0
        return self._state, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if action not in ACTIONS:
            raise ValueError(f"an action is 0, 1, 2 or 3, not {action!r}")
        tables = self._tables
        outcome = np.searchsorted(tables.thresholds, self.np_random.random(), "right")
        landing = tables.landing.item(outcome, self._state, int(action))
        fell, terminated = bool(tables.effect[landing] == FALL), bool(tables.effect[landing] == END)
        self._state, self._steps = self._start if fell else landing, self._steps + 1
        truncated = not terminated and self._steps >= self.world.max_steps
        return self._state, tables.reward.item(landing), terminated, truncated, {"fell": fell}

    def render(self) -> Any:
        if self.render_mode != "ansi":
            return None
        cells = self.world.cells[: self._state] + "@" + self.world.cells[self._state + 1 :]
        width = self.world.width
        return "".join(cells[first : first + width] + "\n" for first in range(0, len(cells), width))


for _name, _world in IDS.items():
    gymnasium.register(f"tui_rl/{_name}-v0", "tui_rl.gym:GridEnvironment", kwargs={"world": _world})
