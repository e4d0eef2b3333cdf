"""Reads a write's weighted sum as an update: old + α × (rewards + discount × future − old)."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..record.records import BEST, BEST_INDEX, ENTRY, LEFT_OUT, OUTPUT, PRODUCT, UNFOLLOWED
from ..record.shadows import added
from .evidence import TOLERANCE, is_close

if TYPE_CHECKING:
    from ..record.records import Key, Row, Run, Term, Write


class Update:
    def __init__(self, write: Write, reward_place: int | None) -> None:
        self.write = write
        terms = {term: weight for term, weight in write.terms.items() if abs(weight) > 1e-14}
        self.rewards: dict[int, float] = {}  # weights, by step
        entries: list[tuple[Term, float]] = []
        self.constant = write.new  # what cannot be traced to a reward or to the table
        for term, weight in terms.items():
            if term.kind == OUTPUT and term.key[1] == reward_place:
                self.rewards[term.key[0]] = self.rewards.get(term.key[0], 0.0) + weight
            elif term.table and (term.table.holds_values or term.kind == BEST):
                entries.append((term, weight))
            else:
                continue
            self.constant -= term.value * weight
        size = max([abs(write.new), *(abs(term.value * weight) for term, weight in terms.items())])
        self.has_constant = abs(self.constant) > TOLERANCE * size + 1e-12
        kinds = {term.kind for term in terms}
        self.has_product = PRODUCT in kinds
        self.is_shortened = LEFT_OUT in kinds
        self.is_unfollowed = UNFOLLOWED in kinds

        own = [each for each in entries if self._is_entry(each[0], write.key)]
        self.reads = [each for each in entries if each not in own]
        if any(
            term.kind != BEST_INDEX for term, _ in self.reads
        ):  # a reward may depend on an action
            self.reads = [each for each in self.reads if each[0].kind != BEST_INDEX]
        errors = [term for term, weight in entries if weight < 0 and term.kind == ENTRY]
        self.error = errors[0] if errors else None  # the value that δ subtracts
        self.time = write.after  # the same for all that one δ changes
        self._move_self_read(own)
        self.kept = sum(weight for _, weight in own)  # of the old value
        self.key, self.alpha = write.key, 1 - self.kept
        # With traces, δ belongs to one pair, and is added to others.
        subtracted = [each for each in self.reads if each[1] < 0 and each[0].kind == ENTRY]
        self.is_traced = self.kept == 1 and len(subtracted) == 1 and len(own) == 1
        if self.is_traced:
            self.reads.remove(subtracted[0])
            self.key, self.alpha = subtracted[0][0].key, -subtracted[0][1]
        self.step: int | None = None  # whose pair it should be, once that is known
        self.is_planned = False

    @property
    def is_readable(self) -> bool:
        """An entry that is not there yet may be handled by code of its own."""
        is_new = self.write.old is None and not self.kept
        return not (is_new or self.is_unfollowed or self.is_shortened)

    @property
    def discount(self) -> float:
        return sum(weight for _, weight in self.reads) / self.alpha if self.alpha else 0.0

    @property
    def has_telling_numbers(self) -> bool:
        rows = [row for (_, state), row in self.write.rows.items() if state in self.read_states]
        return len({value for row in rows for value in row.values()}) > 1 or not self.reads

    @property
    def read_states(self) -> set[Key]:
        return {self.write.table.split(term.key)[0] if term.key else () for term, _ in self.reads}

    @property
    def read_row(self) -> Row:
        term = self.reads[0][0]
        state = self.write.table.split(term.key)[0] if term.key else ()
        return self.write.rows.get((term.table, state), {})  # type: ignore[arg-type]

    @property
    def own_row(self) -> Row:
        return self.write.rows.get((self.write.table, self.write.table.split(self.key)[0]), {})

    def _is_entry(self, term: Term, key: Key) -> bool:
        table = self.write.table
        is_copy = term.table is not table and table.run and len(table.run.tables) > 2
        return term.kind == ENTRY and term.key == key and (term.table is table or bool(is_copy))

    def _move_self_read(self, own: list[tuple[Term, float]]) -> None:
        """After a move into a wall, the bootstrap reads the very entry that is updated."""
        positive = [each for each in own if each[1] > 0]
        is_spread = self.error is not None and self.error.key != self.write.key
        is_elsewhere = self.read_states - {self.write.table.split(self.write.key)[0]}
        if len(positive) < 2 or (is_elsewhere and not is_spread):
            return
        alpha = next(iter(self.rewards.values()), 0.0)
        likely = [each for each in positive if each[1] == 1 or is_close(each[1], 1 - alpha)]
        positive.remove((likely or positive)[0])
        for each in positive:
            own.remove(each)
            self.reads.append(each)


def updates_of(run: Run, reward_place: int | None) -> list[Update]:
    writes: list[Write] = []
    for write in run.writes:
        last = writes[-1] if writes else None
        if last and (last.key, last.after) == (write.key, write.after) and _only_scales(last):
            # `Q *= 1 - α` and then `Q += α × target` are one update.
            terms: dict[Any, float] = dict(write.terms)
            old = next((term for term in terms if term.key == write.key and terms[term] == 1), None)
            terms.pop(old, None)
            write = write._replace(
                old=last.old, terms=added(last.terms, terms) or {}, rows={**write.rows, **last.rows}
            )
            writes.pop()
        writes.append(write)
    return [Update(write, reward_place) for write in writes if not _only_scales(write)]


def _only_scales(write: Write) -> bool:
    return len(write.terms) == 1 and next(iter(write.terms)).key == write.key
