"""Finds their Q table, whatever it is called and however it is stored, and notices its changes."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from tui_rl.arrays import Array
from tui_rl.check.trace import SHARED_ROWS, Where, Write

Size = tuple[int, int]  # states, actions
AT_ONCE = 24  # this many cells changing together cannot be told apart as updates


def as_array(table: Any, size: Size) -> Array | None:
    """[state, action], or None if it is no such table."""
    states, actions = size
    try:
        if isinstance(table, dict):
            return _from_dict(table, size)
        if (
            isinstance(table, list)
            and len(table) in size
            and isinstance(table[0], list | np.ndarray)
        ):
            table = np.array(table, float)
        if not isinstance(table, np.ndarray) or table.dtype.kind not in "fiu" or table.ndim < 2:
            return None
        if table.shape == (actions, states) != size:
            return table.T
        if table.ndim == 3 and table.size == states * actions and table.shape[2] == actions:
            return table.reshape(size)
        return (
            table[:, :actions]
            if table.ndim == 2 and len(table) == states and table.shape[1] >= actions
            else None
        )
    except (TypeError, ValueError, IndexError, KeyError):
        return None


def _from_dict(table: dict[Any, Any], size: Size) -> Array:
    factory = getattr(table, "default_factory", None)
    array = np.zeros(size)
    if factory and not isinstance(blank := factory(), dict):
        array[:] = blank
    for key, value in table.items():
        if isinstance(value, dict):
            array[key, list(value)] = list(value.values())
        else:
            array[key] = value
    return array


def _has_shared_rows(table: Any) -> bool:
    """As `[[0] * 4] * 144` has."""
    rows = (
        list(table.values())
        if isinstance(table, dict)
        else table
        if isinstance(table, list)
        else []
    )
    return len(rows) > 1 and rows[0] is rows[1] and isinstance(rows[0], list | dict | np.ndarray)


class Watched:
    """One thing that may be the Q table."""

    def __init__(self, name: str, fetch: Callable[[], Any], size: Size, first: Array) -> None:
        self.name, self.fetch, self.size = name, fetch, size
        self.first, self.kind = (
            first.astype(float) + 0.0,
            SHARED_ROWS if _has_shared_rows(fetch()) else first.dtype.name,
        )
        self.writes: list[Write] = []
        self.lines: set[Where | None] = set()  # that have written to it
        self.unchanged: list[int] = []
        self._last, self._bytes = self.first, first.tobytes()
        self._lists: list[list[float]] = []

    def restart(self) -> None:
        self.changes()
        self.first = self._last

    def changes(self) -> list[tuple[int, int, float, float]]:
        table = self.fetch()
        if isinstance(table, list) and table and isinstance(table[0], list):
            with suppress(ValueError, TypeError):  # comparing lists is much quicker than converting
                if table == self._lists:
                    return []
                self._lists = list(map(list, table))
        now = as_array(table, self.size)
        if now is None or (content := now.tobytes()) == self._bytes:
            return []
        last, now = self._last, now.astype(float) + 0.0  # -0.0 becomes 0.0
        self._last, self._bytes = now, content
        cells = (now.view(np.int64) != last.view(np.int64)).ravel().nonzero()[0].tolist()
        return [(*divmod(cell, self.size[1]), last.item(cell), now.item(cell)) for cell in cells]

    @contextmanager
    def row_kept(self, state: int) -> Iterator[None]:
        """Puts the row back afterwards, since their next run may begin from this table."""
        self.changes()
        row = self._last[state].tolist()
        try:
            yield
        finally:
            set_row(self.fetch(), self.size, state, row)

    def is_fresh(self, changed: int) -> bool:
        """Did that many changes at once put it back as it began, or draw it anew?"""
        return changed > self.first.size / 2 or (
            changed > 1 and np.array_equal(self._last, self.first)
        )

    @property
    def is_ruined(self) -> bool:
        """Has it shown all that it can, by sharing its rows or by growing without bound?"""
        shown = self.writes[-1].new if self.writes else 0
        return (self.kind == SHARED_ROWS and len(self.writes) > 50) or 1e30 < abs(shown) < np.inf

    @property
    def likelihood(self) -> tuple[bool, bool, int]:
        """Visit counters and tables of probabilities have the same shape as Q."""
        counts = all(write.new - write.old == 1 for write in self.writes)
        named = self.name.lower().startswith(("q", "_q")) or "value" in self.name.lower()
        return not counts, named, sum(write.new < 0 for write in self.writes)


def tables_in(scope: Callable[[], Mapping[str, Any]], size: Size) -> Iterator[Watched]:
    for name, value in list(scope().items()):
        if not name.startswith("__") and (first := as_array(value, size)) is not None:
            yield Watched(name, partial(_look_up, scope, name), size, first)


def _look_up(scope: Callable[[], Mapping[str, Any]], name: str) -> Any:
    return scope().get(name)


def set_row(table: Any, size: Size, state: int, values: list[float]) -> None:
    for action, value in enumerate(values):
        if isinstance(table, np.ndarray) and (view := as_array(table, size)) is not None:
            view[state, action] = value
        elif isinstance(table, dict) and isinstance(next(iter(table)), tuple):
            table[state, action] = value
        elif len(table) == size[1] and isinstance(table, list):
            table[action][state] = value
        else:
            table[state][action] = value


def whole_updates(writes: list[Write]) -> list[Write]:
    """Some make each update in two statements, such as `Q *= 1 - α` and then `Q += α * target`."""
    merged = writes[:1]
    for before, write in pairwise(writes):
        if write[:3] == before[:3] and write.where != before.where:
            merged[-1] = write._replace(old=merged[-1].old, numbers=before.numbers | write.numbers)
        else:
            merged.append(write)
    return merged if len(merged) < 0.8 * len(writes) else writes
