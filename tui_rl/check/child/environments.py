"""Reads a step from either kind of environment: the course's, or Gymnasium's."""

import importlib
import sys
from collections.abc import Callable
from contextlib import suppress
from operator import index
from typing import Any

from tui_rl.check.child.tables import Size


def state_of(environment: Any, observation: Any) -> int | None:
    """The course's environment has state(). Others give an observation, alone or with more."""
    if callable(getattr(environment, "state", None)):
        observation = environment.state()
    elif isinstance(observation, tuple) and isinstance(observation[-1], dict):
        observation = observation[0]
    return whole(observation)


def whole(value: Any) -> int | None:
    try:
        return index(value)
    except TypeError:
        return None


def outcome_of(environment: Any, result: Any) -> tuple[float, int | None, bool, bool]:
    """Reward, next state, terminated, truncated."""
    if not isinstance(result, tuple):
        return float(result), state_of(environment, None), bool(environment.done()), False
    truncated = len(result) == 5 and bool(result[3])
    return float(result[1]), state_of(environment, result[0]), bool(result[2]), truncated


def size_of(environment: Any) -> Size | None:
    readers: tuple[Callable[[Any], Any], ...] = (
        lambda it: (it.state_size(), it.action_size()),
        lambda it: (it.observation_space.n, it.action_space.n),
        lambda it: (it.n_states, it.n_actions),
    )
    for read in readers:
        with suppress(AttributeError, TypeError):
            states, actions = read(environment)
            return int(states), int(actions)
    return None


def world_like(environment: Any, size: Size) -> str:
    if size == (144, 4):
        return "windy" if "wind" in type(environment).__name__.lower() else "shortcut"
    return "cliff" if size == (48, 4) and hasattr(environment, "observation_space") else ""


def watch_gymnasium(watch: Callable[[type], object]) -> None:
    gymnasium: Any = importlib.import_module("gymnasium")
    plain = gymnasium.make

    def make(name: str, *arguments: Any, render_mode: Any = None, **named: Any) -> Any:
        environment = plain(name.replace("CliffWalking-v0", "CliffWalking-v1"), *arguments, **named)
        watch(type(environment))
        return environment

    gymnasium.make = make
    watch(gymnasium.wrappers.TimeLimit)
    watch(importlib.import_module("gymnasium.envs.toy_text").CliffWalkingEnv)
    sys.modules.setdefault("gym", gymnasium)
