"""A judged run as plain lists, from which the debugger can play it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..names import ACTION, EXPECTATION, MAX
from ..record.tables import flat
from .descriptions import registered_name

if TYPE_CHECKING:
    from ..compare.judge import Judged
    from ..compare.reading import Reading
    from ..compare.updates import Update

MOST_NUMBERED = 50_000  # states. Larger whole numbers are labels, and no places in a table
LONGEST_LABEL = 60  # characters. A state may be a whole board, and the debugger shows one line
LAMBDA_DIGITS = 3  # λ is a ratio of two small weights, so further digits are rounding errors


class Numbering:
    """Whole numbers keep their value. Other labels are numbered as they come."""

    def __init__(self, labels: list[Any]) -> None:
        if all(type(label) is int and 0 <= label < MOST_NUMBERED for label in labels):
            labels = list(range(max(labels, default=0) + 1))
        self.numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}

    def __call__(self, label: Any) -> int:
        return self.numbers.setdefault(label, len(self.numbers))


def playback(judged: Judged, findings: list[dict[str, Any]]) -> dict[str, Any] | None:
    reading = judged.reading
    pairs = [reading.pair_of(update.write.key) for update in reading.all_updates]
    reached = [move.next_state for move in reading.moves.values() if reading.has_own_states]
    states = Numbering([*(state for state, _ in pairs), *reading.states.values(), *reached])
    actions = Numbering([action for _, action in pairs])
    steps = _steps(reading, states, actions)
    if not steps:
        return None
    shown_at = {step: count for count, step in enumerate(steps, 1)}
    writes = _writes(judged, states, actions, shown_at)
    remarks = _remarks(reading, findings, shown_at)
    trace_decay = min(1.0, round(reading.trace_decay / (reading.gamma or 1), LAMBDA_DIGITS))
    return {
        **_world_of(reading.environment),
        "states": list(map(_label, states.numbers)),
        "actions": list(map(_label, actions.numbers)),
        "table": _first_table(writes, len(states.numbers), len(actions.numbers)),
        "steps": list(steps.values()),
        "writes": writes,
        "algorithm": registered_name(reading),
        "n": reading.window,
        "settings": {"lambda": trace_decay} if trace_decay else {},
        "remarks": remarks,
        "note": _note(findings[0]["kind"]) if findings and not remarks else "",
    }


def _writes(
    judged: Judged, states: Numbering, actions: Numbering, shown_at: dict[int, int]
) -> list[list[Any]]:
    """Returns a list for each update. tui_rl/check/recorded_rows.py names its fields."""
    reading = judged.reading
    writes = []
    time = 1
    for update in reading.all_updates:
        write = update.write
        step = write.after - 1 if reading.moves else update.step
        time = shown_at.get(step, time)
        state, action = reading.pair_of(write.key)
        # With traces, an update's weight is α times a trace.
        alpha = reading.direct[0].alpha if reading.has_traces and reading.direct else update.alpha
        change = [time, states(state), actions(action), write.old or 0.0, write.new]
        settings = [alpha, reading.gamma, judged.epsilons.get(step), max(1, len(update.rewards))]
        read_pair = [states.numbers.get(update.read_state), actions.numbers.get(update.read_action)]
        writes.append([*change, *settings, _reads(reading, update), *read_pair])
    return writes


def _first_table(writes: list[list[Any]], states: int, actions: int) -> list[list[float]]:
    """An entry that was never updated is taken to start like the first one that was."""
    first_values: dict[tuple[int, int], float] = {}
    for _, state, action, old, *_ in writes:
        first_values.setdefault((state, action), old)
    usual = next(iter(first_values.values()))
    return [
        [first_values.get((state, action), usual) for action in range(actions)]
        for state in range(states)
    ]


def _remarks(
    reading: Reading, findings: list[dict[str, Any]], shown_at: dict[int, int]
) -> list[list[Any]]:
    remarks = []
    for finding in findings:
        if not finding["step"]:
            continue
        step = finding["step"] + reading.run.first_step - 1
        if step in shown_at:
            texts = [finding[key] for key in ("transition", "textbook", "theirs", "message")]
            remarks.append([shown_at[step], texts])
    return remarks


def _note(kind: str) -> str:
    """Says why the debugger has no wrong update to open at."""
    if kind in ("no-reward", "no-reward-yet"):
        return "It never finds a reward, so its values stay 0. Quit to read what to change."
    return f"No single update shows {kind}. Quit to read about it."


def _steps(reading: Reading, states: Numbering, actions: Numbering) -> dict[int, list[Any]]:
    """Lists each step as state, action, reward, next state, ends an episode, and starts one."""
    steps: dict[int, list[Any]] = {}
    updates = {update.step: update for update in reading.direct}
    expected = None  # the state that the episode goes on from
    for step in reading.moves or sorted(updates):
        move, update, state = reading.moves.get(step), updates.get(step), reading.states.get(step)
        if state is None:
            continue
        after = reading.state_after(step, 1) if move else None
        if after is None:
            after = update.read_state if update and update.reads and reading.n == 1 else state
        if move:
            reward, has_ended = move.reward, move.terminated
            is_first = move.is_first or not steps
        else:
            reward = updates[step].constant / (updates[step].alpha or 1)
            has_ended, is_first = not updates[step].reads, state != expected
        expected = None if has_ended else after
        action = actions(reading.actions.get(step))
        steps[step] = [states(state), action, reward, states(after), has_ended, is_first]
    return steps


def _reads(reading: Reading, update: Update) -> str:
    if not update.reads:
        return "nothing"
    return reading.reads if reading.reads in (MAX, EXPECTATION) else ACTION


def _world_of(environment: Any) -> dict[str, Any]:
    """Returns a hint. The debugger tests it against the steps."""
    inner = getattr(environment, "unwrapped", environment)
    identity = getattr(getattr(inner, "spec", None), "id", "")
    if not identity:
        is_windy = "windy" in type(environment).__name__.lower()
        return {"world": "windy" if is_windy else "shortcut", "map": None}
    rows = None
    if "Lake" in identity and hasattr(inner, "desc"):
        rows = [b"".join(row).decode() for row in inner.desc.tolist()]
    return {"world": f"gym:{identity}", "map": rows}


def _label(value: Any) -> Any:
    value = flat(value)
    if value is None:
        return "go"  # the one action of a table of state values
    is_coordinates = type(value) is tuple and all(type(part) is int for part in value)
    return value if is_coordinates or type(value) in (int, str) else str(value)[:LONGEST_LABEL]
