"""What a table of transitions must satisfy, whether it comes from a file or from Gymnasium."""

import math
from collections.abc import Iterable, Sequence

from tui_rl.errors import BadInput
from tui_rl.text import printable
from tui_rl.world.model import MOST_ACTIONS, MOST_STATES
from tui_rl.world.table import State, Transition

MOST_TRANSITIONS = 50_000
MOST_ENTRIES = 1_000_000  # outcomes × states × actions, which is the size of a world's arrays
MOST_STARTS = 1_000
LONGEST_NAME = 30
LONGEST_ROW = 60  # in states, ends included
LARGEST_DIAGRAM = 8  # in states, ends included
TAXI_STATES = 500
TAXI_ACTIONS = 6
_TYPED_ROUNDING = 0.02  # a sum this near 1 probably comes from chances such as 0.33
ROUNDING = 1e-9  # how far from 1 a sum of chances may be


def read_name(kind: str, given: str) -> str:
    name = given.strip()
    if not 1 <= len(name) <= LONGEST_NAME:
        raise BadInput(f"{kind} must have 1 to {LONGEST_NAME} characters, not {name[:40]!r}.")
    if printable(name) != name or name.startswith("#"):
        raise BadInput(f"{kind} cannot begin with # or hold control characters, as {name!r} does.")
    return name


def require_at_most(limit: int, count: int, things: str) -> None:
    if count > limit:
        raise BadInput(f"the table is too large: the limit is {limit:,} {things}.")


def require_sum_of_one(chances: Iterable[float], whose: str) -> None:
    total = math.fsum(chances)
    if abs(total - 1) > ROUNDING:
        hint = ' A fraction such as "1/3" is exact.' if abs(total - 1) < _TYPED_ROUNDING else ""
        raise BadInput(f"the chances of {whose} add up to {total:.10g}, not 1.{hint}")


def merged(transitions: Iterable[Transition]) -> tuple[Transition, ...]:
    """Joins the outcomes that differ only in chance, and drops those that cannot happen."""
    chances: dict[Transition, float] = {}
    for transition in transitions:
        if transition.chance > 0:
            outcome = transition._replace(chance=0.0)
            chances[outcome] = chances.get(outcome, 0.0) + transition.chance
    return tuple(outcome._replace(chance=min(chance, 1.0)) for outcome, chance in chances.items())


def check_size(states: Sequence[State]) -> None:
    outcome_counts = [len(action.transitions) for state in states for action in state.actions]
    most_actions = max(len(state.actions) for state in states)
    entries = max(outcome_counts) * len(states) * most_actions
    require_at_most(MOST_STATES, len(states), "states")
    require_at_most(MOST_ACTIONS, most_actions, "actions in a state")
    require_at_most(MOST_TRANSITIONS, sum(outcome_counts), "transitions")
    require_at_most(MOST_STARTS, sum(state.start_chance > 0 for state in states), "starts")
    require_at_most(MOST_ENTRIES, entries, "for states × most actions × most outcomes")


def has_taxis_shape(states: Sequence[State]) -> bool:
    action_counts = {len(state.actions) for state in states if state.actions}
    return len(states) == TAXI_STATES and action_counts == {TAXI_ACTIONS}


def check_view(view: str, states: Sequence[State]) -> None:
    has_choices = any(len(state.actions) > 1 for state in states)
    if view == "row" and (len(states) > LONGEST_ROW or has_choices):
        raise BadInput(f"a row shows at most {LONGEST_ROW} states, with one action each.")
    if view == "diagram" and len(states) > LARGEST_DIAGRAM:
        raise BadInput(f"a diagram shows at most {LARGEST_DIAGRAM} states, not {len(states):,}.")
    if view == "taxi" and not has_taxis_shape(states):
        raise BadInput(f"the taxi view needs {TAXI_STATES} states and {TAXI_ACTIONS} actions.")
