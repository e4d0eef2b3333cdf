"""Reads a write's weighted sum as an update: old + α × (rewards + discount × future − old)."""

from __future__ import annotations

from copy import copy
from typing import TYPE_CHECKING, Any

from ..record.records import BEST, BEST_INDEX, ENTRY, LEFT_OUT, OUTPUT, PRODUCT, UNFOLLOWED
from ..record.shadows import added
from .evidence import NEGLIGIBLE, TOLERANCE, is_close

if TYPE_CHECKING:
    from ..record.records import Key, Row, Run, Term, Write

    Weighted = list[tuple[Term, float]]

NO_STEP = -1


class Update:
    # `Reading` fills these in, with states and actions as the environment would give them.
    step = NO_STEP  # that it learns from
    is_planned = False
    state: Any = None
    action: Any = None
    read_state: Any = None
    read_action: Any = None

    def __init__(self, write: Write, reward_place: int | None) -> None:
        self.write, self.key = write, write.key
        self.time = write.after  # the same for all that one δ changes
        self.rewards: dict[int, float] = {}  # weights, by step
        self.reads: Weighted = []  # what the bootstrap is made of
        own = self._sort_terms(reward_place)
        self._move_self_read(own)
        self.kept = sum(weight for _, weight in own)  # of the old value
        self.alpha = 1 - self.kept
        # With traces, δ belongs to one pair, and is added to others.
        subtracted = [(term, weight) for term, weight in self.reads if _is_subtracted(term, weight)]
        self.is_traced = self.kept == 1 and len(subtracted) == 1 and len(own) == 1
        if self.is_traced:
            term, weight = subtracted[0]
            self.reads.remove((term, weight))
            self.key = term.key
            self.alpha = -weight
        self.read_weight = sum(weight for _, weight in self.reads)
        self.discount = self.read_weight / self.alpha if self.alpha else 0.0
        # An entry that is not there yet may be handled by code of its own.
        is_new = write.old is None and not self.kept
        self.is_readable = not (is_new or self.is_unfollowed or self.is_shortened)
        # A row and a column are a state and an action as the table spells them.
        self.row_key, self.column = self._split(self.key)
        self.read_row_key, self.read_column = self._split(self.read_key)
        self.rows_read = {self._split(term.key)[0] for term, _ in self.reads}

    @property
    def has_step(self) -> bool:
        return self.step != NO_STEP

    @property
    def read_key(self) -> Key:
        return self.reads[0][0].key if self.reads else ()

    @property
    def own_row(self) -> Row:
        return self.write.rows.get((self.write.table, self.row_key), {})

    @property
    def read_row(self) -> Row:
        table = self.reads[0][0].table if self.reads else None
        return self.write.rows.get((table, self.read_row_key), {}) if table else {}

    @property
    def reads_own_table(self) -> bool:
        return all(term.table is self.write.table for term, _ in self.reads)

    @property
    def reads_unequal_values(self) -> bool:
        """Where all values at S′ are equal, every rule gives the same number."""
        rows = [row for (_, state), row in self.write.rows.items() if state in self.rows_read]
        return len({value for row in rows for value in row.values()}) > 1

    def at_step(self, step: int) -> Update:
        moved = copy(self)
        moved.step = step
        return moved

    def _split(self, key: Key) -> tuple[Key, Any]:
        return self.write.table.split(key) if key else ((), None)

    def _sort_terms(self, reward_place: int | None) -> Weighted:
        """Fills in the rewards, the reads and the constant, and returns the old value's terms."""
        own: Weighted = []
        kinds = set()
        size = abs(self.write.new)  # of the largest part, which decides how much rounding there is
        self.constant = self.write.new  # what cannot be traced to a reward or to the table
        self.error: Term | None = None  # the value that δ subtracts
        for term, weight in self.write.terms.items():
            if abs(weight) < NEGLIGIBLE * TOLERANCE:
                continue
            kinds.add(term.kind)
            size = max(size, abs(term.value * weight))
            if term.kind == OUTPUT and term.key[1] == reward_place:
                self.rewards[term.key[0]] = self.rewards.get(term.key[0], 0.0) + weight
            elif term.table and (term.table.holds_values or term.kind == BEST):
                if self._is_old_value(term):
                    own.append((term, weight))
                else:
                    self.reads.append((term, weight))
                if not self.error and _is_subtracted(term, weight):
                    self.error = term
            else:
                continue
            self.constant -= term.value * weight
        self.has_constant = abs(self.constant) > TOLERANCE * size + NEGLIGIBLE
        self.has_product = PRODUCT in kinds
        self.is_shortened = LEFT_OUT in kinds
        self.is_unfollowed = UNFOLLOWED in kinds
        # Beside a value, an action's index is no bootstrap: a reward may depend on the action.
        values = [(term, weight) for term, weight in self.reads if term.kind != BEST_INDEX]
        if values:
            self.reads = values
        return own

    def _is_old_value(self, term: Term) -> bool:
        table = self.write.table
        may_be_copy = table.run is not None and table.run.has_copies
        return term.kind == ENTRY and term.key == self.key and (term.table is table or may_be_copy)

    def _move_self_read(self, own: Weighted) -> None:
        """After a move into a wall, the bootstrap reads the very entry that is updated."""
        positive = [(term, weight) for term, weight in own if weight > 0]
        if len(positive) < 2:
            return
        own_row_key = self._split(self.key)[0]
        reads_elsewhere = any(self._split(term.key)[0] != own_row_key for term, _ in self.reads)
        has_other_error = self.error is not None and self.error.key != self.key
        if reads_elsewhere and not has_other_error:
            return
        alpha = next(iter(self.rewards.values()), 0.0)
        old_values = [
            (term, weight) for term, weight in positive if is_weight_of_old_value(weight, alpha)
        ]
        positive.remove((old_values or positive)[0])
        for read in positive:
            own.remove(read)
            self.reads.append(read)


def is_weight_of_old_value(weight: float, alpha: float) -> bool:
    """The weight is 1 in `old + α (target − old)`, and 1 − α in `(1 − α) old + α target`."""
    return weight == 1 or is_close(weight, 1 - alpha)


def _is_subtracted(term: Term, weight: float) -> bool:
    return weight < 0 and term.kind == ENTRY


def updates_of(run: Run, reward_place: int | None) -> list[Update]:
    writes: list[Write] = []
    for write in run.writes:
        last = writes[-1] if writes else None
        if last and (last.key, last.after) == (write.key, write.after) and _only_scales(last):
            write = _joined(writes.pop(), write)
        writes.append(write)
    return [Update(write, reward_place) for write in writes if not _only_scales(write)]


def _only_scales(write: Write) -> bool:
    return len(write.terms) == 1 and next(iter(write.terms)).key == write.key


def _joined(scaling: Write, adding: Write) -> Write:
    """`Q *= 1 - α` and then `Q += α × target` are one update."""
    terms = dict(adding.terms)
    for term, weight in adding.terms.items():
        if term.key == adding.key and weight == 1:
            del terms[term]
            break
    rows = {**adding.rows, **scaling.rows}
    return adding._replace(old=scaling.old, terms=added(scaling.terms, terms) or {}, rows=rows)
