"""Works out which part of a recorded step is the state, the action, the reward and so on."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..record.records import OUTPUT
from ..record.shadows import is_number
from ..record.tables import flat
from .evidence import commonest

if TYPE_CHECKING:
    from ..record.records import Run, Step


@dataclass
class Move:
    step: Step
    state: Any  # None if it is not known
    action: Any
    reward: float
    next_state: Any
    terminated: bool
    truncated: bool
    episode: int = 0
    is_first: bool = False
    end: int = 0  # the number of the first step after its episode


def reward_place(run: Run, steps: list[Step]) -> int | None:
    """The place in a step's result whose number flows into the updates."""
    if not steps:
        return None
    outputs = steps[0].outputs
    flags = [at for at, each in enumerate(outputs) if type(each) is bool]
    if flags and flags[0] == 2 and len(outputs) > 3 and outputs[-1] is None:  # as in Gymnasium
        return 1 if is_number(outputs[1]) else None
    terms = (term for write in run.writes[:500] for term in write.terms if term.kind == OUTPUT)
    places = Counter(term.key[1] for term in terms).most_common(2)
    if len(places) == 2 and places[1][1] > places[0][1] * 0.9 and not flags:
        return None  # such as two coordinates, from which they work out a distance
    if places:
        return int(places[0][0])
    return 1 if flags[:1] == [2] and is_number(outputs[1]) and not is_number(outputs[0]) else None


def moves_of(run: Run, all_steps: list[Step], place: int) -> dict[int, Move]:
    end = run.end_step
    while (
        end < len(all_steps)
        and not run.was_cut
        and all_steps[end].episode == all_steps[end - 1].episode
    ):
        end += 1
    moves, steps = {}, all_steps[run.first_step : end]
    shape = commonest((len(step.outputs) for step in steps[:500]), 0)
    sample = [step.outputs for step in steps[:500] if len(step.outputs) == shape]
    flags = [
        at
        for at in range(shape)
        if at != place and _is_flag([each[at] for each in sample], at, place)
    ]
    others = [
        at for at in range(shape) if at not in (place, *flags) and at < max([place + 2, *flags])
    ]
    others = [at for at in others if any(each[at] is not None for each in sample)]
    for number, step in enumerate(steps, run.first_step):
        outputs = step.outputs
        if len(outputs) == shape and is_number(outputs[place]):
            next_state = (
                outputs[others[0]] if len(others) == 1 else flat([outputs[at] for at in others])
            )
            terminated, truncated = [*(bool(outputs[at]) for at in flags), False, False][:2]
            moves[number] = Move(
                step, step.state_before, None, outputs[place], next_state, terminated, truncated
            )
    _read_arguments(run, moves)
    _split_into_episodes(moves)
    return moves


def _is_flag(values: list[Any], at: int, reward_at: int) -> bool:
    is_after_state = at >= 2 and at > reward_at
    return all(type(each) is bool or (is_after_state and each in (0, 1)) for each in values)


def _read_arguments(run: Run, moves: dict[int, Move]) -> None:
    """The state is the argument that the step before gave back. The action is what is updated."""
    sample = list(moves.items())[:300]
    count = max((len(move.step.arguments) for _, move in sample), default=0)

    def is_state(at: int) -> float:
        cases = {
            (move.step.arguments[at : at + 1], moves[number - 1].next_state)
            for number, move in sample
            if number - 1 in moves and moves[number - 1].step.episode == move.step.episode
        }
        return sum(given == (gave,) for given, gave in cases) / max(2, len(cases))

    def is_action(at: int) -> int:
        writes = [each for each in run.writes[:300] if each.after - 1 in moves]
        given = [moves[each.after - 1].step.arguments[at : at + 1] for each in writes]
        return sum(one == (flat(each.key[-1]),) for one, each in zip(given, writes))

    state_at = max(range(count), key=is_state, default=None)
    is_alone = count == 1 and bool(sample) and sample[0][1].step.environment is not None
    if state_at is not None and is_state(state_at) < (0.9 if is_alone else 0.55):
        state_at = None
    candidates = [at for at in reversed(range(count)) if at != state_at]
    action_at = max(candidates, key=is_action, default=None)
    for move in moves.values():
        arguments = move.step.arguments
        if len(arguments) == count:
            move.state = move.state if state_at is None else arguments[state_at]
            move.action = None if action_at is None else arguments[action_at]


def _split_into_episodes(moves: dict[int, Move]) -> None:
    episode, kind_of_state = 0, {type(move.next_state) for move in moves.values()}
    for number, move in moves.items():
        before = moves.get(number - 1)
        has_ended = not before or before.terminated or before.truncated
        has_jumped = before and move.state is not None and move.state != before.next_state
        is_new = before and before.step.episode != move.step.episode
        move.is_first = bool(has_ended or has_jumped or is_new)
        episode += move.is_first
        move.episode = episode
        if move.state is None and before and not move.is_first:
            move.state = before.next_state
        elif move.state is None and move.step.reset and type(move.step.reset[0]) in kind_of_state:
            move.state = move.step.reset[0]
    end = 0
    for number, move in reversed(moves.items()):
        after = moves.get(number + 1)
        end = move.end = end if after and not after.is_first else number + 1
