"""Reads a world from TOML that lists its transitions."""

from collections.abc import Iterable
from difflib import get_close_matches

from tui_rl.errors import BadInput
from tui_rl.tables import Table
from tui_rl.values import MAX_STEPS
from tui_rl.world import table_rules as rules
from tui_rl.world.model import MOST_ACTIONS, MOST_STATES, Defaults
from tui_rl.world.pasted import Problem
from tui_rl.world.shared_keys import SHARED_KEYS, problem_within, read_defaults, world_name
from tui_rl.world.table import VIEWS, Action, State, TableWorld, Transition
from tui_rl.world.transition_text import TransitionLine, read_chance, read_lines

_KEYS = (*SHARED_KEYS, "transitions", "start", "ends", "states", "view")
# Where no episode ends by itself, γ 1 gives no finite values, and every episode runs to the cap.
_CONTINUING_DEFAULTS = Defaults(gamma=0.9, episodes=1_000)
_CONTINUING_MAX_STEPS = 100

Pairs = dict[str, dict[str, list[TransitionLine]]]  # by state, then by action


def table_world_from(table: Table, name: str, must_reach_goal: bool) -> TableWorld:
    text = table.only(*_KEYS).text("transitions")
    problem = problem_within(table, "transitions", text)
    states = _states(table, read_lines(text, problem), problem)
    with table.at("transitions"):
        rules.check_size(states)
    view = table.choice("view", VIEWS, "general")
    with table.at("view"):
        rules.check_view(view, states)
    endings = _endings(states)
    max_steps = TableWorld.max_steps if endings else _CONTINUING_MAX_STEPS
    world = TableWorld(
        world_name(table.text("name", "").strip() or name),
        states,
        view,
        max_steps=table.count("max_steps", MAX_STEPS, max_steps),
        defaults=read_defaults(table, Defaults() if endings else _CONTINUING_DEFAULTS),
    )
    has_goal = any(not ending.falls for ending in endings)
    if must_reach_goal and has_goal and world.stranded_starts:
        start = world.label(world.stranded_starts[0])
        raise table.problem("start", f"no goal can be reached from the start {start!r}.")
    return world


def _endings(states: Iterable[State]) -> list[Transition]:
    """Lists the transitions that end an episode."""
    endings = []
    for state in states:
        for action in state.actions:
            endings += [outcome for outcome in action.transitions if outcome.terminated]
    return endings


def _states(table: Table, lines: list[TransitionLine], problem: Problem) -> tuple[State, ...]:
    pairs = _by_pair(lines, problem)
    numbers = _state_numbers(table, pairs)
    for line in lines:
        if line.next not in numbers:
            advice = "Give it lines of its own, or list it in `ends`."
            raise problem(line.offset, f"{_unknown_state(line.next, numbers)} {advice}")
    with table.at("start"):
        starts = _start_chances(table.get("start", object, ""), pairs, numbers)

    states = []
    for name in numbers:
        actions = []
        for outcomes in pairs.get(name, {}).values():
            try:
                actions.append(_action(outcomes, pairs, numbers))
            except BadInput as mistake:
                raise problem(outcomes[0].offset, str(mistake)) from None
        states.append(State(name, tuple(actions), starts.get(name, 0.0)))
    return tuple(states)


def _by_pair(lines: list[TransitionLine], problem: Problem) -> Pairs:
    pairs: Pairs = {}
    for line in lines:
        actions = pairs.setdefault(line.state, {})
        # Users type an action's name in any case, so case cannot tell two actions apart.
        actions.setdefault(line.action.lower(), []).append(line)
        if len(actions) > MOST_ACTIONS:
            raise problem(line.offset, f"a state has at most {MOST_ACTIONS} actions.")
    return pairs


def _state_numbers(table: Table, pairs: Pairs) -> dict[str, int]:
    with table.at("ends"):
        ends = _names(table.get("ends", object, "", []))
        for end in ends:
            if end in pairs:
                raise BadInput(f"{end!r} is an end, so it cannot have transitions of its own.")
    names = [*pairs, *ends]
    if "states" in table.data:
        with table.at("states"):
            listed = _names(table.data["states"])
            if extra := set(listed) - set(names):
                name = min(extra)
                raise BadInput(f"the state {name!r} has no transitions, and is not in `ends`.")
            if missing := set(names) - set(listed):
                name = min(missing)
                raise BadInput(f"`states` must list every state, and {name!r} is missing.")
        names = listed
    with table.at("transitions"):
        rules.require_at_most(MOST_STATES, len(names), "states")
    return {name: number for number, name in enumerate(names)}


def _names(given: object) -> list[str]:
    """Reads one state's name, or a list of them. A name that is a number needs no quotes."""
    items = given if isinstance(given, list) else [given]
    names: dict[str, None] = {}  # a set that keeps its order
    for item in items:
        # `type` leaves out true and false, and `str` would refuse a very long number.
        is_number = type(item) is int and item.bit_length() <= 64
        if not isinstance(item, str) and not is_number:
            raise BadInput('give states by their names, like ["A", "B"].')
        name = rules.read_name("a state's name", str(item))
        if name in names:
            raise BadInput(f"the state {name!r} is listed twice.")
        names[name] = None
    return list(names)


def _start_chances(given: object, pairs: Pairs, numbers: dict[str, int]) -> dict[str, float]:
    if isinstance(given, dict):
        names = _names(list(given))
        chances = dict(zip(names, map(read_chance, given.values()), strict=True))
    else:
        names = _names(given)
        chances = {name: 1 / len(names) for name in names}
    for name in chances:
        if name not in numbers:
            raise BadInput(_unknown_state(name, pairs))
        if name not in pairs:
            raise BadInput(f"an episode cannot start in {name!r}, which is an end.")
    rules.require_at_most(rules.MOST_STARTS, len(chances), "starts")
    rules.require_sum_of_one(chances.values(), "the starts")
    return chances


def _action(lines: list[TransitionLine], pairs: Pairs, numbers: dict[str, int]) -> Action:
    first = lines[0]
    whose = f"{first.action!r} in state {first.state!r}"
    rules.require_sum_of_one((line.chance for line in lines), whose)
    signs = {line.sign for line in lines if line.sign}
    if len(signs) > 1:
        raise BadInput(f"{whose} has more than one sign.")
    transitions = rules.merged(
        Transition(
            line.chance,
            numbers[line.next],
            line.reward,
            terminated=line.terminated or line.next not in pairs,
            deviation=line.deviation,
            falls=line.falls,
        )
        for line in lines
    )
    sign = signs.pop() if signs else ""
    return Action(first.action, transitions, sign)


def _unknown_state(name: str, known: Iterable[str]) -> str:
    """Unlike other such messages it lists no choices, since there may be thousands."""
    by_lower_case = {state.lower(): state for state in known}
    close = get_close_matches(name.lower(), by_lower_case, n=1)
    guess = f" Did you mean {by_lower_case[close[0]]!r}?" if close else ""
    return f"unknown state {name!r}.{guess}"
