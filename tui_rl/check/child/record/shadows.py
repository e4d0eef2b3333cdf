"""What is known about their numbers and containers, kept beside them by identity.

Their own values stay ordinary. Each object that is described here is also held here, so that its
identity cannot pass to another, until nothing else refers to it.
"""

from __future__ import annotations

import sys
from collections import deque
from functools import lru_cache
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple

from .records import ENTRY, LEFT_OUT, OUTPUT, PRODUCT, Term
from .tables import Place, Table, is_array, is_pandas

if TYPE_CHECKING:
    from .records import Key, Terms, Where

MOST_TERMS = 64  # n-step sums and expectations are shorter. Whole returns keep their first terms
LONGEST_ROW = 128  # actions. Anything longer is taken for a record, and not followed
# In a product, the side of lower rank counts as the weight. A value or a reward has this rank.
# An entry of another container, such as a count or a chance, ranks by its number of indices.
VALUE_RANK = 3
_OWN_REFERENCES = 2  # to an object that is described here: the pair's, and getrefcount's argument
_TIDY_EVERY = 1_000  # followed numbers. So few are freed while still in the processor's cache

# Like id(), it tells living objects apart. But each call of id() also calls the audit hook in
# confinement.py, which made tracing twice as slow.
identity = object.__hash__


class WholeNumber(int):
    """Python shares its small integers. This one has an identity of its own."""


class Spread(NamedTuple):
    """An array that is one followed number times an array of weights, as in α δ z."""

    terms: Terms
    weights: Any


def is_number(thing: Any) -> bool:
    kind: type = type(thing)
    return kind is float or kind is int or _is_number_type(kind)


def _is_flag(thing: Any) -> bool:
    """A mask's True and False count as weights. NumPy's have a dtype."""
    return type(thing) is bool or hasattr(thing, "dtype")


@lru_cache(maxsize=None)
def _is_number_type(kind: type) -> bool:
    """Asking `Real` is slow, and this is asked at every traced operation."""
    return kind is not bool and issubclass(kind, Real)


def own_copy(number: Any) -> Any:
    """Returns an equal number that is a new object."""
    if isinstance(number, int):
        return WholeNumber(number)
    return number * 1.0 if type(number) is float else number * 1


class Shadows:
    def __init__(self) -> None:
        self.numbers: dict[int, tuple[Any, Terms]] = {}
        self.places: dict[int, tuple[Any, Place]] = {}
        self.vectors: dict[int, tuple[Any, list[Any]]] = {}  # computed arrays, as followed numbers
        self.spreads: dict[int, tuple[Any, Spread]] = {}
        self._tidy_at = _TIDY_EVERY

    def terms_of(self, number: Any) -> Terms | None:
        known = self.numbers.get(identity(number))
        return known[1] if known else None

    def followed(self, number: Any, terms: Terms | None) -> Any:
        """Returns a copy of `number` that is known to be made of `terms`."""
        if not terms:
            return number
        number = own_copy(number)
        self.numbers[identity(number)] = number, terms
        if len(self.numbers) > self._tidy_at:
            self._forget_unused()
        return number

    def place_of(self, holder: Any) -> Place:
        known = self.places.get(identity(holder))
        if known is None:
            known = holder, Place(Table(holder))
            self.places[identity(holder)] = known
        return known[1]

    def entry(self, table: Table, key: Key, value: Any, where: Where) -> Any:
        """Returns the number at `key`, followed from here on."""
        if table.holds_values:
            return self.followed(value, {Term(ENTRY, value, where, VALUE_RANK, table, key): 1.0})
        stored, inner = table.stored.get(key, (None, None))
        if stored is None and identity(value) in self.numbers:
            return value  # it was appended, and is followed already
        if type(value) is int and not inner:
            return value  # it is an index
        inner = inner if stored == value else None
        rank = VALUE_RANK if inner and _rank(inner) == VALUE_RANK else min(len(key), VALUE_RANK - 1)
        return self.followed(value, {Term(ENTRY, value, where, rank, table, key, inner): 1.0})

    def is_row_of_values(self, thing: Any) -> bool:
        """Is it all of one state's values, as a one-dimensional array?"""
        known = self.places.get(identity(thing))
        if not known or not is_array(thing) or identity(thing) in self.vectors:
            return False
        table, _, after, labels = known[1]
        is_whole_row = thing.ndim == 1 and not after and not labels
        return table.holds_values and is_whole_row and len(thing) <= LONGEST_ROW

    def items_of(self, thing: Any, where: Where) -> list[Any] | None:
        """Returns the followed numbers in a row or a computed vector, or else None."""
        if identity(thing) in self.vectors:
            items = self.vectors[identity(thing)][1]
            now = thing.tolist() if hasattr(thing, "tolist") else items  # it may have been changed
            return [old if old == new else new for old, new in zip(items, now)]
        if identity(thing) not in self.places or getattr(thing, "ndim", 1) != 1:
            return None
        table, before, after, labels = self.places[identity(thing)][1]
        if not (before or after or table.holds_values or table.stored) or len(thing) > LONGEST_ROW:
            return None
        values = list(thing.values() if isinstance(thing, dict) else thing)
        if not all(map(is_number, values)):
            return None
        if isinstance(thing, dict) or is_pandas(thing):
            labels = list(thing.keys())
        keys = [(*before, label, *after) for label in labels or range(len(values))]
        return [self.entry(table, key, value, where) for key, value in zip(keys, values)]

    def numbers_in(self, thing: Any, where: Where) -> list[Any] | None:
        """Returns what `items_of` does, or else the items of a plain sequence of numbers."""
        items = self.items_of(thing, where)
        if items is not None:
            return items
        is_sequence = isinstance(thing, (list, tuple, deque))
        is_vector = (is_array(thing) or is_pandas(thing)) and thing.ndim == 1
        if not (is_sequence or is_vector):
            return None
        items = list(thing)
        are_numbers = all(is_number(item) or _is_flag(item) for item in items)
        return items if are_numbers else None

    def _forget_unused(self) -> None:
        for known in (self.vectors, self.spreads, self.places, self.numbers):
            unused = [
                key for key, pair in known.items() if sys.getrefcount(pair[0]) <= _OWN_REFERENCES
            ]
            for key in unused:
                del known[key]
        # Waiting longer when more is kept holds the cost of tidying to a share of the whole.
        kept = len(self.numbers) + len(self.places)
        self._tidy_at = len(self.numbers) + kept + _TIDY_EVERY


def scaled(terms: Terms | None, weight: float) -> Terms | None:
    """Returns the terms of a number that was multiplied by a plain weight."""
    return {term: old_weight * weight for term, old_weight in terms.items()} if terms else None


def added(one: Terms | None, other: Terms | None, sign: float = 1.0) -> Terms | None:
    """Returns the terms of a sum, or of a difference if `sign` is -1."""
    if not other:
        return one
    if not one and sign == 1:
        return other
    total = dict(one) if one else {}
    for term, weight in other.items():
        total[term] = total.get(term, 0.0) + sign * weight
    return _shortened(total) if len(total) > MOST_TERMS else total


def multiplied(
    one: Terms | None, left: float, other: Terms | None, right: float, where: Where
) -> Terms | None:
    """A sum times a sum is no sum, so one side must count as a plain weight."""
    if not one or not other:
        return scaled(one, right) or scaled(other, left)
    ranks = _rank(one), _rank(other)
    if ranks != (VALUE_RANK, VALUE_RANK):
        return scaled(one, right) if ranks[0] > ranks[1] else scaled(other, left)
    if any(term.table for term in (*one, *other)):
        return {Term(PRODUCT, left * right, where): 1.0}
    return None


def expanded(terms: Terms) -> Terms:
    """Replaces each number that only passed through a buffer by the terms that it was made of."""
    if not any(term.inner for term in terms):
        return terms
    total: Terms | None = None
    for term, weight in terms.items():
        is_buffer = term.inner and term.table and not term.table.holds_values
        total = added(total, term.inner if is_buffer else {term: 1.0}, weight)
    return total or {}


def _rank(terms: Terms) -> int:
    return max([term.rank for term in terms])


def _shortened(terms: Terms) -> Terms:
    """Keeps the earliest rewards, and a sign that there was more."""
    order = sorted(terms, key=lambda term: term.key[0] if term.kind == OUTPUT else -1)
    kept = [term for term in order if term.kind != LEFT_OUT][: MOST_TERMS // 2]
    shorter = {term: terms[term] for term in kept}
    shorter[Term(LEFT_OUT, 0.0, kept[0].where)] = 1.0
    return shorter
