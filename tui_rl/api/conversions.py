"""Converts between the forms that Python's users see and those that the program uses."""

from typing import Any

import numpy as np

from tui_rl.arrays import Array
from tui_rl.world.model import World


def with_nan_for_missing_actions(world: World, q: Array) -> Array:
    return np.where(world.transitions.available, q, np.nan)


def as_lists(settings: dict[str, Any]) -> dict[str, list[object]]:
    """Makes a list of each setting's values. A setting that is None is left out."""
    lists: dict[str, list[object]] = {}
    for name, given in settings.items():
        if np.iterable(given) and not isinstance(given, str):
            lists[name] = list(given)
        elif given is not None:
            lists[name] = [given]
    return lists
