"""What their code is given when we call it ourselves: arguments, an environment, even a loop."""

from __future__ import annotations

import ast
import importlib
import inspect
import random
from contextlib import suppress
from functools import lru_cache
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Callable

from ..names import CHOOSERS, UPDATERS, plain, role_of
from ..record.records import GYMNASIUM_OUTPUTS
from ..record.runs import LONG_WINDOW
from .hooks import GAMMA

if TYPE_CHECKING:
    from .hooks import Hooks

    Values = dict[str, Any]  # by role

EPISODES = 300  # more than is ever watched
STATES, ACTIONS = 144, 4  # ShortCut's, for an environment that does not tell its size
OUR_LOOP = ("", 0)  # stands for a file and a line
# Our settings all differ, so that one that is used for another shows.
ALPHA = 0.3
LONG_WINDOW_ALPHA = 0.05  # a large n with a large α soon spoils a table
EPSILON = 0.15
LAMBDA = 0.8
USUAL_N = 4
MAX_STEPS = 1_000  # enough for most early episodes to reach the goal
PLAIN_OUTPUTS, OLD_GYM_OUTPUTS = 3, 4  # of a step: state, reward and done, and then info


class CannotCall(Exception):
    """A parameter has no default, and its name says nothing."""


class TupleEnvironment:
    """ShortCut, for code that expects Gymnasium's interface or one like it."""

    def __init__(self, course: Any, outputs: int) -> None:
        self._course, self._outputs = course, outputs
        self.nS = self.n_states = course.state_size()
        self.nA = self.n_actions = course.action_size()
        self.observation_space = SimpleNamespace(n=self.nS)
        self.action_space = SimpleNamespace(n=self.nA, sample=lambda: random.randrange(self.nA))

    def reset(self, **_: Any) -> Any:
        self._course.reset()
        state = self._course.state()
        return (state, {}) if self._outputs == GYMNASIUM_OUTPUTS else state

    def step(self, action: int) -> tuple[Any, ...]:
        reward = self._course.step(action)
        outcome = self._course.state(), reward, self._course.done()
        if self._outputs == GYMNASIUM_OUTPUTS:
            return (*outcome, False, {})
        return (*outcome, {}) if self._outputs == OLD_GYM_OUTPUTS else outcome


def environment_for(hooks: Hooks, file: str) -> Any:
    """Returns their environment, if it needs no arguments, or else one that `file` can step."""
    for cls in hooks.classes:
        has_interface = hasattr(cls, "step") and hasattr(cls, "reset")
        if has_interface and not hooks.sources.is_agent(cls.__name__):
            with suppress(Exception):
                return cls()
    course = importlib.import_module("ShortCutEnvironment").ShortcutEnvironment()
    for node in hooks.sources.nodes(ast.Assign, file):
        is_step = getattr(getattr(node.value, "func", None), "attr", "") == "step"
        unpacked = len(getattr(node.targets[0], "elts", ()))
        if is_step and PLAIN_OUTPUTS <= unpacked <= GYMNASIUM_OUTPUTS:
            return TupleEnvironment(course, unpacked)
    return course


def settings_for(environment: Any, n: int = USUAL_N) -> Values:
    shape = environment
    if not hasattr(environment, "action_space"):
        states = environment.state_size() if hasattr(environment, "state_size") else STATES
        actions = environment.action_size() if hasattr(environment, "action_size") else ACTIONS
        course = SimpleNamespace(state_size=lambda: states, action_size=lambda: actions)
        shape = TupleEnvironment(course, GYMNASIUM_OUTPUTS)
    actions = getattr(shape.action_space, "n", ACTIONS)
    return {
        "env": environment,
        "n_states": getattr(getattr(shape, "observation_space", None), "n", STATES),
        "n_actions": actions,
        "actions": list(range(actions)),
        "action_space": shape.action_space,
        "observation_space": getattr(shape, "observation_space", None),
        "episodes": EPISODES,
        "alpha": ALPHA if n < LONG_WINDOW else LONG_WINDOW_ALPHA,
        "gamma": GAMMA,
        "epsilon": EPSILON,
        "lambda": LAMBDA,
        "n": n,
        "seed": 0,
        "repetitions": 1,
        "max_steps": MAX_STEPS,
    }


@lru_cache(maxsize=None)
def _parameters_of(function: Callable[..., Any]) -> list[inspect.Parameter]:
    """They are slow to read, and our own loop asks for them at each step."""
    return list(inspect.signature(function).parameters.values())


def roles_of(function: Callable[..., Any]) -> list[str]:
    roles = [role_of(parameter.name) for parameter in _parameters_of(function)]
    for role in ("state", "action"):  # `state1` is the next one, unless there is a `state2`
        if role not in roles and f"next_{role}" in roles:
            roles[roles.index(f"next_{role}")] = role
    return roles


def arguments_for(function: Callable[..., Any], values: Values) -> dict[str, Any]:
    named = {}
    for role, parameter in zip(roles_of(function), _parameters_of(function)):
        is_required = parameter.default is parameter.empty
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        if role in values and (is_required or role not in ("seed", "max_steps")):
            named[parameter.name] = values[role]
        elif is_required:
            raise CannotCall(f"what to pass as `{parameter.name}` to {function.__name__}()")
    return named


def construct(cls: type, values: Values) -> Any:
    named: dict[str, Any] = {}
    is_positional = False
    for base in cls.__mro__[:-1]:  # a constructor that takes **kwargs hands them to its base
        if "__init__" in vars(base):
            named = {**arguments_for(base, values), **named}
            spec = inspect.getfullargspec(inspect.unwrap(vars(base)["__init__"]))
            if not (spec.varkw or spec.varargs):
                break
            is_positional |= not spec.varkw
    if is_positional:  # and one that takes only *args hands those on
        return cls(*[named[name] for name in spec.args[1:] if name in named])
    return cls(**named)


def method_of(agent: Any, names: tuple[str, ...]) -> Any:
    cls = agent if isinstance(agent, type) else type(agent)
    methods = {plain(name): name for name in dir(cls) if callable(getattr(cls, name))}
    for name in names:
        if name in methods:
            return getattr(agent, methods[name])
    return None


def drive_update(hooks: Hooks, cls: type) -> None:
    """As a last resort, runs our own loop on ShortCut, around their choice and their update."""
    course = importlib.import_module("ShortCutEnvironment").ShortcutEnvironment()
    environment = TupleEnvironment(course, GYMNASIUM_OUTPUTS)
    values = settings_for(environment)
    agent = construct(cls, values)
    choose, update = method_of(agent, CHOOSERS), method_of(agent, UPDATERS)
    if not choose or not update or "next_state" not in roles_of(update):
        raise CannotCall("how to feed its update without its own loop")
    is_on_policy = "next_action" in roles_of(update)

    def action_at(state: int) -> Any:
        return choose(**arguments_for(choose, {**values, "state": state}))

    for _ in hooks.over(range(EPISODES), OUR_LOOP):
        state, _ = hooks.reset(environment.reset, OUR_LOOP)
        action = action_at(state)
        for _ in hooks.repeat(OUR_LOOP):
            next_state, reward, done, _, _ = hooks.step(environment.step, OUR_LOOP, action)
            next_action = action_at(next_state) if is_on_policy else None
            step = {"state": state, "action": action, "reward": reward, "done": done}
            ahead = {"next_state": next_state, "next_action": next_action, "truncated": False}
            update(**arguments_for(update, {**values, **step, **ahead}))
            if done:
                break
            state = next_state
            action = next_action if is_on_policy else action_at(next_state)
