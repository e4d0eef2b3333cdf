"""The hooks for indexing and arithmetic. Each does what their code did, and follows the numbers.

A number that is read from a container is a term of its own. Arithmetic makes weighted sums of
terms. So what is stored in a table comes with its formula:

    0.9 × Q[s,a] + 0.1 × R + 0.09 × max Q[s′]
"""

from __future__ import annotations

import operator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Callable

from .records import BEST, OUTPUT, PRODUCT, UNFOLLOWED, Term
from .shadows import Spread, added, expanded, identity, is_number, multiplied, own_copy, scaled
from .tables import Place, Table, find, is_array, is_boolean, is_pandas

if TYPE_CHECKING:
    from .recorder import Recorder
    from .records import Key, Terms, Where

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "@": operator.matmul,
    "+=": operator.iadd,
    "-=": operator.isub,
    "*=": operator.imul,
    "/=": operator.itruediv,
}
MOST_SPREAD = 12  # of the entries that one statement changes, those with the largest weights


class Tracer:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder, self.shadows = recorder, recorder.shadows

    def get(self, holder: Any, index: Any, where: Where) -> Any:
        return self.as_read(holder, index, holder[index], where)

    def as_read(self, holder: Any, index: Any, value: Any, where: Where) -> Any:
        """`value` is what `holder[index]` gave."""
        shadows = self.shadows
        if type(holder) is tuple:
            return value
        if identity(holder) in shadows.vectors and is_array(holder):
            return self._from_vector(holder, index, value, where)
        is_other_list = type(holder) is list and identity(holder) not in shadows.places
        if is_other_list and identity(value) in shadows.numbers:
            return value  # it holds followed numbers, as a copy of a row does
        found = self._locate(holder, index, value)
        if isinstance(found, Place):
            self._note_place(value, found)
        elif found is not None and is_number(value):
            return shadows.entry(self._place(holder).table, found, value, where)
        return value

    def set(self, holder: Any, index: Any, value: Any, where: Where) -> None:
        if is_number(value) and not _is_many(holder, index):
            key = self._locate(holder, index, value)
            if isinstance(key, tuple):
                value = self._stored(self._place(holder).table, key, value, where)
        elif identity(value) in self.shadows.vectors and is_array(holder):
            place = self._locate(holder, index, holder[index])
            items = self.shadows.items_of(value, where)
            if isinstance(place, Place) and items and len(items) == holder[index].size:
                self._stored_items(place, items, where)
        holder[index] = value

    def change(self, holder: Any, index: Any, symbol: str, other: Any, where: Where) -> None:
        """Does `holder[index] += other`, and the like."""
        old = self.get(holder, index, where)
        new = self.compute(symbol, old, other, where)
        if new is old:  # an array or a list, which has changed in place
            holder[index] = new
        else:
            self.set(holder, index, new, where)

    def compute(self, symbol: str, left: Any, right: Any, where: Where) -> Any:
        if not (is_number(left) and is_number(right)):
            return self._compute_with_others(symbol, left, right, where)
        shadows, result = self.shadows, OPERATORS[symbol](left, right)
        one, other = shadows.terms_of(left), shadows.terms_of(right)
        if not one and not other:
            return result
        if symbol[0] in "+-":
            terms = added(one, other, 1.0 if symbol[0] == "+" else -1.0)
        elif symbol[0] == "*":
            terms = multiplied(one, float(left), other, float(right), where)
        elif other and any(term.table and term.table.holds_values for term in other):
            terms = {Term(UNFOLLOWED, result, where): 1.0}
        else:
            terms = scaled(one, 1 / float(right)) if right else None
        return shadows.followed(result, terms)

    def negative(self, operand: Any, _: Where) -> Any:
        return self.shadows.followed(-operand, scaled(self.shadows.terms_of(operand), -1.0))

    def total(self, items: list[Any], result: Any, weights: list[Any], where: Where) -> Any:
        """Returns `result`, known to be the weighted sum of `items`."""
        terms, shadows = None, self.shadows
        for item, weight in zip(items, weights):
            one, other = shadows.terms_of(item), shadows.terms_of(weight)
            terms = added(terms, multiplied(other, float(weight), one, float(item), where))
        return shadows.followed(result, terms) if is_number(result) else result

    def _compute_with_others(self, symbol: str, left: Any, right: Any, where: Where) -> Any:
        shadows, apply = self.shadows, OPERATORS[symbol]
        if not any(is_array(side) or is_pandas(side) for side in (left, right)):
            if is_boolean(left) or is_boolean(right):  # a mask, such as `not done`
                left = int(left) if is_boolean(left) else left
                right = int(right) if is_boolean(right) else right
                if symbol[0] in "*-" and is_number(left) and is_number(right):
                    return self.compute(symbol, left, right, where)
            return apply(left, right)
        if symbol[0] in "+-" and identity(right) in shadows.spreads:
            return self._add_spread(symbol, left, right, where)
        spread = self._spread_of(left, right) or self._spread_of(right, left)
        if symbol == "*" and spread:
            result = apply(left, right)
            shadows.spreads[identity(result)] = result, spread
            return result
        return self._compute_by_item(symbol, left, right, where)

    def _compute_by_item(self, symbol: str, left: Any, right: Any, where: Where) -> Any:
        """One side at least is an array, and each of its items is followed by itself."""
        shadows, apply = self.shadows, OPERATORS[symbol]
        one = shadows.items_of(left, where)
        other = shadows.items_of(right, where)
        if not (one or other or shadows.terms_of(left) or shadows.terms_of(right)):
            return apply(left, right)
        size = len(left if is_array(left) or is_pandas(left) else right)
        if not one:
            one = [left] * size if is_number(left) else shadows.numbers_in(left, where)
        if not other:
            other = [right] * size if is_number(right) else shadows.numbers_in(right, where)
        if not one or not other or len(one) != len(other):
            return apply(left, right)
        if symbol == "@":
            return self.total(other, apply(left, right), one, where)
        items = [self.compute(symbol[0], *pair, where) for pair in zip(one, other)]
        if symbol.endswith("=") and identity(left) in shadows.places:
            self._stored_items(shadows.places[identity(left)][1], items, where)
        result = apply(left, right)
        if identity(result) not in shadows.places:
            shadows.vectors[identity(result)] = result, items
        return result

    def _spread_of(self, number: Any, array: Any) -> Spread | None:
        shadows = self.shadows
        if is_number(number) and identity(array) in shadows.spreads:
            terms, weights = shadows.spreads[identity(array)][1]
            return Spread(terms, weights * float(number))
        error = shadows.terms_of(number) or {}
        is_td_error = len(error) > 1 and any(term.table for term in error)
        return Spread(error, array) if is_td_error and is_array(array) else None

    def _add_spread(self, symbol: str, left: Any, right: Any, where: Where) -> Any:
        """Does Q += α δ z, for a whole table or for one row."""
        shadows = self.shadows
        terms, weights = shadows.spreads[identity(right)][1]
        table, before, _, _ = shadows.place_of(left)
        if getattr(left, "shape", None) == weights.shape:
            places = list(zip(*[axis.tolist() for axis in weights.nonzero()]))
            places.sort(key=lambda index: -abs(weights[index]))
            for index in places[:MOST_SPREAD]:
                key = (*before, *index)
                old = shadows.entry(table, key, left[index], where)
                change = shadows.followed(right[index], scaled(terms, float(weights[index])))
                self._stored(table, key, self.compute(symbol[0], old, change, where), where)
        result = OPERATORS[symbol](left, right)
        if result is not left and not before:  # `Q = Q + ...` makes a new array of the same table
            table.root = result
            shadows.places[identity(result)] = result, Place(table)
        return result

    def _stored(self, table: Table, key: Key, value: Any, where: Where) -> Any:
        """Notes a number that is about to be stored, and returns what to store."""
        terms = self.shadows.terms_of(value)
        if terms and not table.holds_values and _is_update(table, key, terms):
            table.start_learning()
        direct_terms = terms
        if terms:
            terms = expanded(terms)
        if table.holds_values:
            self.recorder.wrote(table, key, value, terms, where)
            return int(value) if isinstance(value, int) else own_copy(value)
        if terms and direct_terms:
            is_total = any(term.table is table and term.key == key for term in direct_terms)
            if is_total:
                added_now = {
                    term: weight for term, weight in direct_terms.items() if term.table is not table
                }
                self.recorder.added_return(table, key, expanded(added_now), where)
        table.stored[key] = value, terms
        return value

    def _stored_items(self, place: Place, items: list[Any], where: Where) -> None:
        for label, item in zip(place.labels or range(len(items)), items):
            self._stored(place.table, (*place.before, label, *place.after), item, where)

    def _place(self, holder: Any) -> Place:
        known = self.shadows.places.get(identity(holder))
        if known:
            return known[1]
        return self.shadows.place_of(holder.obj if _is_indexer(holder) else holder)

    def _locate(self, holder: Any, index: Any, value: Any) -> Key | Place | None:
        is_table = isinstance(holder, (list, dict)) or is_array(holder) or is_pandas(holder)
        if is_table or _is_indexer(holder):
            try:
                return find(self._place(holder), holder, index, value)
            except (LookupError, TypeError, ValueError, ZeroDivisionError):
                pass  # an index that we cannot read must not change what their code does
        return None

    def _note_place(self, part: Any, place: Place) -> None:
        known = self.shadows.places.get(identity(part))
        if known and known[1].table is place.table and len(known[1].before) == len(place.before):
            if known[1].before != place.before:
                place.table.shared_rows = known[1].before, place.before
        elif known and known[1].table.holds_values:
            return  # a table that is kept in a list or a dict is still that table
        self.shadows.places[identity(part)] = part, place

    def _from_vector(self, vector: Any, index: Any, value: Any, where: Where) -> Any:
        items = self.shadows.items_of(vector, where) or []
        with suppress(LookupError, TypeError, ValueError):
            found = find(Place(Table(vector)), vector, index, value)
            if isinstance(found, tuple):
                return self.shadows.followed(value, self.shadows.terms_of(items[found[0]]))
            if found:
                chosen = [items[label] for label in found.labels or range(len(items))]
                self.shadows.vectors[identity(value)] = value, chosen
        return value


def _is_indexer(holder: Any) -> bool:
    """Is it pandas's `loc`, or the like?"""
    return type(holder).__name__.endswith("Indexer")


def _is_many(holder: Any, index: Any) -> bool:
    """Does `holder[index] = number` set more than one entry?"""
    if not is_array(holder):
        return isinstance(index, slice)
    parts = index if isinstance(index, tuple) else (index,)
    return len(parts) != holder.ndim or not all(map(is_number, parts))


def _is_update(table: Table, key: Key, terms: Terms) -> bool:
    """Is this a value that moves towards a target, rather than a counter, a trace or a total?"""
    entries = [term for term in terms if term.table and len(term.key) == len(key)]
    own = [terms[term] for term in entries if term.table is table and term.key == key]
    reads_itself = any(term.table is table and term.key != key for term in entries)
    reads_another = any(term.table is not table for term in entries)
    has_reward = any(term.kind in (OUTPUT, PRODUCT) for term in expanded(terms))
    if own and sum(own) != 1:
        return len(terms) > len(own) and (reads_itself or reads_another or has_reward)
    takes_best = any(term.table is table and term.kind == BEST for term in entries)
    is_target_alone = len(key) > 1 and (takes_best or has_reward)  # as when α is 1
    return reads_itself and (bool(own) or is_target_alone)
