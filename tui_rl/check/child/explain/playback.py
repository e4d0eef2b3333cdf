"""A judged run as plain lists, from which the debugger can play it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..names import EXPECTATION, MAX
from ..record.tables import flat
from .descriptions import registered_name, steps_of

if TYPE_CHECKING:
    from ..compare.judge import Judged


def playback(judged: Judged, findings: list[dict[str, Any]]) -> dict[str, Any] | None:
    reading, first = judged.reading, judged.reading.run.first_step
    states: dict[Any, int] = {}
    actions: dict[Any, int] = {}
    pairs = [reading.pair_of(each.write.key) for each in reading.all_updates]
    for numbers, labels in (
        (states, [each[0] for each in pairs] + list(reading.states.values())),
        (actions, [each[1] for each in pairs]),
    ):
        labels += [
            move.next_state
            for move in reading.moves.values()
            if numbers is states and reading.has_own_states
        ]
        is_counted = all(type(each) is int and 0 <= each < 50_000 for each in labels)
        for label in range(max(labels, default=0) + 1) if is_counted else labels:
            numbers.setdefault(label, len(numbers))

    def number(numbers: dict[Any, int], label: Any) -> int:
        return numbers.setdefault(label, len(numbers))

    steps: list[list[Any]] = []
    shown_at = {}
    by_step = {each.step: each for each in reading.direct}
    for step in reading.moves or sorted(by_step):  # type: ignore[type-var]
        move, update = reading.moves.get(step), by_step.get(step)  # type: ignore[arg-type]
        state, after = reading.states.get(step), reading.state_after(step, 1)  # type: ignore[arg-type]
        read = reading.read_pair(update)[0] if update and update.reads and reading.n == 1 else None
        if state is None:
            continue
        if move:
            after, reward, has_ended, is_first = (
                after if after is not None else read,
                move.reward,
                move.terminated,
                move.is_first,
            )
        elif update:
            after, reward, has_ended = read, update.constant / (update.alpha or 1), not update.reads
            is_first = bool(not steps or steps[-1][3] != states[state] or steps[-1][4])
        action = number(actions, reading.actions.get(step))  # type: ignore[arg-type]
        steps.append(
            [
                number(states, state),
                action,
                reward,
                number(states, state if after is None else after),
                has_ended,
                is_first or not steps,
            ]
        )
        shown_at[step] = len(steps)
    first_values: dict[tuple[int, int], float] = {}
    writes, time = [], 1
    for update, (state, action) in zip(reading.all_updates, pairs):
        write = update.write
        time = shown_at.get(write.after - 1 if reading.moves else update.step, time)
        first_values.setdefault((states[state], actions[action]), write.old or 0.0)
        read_state, read_action = reading.read_pair(update) if update.reads else (None, None)
        reads = (
            "nothing"
            if not update.reads
            else reading.reads
            if reading.reads in (MAX, EXPECTATION)
            else "action"
        )
        alpha = (
            min((each.alpha for each in reading.direct[:1]), default=0.0)
            if reading.has_traces
            else update.alpha
        )
        epsilon = judged.epsilons.get(write.after - 1 if reading.moves else update.step)  # type: ignore[arg-type]
        values = [
            write.old or 0.0,
            write.new,
            alpha,
            reading.gamma,
            epsilon,
            max(1, len(update.rewards)),
        ]
        writes.append(
            [
                time,
                states[state],
                actions[action],
                *values,
                reads,
                states.get(read_state),
                actions.get(read_action),
            ]
        )
    if not steps or not writes:
        return None
    usual = next(iter(first_values.values()))
    remarks = [
        [
            shown_at[each["step"] + first - 1],
            [each["transition"], each["textbook"], each["theirs"], each["message"]],
        ]
        for each in findings
        if each["step"] and each["step"] + first - 1 in shown_at
    ]
    environment = next((move.step.environment for move in reading.moves.values()), None)
    return {
        **_world_of(environment),
        "states": [_label(each) for each in states],
        "actions": [_label(each) for each in actions],
        "table": [
            [first_values.get((state, action), usual) for action in range(len(actions))]
            for state in range(len(states))
        ],
        "steps": steps,
        "writes": writes,
        "algorithm": registered_name(reading),
        "n": steps_of(reading),
        "settings": {"lambda": min(1.0, round(reading.trace_decay / reading.gamma, 3))}
        if reading.trace_decay and reading.gamma
        else {},
        "remarks": remarks,
        "note": f"No single update shows {findings[0]['kind']}. Quit to read about it."
        if findings and not remarks
        else "",
    }


def _world_of(environment: Any) -> dict[str, Any]:
    """A hint. The debugger tests it against the steps."""
    inner, name = getattr(environment, "unwrapped", environment), type(environment).__name__.lower()
    identity = getattr(getattr(inner, "spec", None), "id", "")
    world = f"gym:{identity}" if identity else "windy" if "windy" in name else "shortcut"
    rows = getattr(inner, "desc", None)
    is_lake = "Lake" in identity and rows is not None
    return {
        "world": world,
        "map": [b"".join(row).decode() for row in rows.tolist()]
        if is_lake and rows is not None
        else None,
    }


def _label(value: Any) -> Any:
    value = flat(value)
    is_plain = type(value) in (int, str) or (
        type(value) is tuple and all(type(each) is int for each in value)
    )
    return value if is_plain else "go" if value is None else str(value)[:60]
