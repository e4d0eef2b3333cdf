"""Judges the policy from the actions that it really took, and the random draws before them."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, Any, Iterator, NamedTuple

from ..record.tables import flat
from .bootstraps import is_best, is_cost
from .evidence import ALWAYS, LEAST_CHOICES, Departure, is_close

if TYPE_CHECKING:
    from ..record.records import Draw, Row, Where
    from .reading import Reading

# A policy that is greedy this rarely is not ε-greedy with ties broken in some odd way.
RARELY_GREEDY = 0.8
# An accusation may rest on something never happening, if it would by chance be this unlikely.
UNLIKELY = 1e-5
_EVENLY = "any action, with equal chances"


class Choice(NamedTuple):
    step: int
    action: Any
    rows: list[Row]  # that it may have been chosen from: before or after an update, or either table
    whole_rows: list[Row]  # with the actions that were never taken there, too
    draws: dict[Where, Draw]

    @property
    def is_greedy(self) -> bool:
        return any(is_best(row, self.action) for row in self.rows)

    @property
    def is_first_best(self) -> bool:
        return any(self.action == max(row, key=row.__getitem__) for row in self.rows)

    @property
    def is_telling(self) -> bool:
        return all(len(set(row.values())) > 1 for row in self.rows)


class Exploring:
    """Finds the test that decides between exploring and being greedy, if there is one."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.choices = _choices(reading)
        self.epsilons = [
            each for each in reading.setting("epsilon", anywhere=True) if 0 <= each <= 1
        ]
        self.test: Where | None = None
        self.exploring: list[Choice] = []
        self.chances: dict[int, float] = {}  # of exploring, by step
        self._explores_below = True
        places = {where for choice in self.choices for where in choice.draws}
        for where in sorted(places):
            below, above = self._branches(where)
            for greedy, other, is_below in ((above, below, True), (below, above, False)):
                if (
                    not self.test
                    and _is_greedy(greedy)
                    and not _is_greedy(other)
                    and (other or self._is_epsilon(where))
                ):
                    self.test, self.exploring, self._explores_below = where, other, is_below
        place = self.test or next(
            (where for where in sorted(places) if self._is_epsilon(where)), None
        )
        if place and not self.test and len(self._branches(place)[1]) < LEAST_CHOICES:
            below = self._branches(place)[0]
            is_likely = below and below[-1].draws[place].threshold > 0.5
            if (
                is_likely and len(below) > LEAST_CHOICES and not _is_greedy(below)
            ):  # ε is still near 1
                self.test, self.exploring = place, below
        for choice in self.choices:
            if place in choice.draws:
                threshold = choice.draws[place].threshold
                self.chances[choice.step] = threshold if self._explores_below else 1 - threshold
        self.place = place

    def departures(self) -> Iterator[Departure]:
        if self.test:
            yield from self._wrong_rate(self.test)
            yield from self._uneven(self.test)
        elif self.place:
            yield from self._no_greedy_branch(self.place)
        else:
            yield from self._no_test()

    @property
    def skips_the_best(self) -> bool | None:
        """Does exploring leave out the greedy action? None if too little was seen."""
        clear = [
            each
            for each in self.exploring
            if all(list(row.values()).count(max(row.values())) == 1 for row in each.whole_rows)
        ]
        if sum(all(is_best(row, each.action) for row in each.whole_rows) for each in clear) >= 3:
            return False
        return (
            True
            if clear and (1 - 1 / len(clear[0].whole_rows[0])) ** len(clear) < UNLIKELY * 10
            else None
        )

    def _branches(self, where: Where) -> tuple[list[Choice], list[Choice]]:
        drawn = [each for each in self.choices if where in each.draws]
        return [each for each in drawn if each.draws[where].is_below], [
            each for each in drawn if not each.draws[where].is_below
        ]

    def _is_epsilon(self, where: Where) -> bool:
        first = next(each.draws[where] for each in self.choices if where in each.draws)
        return any(abs(first.threshold - each) < 0.02 for each in self.epsilons)

    def _wrong_rate(self, test: Where) -> Iterator[Departure]:
        chances = list(self.chances.values())
        first, last, count = chances[0], chances[-1], len(chances)
        is_rising = last > first + 1e-6 and chances == sorted(chances) and len(set(chances)) > 2
        is_opposite = first > 0.5 and any(is_close(1 - first, each) for each in self.epsilons)
        is_meant = any(is_close(first, each) for each in self.epsilons)
        chances = [min(1.0, max(0.0, each)) for each in chances]
        expected = sum(chances)
        spread = sum(each * (1 - each) for each in chances) ** 0.5
        if is_rising:
            theirs = f"the chance of exploring rises from {first:.3g} to {last:.3g}"
            yield Departure(
                "exploration-rate",
                test,
                textbook="explore with chance ε, which may fall",
                theirs=theirs,
            )
        elif is_opposite and not is_meant:
            theirs = f"it explores with chance 1 - ε = {first:.3g}"
            yield Departure(
                "exploration-rate",
                test,
                textbook=f"explore with chance ε = {1 - first:.3g}",
                theirs=theirs,
            )
        elif abs(len(self.exploring) - expected) > 6 * spread + 3:  # six standard deviations
            theirs = f"it explored in {len(self.exploring):,} of {count:,} choices"
            yield Departure(
                "exploration-rate",
                test,
                textbook=f"explore in about {expected:,.0f} of them",
                theirs=theirs,
            )

    def _uneven(self, test: Where) -> Iterator[Departure]:
        def equals(choice: Choice) -> list[Any]:
            row = choice.rows[0]
            return [action for action in row if row[action] == row[choice.action]]

        tied = [each for each in self.exploring if len(equals(each)) > 1]
        if len(tied) >= LEAST_CHOICES and all(
            any(
                each.action == next(at for at in row if row[at] == row[each.action])
                for row in each.rows
            )
            for each in tied
        ):
            theirs = f"the first of the tied actions, in all {len(tied)} cases"
            yield Departure(
                "explores-by-value",
                test,
                step=tied[0].step,
                textbook=_EVENLY,
                theirs=theirs,
            )
            return
        actions = list(self.choices[0].whole_rows[0])
        unpicked = [each for each in actions if each not in {one.action for one in self.exploring}]
        for action in unpicked[:1]:
            rows = [each.whole_rows[0] for each in self.exploring]
            chances = sum(action in row and not _is_first_best(row, action) for row in rows)
            is_allowed = any(each.action == action for each in self.choices) or len(unpicked) == 1
            if is_allowed and (1 - 1 / len(actions)) ** chances < UNLIKELY:
                theirs = f"never action {action}, in {len(self.exploring):,} exploring choices"
                yield Departure("explores-some-actions", test, textbook=_EVENLY, theirs=theirs)

    def _no_greedy_branch(self, test: Where) -> Iterator[Departure]:
        below, above = (
            [each for each in branch if each.is_telling] for branch in self._branches(test)
        )
        if _is_greedy(below) and _is_greedy(above):
            yield Departure(
                "never-explores", test, theirs=f"all {len(below + above):,} choices were greedy"
            )
            return
        shares = [
            sum(each.is_greedy for each in branch) / max(1, len(branch))
            for branch in (below, above)
        ]
        if (
            len(above) >= 3 * LEAST_CHOICES
            and shares[1] < RARELY_GREEDY
            and (shares[0] < RARELY_GREEDY or len(below) < LEAST_CHOICES)
        ):
            first = next(each for each in above if not each.is_greedy)
            values = ", ".join(f"{value:.3g}" for value in first.rows[0].values())
            theirs = f"action {first.action}, although the values were {values}. "
            theirs += f"Only {shares[1]:.0%} of such choices were greedy"
            yield Departure(
                "not-greedy",
                test,
                step=first.step,
                textbook="the best action, when the draw is above ε",
                theirs=theirs,
            )
        elif (
            len(self.choices) > 10 * LEAST_CHOICES
            and not self._branches(test)[1]
            and max(self.chances.values()) < 0.5
        ):
            yield Departure(
                "exploration-rate",
                test,
                textbook="a draw from 0 to 1",
                theirs="the draw was below ε every time",
            )

    def _no_test(self) -> Iterator[Departure]:
        telling = [each for each in self.choices if each.is_telling]
        owner = self.reading.run.owner
        now = [
            getattr(owner.agent, name, value)
            for name, value in owner.nearby.items()
            if value in self.epsilons and name in owner.settings
        ]
        least = min([each for each in now if isinstance(each, float)], default=0.0)
        if (
            0 < least <= 0.5
            and all(each.is_greedy for each in telling)
            and (1 - least / 2) ** len(telling) < UNLIKELY**2
        ):
            where = self.reading.moves[telling[0].step].step.where if self.reading.moves else None
            yield Departure(
                "never-explores",
                where,
                textbook=f"explore with chance ε = {least:g}",
                theirs=f"all {len(telling):,} choices were greedy",
            )


def _is_first_best(row: Row, action: Any) -> bool:
    return bool(action == max(row, key=row.__getitem__))


def _is_greedy(choices: list[Choice]) -> bool:
    """On a table of zeros every action is greedy, but argmax still shows, as always the first."""
    telling = [each for each in choices if each.is_telling]
    if len(telling) >= LEAST_CHOICES:
        return sum(each.is_greedy for each in telling) >= ALWAYS * len(telling)
    return len(choices) >= LEAST_CHOICES and sum(
        each.is_first_best for each in choices
    ) >= ALWAYS * len(choices)


def _choices(reading: Reading) -> list[Choice]:
    split, sign = (
        reading.table.split,
        -1
        if is_cost(reading)
        and any(
            term.kind == "worst" for each in reading.bootstrapping[:9] for term, _ in each.reads
        )
        else 1,
    )
    taken: dict[Any, set[Any]] = defaultdict(set)  # the others may not be allowed there
    by_time = defaultdict(list)
    for update in reading.updates:
        by_time[update.write.after if reading.moves else (update.step or 0) + 1].append(update)
    for step, action in reading.actions.items():
        taken[reading.states.get(step)].add(action)
    choices = []
    for update in reading.direct:
        step = update.step or 0
        state, action = split(update.key)
        move = reading.moves.get(step)
        if move and (reading.states.get(step), reading.actions.get(step)) != reading.pair_of(
            update.key
        ):
            continue
        around = [*by_time[step][:1], *by_time[step + 1][:1]]  # either side of the step
        rows = []
        for each in around:
            found = [
                row for (_, at), row in each.write.rows.items() if at == state and action in row
            ]
            rows += found + (
                [{at: sum(row.get(at, 0.0) for row in found) for at in found[0]}]
                if len(found) > 1
                else []
            )
        legal, whole_rows = taken[flat(state)], rows
        rows = [
            {at: sign * value for at, value in row.items() if flat(at) in legal} for row in rows
        ]
        earlier = (
            by_time[step][0].write.draws
            if not move and by_time[step] and reading.reads == "action"
            else update.write.draws
        )
        draws = move.step.draws if move else earlier
        if (
            rows
            and all(action in row for row in rows)
            and not any(value != value for row in rows for value in row.values())
        ):
            choices.append(
                Choice(step, action, rows, whole_rows, {draw.where: draw for draw in draws})
            )
    return choices
