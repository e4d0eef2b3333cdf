"""Reads the name of a measure. It is here, below the studies, because a world's file names one."""

import numpy as np

from tui_rl.errors import BadInput, unknown
from tui_rl.world.model import World

MEASURE_NAMES = (
    "sum-of-rewards",
    "discounted-return",
    "steps",
    "reward-so-far",
    "episodes-finished",
    "goal-share",
    "rms-error",
    "greedy-value",
)
ACTION_FORM = "action:ACTION@STATE"
_MOST_LISTED = 200  # states in a message


def read_measure(typed: str, world: World) -> str | tuple[int, int]:
    """Returns one of MEASURE_NAMES, or the state and the action in a name like `action:left@A`."""
    kind, _, pair = typed.strip().partition(":")
    name = "-".join(kind.lower().replace("_", " ").split())
    if name == "action":
        return _state_and_action(pair, world)
    if name not in MEASURE_NAMES or pair:
        raise unknown("measure", typed, [*MEASURE_NAMES, ACTION_FORM])
    return name


def _state_and_action(pair: str, world: World) -> tuple[int, int]:
    action_text, has_state, state_text = pair.partition("@")
    if not has_state:
        raise BadInput(f"write the action and its state as {ACTION_FORM}, such as action:left@A.")
    state = _find_state(state_text, world)
    names = [name.lower() for name in world.action_names(state)]
    action_name = action_text.strip().lower()
    if action_name not in names:
        raise unknown(f"action in {world.label(state)}", action_text, names)
    return state, names.index(action_name)


def _find_state(typed: str, world: World) -> int:
    states = np.flatnonzero(world.stands).tolist()
    # An exact label comes first, since a table may have both a state "a" and a state "A".
    for state in states:
        if world.label(state) == typed:
            return state
    wanted = _normalised(typed)
    for state in states:
        if _normalised(world.label(state)) == wanted:
            return state
    raise unknown("state", typed, map(world.label, states[:_MOST_LISTED]))


def _normalised(label: str) -> str:
    return "".join(label.lower().split()).strip("()")
