"""Works out, from the call stack, which class or function is learning, and with what settings."""

from __future__ import annotations

import re
from pathlib import PurePosixPath
from types import FrameType
from typing import TYPE_CHECKING, Any

from ..names import reads_named, role_of
from .records import Owner
from .shadows import is_number

if TYPE_CHECKING:
    from ..run.sources import Sources
    from .records import Where

MOST_SETTINGS = 30  # a larger dict is data
LARGEST_N = 100  # a larger whole number is a size or a count of episodes


def owner_of(
    sources: Sources, frames: list[FrameType], given: dict[int, Any], reads: set[Where]
) -> Owner:
    """`frames` are theirs, innermost first."""
    objects = [frame.f_locals["self"] for frame in frames if "self" in frame.f_locals]
    functions = [frame for frame in frames if frame.f_code.co_name[0] != "<"]
    # A table may be a class of its own, inside the agent.
    agents = [each for each in objects if sources.is_agent(type(each).__name__)]
    agent = next(iter(agents or objects), None)
    scope: dict[str, Any] = {}
    for frame in functions[2::-1]:
        parameters = frame.f_code.co_varnames[: frame.f_code.co_argcount]
        scope.update({name: frame.f_locals.get(name) for name in parameters})
    arguments = {**scope, **given.get(id(agent), (None, {}))[1]}
    scope.update(getattr(agent, "__dict__", {}))

    file = sources.file_of(frames[0].f_code) if frames else ""
    if agent is not None:
        name, file = type(agent).__name__, sources.file_defining(type(agent)) or file
    elif functions:
        named = [frame for frame in functions if reads_named(frame.f_code.co_name)]
        looping = [frame for frame in functions if frame.f_code.co_name in sources.looping]
        chosen = (named or looping or functions)[0].f_code
        name, file = chosen.co_name, sources.file_of(chosen)
    else:
        name = PurePosixPath(file).stem

    modes = [_mode(label, value) for label, value in scope.items()]
    names = [type(agent).__name__, *(frame.f_code.co_name for frame in functions[:2]), *modes]
    if not any(map(reads_named, names)):
        names += [frame.f_code.co_name for frame in functions[2:]]
        names += [name for where in sorted(reads) for name in sources.definitions_around(where)]
    nearby: dict[str, Any] = {}
    for frame in frames[::-1]:
        nearby.update({**frame.f_globals, **frame.f_locals})
    for value in [*nearby.values(), *scope.values()]:  # settings may be kept in a dict or an object
        is_settings = re.search("Namespace|Config|Param|Settings", type(value).__name__)
        value = value._asdict() if is_settings and hasattr(value, "_asdict") else value
        inner = getattr(value, "__dict__", value) if is_settings else value
        if type(inner) is dict and len(inner) < MOST_SETTINGS:
            nearby = {**{key: each for key, each in inner.items() if type(key) is str}, **nearby}
    return Owner(
        file=file.partition("#")[0],
        name=name,
        names=tuple(filter(None, names)),
        given=_numbers(given.get(id(agent), (None, {}))[1]),
        settings=_numbers(scope),
        nearby=_numbers({**nearby, **scope}),
        whole_numbers=_whole_numbers(scope, arguments),
        agent=agent,
    )


def _whole_numbers(scope: dict[str, Any], arguments: dict[str, Any]) -> tuple[int, ...]:
    """n, or else whatever may be n under another name."""
    both = [*scope.items(), *arguments.items()]  # the n that was given may not be the one kept
    named = [value for name, value in both if role_of(name) == "n"]
    others = [value for name, value in arguments.items() if not role_of(name)]
    return tuple(each for each in named or others if type(each) is int and each <= LARGEST_N)


def _numbers(scope: dict[str, Any]) -> dict[str, float]:
    return {name: float(value) for name, value in scope.items() if is_number(value)}


def _mode(name: str, value: Any) -> str:
    """An argument that may choose between rules: a word, a function, or a flag."""
    if isinstance(value, str):
        return value[:40]
    if isinstance(value, bool):
        if value:
            return name
        return f"not {name}" if reads_named(name) or "policy" in name else ""
    if type(type(value)).__name__.startswith("Enum"):
        return str(value)
    return value.__name__ if type(value).__name__ in ("function", "method") else ""
