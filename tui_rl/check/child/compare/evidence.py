"""A difference from the textbook, and how much it takes to report one."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import TYPE_CHECKING, Callable, Iterable, NamedTuple, Sequence, TypeVar

if TYPE_CHECKING:
    from ..record.records import Row, Where
    from .updates import Update

T = TypeVar("T")

# Once or twice can be a first update that was only half traced, or a coincidence of equal values.
LEAST_CASES = 3
# The choices that it takes to tell a greedy policy from a random one: chance does as well once in
# a million tries, even with two actions.
LEAST_CHOICES = 20

# Shares of the cases in which something could have shown.
NOW_AND_THEN = 0.02  # what shows only at a tie, an exploring step or the end of an episode
SOMETIMES = 0.1  # more than those accidents explain
OFTEN = 0.3  # what shows in one of two branches, each taken about half of the time
USUALLY = 0.5  # a slip in a formula, which shows unless the numbers happen to hide it
MOSTLY = 0.8  # a match that should survive a slip at the start or the end of each episode
NEARLY_ALWAYS = 0.9  # an accusation from indirect evidence
ALWAYS = 1 - NOW_AND_THEN

TOLERANCE = 1e-4  # tables and settings may be 32-bit numbers, and δ is a difference of them
NEGLIGIBLE = 1e-12  # what rounding leaves of a number that should be 0
SAMPLE = 400  # updates or steps, to find out what is the same in all of them
DIGITS = 6  # decimals of α or γ. Rounding errors begin after these, even with 32-bit numbers
LONGEST_WINDOW = 64  # the largest n that is looked for


class Departure(NamedTuple):
    kind: str
    where: Where | None
    cases: Sequence[Update] = ()  # the updates that show it
    step: int | None = None  # or else a step that does
    textbook: str = ""
    theirs: str = ""
    episode: int | None = None  # where no single step shows it


def is_close(one: float, other: float) -> bool:
    return abs(one - other) <= TOLERANCE * max(abs(one), abs(other)) + NEGLIGIBLE


def is_among(value: float, others: Iterable[float]) -> bool:
    return any(is_close(value, other) for other in others)


def is_best(row: Row, action: object) -> bool:
    return action in row and is_close(row[action], max(row.values()))


def has_one_best(row: Row) -> bool:
    return list(row.values()).count(max(row.values())) == 1


def is_enough(cases: int, chances: int, share: float = USUALLY) -> bool:
    """Are there enough cases to report, out of the chances that they had to show?"""
    return cases >= LEAST_CASES and cases >= share * chances


def share_of(answers: Iterable[object]) -> float:
    """Returns the share of them that are true, or 0 if there are none."""
    truths = list(map(bool, answers))
    return sum(truths) / max(1, len(truths))


def commonest(values: Iterable[T], default: T) -> T:
    counts = Counter(values)
    return max(counts, key=counts.__getitem__, default=default)


def sample_of(things: list[T]) -> list[T]:
    """Returns about `SAMPLE` of them, evenly spread."""
    return things[:: max(1, len(things) // SAMPLE)]


def by_kind(updates: Iterable[Update], fault: Callable[[Update], str]) -> dict[str, list[Update]]:
    """Groups updates by the kind of their fault, and leaves out those that have none."""
    groups = defaultdict(list)
    for update in updates:
        groups[fault(update)].append(update)
    groups.pop("", None)
    return groups


def at_update(kind: str, cases: list[Update], textbook: str = "", theirs: str = "") -> Departure:
    """Points to the line that stores the new value."""
    return Departure(kind, cases[0].write.where, cases, None, textbook, theirs)


def at_bootstrap(kind: str, cases: list[Update]) -> Departure:
    """Points to the line that reads the next state's value, if there is one."""
    first = cases[0]
    return Departure(kind, first.reads[0][0].where if first.reads else first.write.where, cases)
