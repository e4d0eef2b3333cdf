"""Reads the name of a measure. It is here, below the studies, because a world's file names one."""

import numpy as np

from tui_rl.errors import BadInput, unknown
from tui_rl.world.model import World

MEASURE_NAMES = (
    *("sum-of-rewards", "discounted-return", "steps", "reward-so-far", "episodes-finished"),
    *("goal-share", "rms-error", "greedy-value"),
)
ACTION_FORM = "action:ACTION@STATE"


def read_measure(typed: str, world: World) -> str | tuple[int, int]:
    """One of MEASURE_NAMES, or the state and the action of one such as `action:left@A`."""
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

    def plain(label: str) -> str:
        return "".join(label.lower().split()).strip("()")

    standing = np.flatnonzero(world.stands).tolist()
    # An exact label comes first, since a table may have both a state "a" and a state "A".
    found = [state for state in standing if world.label(state) == state_text]
    found = found or [state for state in standing if plain(world.label(state)) == plain(state_text)]
    if not found:
        raise unknown("state", state_text, map(world.label, standing[:200]))
    state = found[0]
    names = [name.lower() for name in world.action_names(state)]
    if action_text.strip().lower() not in names:
        raise unknown(f"action in {world.label(state)}", action_text, names)
    return state, names.index(action_text.strip().lower())
