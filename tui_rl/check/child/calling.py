"""Calls their functions, matching arguments to parameters by name."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from tui_rl.check.names import role_of


class CannotCall(Exception):
    """A parameter has no default, and its name says nothing."""


def roles_of(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    return {role_of(each.name): each for each in inspect.signature(function).parameters.values()}


def arguments_for(
    function: Callable[..., Any], values: Mapping[str, Any], spare: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """`values` replace defaults; `spare` ones serve only where there is no default."""
    named = {}
    for parameter in inspect.signature(function).parameters.values():
        role, required = role_of(parameter.name), parameter.default is parameter.empty
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        if role in values:
            named[parameter.name] = values[role]
        elif required and spare and (role in spare or "" in spare):
            named[parameter.name] = spare.get(role, spare.get(""))
        elif required:
            raise CannotCall(f"what to pass as `{parameter.name}` to {function.__name__}()")
    return named


def construct(cls: type, values: Mapping[str, Any], spare: Mapping[str, Any]) -> Any:
    named: dict[str, Any] = {}
    for base in cls.__mro__[:-1]:  # a constructor that takes **kwargs hands them to its base
        if "__init__" in vars(base):
            named = arguments_for(base, values, spare) | named
            if not inspect.getfullargspec(inspect.unwrap(vars(base)["__init__"])).varkw:
                break
    return cls(**named)
