"""Works out which part of a recorded step is the state, the action, the reward and so on."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..record.records import DONE_PLACE, OUTPUT, REWARD_PLACE
from ..record.shadows import is_number
from ..record.tables import flat
from .evidence import NEARLY_ALWAYS, SAMPLE, USUALLY, commonest

if TYPE_CHECKING:
    from ..record.records import Run, Step


@dataclass
class Move:
    step: Step
    state: Any  # None if it is not known
    action: Any
    reward: float
    next_state: Any
    terminated: bool = False
    truncated: bool = False
    episode: int = 0
    is_first: bool = False
    end: int = 0  # the number of the first step after its episode

    @property
    def is_over(self) -> bool:
        return self.terminated or self.truncated


def reward_place(run: Run, steps: list[Step]) -> int | None:
    """Returns the place in a step's result whose number flows into the updates."""
    if not steps:
        return None
    outputs = steps[0].outputs
    flags = [place for place, output in enumerate(outputs) if type(output) is bool]
    has_usual_order = bool(flags) and flags[0] == DONE_PLACE
    # Gymnasium's last output is a dict, which is recorded as None.
    if has_usual_order and outputs[-1] is None:
        return REWARD_PLACE if is_number(outputs[REWARD_PLACE]) else None
    counts: Counter[int] = Counter()
    for write in run.writes[:SAMPLE]:
        counts.update(term.key[1] for term in write.terms if term.kind == OUTPUT)
    if not counts:
        has_reward = has_usual_order and is_number(outputs[REWARD_PLACE])
        return REWARD_PLACE if has_reward and not is_number(outputs[0]) else None
    (place, count), *others = counts.most_common()
    has_rival = any(other > count * NEARLY_ALWAYS for _, other in others)
    if has_rival and not flags:
        return None  # such as two coordinates, from which they work out a distance
    return place


def moves_of(run: Run, all_steps: list[Step], reward_index: int) -> dict[int, Move]:
    """Returns the moves by step number, up to the end of the episode of the last update."""
    end = run.end_step
    while not run.was_cut and end < len(all_steps):
        if all_steps[end].episode != all_steps[end - 1].episode:
            break
        end += 1
    steps = all_steps[run.first_step : end]
    length = commonest((len(step.outputs) for step in steps[:SAMPLE]), 0)
    sample = [step.outputs for step in steps[:SAMPLE] if len(step.outputs) == length]
    flags, parts = _flags_and_state(sample, reward_index)
    moves = {}
    for number, step in enumerate(steps, run.first_step):
        outputs = step.outputs
        if len(outputs) == length and is_number(outputs[reward_index]):
            state = (
                outputs[parts[0]] if len(parts) == 1 else flat([outputs[place] for place in parts])
            )
            move = Move(step, step.state_before, None, outputs[reward_index], state)
            moves[number] = move
            move.terminated = len(flags) > 0 and bool(outputs[flags[0]])
            move.truncated = len(flags) > 1 and bool(outputs[flags[1]])
    _read_arguments(run, moves)
    _split_into_episodes(moves)
    return moves


def _flags_and_state(
    sample: list[tuple[Any, ...]], reward_index: int
) -> tuple[list[int], list[int]]:
    """Returns the places of the flags that end an episode, and of the parts of the next state."""
    flags, others = [], []
    for place, values in enumerate(zip(*sample)):
        may_be_number = place >= DONE_PLACE and place > reward_index  # a flag of 0 or 1 comes late
        if place == reward_index or all(value is None for value in values):
            continue
        if all(type(value) is bool or (may_be_number and value in (0, 1)) for value in values):
            flags.append(place)
        else:
            others.append(place)
    # What comes after the flags, or long after the reward, is extra information and no state.
    state_end = max([reward_index + 2, *flags])
    return flags, [place for place in others if place < state_end]


def _read_arguments(run: Run, moves: dict[int, Move]) -> None:
    """The state is the argument that the step before gave back. The action is what is updated."""
    sample = list(moves.values())[:SAMPLE]
    count = max((len(move.step.arguments) for move in sample), default=0)
    following = [pair for pair in zip(sample, sample[1:]) if _is_same_episode(*pair)]
    writes = [write for write in run.writes[:SAMPLE] if write.after - 1 in moves]

    def share_as_state(place: int) -> float:
        cases = {
            (move.step.arguments[place : place + 1], last.next_state) for last, move in following
        }
        return sum(given == (gave,) for given, gave in cases) / max(2, len(cases))

    def count_as_action(place: int) -> int:
        given = [moves[write.after - 1].step.arguments[place : place + 1] for write in writes]
        return sum(one == (flat(write.key[-1]),) for one, write in zip(given, writes))

    state_index = max(range(count), key=share_as_state, default=None)
    is_likely_action = count == 1 and sample[0].step.environment is not None
    needed = NEARLY_ALWAYS if is_likely_action else USUALLY
    if state_index is not None and share_as_state(state_index) <= needed:
        state_index = None
    candidates = [place for place in reversed(range(count)) if place != state_index]
    action_index = max(candidates, key=count_as_action, default=None)
    for move in moves.values():
        arguments = move.step.arguments
        if len(arguments) != count:
            continue
        if state_index is not None:
            move.state = arguments[state_index]
        if action_index is not None:
            move.action = arguments[action_index]


def _is_same_episode(before: Move, move: Move) -> bool:
    return before.step.episode == move.step.episode


def _split_into_episodes(moves: dict[int, Move]) -> None:
    episode, state_types = 0, {type(move.next_state) for move in moves.values()}
    for number, move in moves.items():
        before, reset = moves.get(number - 1), move.step.reset
        goes_on = before and not before.is_over and _is_same_episode(before, move)
        if before and goes_on and move.state in (None, before.next_state):
            move.state = before.next_state
        else:
            move.is_first = True
            episode += 1
            if move.state is None and reset and type(reset[0]) in state_types:
                move.state = reset[0]
        move.episode = episode
    for number, move in reversed(moves.items()):
        after = moves.get(number + 1)
        move.end = after.end if after and not after.is_first else number + 1
