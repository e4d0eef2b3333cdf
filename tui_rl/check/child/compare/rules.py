"""Which rule does the target follow: the best value at S′, the next action's, or an average?"""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, Any, Iterator

from ..names import ACTION, EXPECTATION, MAX, is_n_step, plain, reads_named
from ..record.records import BEST, BEST_INDEX, WORST
from .evidence import (
    LEAST_CASES,
    LEAST_CHOICES,
    NOW_AND_THEN,
    OFTEN,
    SOMETIMES,
    Departure,
    at_bootstrap,
    commonest,
    is_best,
    is_enough,
)
from .reading import SAMPLED, STATE, Reading

if TYPE_CHECKING:
    from ..record.records import Row
    from .updates import Update

_KINDS = {MAX: "max-target", ACTION: "sarsa-target", EXPECTATION: "expected-target"}
# Even with a small ε, a policy that explores reads a lesser action more often than this.
RARELY_EXPLORES = 0.005


def rules_meant(reading: Reading, stated: str) -> set[str]:
    """Returns what its names allow the target to read. With no telling name, the set is empty."""
    if stated:
        return reads_named(stated)
    names = reading.run.owner.names
    for name in names:
        names_a_policy = "policy" in plain(name) and "greedy" not in plain(name)
        is_flag = name.startswith("not ") or names_a_policy
        if is_flag or is_n_step(name):  # a flag such as on_policy chooses between rules
            return set()
    return {reads for name in names for reads in reads_named(name)}


def minimises(reading: Reading) -> bool:
    """An agent whose values are costs takes the least action more often than the greatest."""
    balance = 0
    for update in reading.direct:
        row = update.own_row
        if update.column in row:
            value = row[update.column]
            if value == min(row.values()):
                balance += 1
            if value == max(row.values()):
                balance -= 1
    return balance > SOMETIMES * len(reading.direct)


def shape_of(update: Update) -> str:
    """Returns what the bootstrap is made of: one entry, a max, a min, an argmax or a sum."""
    if len(update.reads) > 1:
        return EXPECTATION if len({term.key for term, _ in update.reads}) > 1 else ACTION
    kind = update.reads[0][0].kind
    return kind if kind in (BEST, WORST, BEST_INDEX) else ACTION


def wrong_rule(reading: Reading, meant: set[str]) -> Iterator[Departure]:
    """Finds a target that follows the wrong rule, and sets `reading.reads`."""
    bootstrapping = reading.bootstrapping
    updates = [
        update for update in reading.direct if update.reads and update.is_readable
    ] or bootstrapping
    if not updates:
        return
    shapes = list(map(shape_of, updates))
    # An expectation is a single entry when ε is 0.
    is_expectation = shapes.count(EXPECTATION) > NOW_AND_THEN * len(shapes)
    shape = EXPECTATION if is_expectation else commonest(shapes, "")
    updates = [update for update, each in zip(updates, shapes) if each == shape]
    reading.reads = shape if shape in (ACTION, EXPECTATION) else MAX
    for wrong, kind in ((BEST_INDEX, "argmax-for-max"), (WORST, "min-for-max")):
        cases = [update for update in bootstrapping if shape_of(update) == wrong]
        if not is_enough(len(cases), len(bootstrapping), SOMETIMES):
            continue
        if wrong != WORST or not minimises(reading):
            yield at_bootstrap(kind, cases)

    if reading.is_state_table:
        reading.reads = STATE if shape == ACTION else ""
    elif shape == BEST and not reading.table.is_action_first:
        if not all(
            is_best(update.read_row, update.read_column) for update in updates if update.read_row
        ):
            reading.notes.append("It takes the max over some actions only, as an action mask does.")
    elif shape == ACTION and reading.ahead:
        yield from _single_entries(reading, updates, meant, reading.ahead)
    elif shape == ACTION and ACTION not in meant:
        is_greedy = all(is_best(update.read_row, update.read_column) for update in updates)
        reading.reads = MAX if is_greedy else SAMPLED
    is_other_rule = bool(meant) and reading.reads in _KINDS and reading.reads not in meant
    if is_other_rule and shape not in (WORST, BEST_INDEX):
        yield at_bootstrap(_KINDS[reading.reads], updates)
    if reading.reads == MAX:
        yield from _wrong_double(reading, updates, shape)


def _wrong_double(reading: Reading, updates: list[Update], shape: str) -> Iterator[Departure]:
    if reading.is_double:
        bootstrapping = reading.bootstrapping
        cases = [
            update for update in bootstrapping if update.reads_own_table or shape_of(update) == BEST
        ]
        if is_enough(len(cases), len(bootstrapping), OFTEN):
            yield at_bootstrap("double-same-table", cases)
    elif "double" in plain(reading.run.owner.name):
        has_one_table = len(reading.run.tables) == 1
        if has_one_table and reading.has_own_states and shape == ACTION:
            yield at_bootstrap("double-same-table", updates)


def _single_entries(
    reading: Reading, updates: list[Update], meant: set[str], ahead: int
) -> Iterator[Departure]:
    """One entry is read. Is it that of the next action, of the best, or of some other?"""

    def taken(updates: list[Update], count: int) -> list[Any]:
        return [reading.action_after(update.step, count) for update in updates]

    known = [update for update in updates if _is_next_action_known(reading, update, ahead)]
    other = [each for each, real in zip(known, taken(known, ahead)) if each.read_action != real]
    tried = defaultdict(set)  # the other actions may not be allowed in that state
    for update in reading.direct:
        tried[update.row_key].add(update.column)

    def is_greedy(update: Update, row: Row) -> bool:
        allowed = {update.read_column, *tried[update.read_row_key]}
        allowed_row = {action: value for action, value in row.items() if action in allowed}
        return not row or is_best(allowed_row, update.read_column)

    not_greedy = [
        update for update in updates if not is_greedy(update, _choosing_row(reading, update))
    ]
    reads_best = not is_enough(len(not_greedy), len(updates), RARELY_EXPLORES)
    if not is_enough(len(other), len(known), NOW_AND_THEN):  # it reads the next action
        is_max_meant = (MAX in meant or reading.is_double) and ACTION not in meant
        reading.reads = MAX if reads_best and is_max_meant else ACTION
        return

    reading.reads = SAMPLED
    read = [update.read_action for update in known]
    is_fixed = len(set(read)) == 1
    is_telling = any(update.reads_unequal_values for update in updates)
    if _keeps_first_action(reading) and not is_fixed:
        reading.reads = ACTION
        yield _action_not_advanced(reading, other[0], ahead)
    elif read in (taken(known, 0), taken(known, ahead - 1)) and not is_fixed:
        yield at_bootstrap("same-action", other)
    elif reads_best and (is_telling or is_fixed or meant != {ACTION}):
        reading.reads = MAX
    elif reading.is_double and all(is_greedy(update, update.read_row) for update in updates):
        yield at_bootstrap("double-same-table", not_greedy)
    elif is_fixed or (is_telling and all(map(_is_best_at_own_state, updates))):
        yield at_bootstrap("wrong-bootstrap-action", other)
    else:
        is_sarsa = ACTION in meant or not meant
        yield at_bootstrap("resampled-action" if is_sarsa else "sampled-target", other)


def _action_not_advanced(reading: Reading, update: Update, ahead: int) -> Departure:
    step = update.step + ahead
    move = reading.moves[step]
    textbook = f"take A′ = {update.read_action}, which the update before has read"
    theirs = f"it takes action {move.action} again, as at every step of the episode"
    return Departure("action-not-advanced", move.step.where, (), step, textbook, theirs)


def _keeps_first_action(reading: Reading) -> bool:
    """Does each episode repeat its first action to the end, whichever action that is?"""
    episodes = defaultdict(list)
    for move in reading.moves.values():
        episodes[move.episode].append(move.action)
    long = [actions for actions in episodes.values() if len(actions) >= LEAST_CASES]
    repeats = all(len(set(actions)) == 1 for actions in long)
    return repeats and len(long) >= LEAST_CHOICES and len({actions[0] for actions in long}) > 1


def _is_next_action_known(reading: Reading, update: Update, ahead: int) -> bool:
    if not update.has_step or reading.action_after(update.step, ahead) is None:
        return False
    if not reading.moves and update.read_state == reading.states.get(0):
        return False  # an episode may end in the state that the next one starts in
    return bool(reading.state_after(update.step, ahead) == update.read_state)


def _choosing_row(reading: Reading, update: Update) -> Row:
    """In Double Q-learning, the table that is updated chooses the action."""
    if reading.is_double:
        return update.write.rows.get((update.write.table, update.read_row_key), {})
    return update.read_row


def _is_best_at_own_state(update: Update) -> bool:
    return is_best(update.own_row, update.read_column)
