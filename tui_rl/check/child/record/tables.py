"""Anything that they index, seen as a table of numbers: arrays, lists, dicts and data frames."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from .records import Key, Row, Run, Terms

MOST_ACTIONS = 8  # of a table whose first index is the action. Its states are more than this


def is_array(thing: Any) -> bool:
    return hasattr(thing, "strides") and hasattr(thing, "dtype") and thing.ndim > 0


def is_pandas(thing: Any) -> bool:
    return hasattr(thing, "iloc")


def is_boolean(thing: Any) -> bool:
    """NumPy's True and False are of a type of their own."""
    return "bool" in type(thing).__name__


def flat(thing: Any) -> Any:
    """Returns a state or an action as a plain, immutable value, or as a flat tuple of those."""
    kind = type(thing)
    if kind is int or kind is bool or kind is float or kind is str:
        return thing
    if hasattr(thing, "tolist"):
        if hasattr(kind, "is_integer") and hasattr(kind, "__index__"):
            return int(thing)  # NumPy's own conversion of an integer is ten times slower
        return flat(thing.tolist())
    if isinstance(thing, (tuple, list)):
        parts = [part if type(part) is tuple else (part,) for part in map(flat, thing)]
        joined = sum(parts, ())
        return joined[0] if len(joined) == 1 else joined
    if isinstance(thing, int):
        return int(thing)
    return thing if isinstance(thing, Hashable) else None


class Table:
    """The outermost container. It may turn out to hold values, or to be a mere buffer."""

    def __init__(self, root: Any) -> None:
        self.root = root
        self.holds_values = False
        self.holds_returns = False  # sums or lists of them, to be averaged
        self.stored: dict[Key, tuple[float, Terms | None]] = {}  # while it holds no values
        self.run: Run | None = None
        self.shared_rows: tuple[Key, Key] | None = None  # two keys that lead to one object
        self.first_values: dict[Key, float] = {}  # of the entries that were updated
        self.actions: dict[Any, None] = {}
        self.is_action_first = False  # as in Q[action, state]
        self.has_columns_read = False

    def start_learning(self) -> None:
        root = self.root
        self.holds_values = True
        self.stored.clear()
        if is_array(root) and root.ndim == 2:
            self.is_action_first = self.has_columns_read and root.shape[0] <= MOST_ACTIONS

    def note_first_value(self, key: Key, old: float, is_first_episode: bool) -> None:
        if key in self.first_values:
            return
        if is_first_episode:
            self.first_values[key] = old
            return
        # By now `old` may come from an update that was not traced, so the other entries must tell.
        known = set(self.first_values.values())
        if len(known) == 1:
            self.first_values[key] = known.pop()

    def has_changed(self) -> bool:
        """Does any entry that was updated differ from its first value?"""
        if self.holds_returns:
            return True
        firsts = self.first_values.items()
        return any(self.peek(key) not in (first, None) for key, first in firsts)

    def copy_from(self, other: Table) -> None:
        with suppress(LookupError, TypeError, ValueError):
            for state, row in enumerate(other.root):
                self.root[state][:] = row

    def split(self, key: Key) -> tuple[Key, Any]:
        """Returns the state and the action."""
        return (key[1:], key[0]) if self.is_action_first else (key[:-1], key[-1])

    def peek(self, key: Key) -> Any:
        """What is there, or None. Unlike indexing, it adds nothing to a defaultdict."""
        found = self.root
        try:
            if is_pandas(found):
                return found.loc[key if len(key) > 1 else key[0]]
            if isinstance(found, dict) and len(key) > 1 and key in found:
                return found[key]
            for part in key:
                found = found.get(part) if isinstance(found, dict) else found[part]
        except (LookupError, TypeError, ValueError):
            return None
        return found

    def row(self, state: Key) -> Row:
        values = self._row(state).items()
        return {
            action: float(value) for action, value in values if isinstance(value, (float, Real))
        }

    def _row(self, state: Key) -> Row:
        if self.is_action_first:
            return dict(enumerate(self.root[(slice(None), *state)].tolist()))
        found: Any = self.peek(state) if state else None
        if is_array(found):
            return dict(enumerate(found.tolist()))
        if isinstance(found, list):
            return dict(enumerate(found))
        if isinstance(found, dict) or is_pandas(found):
            return dict(found.items())
        if not state or not isinstance(self.root, dict) or found is not None:
            return {}
        # Keyed by (state, action). An entry that is not there yet has the usual first value.
        usual = next(iter(self.first_values.values()), 0.0)
        return {action: self.root.get((*state, action), usual) for action in self.actions}


class Place(NamedTuple):
    """A part of a table. Its item i has the key `before + (labels[i],) + after`."""

    table: Table
    before: Key = ()
    after: Key = ()
    labels: list[Any] | None = None  # None if they are 0, 1, 2...


def find(place: Place, holder: Any, index: Any, result: Any) -> Key | Place | None:
    """Returns the key of a number, or the place of a container, that `holder[index]` gave."""
    table, before, after, labels = place
    is_part = isinstance(result, (list, dict)) or getattr(result, "ndim", 0) > 0
    if isinstance(holder, dict):
        if is_part:
            return Place(table, (*before, index))
        return (*before, *index) if isinstance(index, tuple) and not before else (*before, index)
    if isinstance(holder, list):
        if isinstance(index, slice):
            return Place(table, before, (), list(range(len(holder)))[index])
        key = (*before, labels[index] if labels else int(index) % len(holder))
        return Place(table, key) if is_part else key
    parts = index if isinstance(index, tuple) else (index,)
    if not is_array(holder):
        return _find_in_pandas(place, holder, parts, result)
    if not is_part:
        if labels:
            return (*before, labels[parts[0]], *after)
        return (*before, *[int(part) % size for part, size in zip(parts, holder.shape)], *after)
    return _find_in_array(place, holder, parts, result)


def _find_in_array(place: Place, holder: Any, parts: Key, result: Any) -> Place | None:
    table, before, after, labels = place
    open_axes = [axis for axis, part in enumerate(parts) if not _is_integer(part)]
    while parts and _is_everything(parts[-1]):  # Q[s, :] is the same as Q[s]
        parts = parts[:-1]
        open_axes.pop()
    if not open_axes:
        return Place(table, (*before, *map(int, parts)), after, None if parts else labels)
    if len(open_axes) > 1 or result.ndim > 1 or len(parts) != holder.ndim:
        return None
    axis = open_axes[0]
    chosen = parts[axis]
    all_labels = labels or list(range(holder.shape[axis]))
    if isinstance(chosen, slice):
        labels = all_labels[chosen]
    elif len(chosen) == len(all_labels) and all(map(is_boolean, chosen)):
        labels = [label for label, is_chosen in zip(all_labels, chosen) if is_chosen]
    else:
        labels = [all_labels[index] for index in chosen]
    if axis == 0 and len(parts) > 1:
        table.has_columns_read = True
    before = (*before, *map(int, parts[:axis]))
    after = (*map(int, parts[axis + 1 :]), *after)
    return Place(table, before, after, labels)


def _find_in_pandas(place: Place, holder: Any, parts: Key, result: Any) -> Key | Place | None:
    """`holder` is a series, or the `loc`, `iloc`, `at` or `iat` of a series or a frame."""
    data = holder if is_pandas(holder) else getattr(holder, "obj", holder)
    if getattr(holder, "name", "") in ("iloc", "iat") and holder is not data:
        parts = tuple(axis[part] for axis, part in zip(data.axes, parts))
    elif holder is data and data.ndim > 1:
        return None  # a column
    if not is_pandas(result):
        return (*place.before, *parts)
    if result.ndim > 1:
        return None
    return Place(place.table, (*place.before, *parts[: data.ndim - 1]), (), list(result.index))


def _is_integer(part: Any) -> bool:
    return hasattr(part, "__index__") and getattr(part, "ndim", 0) == 0


def _is_everything(part: Any) -> bool:
    return part is Ellipsis or (isinstance(part, slice) and part == slice(None))
