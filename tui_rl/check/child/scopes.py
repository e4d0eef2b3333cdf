"""Reads numbers out of their objects and frames."""

from collections.abc import Mapping
from typing import Any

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


def settings_among(arguments: Mapping[str, Any]) -> dict[str, float]:
    """α, γ and n, by role. A role that two names suit is left out."""
    roles = [role_of(name) for name in arguments]
    return {
        role: float(value)
        for role, value in zip(roles, arguments.values(), strict=True)
        if role in ("alpha", "gamma", "n") and roles.count(role) == 1 and isinstance(value, NUMBERS)
    }
