"""A difference from the textbook, and how much it takes to report one."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Iterable, NamedTuple, TypeVar

if TYPE_CHECKING:
    from ..record.records import Where
    from .updates import Update

T = TypeVar("T")

# Once or twice can be a first update that was only half traced, or a coincidence of equal values.
LEAST_CASES = 3
# A mistake in a formula shows nearly every time. One that depends on ties or on exploring shows
# about as often as those happen.
USUALLY, NOW_AND_THEN = 0.5, 0.02
# A claim of "always" allows for the same few accidents as above.
ALWAYS = 0.98
# The choices that it takes to tell a greedy policy from a random one: chance does as well once in
# a million tries, even with two actions.
LEAST_CHOICES = 20
# Tables and settings may be 32-bit numbers, and δ is a difference of them.
TOLERANCE = 1e-4


class Departure(NamedTuple):
    kind: str
    where: Where | None
    update: Update | None = None  # one that shows it
    step: int | None = None  # or else a step that does
    textbook: str = ""
    theirs: str = ""


def is_close(one: float, other: float) -> bool:
    return abs(one - other) <= TOLERANCE * max(abs(one), abs(other)) + 1e-12


def is_enough(cases: int, chances: int, share: float = USUALLY) -> bool:
    return cases >= LEAST_CASES and cases >= share * chances


def commonest(values: Iterable[T], default: T) -> T:
    return next(iter(Counter(values).most_common(1)), (default, 0))[0]


def shown_by(kind: str, updates: list[Update], where: Where | None = None) -> Departure:
    """The first of them whose numbers are not all 0 makes the best example."""
    telling = (each for each in updates if each.has_telling_numbers)
    update = next(telling, updates[0])
    return Departure(kind, where or update.write.where, update)


def at_bootstrap(kind: str, updates: list[Update]) -> Departure:
    found = shown_by(kind, updates)
    reads = found.update.reads if found.update else []
    return found._replace(where=reads[0][0].where) if reads else found
