"""Works out which part of a recorded step is the state, the action, the reward and so on."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..record.records import OUTPUT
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
    """The place in a step's result whose number flows into the updates."""
    if not steps:
        return None
    outputs = steps[0].outputs
    flags = [at for at, each in enumerate(outputs) if type(each) is bool]
    has_usual_order = flags[:1] == [2]  # state, reward, done
    if has_usual_order and len(outputs) > 3 and outputs[-1] is None:  # as in Gymnasium
        return 1 if is_number(outputs[1]) else None
    terms = (term for write in run.writes[:SAMPLE] for term in write.terms if term.kind == OUTPUT)
    places = Counter(term.key[1] for term in terms).most_common(2)
    if len(places) == 2 and places[1][1] > places[0][1] * NEARLY_ALWAYS and not flags:
        return None  # such as two coordinates, from which they work out a distance
    if places:
        return int(places[0][0])
    return 1 if has_usual_order and is_number(outputs[1]) and not is_number(outputs[0]) else None


def moves_of(run: Run, all_steps: list[Step], reward_at: int) -> dict[int, Move]:
    """By the number of the step, up to the end of the episode of the last update."""
    end = run.end_step
    while not run.was_cut and end < len(all_steps):
        if all_steps[end].episode != all_steps[end - 1].episode:
            break
        end += 1
    steps = all_steps[run.first_step : end]
    length = commonest((len(step.outputs) for step in steps[:SAMPLE]), 0)
    sample = [step.outputs for step in steps[:SAMPLE] if len(step.outputs) == length]
    flags, parts = _flags_and_state(sample, reward_at)
    moves = {}
    for number, step in enumerate(steps, run.first_step):
        outputs = step.outputs
        if len(outputs) == length and is_number(outputs[reward_at]):
            state = outputs[parts[0]] if len(parts) == 1 else flat([outputs[at] for at in parts])
            move = moves[number] = Move(step, step.state_before, None, outputs[reward_at], state)
            move.terminated = len(flags) > 0 and bool(outputs[flags[0]])
            move.truncated = len(flags) > 1 and bool(outputs[flags[1]])
    _read_arguments(run, moves)
    _split_into_episodes(moves)
    return moves


def _flags_and_state(sample: list[tuple[Any, ...]], reward_at: int) -> tuple[list[int], list[int]]:
    """The places of the flags that end an episode, and of the parts of the next state."""
    flags, others = [], []
    for at, values in enumerate(zip(*sample)):
        may_be_number = at >= 2 and at > reward_at  # a flag of 0 or 1 follows state and reward
        if at == reward_at or all(each is None for each in values):
            continue
        if all(type(each) is bool or (may_be_number and each in (0, 1)) for each in values):
            flags.append(at)
        else:
            others.append(at)
    return flags, [at for at in others if at < max([reward_at + 2, *flags])]


def _read_arguments(run: Run, moves: dict[int, Move]) -> None:
    """The state is the argument that the step before gave back. The action is what is updated."""
    sample = list(moves.values())[:SAMPLE]
    count = max((len(move.step.arguments) for move in sample), default=0)
    following = [pair for pair in zip(sample, sample[1:]) if _is_same_episode(*pair)]
    writes = [each for each in run.writes[:SAMPLE] if each.after - 1 in moves]

    def share_as_state(at: int) -> float:
        cases = {(move.step.arguments[at : at + 1], last.next_state) for last, move in following}
        return sum(given == (gave,) for given, gave in cases) / max(2, len(cases))

    def count_as_action(at: int) -> int:
        given = [moves[each.after - 1].step.arguments[at : at + 1] for each in writes]
        return sum(one == (flat(write.key[-1]),) for one, write in zip(given, writes))

    state_at = max(range(count), key=share_as_state, default=None)
    is_likely_action = count == 1 and sample[0].step.environment is not None
    needed = NEARLY_ALWAYS if is_likely_action else USUALLY
    if state_at is not None and share_as_state(state_at) <= needed:
        state_at = None
    candidates = [at for at in reversed(range(count)) if at != state_at]
    action_at = max(candidates, key=count_as_action, default=None)
    for move in moves.values():
        arguments = move.step.arguments
        if len(arguments) == count:
            move.state = move.state if state_at is None else arguments[state_at]
            move.action = None if action_at is None else arguments[action_at]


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
