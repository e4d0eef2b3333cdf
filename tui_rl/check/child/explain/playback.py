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
LONGEST_LABEL = 60


class Numbering:
    """Whole numbers keep their value. Other labels are numbered as they come."""

    def __init__(self, labels: list[Any]) -> None:
        if all(type(each) is int and 0 <= each < MOST_NUMBERED for each in labels):
            labels = list(range(max(labels, default=0) + 1))
        self.numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}

    def __call__(self, label: Any) -> int:
        return self.numbers.setdefault(label, len(self.numbers))


def playback(judged: Judged, findings: list[dict[str, Any]]) -> dict[str, Any] | None:
    reading = judged.reading
    pairs = [reading.pair_of(each.write.key) for each in reading.all_updates]
    reached = [move.next_state for move in reading.moves.values() if reading.has_own_states]
    states = Numbering([*(state for state, _ in pairs), *reading.states.values(), *reached])
    actions = Numbering([action for _, action in pairs])
    steps = _steps(reading, states, actions)
    if not steps:
        return None
    shown_at = {step: count for count, step in enumerate(steps, 1)}

    writes, time = [], 1
    first_values: dict[tuple[int, int], float] = {}
    for update, (state, action) in zip(reading.all_updates, pairs):
        step = update.write.after - 1 if reading.moves else update.step
        time, old = shown_at.get(step, time), update.write.old or 0.0
        entry = states(state), actions(action)
        first_values.setdefault(entry, old)
        alpha = reading.direct[0].alpha if reading.has_traces and reading.direct else update.alpha
        settings = alpha, reading.gamma, judged.epsilons.get(step), max(1, len(update.rewards))
        read = states.numbers.get(update.read_state), actions.numbers.get(update.read_action)
        writes.append(
            [time, *entry, old, update.write.new, *settings, _reads(reading, update), *read]
        )

    remarks = []
    for finding in findings:
        shown = finding["step"] and shown_at.get(finding["step"] + reading.run.first_step - 1)
        if shown:
            texts = [finding[key] for key in ("transition", "textbook", "theirs", "message")]
            remarks.append([shown, texts])
    note = ""
    if findings and not remarks:
        note = f"No single update shows {findings[0]['kind']}. Quit to read about it."
        if findings[0]["kind"] in ("no-reward", "no-reward-yet"):
            note = "It never finds a reward, so its values stay 0. Quit to read what to change."
    usual, columns = next(iter(first_values.values())), actions.numbers.values()
    table = [
        [first_values.get((row, at), usual) for at in columns] for row in states.numbers.values()
    ]
    fading = min(1.0, round(reading.trace_decay / (reading.gamma or 1), 3))
    return {
        **_world_of(next((move.step.environment for move in reading.moves.values()), None)),
        "states": list(map(_label, states.numbers)),
        "actions": list(map(_label, actions.numbers)),
        "table": table,
        "steps": list(steps.values()),
        "writes": writes,
        "algorithm": registered_name(reading),
        "n": reading.window,
        "settings": {"lambda": fading} if fading else {},
        "remarks": remarks,
        "note": note,
    }


def _steps(reading: Reading, states: Numbering, actions: Numbering) -> dict[int, list[Any]]:
    """State, action, reward, next state, whether it ends an episode, and whether it starts one."""
    steps: dict[int, list[Any]] = {}
    updates = {each.step: each for each in reading.direct}
    expected = None  # the state that the episode goes on from
    for step in reading.moves or sorted(updates):
        move, update, state = reading.moves.get(step), updates.get(step), reading.states.get(step)
        if state is None:
            continue
        after = reading.state_after(step, 1) if move else None
        if after is None:
            after = update.read_state if update and update.reads and reading.n == 1 else state
        if move:
            reward, has_ended, is_first = move.reward, move.terminated, move.is_first or not steps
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
    """A hint. The debugger tests it against the steps."""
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
    is_coordinates = type(value) is tuple and all(type(each) is int for each in value)
    return value if is_coordinates or type(value) in (int, str) else str(value)[:LONGEST_LABEL]
