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
NEAREST_FUNCTIONS = 3  # whose parameters count as settings: an update, an episode and the training
NAMING_FUNCTIONS = 2  # the innermost, whose names say which rule is meant if any do
LONGEST_MODE = 40  # characters of a string that may name a rule. The rest is a title or a message


def owner_of(
    sources: Sources, frames: list[FrameType], given: dict[int, Any], reads: set[Where]
) -> Owner:
    """`frames` are theirs, innermost first."""
    functions = [frame for frame in frames if not frame.f_code.co_name.startswith("<")]
    agent = _agent_in(sources, frames)
    _, constructor_arguments = given.get(id(agent), (None, {}))
    scope: dict[str, Any] = {}
    for frame in reversed(functions[:NEAREST_FUNCTIONS]):
        parameters = frame.f_code.co_varnames[: frame.f_code.co_argcount]
        scope.update({name: frame.f_locals.get(name) for name in parameters})
    arguments = {**scope, **constructor_arguments}
    scope.update(getattr(agent, "__dict__", {}))

    file = sources.file_of(frames[0].f_code) if frames else ""
    if agent is not None:
        name = type(agent).__name__
        file = sources.file_defining(type(agent)) or file
    elif functions:
        named = [frame for frame in functions if reads_named(frame.f_code.co_name)]
        looping = [frame for frame in functions if frame.f_code.co_name in sources.looping]
        chosen = (named or looping or functions)[0].f_code
        name, file = chosen.co_name, sources.file_of(chosen)
    else:
        name = PurePosixPath(file).stem

    function_names = [frame.f_code.co_name for frame in functions]
    modes = [_mode(label, value) for label, value in scope.items()]
    names = [type(agent).__name__, *function_names[:NAMING_FUNCTIONS], *modes]
    if not any(map(reads_named, names)):
        names += function_names[NAMING_FUNCTIONS:]
        for where in sorted(reads):
            names += sources.definitions_around(where)
    nearby = _variables_in_reach(frames, scope)
    return Owner(
        file=file.partition("#")[0],
        name=name,
        names=tuple(filter(None, names)),
        given=_numbers(constructor_arguments),
        settings=_numbers(scope),
        nearby=_numbers({**nearby, **scope}),
        whole_numbers=_whole_numbers(scope, arguments),
        agent=agent,
    )


def _agent_in(sources: Sources, frames: list[FrameType]) -> Any:
    """Returns the innermost `self` that is an agent, since a table may be a class inside one."""
    objects = [frame.f_locals["self"] for frame in frames if "self" in frame.f_locals]
    for candidate in objects:
        if sources.is_agent(type(candidate).__name__):
            return candidate
    return objects[0] if objects else None


def _variables_in_reach(frames: list[FrameType], scope: dict[str, Any]) -> dict[str, Any]:
    variables: dict[str, Any] = {}
    for frame in reversed(frames):
        variables.update(frame.f_globals)
        variables.update(frame.f_locals)
    for value in [*variables.values(), *scope.values()]:
        if settings := _settings_in(value):
            variables = {**settings, **variables}
    return variables


def _settings_in(holder: Any) -> dict[str, Any]:
    """Settings may be kept in a small dict, or in an object whose class is named for them."""
    if re.search("Namespace|Config|Param|Settings", type(holder).__name__):
        if hasattr(holder, "_asdict"):
            holder = holder._asdict()
        holder = getattr(holder, "__dict__", holder)
    if type(holder) is not dict or len(holder) >= MOST_SETTINGS:
        return {}
    return {name: value for name, value in holder.items() if type(name) is str}


def _whole_numbers(scope: dict[str, Any], arguments: dict[str, Any]) -> tuple[int, ...]:
    """Returns n, or else whatever may be n under another name."""
    both = [*scope.items(), *arguments.items()]  # the n that was given may not be the one kept
    named = [value for name, value in both if role_of(name) == "n"]
    others = [value for name, value in arguments.items() if not role_of(name)]
    return tuple(value for value in named or others if type(value) is int and value <= LARGEST_N)


def _numbers(scope: dict[str, Any]) -> dict[str, float]:
    return {name: float(value) for name, value in scope.items() if is_number(value)}


def _mode(name: str, value: Any) -> str:
    """Names an argument that may choose between rules: a word, a function, or a flag."""
    if isinstance(value, str):
        return value[:LONGEST_MODE]
    if isinstance(value, bool):
        if value:
            return name
        return f"not {name}" if reads_named(name) or "policy" in name else ""
    if type(type(value)).__name__.startswith("Enum"):
        return str(value)
    return value.__name__ if type(value).__name__ in ("function", "method") else ""
