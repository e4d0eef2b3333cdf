"""A stand-in for the retired `gym` package, made from Gymnasium.

This module is imported only when their code imports `gym`, and only Gymnasium is installed.
"""

from __future__ import annotations

import importlib
from contextlib import suppress
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from .old_libraries import current_id, note
from .stand_ins import Anything

gymnasium: Any = importlib.import_module("gymnasium")
numpy: Any = importlib.import_module("numpy")


class Env(gymnasium.Env):  # type: ignore[misc]
    def seed(self, seed: int | None = None) -> list[Any]:
        self.np_random = numpy.random.default_rng(seed)
        return [seed]

    def render(self, *_: Any, **__: Any) -> Any:
        return Anything()


class OldInterface(Env):
    """Goes in front of one of Gymnasium's classes, so `env.unwrapped` has the old interface too."""

    def reset(self, return_info: bool = False, **named: Any) -> Any:
        state, info = super().reset(**named)
        return (state, info) if return_info else state

    def step(self, action: Any) -> Any:
        state, reward, terminated, truncated, info = super().step(action)
        return state, reward, terminated or truncated, info

    def __getattr__(self, name: str) -> Any:
        if name in ("nS", "nA"):
            return int((self.observation_space if name == "nS" else self.action_space).n)
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")


class DiscreteEnv(Env):
    """The base of many tutorials' grids. P[s][a] lists (chance, next state, reward, done)."""

    def __init__(self, nS: int, nA: int, P: Any, isd: Any) -> None:
        self.nS, self.nA, self.P, self.isd = nS, nA, P, isd
        self.observation_space = gymnasium.spaces.Discrete(nS)
        self.action_space = gymnasium.spaces.Discrete(nA)
        DiscreteEnv.reset(self)

    def reset(self) -> Any:
        self.s, self.lastaction = self._draw(self.isd), None
        return self.s

    def step(self, action: Any) -> Any:
        outcomes = self.P[self.s][action]
        chance, self.s, reward, done = outcomes[self._draw([outcome[0] for outcome in outcomes])]
        self.lastaction = action
        return int(self.s), reward, done, {"prob": chance}

    def _draw(self, chances: Any) -> int:
        return int((numpy.cumsum(chances) > self.np_random.random()).argmax())


def _forward(wrapper: Any, name: str) -> Any:
    if name.startswith("_") or name == "env":
        raise AttributeError(name)
    return getattr(wrapper.env, name)


class Wrapper(gymnasium.Wrapper):  # type: ignore[misc]
    __getattr__ = _forward
    render = Env.render

    def reset(self, **named: Any) -> Any:
        return self.env.reset(**named)


class ObservationWrapper(Wrapper):
    def reset(self, **named: Any) -> Any:
        return self.observation(self.env.reset(**named))

    def step(self, action: Any) -> Any:
        state, reward, done, info = self.env.step(action)
        return self.observation(state), reward, done, info


class RewardWrapper(Wrapper):
    def step(self, action: Any) -> Any:
        state, reward, done, info = self.env.step(action)
        return state, self.reward(reward), done, info


class ActionWrapper(Wrapper):
    def step(self, action: Any) -> Any:
        return self.env.step(self.action(action))


class TimeLimit(Wrapper):
    def __init__(self, env: Any, max_episode_steps: int) -> None:
        super().__init__(env)
        self._max_episode_steps, self._elapsed_steps = max_episode_steps, 0

    def reset(self, **named: Any) -> Any:
        self._elapsed_steps = 0
        return self.env.reset(**named)

    def step(self, action: Any) -> Any:
        state, reward, done, info = self.env.step(action)
        self._elapsed_steps += 1
        if self._elapsed_steps >= self._max_episode_steps:
            return state, reward, True, {**info, "TimeLimit.truncated": not done}
        return state, reward, done, info


def make(id: str, max_episode_steps: int | None = None, **named: Any) -> Any:
    spec = gymnasium.spec(current_id(gymnasium, id))
    create = spec.entry_point
    if isinstance(create, str):
        create = gymnasium.envs.registration.load_env_creator(create)
    for option in ("new_step_api", "disable_env_checker"):
        named.pop(option, None)
    env = _with_old_interface(create)(**{**spec.kwargs, **named})
    env.unwrapped.spec = spec
    limit = max_episode_steps or spec.max_episode_steps
    return TimeLimit(env, limit) if limit else env


def _with_old_interface(thing: Any) -> Any:
    is_env = isinstance(thing, type) and issubclass(thing, gymnasium.Env)
    if is_env and thing.__module__.startswith("gymnasium.envs."):
        return type(thing.__name__, (OldInterface, thing), {})
    return thing


_CLASSES = (Env, DiscreteEnv, Wrapper, ObservationWrapper, RewardWrapper, ActionWrapper, TimeLimit)
_OLD_NAMES: dict[str, Any] = {cls.__name__: cls for cls in _CLASSES}
_OLD_NAMES.update(
    make=make,
    np_random=lambda seed=None: (numpy.random.RandomState(seed), seed),
    **dict.fromkeys(("Monitor", "RecordVideo"), lambda env, *_, **__: env),
)
_REMOVED_MODULES = ("gym.envs.toy_text.discrete", "gym.wrappers.time_limit")


class GymLoader:
    def __init__(self, is_old: bool, uses_gymnasium: bool) -> None:
        self._is_old = is_old
        advice = "The gym package is replaced by Gymnasium, so write import gymnasium as gym today"
        changes = ", where reset() returns (state, info) and step() returns five values"
        note(f"{advice}{changes if is_old else ''}.")
        if not is_old and not uses_gymnasium:
            gymnasium.Wrapper.__getattr__ = _forward  # gym 0.26 still forwarded env.P

    def spec_of(self, name: str) -> ModuleSpec | None:
        loader: Any = self
        spec = ModuleSpec(name, loader, is_package=True)
        if self._is_old and name in _REMOVED_MODULES:
            return spec
        with suppress(ModuleNotFoundError):
            spec.loader_state = importlib.import_module(name.replace("gym", "gymnasium", 1))
            return spec
        return None

    def create_module(self, _: ModuleSpec) -> None:
        pass

    def exec_module(self, module: Any) -> None:
        source = module.__spec__.loader_state

        def get(name: str) -> Any:
            if name == "__file__":  # only a real gym has one
                raise AttributeError(name)
            if self._is_old and name in _OLD_NAMES:
                return _OLD_NAMES[name]
            thing = getattr(source, name)
            if isinstance(thing, ModuleType) and thing.__name__.startswith("gymnasium."):
                return importlib.import_module(thing.__name__.replace("gymnasium", "gym", 1))
            return _with_old_interface(thing) if self._is_old else thing

        module.__getattr__ = get
