"""The actions that were really taken, and the random test that decided between them."""

from __future__ import annotations

from collections import defaultdict
from math import isnan
from typing import TYPE_CHECKING, Any, Iterator

from ..names import ACTION
from ..record.records import WORST
from ..record.tables import flat
from .evidence import ALWAYS, LEAST_CASES, LEAST_CHOICES, has_one_best, is_best, share_of
from .rules import minimises, shape_of

if TYPE_CHECKING:
    from ..record.records import Draw, Row, Where
    from .reading import Reading
    from .updates import Update

# An accusation may rest on something never happening, if it would by chance be this unlikely.
UNLIKELY = 1e-5
USUAL_EPSILON = 0.3  # the largest fixed ε that tutorials and courses use
# That exploring skips the best action is no accusation by itself, so it takes less evidence.
FAIRLY_UNLIKELY = 10 * UNLIKELY
HIGH_EPSILON = 0.5  # above it, most choices explore, so a high number may be 1 - ε instead
FIRST_DECAY = 0.02  # how far ε may have fallen from its setting before the first choice is seen


class Choice:
    """An action that was taken, with the rows of values that it may have been chosen from.

    Those are the rows before and after an update, in either of two tables.
    """

    def __init__(self, update: Update, rows: list[Row], whole_rows: list[Row]) -> None:
        self.step, self.action = update.step, update.column
        self.rows = rows
        self.whole_rows = whole_rows  # with the actions that were never taken there, too
        self.draws: dict[Where, Draw] = {}
        self.is_first_best = any(self.action == first_best(row) for row in rows)
        self.is_greedy = self.is_first_best or any(is_best(row, self.action) for row in rows)
        self.is_telling = all(len(set(row.values())) > 1 for row in rows)


class Policy:
    """How a run chose its actions, as far as its choices and its random draws show."""

    def __init__(self, reading: Reading) -> None:
        self.choices = list(_choices(reading))
        self.epsilons = [value for value in reading.setting("epsilon") if 0 <= value <= 1]
        self.test: Where | None = None  # the line whose draw decides whether it explores
        self.exploring: list[Choice] = []
        self.explores_below = True
        self._sees_steps = bool(reading.moves)
        places = sorted({where for choice in self.choices for where in choice.draws})
        self._find_test(places)
        # The test, or else a line where a draw is compared with ε.
        self.place = self.test or next(filter(self._is_epsilon, places), None)
        self.chances: dict[int, float] = {}  # of exploring, by step
        if self.place:
            if not self.test:
                self._accept_while_epsilon_is_high(self.place)
            self._read_chances(self.place)

    def branches(self, where: Where) -> tuple[list[Choice], list[Choice]]:
        """Returns the choices after a draw below the threshold, and those after one above it."""
        drawn = [choice for choice in self.choices if where in choice.draws]
        below = [choice for choice in drawn if choice.draws[where].is_below]
        return below, [choice for choice in drawn if not choice.draws[where].is_below]

    def skips_the_best(self) -> bool | None:
        """Does exploring leave out the greedy action? None if too little was seen."""
        clear = [choice for choice in self.exploring if all(map(has_one_best, choice.whole_rows))]
        if not clear:
            return None
        greedy = sum(
            all(is_best(row, choice.action) for row in choice.whole_rows) for choice in clear
        )
        if greedy >= LEAST_CASES:
            return False
        # The few that look greedy may have been made from an older row.
        actions = len(clear[0].whole_rows[0])
        return True if is_unlikely(actions, len(clear), FAIRLY_UNLIKELY) else None

    def _find_test(self, places: list[Where]) -> None:
        """The test is a draw that is followed by greedy choices on one side of it only."""
        for where in places:
            below, above = self.branches(where)
            for greedy, other in ((above, below), (below, above)):
                if not are_greedy(greedy) or are_greedy(other):
                    continue
                if other or self._is_epsilon(where):
                    self.test = where
                    self.exploring = other
                    self.explores_below = other is below
                    return

    def _accept_while_epsilon_is_high(self, place: Where) -> None:
        """With so few greedy choices, the greedy side cannot show that `place` is the test."""
        below, above = self.branches(place)
        only_explores = len(above) < LEAST_CHOICES < len(below) and not are_greedy(below)
        if only_explores and below[-1].draws[place].threshold > HIGH_EPSILON:
            self.test = place
            self.exploring = below

    def _read_chances(self, place: Where) -> None:
        for choice in self.choices:
            if place in choice.draws:
                threshold = choice.draws[place].threshold
                self.chances[choice.step] = threshold if self.explores_below else 1 - threshold

    def _is_epsilon(self, where: Where) -> bool:
        thresholds = [
            choice.draws[where].threshold for choice in self.choices if where in choice.draws
        ]
        if self.epsilons or not self._sees_steps:
            return any(abs(thresholds[0] - value) < FIRST_DECAY for value in self.epsilons)
        # No name says what ε is. But the environment's draws are not among these, so a small
        # threshold that never changes can hardly be anything else.
        return len(set(thresholds)) == 1 and 0 < thresholds[0] <= USUAL_EPSILON


def first_best(row: Row) -> Any:
    return max(row, key=row.__getitem__)


def is_unlikely(actions: int, tries: int, limit: float = UNLIKELY) -> bool:
    """Is it unlikely that an even choice misses one of the actions in all of these tries?"""
    return (1 - 1 / actions) ** tries < limit


def are_greedy(choices: list[Choice]) -> bool:
    """On a table of zeros every action is greedy, but argmax still shows, as always the first."""
    telling = [choice for choice in choices if choice.is_telling]
    if len(telling) >= LEAST_CHOICES:
        return share_of(choice.is_greedy for choice in telling) >= ALWAYS
    if len(choices) < LEAST_CHOICES:
        return False
    return share_of(choice.is_first_best for choice in choices) >= ALWAYS


def _choices(reading: Reading) -> Iterator[Choice]:
    if reading.is_state_table or reading.has_stacked_tables:
        return
    reads_least = any(shape_of(update) == WORST for update in reading.bootstrapping[:LEAST_CHOICES])
    sign = -1 if reads_least and minimises(reading) else 1
    tried = defaultdict(set)  # the other actions may not be allowed in that state
    for step, action in reading.actions.items():
        tried[reading.states.get(step)].add(action)
    first_at: dict[int, Update] = {}  # the first update after so many steps
    for update in reading.updates:
        first_at.setdefault(update.write.after if reading.moves else update.step + 1, update)
    for update in reading.direct:
        step, move = update.step, reading.moves.get(update.step)
        if (reading.states[step], reading.actions[step]) != (update.state, update.action):
            continue
        around = [first_at[time] for time in (step, step + 1) if time in first_at]
        whole_rows = [row for seen_by in around for row in _rows_seen(seen_by, update)]
        allowed = tried[update.state]
        rows = [_allowed_part(row, allowed, sign) for row in whole_rows]
        if not rows or any(update.column not in row or isnan(sum(row.values())) for row in rows):
            continue
        choice = Choice(update, rows, whole_rows)
        # SARSA draws its action before the update of the step before.
        drawn_before = first_at.get(step, update) if reading.reads == ACTION else update
        draws = move.step.draws if move else drawn_before.write.draws
        choice.draws = {draw.where: draw for draw in draws}
        yield choice


def _allowed_part(row: Row, allowed: set[Any], sign: int) -> Row:
    return {action: sign * value for action, value in row.items() if flat(action) in allowed}


def _rows_seen(seen_by: Update, chosen: Update) -> list[Row]:
    """Returns the chosen state's row in each table, and the sum of them."""
    rows = [row for (_, key), row in seen_by.write.rows.items() if key == chosen.row_key]
    rows = [row for row in rows if chosen.column in row]
    if len(rows) > 1:
        rows.append({action: sum(row.get(action, 0.0) for row in rows) for action in rows[0]})
    return rows
