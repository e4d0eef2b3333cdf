"""Works one of their updates through in numbers, beside the textbook's."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from ..compare.evidence import is_close
from ..compare.reading import RETURN
from ..names import ACTION, EXPECTATION
from .formulas import DIFFERENCES, meant_settings, right_read

if TYPE_CHECKING:
    from ..compare.evidence import Departure
    from ..compare.judge import Judged
    from ..compare.reading import Reading
    from ..compare.updates import Update

MOST_REWARDS, LONGEST_STATE = 6, 80  # that fit on a line
REWARD_DIGITS = 9  # a reward that is worked back from an update has rounding errors after these


class Working(NamedTuple):
    old: float
    alpha: float
    rewards: float
    discount: float
    future: float

    @property
    def new(self) -> float:
        return self.old + self.alpha * (self.rewards + self.discount * self.future - self.old)

    def __str__(self) -> str:
        target = f"{round(self.rewards, REWARD_DIGITS) + 0.0:.6g}"  # adding 0.0 turns -0.0 into 0.0
        if self.discount:
            target += f" + {self.discount:.6g} × {_operand(self.future)}"
        error = f"{target} - {_operand(self.old)}"
        return f"{self.old:.6g} + {self.alpha:.6g} × ({error}) = {self.new:.6g}"


def clearest_case(judged: Judged, departure: Departure) -> Update | None:
    """Returns the first case whose result differs from the textbook's.

    Early ones often agree, on all zeros.
    """
    if departure.theirs or not departure.cases:
        return next(iter(departure.cases), None)
    cases = departure.cases
    for update in cases:
        right = _textbook(judged, update, departure.kind)
        is_different = not right or not is_close(right.new, update.write.new)
        move = judged.reading.moves.get(update.step)
        stays = move is not None and move.state == move.next_state  # then S and S′ look the same
        if not stays and (is_different or _right_pair(judged.reading, update)):
            return update
    return cases[0]


def numbers(judged: Judged, kind: str, update: Update) -> dict[str, str]:
    reading = judged.reading
    entry = _entry(reading, reading.pair_of(update.write.key))
    theirs = _theirs(update)
    shown = {"theirs": f"{entry} = {theirs}"}
    if kind == "wrong-operator" or update.is_shortened:
        shown["theirs"] = f"{entry} goes from {theirs.old:.6g} to {update.write.new:.6g}"
    right, right_pair = _textbook(judged, update, kind), _right_pair(reading, update)
    steps = _reward_steps(reading, update)
    if right_pair:
        shown["textbook"] = f"the update belongs to {_entry(reading, right_pair)}"
    elif right:
        shown["textbook"] = f"{entry} = {right}"
    elif steps and reading.has_own_states and kind != "double-same-table":
        shown["textbook"] = f"the target reads state {reading.moves[steps[-1]].next_state}"
        read = f"state {update.read_state}" if update.reads else "no state"
        shown["theirs"] = f"the target reads {read}: {shown['theirs']}"
    if len(steps) > 1:
        gamma = meant_settings(reading, update, kind)[1]
        rewards = [_operand(reading.moves[step].reward) for step in steps[:MOST_REWARDS]]
        terms = [f"{gamma**k:.3g} × {reward}" for k, reward in enumerate(rewards)]
        if len(steps) > MOST_REWARDS:
            terms.append("…")
        total = reading.discounted_rewards(steps, gamma)
        shown["terms"] = f"the textbook's rewards are {' + '.join(terms)} = {total:.6g}"
    return shown


def transition(reading: Reading, step: int | None) -> str:
    if step is None or step not in reading.moves:
        return ""
    move = reading.moves[step]
    parts = ["the start" if move.state is None else f"state {move.state}"]
    if move.action is not None:
        parts.append(f"action {move.action}")
    parts += [f"reward {move.reward:g}", f"to state {move.next_state}"]
    if move.terminated:
        parts.append("which ends the episode")
    elif move.truncated:
        parts.append("where the episode is cut off")
    return ", ".join(part[:LONGEST_STATE] for part in parts)


def _theirs(update: Update) -> Working:
    old = update.write.old or 0.0
    bootstrap = sum(term.value * weight for term, weight in update.reads)
    rewards = (update.write.new - update.kept * old - bootstrap) / (update.alpha or 1)
    future = bootstrap / (update.read_weight or 1)
    return Working(old, update.alpha, rewards, update.discount, future)


def _textbook(judged: Judged, update: Update, kind: str) -> Working | None:
    """Returns None if the value that it should have read was not recorded."""
    reading, theirs = judged.reading, _theirs(update)
    alpha, gamma = meant_settings(reading, update, kind)
    steps = _reward_steps(reading, update)
    count = len(steps) or reading.window
    rewards = reading.discounted_rewards(steps, gamma) if steps else theirs.rewards
    if steps and (reading.moves[steps[-1]].terminated or reading.reads == RETURN):
        return Working(theirs.old, alpha, rewards, 0.0, 0.0)
    is_wrong_future = kind in DIFFERENCES and DIFFERENCES[kind][0] == "future"
    future = _right_future(judged, update, kind, count) if is_wrong_future else theirs.future
    return None if future is None else Working(theirs.old, alpha, rewards, gamma**count, future)


def _right_future(judged: Judged, update: Update, kind: str, count: int) -> float | None:
    row, reads = update.read_row, right_read(judged)
    if not row or not update.has_step or kind in ("wrong-bootstrap-state", "double-same-table"):
        return None
    if reads == ACTION:
        return row.get(judged.reading.action_after(update.step, count))
    epsilon = judged.epsilons.get(update.step, 0.0) if reads == EXPECTATION else 0.0
    return (1 - epsilon) * max(row.values()) + epsilon * sum(row.values()) / len(row)


def _reward_steps(reading: Reading, update: Update) -> range:
    """Returns the steps whose rewards belong in its target."""
    move = reading.moves.get(update.step)
    if not move:
        return range(0)
    count = (reading.ahead or reading.n) if reading.has_rewards else 1
    end = move.end if reading.reads == RETURN else min(update.step + count, move.end)
    return range(update.step, end)


def _right_pair(reading: Reading, update: Update) -> tuple[Any, Any] | None:
    """Returns the pair that should have been updated, if another one was."""
    pair = reading.states.get(update.step), reading.actions.get(update.step)
    is_known = update.has_step and reading.has_own_states
    return pair if is_known and pair != reading.pair_of(update.write.key) else None


def _entry(reading: Reading, pair: tuple[Any, Any]) -> str:
    state = str(pair[0])[:LONGEST_STATE]
    return f"V[{state}]" if reading.is_state_table else f"Q[{state}, {pair[1]}]"


def _operand(value: float) -> str:
    return f"({value:.6g})" if value < 0 else f"{abs(value):.6g}"
