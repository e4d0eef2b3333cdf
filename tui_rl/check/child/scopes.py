"""Reads numbers out of their objects and frames."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from tui_rl.check.names import role_of

NUMBERS = (float, int, np.float64, np.float32, np.int64)


def attributes(thing: Any) -> Mapping[str, Any]:
    if hasattr(thing, "__dict__"):
        return vars(thing)
    return {name: getattr(thing, name, None) for name in getattr(thing, "__slots__", ())}


def setting_in(scope: Mapping[str, Any], role: str) -> Any:
    """The first number above 0 in `scope` whose name suits `role`."""
    suited = (value for name, value in scope.items() if role_of(name) == role)
    return next((value for value in suited if isinstance(value, NUMBERS) and value > 0), None)


class Made(NamedTuple):
    """An agent as its constructor left it."""

    given: dict[str, float]  # α, γ and n, by role; without a role that two names suit
    kept_n: float

    @classmethod
    def of(cls, agent: Any, arguments: Mapping[str, Any]) -> "Made":
        roles = [role_of(name) for name in arguments]
        given = {
            role: float(value)
            for role, value in zip(roles, arguments.values(), strict=True)
            if role in ("alpha", "gamma", "n")
            and roles.count(role) == 1
            and isinstance(value, NUMBERS)
        }
        return cls(given, _kept_n(agent))

    def meant_n(self, agent: Any) -> float | None:
        """The n that it was given, if it keeps that as one more or one fewer."""
        n = self.given.get("n")
        return n if n and abs(self.kept_n - n) == 1 and _kept_n(agent) == self.kept_n else None


def _kept_n(agent: Any) -> float:
    return setting_in(attributes(agent), "n") or 0
