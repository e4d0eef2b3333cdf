"""The rules of the course's worlds as JSON, for a child process that may not have tui-rl."""

import json
from functools import cache
from typing import Any, cast

from tui_rl.world.catalogue import built_in
from tui_rl.world.grid import GridWorld

_FIELDS = ("chance", "landing", "reward", "restarts", "terminated")


@cache
def course_worlds() -> str:
    """Returns the text of the file that TUI_RL_COURSE_WORLDS names."""
    names = ("shortcut", "windy")
    return json.dumps({name: _rules(cast(GridWorld, built_in(name))) for name in names})


def _rules(world: GridWorld) -> dict[str, Any]:
    """`outcomes[state][action]` lists the ways in which that move can go."""
    tables = world.transitions
    _, states, actions = tables.chance.shape
    outcomes: list[list[list[Any]]] = [[[] for _ in range(actions)] for _ in range(states)]
    for way, state, action in zip(*tables.chance.nonzero(), strict=True):
        outcome = {field: getattr(tables, field).item(way, state, action) for field in _FIELDS}
        outcomes[state][action].append(outcome)
    return {
        "height": world.height,
        "width": world.width,
        "starts": world.starts,
        "outcomes": outcomes,
    }
