"""Importing this registers every world with Gymnasium, as `tui_rl/ShortCut-v0` and so on."""

from typing import Any

import gymnasium

from tui_rl.world.catalogue import load_world
from tui_rl.world.dynamics import dynamics, move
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
        roll = self.np_random.random()
        self._state, reward, fell, terminated = move(
            self._tables, self._start, self._state, action, roll
        )
        self._steps += 1
        truncated = not terminated and self._steps >= self.world.max_steps
        return self._state, reward, terminated, truncated, {"fell": fell}

    def render(self) -> Any:
        if self.render_mode != "ansi":
            return None
        cells = self.world.cells[: self._state] + "@" + self.world.cells[self._state + 1 :]
        width = self.world.width
        return "".join(cells[first : first + width] + "\n" for first in range(0, len(cells), width))


for _name, _world in IDS.items():
    gymnasium.register(f"tui_rl/{_name}-v0", "tui_rl.gym:GridEnvironment", kwargs={"world": _world})
