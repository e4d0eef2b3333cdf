"""Follows numbers through calls into libraries: max, sum, dot, get and so on."""

from __future__ import annotations

import operator
from collections import deque
from types import GeneratorType, ModuleType
from typing import TYPE_CHECKING, Any, Callable

from .records import BEST, BEST_INDEX, ENTRY, WORST, Draw, Term
from .shadows import VALUE_RANK, identity, is_number
from .tables import is_array, is_pandas

if TYPE_CHECKING:
    from .records import Where
    from .tracer import Tracer

_LARGEST, _SMALLEST = ("max", "amax", "nanmax", "maximum"), ("min", "amin", "nanmin", "minimum")
_EXTREMES = (*_LARGEST, *_SMALLEST)
_INDICES = ("argmax", "nanargmax", "idxmax", "index")
_OF_A_ROW = ("max", "amax", "argmax")
_SUMS, _MEANS = ("sum", "fsum", "nansum"), ("mean", "fmean", "average", "nanmean")
_DOTS = ("dot", "inner", "vdot", "matmul")
_ITERATING = ("enumerate", "zip", "list", "tuple", "sorted", "reversed", "iter", "map")
_SAME = (
    *("float", "float32", "float64", "item", "copy", "deepcopy", "array", "asarray", "astype"),
    *("squeeze", "flatten", "ravel", "tolist", "to_numpy", "where", "nan_to_num", "fromiter"),
    *("round", "clip", "int", "to_int", "to_float"),
)
_ARITHMETIC = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"}
_RANDOM = ("random", "rand", "uniform", "random_sample", "randn", "randint", "normal")
DRAWS = (*_RANDOM, "binomial")
_FROM_DICTS = ("get", "setdefault", "values", "items")
FOLLOWED = {
    *(*_LARGEST, *_SMALLEST, *_INDICES, *_SUMS, *_MEANS, *_DOTS, *_ITERATING, *_SAME, *_ARITHMETIC),
    *(*DRAWS, *_FROM_DICTS, "append", "sort", "choice", "choices"),
}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_LONGEST_SUM = 10_000  # the rewards of one episode, which Monte Carlo adds up
_ROUNDING = 0.01  # a number that round() or clip() changes by less is still the same one
_MOST_ITEMS = 2_000  # of a whole dict that is searched for one state's entries
# A random number is compared with ε, which a faulty schedule may take a little outside 0 to 1.
_LEAST_THRESHOLD, _GREATEST_THRESHOLD = -1, 2


class Calls:
    def __init__(self, tracer: Tracer) -> None:
        self.tracer, self.shadows = tracer, tracer.shadows
        self.drawn: object = None  # the latest random number

    def call(self, function: Callable[..., Any], where: Where, /, *args: Any, **named: Any) -> Any:
        shadows, name = self.shadows, getattr(function, "__name__", "")
        receiver = getattr(function, "__self__", None)
        code = getattr(function, "__code__", None)
        if code and self.tracer.recorder.runs.sources.file_of(code):  # followed from the inside
            return function(*args, **named)
        if name in _RANDOM:
            self.drawn = function(*args, **named)
            return self.drawn
        if name == "binomial" and len(args) == 2 and all(map(is_number, args)):
            result = function(*args, **named)
            is_below = bool(is_number(result) and result)
            self.tracer.recorder.draws.append(Draw(float(args[1]), is_below, where))
            return result
        if name in _OF_A_ROW and not named and len(args) + _holds_data(receiver) == 1:
            row = args[0] if args else receiver
            if self.shadows.is_row_of_values(row):
                return self._picked_from_row(name, row, function(*args), where)
        if isinstance(receiver, dict) and name in _FROM_DICTS:
            return self._from_dict(receiver, name, function(*args, **named), args, where)
        if name == "append" and identity(receiver) in shadows.places and len(args) == 1:
            table, key, _, _ = shadows.place_of(receiver)
            self.tracer.recorder.added_return(table, key, shadows.terms_of(args[0]), where)
        is_builtin = getattr(function, "__module__", "") == "builtins" and not _holds_data(receiver)
        if is_builtin and name in (*_ITERATING, "max", "min", "sum"):
            args = tuple(self._iterable(argument, name, where) for argument in args)
        result = function(*args, **named)
        operands = [receiver, *args] if _holds_data(receiver) else list(args)
        if not operands or result is None or name in _ITERATING:
            return result
        return self._followed(name, operands, named, result, where)

    def compare(self, symbol: str, left: Any, right: Any, where: Where) -> Any:
        result = _COMPARISONS[symbol](left, right)
        if left is self.drawn or right is self.drawn:
            threshold = right if left is self.drawn else left
            # Small integers are shared, so one of them may only happen to be the drawn object.
            is_sure = isinstance(self.drawn, float) or isinstance(threshold, float)
            are_numbers = is_number(threshold) and is_number(self.drawn)
            if is_sure and are_numbers and _LEAST_THRESHOLD <= threshold <= _GREATEST_THRESHOLD:
                draw = Draw(float(threshold), bool(self.drawn < threshold), where)
                self.tracer.recorder.draws.append(draw)
            if not isinstance(self.drawn, float):
                self.drawn = None
        return result

    def iterable(self, thing: Any, where: Where) -> Any:
        """Returns what to loop over in place of `thing`."""
        items = None if isinstance(thing, dict) else self.shadows.items_of(thing, where)
        return thing if items is None else items

    def same_items(self, source: Any, result: Any, where: Where) -> Any:
        """`result` is a copy or another view of `source`, perhaps with some entries masked."""
        shadows = self.shadows
        if result is source:
            return result
        if is_number(source):
            is_same = is_number(result) and abs(result - source) < _ROUNDING
            return shadows.followed(result, shadows.terms_of(source)) if is_same else result
        items = self._short_row(source, where)
        if not items or not any(map(shadows.terms_of, items)):
            return result
        if is_number(result) and len(items) == 1:
            return shadows.followed(result, shadows.terms_of(items[0]))
        if isinstance(result, list) and len(result) == len(items):
            return [shadows.followed(new, shadows.terms_of(old)) for new, old in zip(result, items)]
        if (is_array(result) or is_pandas(result)) and result.shape == (len(items),):
            shadows.vectors[identity(result)] = result, items
        return result

    def _picked_from_row(self, name: str, row: Any, result: Any, where: Where) -> Any:
        """The commonest calls need one term, so the row's other entries are not followed."""
        table, state, _, _ = self.shadows.place_of(row)
        if name == "argmax":
            term = Term(BEST_INDEX, result, where, VALUE_RANK - 1, table, (*state, 0))
        else:
            values = list(row)
            action = values.index(result) if result in values else 0  # NaN equals nothing
            term = Term(BEST, result, where, VALUE_RANK, table, (*state, action))
        return self.shadows.followed(result, {term: 1.0})

    def _short_row(self, thing: Any, where: Where) -> list[Any] | None:
        is_sized = isinstance(thing, (list, tuple, dict, deque)) or getattr(thing, "ndim", 0) == 1
        is_short = is_sized and len(thing) <= _LONGEST_SUM
        return self.shadows.numbers_in(thing, where) if is_short else None

    def _iterable(self, thing: Any, name: str, where: Where) -> Any:
        if isinstance(thing, (GeneratorType, map)) and name not in _ITERATING:
            return list(thing)
        return self.iterable(thing, where)

    def _from_dict(self, holder: Any, name: str, result: Any, args: Any, where: Where) -> Any:
        tracer, shadows = self.tracer, self.shadows
        if name in ("get", "setdefault"):
            if args[0] in holder or is_number(result):
                return tracer.as_read(holder, args[0], result, where)
            return result
        if identity(holder) not in shadows.places or len(holder) > _MOST_ITEMS:
            return result
        table, key, _, _ = shadows.place_of(holder)
        if not (table.holds_values or key):
            return result
        values = [tracer.as_read(holder, label, value, where) for label, value in holder.items()]
        return values if name == "values" else list(zip(holder, values))

    def _followed(
        self, name: str, operands: list[Any], named: dict[str, Any], result: Any, where: Where
    ) -> Any:
        shadows, first = self.shadows, operands[0]
        if name == "sort" and is_array(result) and result.ndim == 1:
            in_order = sorted(shadows.numbers_in(first, where) or result)
            shadows.vectors[identity(result)] = result, in_order
        if name in ("choice", "choices"):
            return self._sampled(first, result, where)
        if name in _SAME:
            source = operands[1] if name == "where" and operands[1:] else first
            return self.same_items(source, result, where)
        is_arithmetic = name in _ARITHMETIC and len(operands) == 2 and not named
        if is_arithmetic and all(is_number(operand) or is_array(operand) for operand in operands):
            return self.tracer.compute(_ARITHMETIC[name], first, operands[1], where)
        if not is_number(result):
            return result
        if name in _EXTREMES and len(operands) == 1 and is_number(first):
            return self.same_items(first, result, where)
        if name in _LARGEST and getattr(first, "ndim", 0) > 1 and identity(first) in shadows.places:
            table, key, _, _ = shadows.place_of(first)  # more than one state's values
            return shadows.followed(
                result, {Term(BEST, result, where, VALUE_RANK, table, key): 1.0}
            )
        takes_many = name in _EXTREMES and len(operands) > 1 and is_number(first)
        items = operands if takes_many else self._short_row(first, where)
        if name in _INDICES or (name == "max" and (isinstance(first, dict) or "key" in named)):
            return self._index(items, result, where)
        if not items:
            return result
        if name in _EXTREMES:
            return self._extreme(items, result, BEST if name in _LARGEST else WORST, where)
        weights = self._weights(name, operands, named, len(items), where)
        return self.tracer.total(items, result, weights, where) if weights else result

    def _sampled(self, row: Any, result: Any, where: Where) -> Any:
        """`result` is a value that was drawn from `row`, or a list of such values."""
        shadows = self.shadows
        terms = {value: shadows.terms_of(value) for value in shadows.items_of(row, where) or ()}
        if not terms:
            return result
        if type(result) is not list:
            return shadows.followed(result, terms.get(result)) if is_number(result) else result
        return [
            shadows.followed(value, terms.get(value)) if is_number(value) else value
            for value in result
        ]

    def _weights(
        self, name: str, operands: list[Any], named: dict[str, Any], count: int, where: Where
    ) -> list[Any] | None:
        if name in _SUMS:
            return [1.0] * count
        if name in _DOTS and len(operands) == 2:
            return self.shadows.numbers_in(operands[1], where)
        if name in _MEANS:
            given = named.get("weights")
            weights = [1.0] * count if given is None else [float(weight) for weight in given]
            return [weight / sum(weights) for weight in weights]
        return None

    def _extreme(self, items: list[Any], result: Any, kind: str, where: Where) -> Any:
        """The largest or smallest is one of the numbers, and is marked as having been picked."""
        shadows = self.shadows
        is_nan = result != result
        equal = [shadows.terms_of(item) for item in items if is_nan or item == result]
        terms = next(filter(None, equal), None)
        if terms and len(terms) == 1:
            ((term, weight),) = terms.items()
            if term.kind in (ENTRY, BEST, WORST):
                picked = Term(kind, term.value, where, term.rank, term.table, term.key, term.inner)
                terms = {picked: weight}
        return shadows.followed(result, terms)

    def _index(self, items: list[Any] | None, result: Any, where: Where) -> Any:
        """`result` is the place of the best of `items`, and is marked as such."""
        if not items or any(item is result for item in items):
            return result
        terms = self.shadows.terms_of(items[0])
        if not terms:
            return result
        first = next(iter(terms))
        index = Term(BEST_INDEX, result, where, first.rank - 1, first.table, first.key)
        return self.shadows.followed(result, {index: 1.0})


def _holds_data(receiver: Any) -> bool:
    if receiver is None or isinstance(receiver, ModuleType):
        return False
    is_numpy = hasattr(receiver, "dtype") and not isinstance(receiver, type)
    return is_numpy or isinstance(receiver, list)
