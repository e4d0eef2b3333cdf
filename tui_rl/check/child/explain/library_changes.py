"""Explains crashes that come from a change between versions of gym and Gymnasium."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from types import FrameType
from typing import Any

_OLD_OUTPUTS = ["next_state", "reward", "done", "info"]


def explain(error: BaseException, line: str, frames: list[FrameType]) -> str:
    """`line` is the text of their crashing line, and `frames` are theirs, innermost last."""
    if "gymnasium" not in sys.modules and "gym" not in sys.modules:
        return ""
    message = str(error)
    named = dict(_variables(line, frames))
    if re.search(r"too many values to unpack \(expected 4(, got 5)?\)", message) and "step" in line:
        return _five_values(line)
    if "(expected 5, got 4)" in message and "step" in line:
        return (
            "This line unpacks five values, but step() returns four here, as it did before gym "
            "0.26. Use Gymnasium, or write state, reward, done, info = env.step(action)."
        )
    expects_pair = re.search(r"^[^,=]+,[^,=]+=[^=]*\.reset\(|\.reset\([^()]*\)\[0\]", line)
    if expects_pair and re.search("unpack|not subscriptable|invalid index to scalar", message):
        return (
            "This line expects (state, info), but reset() returns only the state here, as it did "
            "before gym 0.26. Use Gymnasium, or write state = env.reset()."
        )
    if isinstance(error, TypeError) and re.search(r"render\(\) (got an unexpected|takes)", message):
        return (
            "Since gym 0.26, and in Gymnasium, render() takes no arguments. Give the mode to "
            'gym.make(..., render_mode="human"), and call env.render().'
        )
    missing = re.search(r"'(\w+)' object has no attribute '(\w+)'", message)
    for env in named.values():
        if missing and type(env).__name__ == missing[1] and hasattr(env, "unwrapped"):
            return _missing_attribute(env, missing[2])
    for name, value in named.items():
        if type(value) is tuple and len(value) == 2 and isinstance(value[1], dict):
            return (
                "Since gym 0.26, and in Gymnasium, reset() returns the pair (state, info). Here "
                f"{name} holds that whole pair, and is used as a state. "
                "Write state, info = env.reset()."
            )
    return ""


def _five_values(line: str) -> str:
    """The advice keeps their names, so that their loop still works when they copy it."""
    left, _, call = line.partition("#")[0].partition("=")
    names = [name.strip(" ()") for name in left.split(",")]
    if len(names) != len(_OLD_OUTPUTS):
        names, call = _OLD_OUTPUTS, "env.step(action)"
    state, reward, done, info = names
    return (
        "Since gym 0.26, and in Gymnasium, step() returns five values, and this line unpacks four. "
        f"Write {state}, {reward}, terminated, truncated, {info} = {call.strip()}, and on the next "
        f"line {done} = terminated or truncated. Also, reset() now returns a pair, as in "
        "state, info = env.reset()."
    )


def _missing_attribute(env: Any, name: str) -> str:
    if name == "seed":
        return "Since gym 0.26, and in Gymnasium, env.seed() is gone. Write env.reset(seed=...)."
    if name in ("nS", "nA"):
        space = "observation_space" if name == "nS" else "action_space"
        return f"Gymnasium's environments no longer offer env.{name}. Write env.{space}.n."
    if hasattr(env.unwrapped, name):
        return (
            "Since Gymnasium 1.0, wrappers no longer pass on the attributes of the environment "
            f"inside them. Write env.unwrapped.{name}."
        )
    return ""


def _variables(line: str, frames: list[FrameType]) -> Iterator[tuple[str, Any]]:
    """Returns the values of the names on a line, such as `state` and `self.state`.

    No property is run.
    """
    scope: dict[str, Any] = {}
    for frame in frames:
        scope.update(frame.f_locals)
    if frames:
        scope.update({**frames[-1].f_globals, **frames[-1].f_locals})
    for dotted in re.findall(r"(?<![\w.])[^\W\d][\w.]*", line.partition("#")[0]):
        names, parts = scope, dotted.split(".")
        for count, part in enumerate(parts, 1):
            if part not in names:
                break
            yield ".".join(parts[:count]), names[part]
            names = getattr(names[part], "__dict__", {})
