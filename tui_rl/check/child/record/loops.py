"""Their loops, which can be ended early as if they had run out."""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING, Any, Iterator

from .tables import is_array

if TYPE_CHECKING:
    from .records import Where

SHORT = 8  # lists of agents and of settings are no longer than this; repetitions are
# Rounds with no step and no update. Listing the states of noughts and crosses takes fewer. Once
# training has been cut short, following the half-learned policy can go on for ever.
IDLE_ROUNDS, IDLE_ROUNDS_AFTER_A_CUT = 400_000, 30_000


_FOR_EVER = itertools.repeat(None)
_COLLECTIONS: tuple[type, ...] = (str, list, tuple, dict, type({}.items()), type({}.values()))
_SIZED = (range, *_COLLECTIONS)
_LISTINGS = (*_COLLECTIONS, enumerate, zip, itertools.product)


class Stuck(BaseException):
    """Their code goes on and on, with no step and no update."""


class Loop:
    __slots__ = (
        "is_listing",
        "is_long",
        "is_stopped",
        "length",
        "round",
        "updates_before",
        "where",
    )

    def __init__(self, items: Any, where: Where, updates_before: int) -> None:
        self.where, self.updates_before = where, updates_before
        self.is_listing = isinstance(items, _LISTINGS)  # of agents or settings, perhaps
        has_end = issubclass(type(items), _SIZED) or is_array(items)
        self.length = len(items) if has_end else None
        self.is_long = self.length is None or self.length > SHORT
        self.round, self.is_stopped = 0, False


class Loops:
    def __init__(self) -> None:
        self.active: list[Loop] = []  # outermost first
        self.rounds = self.updates = 0  # of all loops, so far
        self.patience = self.idle_at = IDLE_ROUNDS

    def over(self, items: Any, where: Where) -> Iterator[Any]:
        loop = Loop(items, where, self.updates)
        self.active.append(loop)
        try:
            for item in items:
                yield item
                self.rounds += 1
                if self.rounds > self.idle_at:
                    self._end_idling(loop, is_while=items is _FOR_EVER)
                if loop.is_stopped:
                    return
                loop.round += 1
        finally:
            self.active.remove(loop)

    def repeat(self, where: Where) -> Iterator[Any]:
        """Gives the rounds of a `while`, whose test is moved into its body."""
        return self.over(_FOR_EVER, where)

    def note_progress(self) -> None:
        self.idle_at = self.rounds + self.patience

    def stop_idle(self) -> None:
        """Stops the long loops in which nothing has been learned."""
        long = [loop for loop in self.active if loop.is_long]
        idle = [loop for loop in long if loop.updates_before == self.updates] or long[-1:]
        for loop in idle:
            loop.is_stopped = True
        self.note_progress()

    def _end_idling(self, loop: Loop, is_while: bool) -> None:
        """A `while` that has used most of the idle rounds is endless, unless a cut made it so."""
        is_before_any_cut = self.patience == IDLE_ROUNDS
        if is_before_any_cut and is_while and loop.round > IDLE_ROUNDS / 2:
            self.note_progress()
            raise Stuck
        self.stop_idle()
