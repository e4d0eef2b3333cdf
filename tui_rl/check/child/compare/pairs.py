"""Does each update land on the state and action of its step?"""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import TYPE_CHECKING, Any, Iterator

from ..record.records import ENTRY
from .evidence import NOW_AND_THEN, OFTEN, Departure, at_update, by_kind, is_enough
from .updates import is_weight_of_old_value

if TYPE_CHECKING:
    from .reading import Reading
    from .updates import Update

_AT_STARTS = {"reset-as-state", "stale-start", "wrong-start"}


def wrong_pairs(reading: Reading) -> Iterator[Departure]:
    if not reading.has_own_states:
        yield from _broken_chain(reading)
    moves = reading.moves
    if not moves:
        return
    located = [update for update in reading.updates if update.has_step]
    names: dict[Any, set[Any]] = defaultdict(set)  # that each real state was learned under
    for update in located:
        names[moves[update.step].state].add(update.state)
    uses: Counter[Any] = Counter()  # how many real states were learned under each name
    for names_of_state in names.values():
        uses.update(names_of_state)

    def fault(update: Update) -> str:
        move, before, state = moves[update.step], moves.get(update.step - 1), update.state
        is_other_state = reading.has_own_states and move.state not in (None, state)
        is_other_action = reading.has_own_actions and update.action != move.action
        if not is_other_state and not is_other_action:
            return ""
        if update.is_planned and reading.has_planning and reading.n == 1:
            return "planned-reward"
        if not is_other_state:
            return "wrong-action-updated"
        if reading.n == reading.offset == 1:
            return ""  # every update is one step late, which `sums` reports
        if move.is_first and move.step.reset and state == move.step.reset[0]:
            return "reset-as-state"
        if move.is_first and before and state in (before.next_state, before.state):
            return "stale-start"
        if state == move.next_state:
            return "updates-next-state"
        if len(names[move.state]) == 1 and uses[state] == 1:
            return ""  # they may call this one state by another name
        if move.is_first:
            return "wrong-start"
        return "state-not-advanced" if uses[state] > OFTEN * len(names) else "wrong-pair"

    starts = sum(moves[update.step].is_first for update in reading.direct)
    for kind, cases in by_kind(located, fault).items():
        if kind in _AT_STARTS:
            if is_enough(len(cases), starts, OFTEN):
                reset = moves[cases[0].step].step.reset
                where = reset[1] if reset else cases[0].write.where
                yield Departure("wrong-pair" if kind == "wrong-start" else kind, where, cases)
        elif not is_enough(len(cases), len(located), NOW_AND_THEN):
            continue
        elif kind == "planned-reward":
            theirs = f"the update of Q[{cases[0].state}, {cases[0].action}] uses this move's reward"
            yield at_update(kind, cases, "the reward that the updated pair earned", theirs)
        else:
            yield at_update(kind, cases)
    if reading.n > 1 and reading.offset == reading.n - 1:
        yield at_update("updates-newest-pair", reading.bootstrapping)


def _broken_chain(reading: Reading) -> Iterator[Departure]:
    """The next update should land on the state that this update read."""
    if reading.n > 1 or reading.ahead is not None:
        return
    following = zip(reading.direct, reading.direct[1:])
    moved = [
        (update, later)
        for update, later in following
        if update.reads and update.read_state != update.state
    ]
    stuck = [update for update, later in moved if later.state == update.state]
    chained = sum(later.state == update.read_state for update, later in moved)
    reads_several = len({update.read_state for update, _ in moved}) > 1
    is_never_chained = reads_several and chained <= NOW_AND_THEN * len(stuck)
    if is_never_chained and is_enough(len(stuck), len(reading.direct), OFTEN):
        yield at_update("state-not-advanced", stuck)


def misdirected(reading: Reading) -> Iterator[Departure]:
    """The formula starts from one entry's old value, and is stored in another."""
    cases = list(filter(_starts_elsewhere, reading.updates))
    if len(reading.run.tables) == 1 and is_enough(len(cases), len(reading.updates), NOW_AND_THEN):
        write = cases[0].write
        kind = "updates-next-state" if cases[0].row_key in cases[0].rows_read else "wrong-pair"
        theirs = f"the result is stored at {list(write.key)}, but starts from another entry"
        yield Departure(kind, write.where, step=write.after - 1, theirs=theirs)


def _starts_elsewhere(update: Update) -> bool:
    alpha = next(iter(update.rewards.values()), 1.0)
    if update.kept or not 0 < alpha < 1 or len(update.reads) < 2:
        return False
    weights = [weight for term, weight in update.reads if term.kind == ENTRY]
    return any(is_weight_of_old_value(weight, alpha) for weight in weights)
