"""Importing this registers every world with Gymnasium, as `tui_rl/ShortCut-v0` and so on."""

from typing import Any, cast

import gymnasium
from gymnasium.envs.registration import WrapperSpec
from gymnasium.wrappers import TimeLimit

from tui_rl.world.catalogue import built_in, load_world
from tui_rl.world.dynamics import END, dynamics, move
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

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self._start = self._state = self.world.starts[
            self.np_random.integers(len(self.world.starts))
        ]
        return self._state, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if self._tables.effect[self._state] == END:  # goals and holes absorb
            return self._state, 0.0, True, False, {"fell": False}
        roll = self.np_random.random()
        self._state, reward, fell, terminated = move(
            self._tables, self._start, self._state, action, roll
        )
        return self._state, reward, terminated, False, {"fell": fell}

    def render(self) -> Any:
        if self.render_mode != "ansi":
            return None
        cells = self.world.cells[: self._state] + "@" + self.world.cells[self._state + 1 :]
        width = self.world.width
        return "".join(cells[first : first + width] + "\n" for first in range(0, len(cells), width))


class _RegisteredCap(int):
    """Marks the registered step cap, to tell it from a `max_episode_steps` of the same size."""


def with_worlds_cap(env: gymnasium.Env[int, int]) -> gymnasium.Env[int, int]:
    """Gives a map from `world=` its own step cap, unless `max_episode_steps` was given."""
    cap = env.spec and env.spec.max_episode_steps
    if isinstance(env, TimeLimit) and isinstance(cap, _RegisteredCap):
        return TimeLimit(env.env, cast(GridEnvironment, env.unwrapped).world.max_steps)
    return env


for _name, _world in IDS.items():
    gymnasium.register(
        f"tui_rl/{_name}-v0",
        "tui_rl.gym:GridEnvironment",
        max_episode_steps=_RegisteredCap(built_in(_world).max_steps),
        additional_wrappers=(WrapperSpec("with_worlds_cap", "tui_rl.gym:with_worlds_cap", {}),),
        kwargs={"world": _world},
    )
