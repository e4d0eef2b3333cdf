"""Does it explore as often and as evenly as it should, and is it greedy otherwise?"""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any, Iterator

from .choices import (
    HIGH_EPSILON,
    UNLIKELY,
    USUAL_EPSILON,
    Choice,
    Policy,
    are_greedy,
    first_best,
    is_unlikely,
)
from .evidence import LEAST_CHOICES, MOSTLY, OFTEN, TOLERANCE, Departure, is_among, share_of

if TYPE_CHECKING:
    from ..record.records import Row, Where
    from .reading import Reading

DEVIATIONS = 6  # standard deviations: chance strays this far once in a billion runs
MANY_CHOICES = 3 * LEAST_CHOICES  # to estimate a share, and not only to see that it is not 1
LEAST_DEVIATION = 0.5  # choices. It is added, since a count is whole and ε may be 0
LEAST_RISING = 3  # different chances. Two may be a switch between training and testing
_EVENLY = "any action, with equal chances"


def wrong_exploring(reading: Reading, policy: Policy) -> Iterator[Departure]:
    if policy.test:
        yield from _wrong_rate(policy, policy.test)
        yield from _uneven(policy, policy.test)
    elif policy.place:
        yield from _no_greedy_branch(policy, policy.place)
    else:
        yield from _no_test(reading, policy)


def _wrong_rate(policy: Policy, test: Where) -> Iterator[Departure]:
    chances = list(policy.chances.values())
    first, last = chances[0], chances[-1]
    explored = len(policy.exploring)
    is_gradual = chances == sorted(chances) and len(set(chances)) >= LEAST_RISING
    is_rising = is_gradual and last > first + TOLERANCE
    if policy.epsilons:
        is_opposite = first > HIGH_EPSILON and is_among(1 - first, policy.epsilons)
    else:  # it explores whenever the draw is above a small threshold that never changes
        is_fixed_and_high = len(set(chances)) == 1 and 1 - USUAL_EPSILON <= first < 1
        is_opposite = is_fixed_and_high and not policy.explores_below
    chances = [min(1.0, max(0.0, chance)) for chance in chances]
    deviation = sum(chance * (1 - chance) for chance in chances) ** 0.5
    if is_rising:
        textbook = "explore with chance ε, which may fall"
        theirs = f"the chance of exploring rises from {first:.3g} to {last:.3g}"
    elif is_opposite and not is_among(first, policy.epsilons):
        textbook = f"explore with chance ε = {1 - first:.3g}"
        theirs = f"it explores with chance 1 - ε = {first:.3g}"
    elif abs(explored - sum(chances)) > DEVIATIONS * (deviation + LEAST_DEVIATION):
        textbook = f"explore in about {sum(chances):,.0f} of {len(chances):,} choices"
        theirs = f"it explored in {explored:,} of them"
    else:
        return
    yield Departure("exploration-rate", test, textbook=textbook, theirs=theirs)


def _uneven(policy: Policy, test: Where) -> Iterator[Departure]:
    exploring = policy.exploring
    tied = [choice for choice in exploring if len(_tied(choice.rows[0], choice.action)) > 1]
    if len(tied) >= LEAST_CHOICES and all(map(_is_first_of_tied, tied)):
        theirs = f"the first of the tied actions, in all {len(tied)} cases"
        yield Departure("explores-by-value", test, (), tied[0].step, _EVENLY, theirs)
        return
    actions = policy.choices[0].whole_rows[0]
    picked = {choice.action for choice in exploring}
    unpicked = [action for action in actions if action not in picked]
    # With an action mask some actions are seldom on offer, so another may never have been.
    counts = Counter(choice.action for choice in exploring).values()
    is_masked = min(counts, default=0) * len(counts) < OFTEN * len(exploring)
    if not unpicked or is_masked:
        return
    action, rows = unpicked[0], [choice.whole_rows[0] for choice in exploring]
    tries = sum(action in row and action != first_best(row) for row in rows)
    is_allowed = len(unpicked) == 1 or any(choice.action == action for choice in policy.choices)
    if is_allowed and is_unlikely(len(actions), tries):
        theirs = f"never action {action}, in {len(exploring):,} exploring choices"
        yield Departure("explores-some-actions", test, textbook=_EVENLY, theirs=theirs)


def _tied(row: Row, action: Any) -> list[Any]:
    return [other for other in row if row[other] == row[action]]


def _is_first_of_tied(choice: Choice) -> bool:
    return any(choice.action == _tied(row, choice.action)[0] for row in choice.rows)


def _no_greedy_branch(policy: Policy, test: Where) -> Iterator[Departure]:
    """A draw is compared with ε, but it does not part greedy choices from random ones."""
    all_below, all_above = policy.branches(test)
    below = [choice for choice in all_below if choice.is_telling]
    above = [choice for choice in all_above if choice.is_telling]
    greedy_above = share_of(choice.is_greedy for choice in above)
    greedy_below = share_of(choice.is_greedy for choice in below)
    may_be_greedy_below = len(below) >= LEAST_CHOICES and greedy_below >= MOSTLY
    if are_greedy(below) and are_greedy(above):
        theirs = f"all {len(below + above):,} choices were greedy"
        yield Departure("never-explores", test, theirs=theirs)
    elif len(above) >= MANY_CHOICES and greedy_above < MOSTLY and not may_be_greedy_below:
        first = next(choice for choice in above if not choice.is_greedy)
        values = ", ".join(f"{value:.3g}" for value in first.whole_rows[0].values())
        textbook = "the best action, when the draw is above ε"
        theirs = f"action {first.action}, although the values were {values}. "
        theirs += f"Only {greedy_above:.0%} of such choices were greedy"
        yield Departure("not-greedy", test, (), first.step, textbook, theirs)
    elif (
        len(all_below) > MANY_CHOICES
        and not all_above
        and max(policy.chances.values()) < HIGH_EPSILON
    ):
        theirs = "the draw was below ε every time"
        yield Departure("exploration-rate", test, textbook="a draw from 0 to 1", theirs=theirs)


def _no_test(reading: Reading, policy: Policy) -> Iterator[Departure]:
    owner = reading.run.owner
    names = [name for name in owner.settings if owner.nearby.get(name) in policy.epsilons]
    latest = [getattr(owner.agent, name, owner.nearby[name]) for name in names]
    epsilon = min((value for value in latest if isinstance(value, float)), default=0.0)
    telling = [choice for choice in policy.choices if choice.is_telling]
    if not 0 < epsilon <= HIGH_EPSILON or not all(choice.is_greedy for choice in telling):
        return
    # At least half of all exploring choices are not greedy. Only a name says that this number is
    # ε, so it takes twice the evidence.
    if (1 - epsilon / 2) ** len(telling) < UNLIKELY**2:
        where = reading.moves[telling[0].step].step.where if reading.moves else None
        textbook = f"explore with chance ε = {epsilon:g}"
        theirs = f"all {len(telling):,} choices were greedy"
        yield Departure("never-explores", where, textbook=textbook, theirs=theirs)
