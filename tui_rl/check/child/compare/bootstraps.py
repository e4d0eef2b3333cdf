"""Does the target read the right state, and does it do so exactly when it should?"""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import TYPE_CHECKING, Any, Iterator

from ..names import MAX
from ..record.records import GYMNASIUM_OUTPUTS
from ..record.tables import flat
from .evidence import (
    NEARLY_ALWAYS,
    NEGLIGIBLE,
    NOW_AND_THEN,
    OFTEN,
    Departure,
    at_bootstrap,
    is_enough,
    share_of,
)

if TYPE_CHECKING:
    from ..record.records import Row
    from .reading import Reading
    from .updates import Update


def wrong_states(reading: Reading) -> Iterator[Departure]:
    outcomes = _outcomes(reading)
    cases, chances = [], 0
    for update in reading.bootstrapping:
        reads_own_state = update.read_state == update.state
        if update.has_step:
            right = reading.state_after(update.step, reading.window)
            if right in (None, update.state):
                continue
            is_wrong = update.read_state != right and (reading.has_own_states or reads_own_state)
        else:  # a planned update may read any state that its pair has led to
            seen = outcomes.get((update.state, update.action))
            if not seen or reads_own_state:
                continue
            is_wrong = update.read_state not in seen
        chances += 1
        if is_wrong:
            cases.append(update)
    for is_planned in (False, True):
        some = [update for update in cases if update.is_planned == is_planned]
        share = share_of(update.is_planned == is_planned for update in reading.bootstrapping)
        needed = OFTEN if reading.has_own_states or is_planned else NEARLY_ALWAYS
        if is_enough(len(some), int(chances * share), needed):
            yield at_bootstrap("wrong-bootstrap-state", some)


def _outcomes(reading: Reading) -> dict[tuple[Any, Any], set[Any]]:
    """Returns the states that each pair was seen to lead to."""
    outcomes = defaultdict(set)
    if reading.has_own_states and reading.has_own_actions:
        for move in reading.moves.values():
            outcomes[move.state, move.action].add(move.next_state)
    elif not reading.moves and reading.ahead == 1:
        for update in reading.direct:
            if update.reads:
                outcomes[update.state, update.action].add(update.read_state)
    return outcomes


def wrong_endings(reading: Reading) -> Iterator[Departure]:
    """A bootstrap belongs everywhere but at a terminal state."""
    moves = reading.moves
    if not moves:
        return
    every_row = (row for update in reading.updates for row in update.write.rows.values())
    width = max(map(len, every_row), default=0)
    not_terminal = {move.next_state for move in moves.values() if not move.is_over}
    rows: dict[Any, Row] = {}  # as last seen, by state
    found: dict[str, list[Update]] = defaultdict(list)
    chances: Counter[str] = Counter()
    for update in reading.updates:
        rows.update({flat(state): row for (_, state), row in update.write.rows.items()})
        if reading.is_state_table:
            rows[update.state] = {0: update.write.new}
        step = max(update.rewards, default=update.step)  # whose next state the target should read
        last = moves.get(step)
        is_plain = update.has_step and update.is_readable and not update.has_product
        if not last or not is_plain or (reading.n > 1 and not update.rewards):
            continue
        if last.terminated:
            kind = "terminal-bootstrap"
            # A single `done` may also stand for a time limit, in a state that is not terminal.
            has_two_flags = len(last.step.outputs) == GYMNASIUM_OUTPUTS
            is_terminal = has_two_flags or last.next_state not in not_terminal
            is_wrong = is_terminal and any(abs(term.value) > NEGLIGIBLE for term, _ in update.reads)
        elif last.truncated or last.end > step + 1:
            kind = "truncation-as-termination" if last.truncated else "no-bootstrap"
            row = rows.get(last.next_state, {}) if reading.has_own_states else {}
            # A bootstrap that was not followed would show as a constant, unless it was 0.
            is_absent = not update.reads and not update.has_constant
            is_wrong = is_absent and _cannot_give_zero(reading, row, width)
        else:
            continue
        chances[kind] += 1
        if is_wrong:
            found[kind].append(update)
    for kind, cases in found.items():
        if is_enough(len(cases), chances[kind], NOW_AND_THEN):
            yield at_bootstrap(kind, cases)


def _cannot_give_zero(reading: Reading, row: Row, width: int) -> bool:
    """A bootstrap of 0 may go unseen. Would any rule read another number in this row?"""
    if not row:
        return False
    is_whole = len(row) == width or reading.is_state_table
    return (is_whole and all(row.values())) or (reading.reads == MAX and max(row.values()) > 0)
