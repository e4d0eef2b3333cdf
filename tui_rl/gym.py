"""Importing this registers the worlds with Gymnasium, as `tui_rl/ShortCut-v0` and so on."""

from typing import Any, cast

import gymnasium
from gymnasium.envs.registration import WrapperSpec
from gymnasium.wrappers import TimeLimit

from tui_rl.errors import BadInput
from tui_rl.world.catalogue import built_in, load_world
from tui_rl.world.grid import GridWorld
from tui_rl.world.model import World

IDS = {
    "ShortCut": "shortcut",
    "WindyShortCut": "windy",
    "CliffWalking": "cliff",
    "Tiny": "tiny",
    "FrozenLake": "frozen-lake",
    "FrozenLake8x8": "frozen-lake-8x8",
    "WindyGridworld": "windy-gridworld",
    "RandomWalk": "random-walk",
    "RandomWalk19": "random-walk-19",
    "DynaMaze": "dyna-maze",
    "BlockingMaze": "blocking-maze",
    "ShortcutMaze": "shortcut-maze",
}


class WorldEnvironment(gymnasium.Env[int, int]):
    """`world` is a name, a file or a World. On a map, actions are 0 up, 1 down, 2 left, 3 right.

    A world that changes counts its steps from when the environment was made, across resets.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}

    def __init__(
        self, world: Any = "shortcut", render_mode: str | None = None, wind: str | None = None
    ) -> None:
        self.world = load_world(world, wind)
        self.render_mode = render_mode
        _require_supported(self.world)
        self.observation_space = gymnasium.spaces.Discrete(self.world.state_count)  # type: ignore[assignment]
        self.action_space = gymnasium.spaces.Discrete(self.world.action_count)  # type: ignore[assignment]
        self._start = self._state = self.world.starts[0]
        self._is_end = self.world.is_end
        self._steps = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        chances = self.world.start_chances
        is_uniform = chances.min() == chances.max()
        drawn = self.np_random.choice(len(chances), p=None if is_uniform else chances)
        self._start = self._state = self.world.starts[drawn]
        return self._state, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if self._is_end[self._state]:  # goals and holes absorb
            return self._state, 0.0, True, False, {"fell": False}
        table = self.world.at(self._steps + 1).transitions
        roll = self.np_random.random()
        self._state, reward, fell, terminated = table.move(self._start, self._state, action, roll)
        self._steps += 1
        return self._state, reward, terminated, False, {"fell": fell}

    def render(self) -> Any:
        if self.render_mode != "ansi":
            return None
        world = self.world.at(self._steps + 1)
        if not isinstance(world, GridWorld):
            return world.label(self._state) + "\n"
        cells = world.cells[: self._state] + "@" + world.cells[self._state + 1 :]
        width = world.width
        return "".join(cells[first : first + width] + "\n" for first in range(0, len(cells), width))


def _require_supported(world: World) -> None:
    table = world.transitions
    if not table.available[world.stands].all():
        raise BadInput(
            f"{world.name} cannot be an environment: its states differ in their actions."
        )
    if table.deviation.any():
        raise BadInput(f"{world.name} cannot be an environment: it has normal rewards.")


class _RegisteredCap(int):
    """Marks the registered step cap, to tell it from a `max_episode_steps` of the same size."""


def with_worlds_cap(env: gymnasium.Env[int, int]) -> gymnasium.Env[int, int]:
    """Gives a map from `world=` its own step cap, unless `max_episode_steps` was given."""
    cap = env.spec.max_episode_steps if env.spec else None
    if isinstance(env, TimeLimit) and isinstance(cap, _RegisteredCap):
        return TimeLimit(env.env, cast(WorldEnvironment, env.unwrapped).world.max_steps)
    return env


for _name, _world in IDS.items():
    gymnasium.register(
        f"tui_rl/{_name}-v0",
        "tui_rl.gym:WorldEnvironment",
        max_episode_steps=_RegisteredCap(built_in(_world).max_steps),
        additional_wrappers=(WrapperSpec("with_worlds_cap", "tui_rl.gym:with_worlds_cap", {}),),
        kwargs={"world": _world},
    )
