"""What does the target read at the next state, and does it do so when it should?"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Iterator

from ..names import ACTION, EXPECTATION, MAX, is_n_step, plain, reads_named
from ..record.records import BEST, BEST_INDEX, WORST
from ..record.tables import flat
from .evidence import (
    NOW_AND_THEN,
    Departure,
    at_bootstrap,
    commonest,
    is_close,
    is_enough,
    shown_by,
)

if TYPE_CHECKING:
    from ..record.records import Row
    from .reading import Reading
    from .updates import Update

STATE, SAMPLED = "state", "sampled"
_KINDS = {MAX: "max-target", ACTION: "sarsa-target", EXPECTATION: "expected-target"}


def is_best(row: Row, action: Any) -> bool:
    return action in row and is_close(row[action], max(row.values()))


def rules_meant(reading: Reading, stated: str) -> set[str]:
    """What its names allow the target to read. With no telling name, anything."""
    names = [stated] if stated else reading.run.owner.names
    if not stated and any(
        "policy" in plain(name) and "greedy" not in plain(name) for name in names
    ):
        return set()  # a flag such as on_policy chooses
    if any(map(is_n_step, names)) and not stated:
        return set()
    return (
        {reads for name in names if not name.startswith("not ") for reads in reads_named(name)}
        if stated or not any(name.startswith("not ") for name in names)
        else set()
    )


def wrong_reads(reading: Reading, meant: set[str]) -> Iterator[Departure]:
    """Also sets `reading.reads`."""
    updates = [
        each for each in reading.direct if each.reads and each.is_readable
    ] or reading.bootstrapping
    if not updates:
        return
    shape = commonest(map(_shape, updates), "")
    if sum(_shape(each) == EXPECTATION for each in updates) > NOW_AND_THEN * len(updates):
        shape = EXPECTATION  # which is a single entry when ε is 0
    updates = [each for each in updates if _shape(each) == shape]
    reading.reads = {BEST: MAX, WORST: MAX, BEST_INDEX: MAX}.get(shape, shape)
    for wrong, kind in ((BEST_INDEX, "argmax-for-max"), (WORST, "min-for-max")):
        cases = [each for each in reading.bootstrapping if _shape(each) == wrong]
        if is_enough(len(cases), len(reading.bootstrapping), 0.1) and not (
            wrong == WORST and is_cost(reading)
        ):
            yield at_bootstrap(kind, cases)
    if reading.is_state_table:
        reading.reads = STATE if shape == ACTION else ""
    elif shape == BEST and any(
        not is_best(each.read_row, each.reads[0][0].key[-1])
        for each in updates
        if each.read_row and not reading.table.is_action_first
    ):
        reading.notes.append(
            "It takes the max over some of the actions only, as an action mask does."
        )
    elif shape == ACTION and reading.ahead:
        yield from _single_entries(reading, updates, meant)
    elif shape == ACTION:
        is_greedy = all(
            is_best(each.read_row, each.write.table.split(each.reads[0][0].key)[1])
            for each in updates
        )
        reading.reads = (
            MAX if is_greedy and ACTION not in meant else next(iter(meant & {ACTION}), SAMPLED)
        )
    if (
        meant
        and reading.reads in _KINDS
        and reading.reads not in meant
        and shape not in (WORST, BEST_INDEX)
    ):
        yield at_bootstrap(_KINDS[reading.reads], updates)
    if reading.is_double and reading.reads == MAX:
        picked = [
            each
            for each in reading.bootstrapping
            if _shape(each) == BEST and each.write.table is not each.reads[0][0].table
        ]
        own = [each for each in reading.bootstrapping if each.write.table is each.reads[0][0].table]
        if is_enough(len(picked + own), len(reading.bootstrapping), 0.3):
            yield at_bootstrap("double-same-table", picked or own)
    elif (
        "double" in plain(reading.run.owner.name)
        and reading.has_own_states
        and reading.reads == MAX
        and len(reading.run.tables) == 1
        and all(_shape(each) == ACTION for each in updates)
    ):
        yield at_bootstrap("double-same-table", updates)


def is_cost(reading: Reading) -> bool:
    """An agent that minimises takes the least action more often than the greatest."""
    balance = 0
    for update in reading.direct:
        row, action = update.own_row, reading.table.split(update.key)[1]
        if action in row:
            balance += (row[action] == min(row.values())) - (row[action] == max(row.values()))
    return balance > len(reading.direct) / 10


def _shape(update: Update) -> str:
    if len(update.reads) > 1:
        return EXPECTATION if len({term.key for term, _ in update.reads}) > 1 else ACTION
    kind = update.reads[0][0].kind
    return kind if kind in (BEST, WORST, BEST_INDEX) else ACTION


def _single_entries(
    reading: Reading, updates: list[Update], meant: set[str]
) -> Iterator[Departure]:
    """One entry is read. Is it that of the next action, of the best, or of some other?"""
    ahead, split = reading.ahead or 1, reading.table.split
    nexts = {
        each: reading.action_after(each.step, ahead) for each in updates if each.step is not None
    }
    known = [
        each
        for each, action in nexts.items()
        if action is not None
        and reading.state_after(each.step, ahead) == reading.read_pair(each)[0]  # type: ignore[arg-type]
    ]
    if not reading.moves:  # an episode may end in the state that the next one starts in
        known = [each for each in known if reading.read_pair(each)[0] != reading.states.get(0)]
    other = [each for each in known if reading.read_pair(each)[1] != nexts[each]]

    def chooser_row(update: Update) -> Row:
        state = split(update.reads[0][0].key)[0]
        return (
            update.write.rows.get((update.write.table, state), {})
            if reading.is_double
            else update.read_row
        )

    legal: dict[Any, set[Any]] = {}
    for update in reading.direct:
        legal.setdefault(split(update.key)[0], set()).add(split(update.key)[1])

    def is_greedy(update: Update, row: Row) -> bool:
        state, action = split(update.reads[0][0].key)
        return is_best(
            {at: value for at, value in row.items() if at == action or at in legal.get(state, ())},
            action,
        )

    not_greedy = [
        each for each in updates if chooser_row(each) and not is_greedy(each, chooser_row(each))
    ]
    takes_next = not is_enough(len(other), len(known), NOW_AND_THEN)
    takes_best = not is_enough(len(not_greedy), len(updates), NOW_AND_THEN / 4)
    read = [reading.read_pair(each)[1] for each in known]
    taken = [[reading.action_after(each.step, count) for each in known] for count in (0, ahead - 1)]  # type: ignore[arg-type]
    if takes_next:
        reading.reads = (
            MAX
            if takes_best and (MAX in meant or reading.is_double) and ACTION not in meant
            else ACTION
        )
    elif read in taken and len(set(read)) > 1:
        reading.reads = SAMPLED
        yield at_bootstrap("same-action", other)
    elif takes_best and (
        any(each.has_telling_numbers for each in updates)
        or len(set(read)) == 1
        or meant != {ACTION}
    ):
        reading.reads = MAX
    else:
        reading.reads = SAMPLED
        informative = [each for each in updates if each.has_telling_numbers]
        if reading.is_double and all(
            is_greedy(each, each.read_row) for each in updates if each.read_row
        ):
            yield at_bootstrap("double-same-table", not_greedy)
        elif len(set(read)) == 1 or (
            all(is_best(each.own_row, split(each.reads[0][0].key)[1]) for each in updates)
            and informative
        ):
            yield at_bootstrap("wrong-bootstrap-action", other)
        else:
            yield at_bootstrap(
                "resampled-action" if ACTION in meant or not meant else "sampled-target", other
            )


def wrong_states(reading: Reading) -> Iterator[Departure]:
    cases, chances = [], 0
    transitions = {(move.state, move.action, move.next_state) for move in reading.moves.values()}
    if not reading.moves and reading.ahead == 1:
        transitions = {
            (*reading.pair_of(each.key), reading.read_pair(each)[0])
            for each in reading.direct
            if each.reads
        }
    tried = {each[:2] for each in transitions}
    knows_pairs = not reading.moves or (reading.has_own_states and reading.has_own_actions)
    for update in reading.bootstrapping:
        pair, read = reading.pair_of(update.key), reading.read_pair(update)[0]
        if update.step is not None and (reading.moves or not update.is_planned):
            right = reading.state_after(
                update.step, reading.n if reading.has_rewards else reading.ahead or 1
            )
            if right is not None and right != pair[0]:
                chances += 1
                cases += (
                    [update]
                    if read != right and (reading.has_own_states or read == pair[0])
                    else []
                )
        elif knows_pairs and pair in tried and read != pair[0]:
            chances += 1
            cases += [] if (*pair, read) in transitions else [update]
    for is_planned in (False, True):
        some = [each for each in cases if each.is_planned == is_planned]
        share = sum(each.is_planned == is_planned for each in reading.bootstrapping) / max(
            1, len(reading.bootstrapping)
        )
        if is_enough(
            len(some), int(chances * share), 0.4 if reading.has_own_states or is_planned else 0.9
        ):
            yield at_bootstrap("wrong-bootstrap-state", some)


def wrong_endings(reading: Reading) -> Iterator[Departure]:
    """A bootstrap belongs everywhere but at a terminal state."""
    moves = reading.moves
    rows: dict[Any, Row] = {}
    width = max(
        (len(row) for each in reading.updates for row in each.write.rows.values()), default=0
    )
    goes_on = {
        move.next_state for move in moves.values() if not (move.terminated or move.truncated)
    }
    found: dict[str, list[Update]] = {
        "no-bootstrap": [],
        "terminal-bootstrap": [],
        "truncation-as-termination": [],
    }
    chances = dict.fromkeys(found, 0)
    for update in reading.updates:
        for (_, state), row in update.write.rows.items():
            rows[flat(state)] = row
        rows[flat(update.key) if reading.is_state_table else ()] = {0: update.write.new}
        if update.step is None or not update.is_readable or not moves or update.has_product:
            continue
        count = max(update.rewards, default=update.step) - update.step + 1
        last = moves.get(update.step + count - 1)
        if not last or (not update.rewards and reading.n > 1):
            continue
        row = rows.get(
            reading.state_after(update.step, count) if reading.has_own_states else None, {}
        )
        # A bootstrap that was not followed would show as a constant, unless it was 0.
        is_surely_absent = (
            not update.reads
            and not update.has_constant
            and bool(row)
            and (
                (all(row.values()) and (len(row) == width or reading.is_state_table))
                or (reading.reads == MAX and max(row.values()) > 0)
            )
        )
        if last.terminated:
            kind = "terminal-bootstrap"
            is_sure = len(last.step.outputs) == 5 or last.next_state not in goes_on
            is_wrong = is_sure and any(abs(term.value) > 1e-9 for term, _ in update.reads)
        elif last.truncated:
            kind, is_wrong = "truncation-as-termination", is_surely_absent
        elif last.end > update.step + count:
            kind, is_wrong = "no-bootstrap", is_surely_absent
        else:
            continue
        chances[kind] += 1
        found[kind] += [update] if is_wrong else []
    for kind, cases in found.items():
        if is_enough(len(cases), chances[kind], NOW_AND_THEN):
            yield at_bootstrap(kind, cases) if cases[0].reads else shown_by(kind, cases)
