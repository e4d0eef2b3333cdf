"""Makes a world from the transition table, `P`, of a registered Gymnasium environment."""

import math
import re
import warnings
from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, NamedTuple

from tui_rl.errors import BadInput
from tui_rl.text import printable, slug
from tui_rl.values import MAX_STEPS, REWARD, SHARE
from tui_rl.world import table_rules as rules
from tui_rl.world.model import MOST_ACTIONS, MOST_STATES, Defaults
from tui_rl.world.shared_keys import world_name
from tui_rl.world.table import Action, State, TableWorld, Transition

PREFIX = "gym:"
# With its default options, Taxi has one table under both ids.
_SAME_TABLE = {"Taxi-v3": "Taxi-v4", "Taxi-v4": "Taxi-v3"}
_CLIFF_REWARD = -100
_SLIPPERY_CLIFF = Defaults(alpha=0.05, episodes=3_000)  # a large α would chase the noise
_SINGLE_PRECISION = 1e-6
_LONGEST_QUOTED_ID = 60


class Family(NamedTuple):
    """What is known about one class of environments."""

    defaults: Defaults = Defaults(gamma=0.99)
    actions: tuple[str, ...] = ()
    signs: str = ""


_FAMILIES = {
    "TaxiEnv": Family(
        Defaults(alpha=0.5, gamma=0.99, episodes=2_000),
        ("south", "north", "east", "west", "pickup", "dropoff"),
        "↓↑→←PD",
    ),
    "FrozenLakeEnv": Family(
        Defaults(gamma=0.99, episodes=20_000, study_episodes=8_000),
        ("left", "down", "right", "up"),
        "←↓→↑",
    ),
    "CliffWalkingEnv": Family(
        Defaults(alpha=0.5, episodes=500), ("up", "right", "down", "left"), "↑→↓←"
    ),
}


def is_gym_name(name: str) -> bool:
    return name.lower().startswith(PREFIX)


@lru_cache(maxsize=8)
def gym_world(name: str) -> TableWorld:
    typed = name[len(PREFIX) :].strip()
    if ":" in typed:  # Gymnasium would import the module that is named before the colon
        raise BadInput("a Gymnasium id cannot name a module. Give the id alone, like gym:Taxi.")
    try:
        import gymnasium  # it is optional, and slow to import
    except ImportError:
        raise BadInput(
            'gym: worlds need Gymnasium. Install it with `pip install "gymnasium>=1.2"`.'
        ) from None
    spec = gymnasium.registry[_registered_id(typed, gymnasium.registry)]
    try:
        with warnings.catch_warnings(action="ignore"):
            environment = gymnasium.make(spec.id, disable_env_checker=True)
    except Exception as problem:  # an environment's own code can raise anything
        raise BadInput(f"Gymnasium cannot make {spec.id}: {printable(str(problem))}") from None
    with environment:
        world = _world(spec.id, environment.unwrapped)
    max_steps = MAX_STEPS.count("its step cap", spec.max_episode_steps or world.max_steps)
    return replace(world, max_steps=max_steps, source=PREFIX + spec.id)


def _registered_id(typed: str, registry: Mapping[str, Any]) -> str:
    if typed in registry:
        return typed
    for known in registry:
        if typed.lower() in (known.lower(), _SAME_TABLE.get(known, known).lower()):
            return known
    by_version = sorted(registry, key=lambda known: registry[known].version or 0)
    newest = {slug(_without_version(known)): known for known in by_version}
    name = _without_version(typed)
    quoted = repr(typed[:_LONGEST_QUOTED_ID])
    if current := newest.get(slug(name)):
        if name == typed:
            return current
        raise BadInput(f"this Gymnasium has no {quoted}. Use {PREFIX}{current}.")
    close = get_close_matches(slug(name[:_LONGEST_QUOTED_ID]), newest, n=1)
    advice = f"Did you mean {PREFIX}{newest[close[0]]}?" if close else "Try gym:Taxi."
    raise BadInput(f"unknown Gymnasium environment {quoted}. {advice}")


def _without_version(gym_id: str) -> str:
    return re.sub(r"-v\d+$", "", gym_id, flags=re.I)


def _world(gym_id: str, environment: Any) -> TableWorld:
    if not hasattr(environment, "P"):
        raise BadInput(
            f"{gym_id} has no table of transitions, `P`. Taxi, FrozenLake and CliffWalking do."
        )
    if not hasattr(environment, "initial_state_distrib"):
        raise BadInput(f"{gym_id} does not list its starts in `initial_state_distrib`.")
    kind = type(environment).__name__
    family = _FAMILIES.get(kind, Family())
    try:
        states = _states(environment, family)
        rules.check_size(states)
    except BadInput as problem:
        raise BadInput(f"{gym_id} cannot be used: {problem}") from None
    except (LookupError, TypeError, ValueError):
        raise BadInput(
            f"{gym_id} cannot be used: `P[state][action]` must list (chance, next state, reward, "
            "terminated), with states and actions numbered from 0."
        ) from None
    view = "taxi" if kind == "TaxiEnv" and rules.has_taxis_shape(states) else "general"
    world = TableWorld(world_name(gym_id), states, view, defaults=family.defaults)
    if kind == "CliffWalkingEnv" and not world.is_certain:
        return replace(world, defaults=_SLIPPERY_CLIFF)
    return world


def _states(environment: Any, family: Family) -> tuple[State, ...]:
    """Only the states in which an episode can be under way get actions."""
    count = len(environment.P)
    rules.require_at_most(MOST_STATES, count, "states")
    starts = _chances(
        [environment.initial_state_distrib[state] for state in range(count)], "starts"
    )
    actions: dict[int, tuple[Action, ...]] = {}
    waiting = [state for state in range(count) if starts[state]]
    transition_count = 0
    while waiting:
        state = waiting.pop()
        if state in actions:
            continue
        actions[state] = _actions(environment, state, family)
        for action in actions[state]:
            for outcome in action.transitions:
                if not outcome.terminated:
                    waiting.append(outcome.next_state)
            transition_count += len(action.transitions)
        rules.require_at_most(rules.MOST_TRANSITIONS, transition_count, "transitions")
    return tuple(State(str(state), actions.get(state, ()), starts[state]) for state in range(count))


def _actions(environment: Any, state: int, family: Family) -> tuple[Action, ...]:
    count = len(environment.P[state])
    if not count:
        raise BadInput(f"state {state} has no actions, yet an episode can go on there.")
    rules.require_at_most(MOST_ACTIONS, count, "actions in a state")
    outcomes = [_transitions(environment, state, action) for action in range(count)]
    if count == len(family.actions):
        return tuple(map(Action, family.actions, outcomes, family.signs))
    return tuple(Action(str(action), outcomes[action]) for action in range(count))


def _transitions(environment: Any, state: int, action: int) -> tuple[Transition, ...]:
    listed = environment.P[state][action]
    chances = _chances([outcome[0] for outcome in listed], f"action {action} in state {state}")
    transitions = []
    for chance, (_, landing, given, terminated) in zip(chances, listed, strict=True):
        if not 0 <= landing < len(environment.P):
            raise BadInput(f"state {state} leads to {landing}, which is not a state.")
        reward = REWARD.read("a reward", float(given))
        falls = _is_fall(environment, int(landing), reward)
        transitions.append(Transition(chance, int(landing), reward, bool(terminated), falls=falls))
    return rules.merged(transitions)


def _chances(given: list[Any], whose: str) -> list[float]:
    """Chances that were kept in single precision are scaled to add up to 1."""
    chances = [SHARE.read("a chance", float(chance)) for chance in given]
    total = math.fsum(chances)
    if rules.ROUNDING < abs(total - 1) < _SINGLE_PRECISION:
        chances = [chance / total for chance in chances]
    rules.require_sum_of_one(chances, whose)
    return chances


def _is_fall(environment: Any, landing: int, reward: float) -> bool:
    kind = type(environment).__name__
    if kind == "FrozenLakeEnv":
        return bool(environment.desc.flat[landing] == b"H")
    return kind == "CliffWalkingEnv" and reward == _CLIFF_REWARD
