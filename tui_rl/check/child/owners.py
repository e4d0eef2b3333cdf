"""Works out who is learning when a step is taken: an agent object, or a plain function."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from tui_rl.check.child.scopes import attributes, setting_in
from tui_rl.check.child.tables import Size, Watched, tables_in
from tui_rl.check.names import rule_named
from tui_rl.check.rules import N_STEP_SARSA
from tui_rl.check.trace import Trace


class Owner(NamedTuple):
    thing: Any  # the agent, or a function's table
    name: str
    scope: Callable[[], Mapping[str, Any]]
    is_agent: bool

    @classmethod
    def agent(cls, agent: Any) -> "Owner":
        return cls(agent, type(agent).__name__, partial(attributes, agent), True)

    @classmethod
    def function(cls, frames: list[FrameType], size: Size) -> "Owner":
        """`frames` are theirs, innermost first. The nearest one that names a rule names it."""
        for kind in ("f_locals", "f_globals") if frames else ():
            scope = partial(getattr, frames[0], kind)
            if tables := list(tables_in(scope, size)):
                names = [frame.f_code.co_name for frame in frames]
                names.append(Path(frames[0].f_code.co_filename).stem)
                plain = names[0] if names[0] != "<module>" else names[-1]
                name = next((each for each in names if rule_named(each) is not None), plain)
                return cls(
                    max(tables, key=lambda table: table.likelihood).fetch(), name, scope, False
                )
        return cls(None, "", dict, False)

    def tables(self, size: Size) -> list[Watched]:
        return list(tables_in(self.scope, size))

    def new_trace(self, driver: str, world: str, frames: list[FrameType]) -> Trace:
        name, rule = self.name, rule_named(self.name)
        # One class for all the rules keeps its choice as a word.
        words = [each for each in self.scope().values() if isinstance(each, str) and len(each) < 30]
        if rule is None and (modes := [word for word in words if rule_named(word) is not None]):
            name, rule = f"{name} ({modes[0]})", rule_named(modes[0])
        driver = "function" if driver == "experiment" and not self.is_agent else driver
        trace = Trace(name, driver, type(self.thing).__module__, world, rule)
        if rule in (N_STEP_SARSA, None):
            trace.n = _first("n", [self.scope(), *(frame.f_locals for frame in frames[:2])])
        if frames:
            trace.planned = _first("episodes", [frames[0].f_locals, frames[0].f_globals])
        return trace


def is_in_use(agent: Any, frames: list[FrameType]) -> bool:
    variables = (each for frame in frames for each in list(frame.f_locals.values()))
    return any(agent is each or agent is getattr(each, "agent", None) for each in variables)


def _first(role: str, scopes: list[Mapping[str, Any]]) -> Any:
    return next(filter(None, (setting_in(scope, role) for scope in scopes)), None)
