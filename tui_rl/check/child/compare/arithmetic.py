"""Are the weights in the formula the textbook's: α for the target, and powers of γ within it?"""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, Iterator

from ..names import EXPECTATION, is_n_step
from .evidence import (
    NOW_AND_THEN,
    TOLERANCE,
    USUALLY,
    Departure,
    at_update,
    by_kind,
    is_among,
    is_close,
    is_enough,
)
from .rules import minimises
from .sums import wrong_sum

if TYPE_CHECKING:
    from .program import Program
    from .reading import Reading
    from .updates import Update

WRONG_OPERATOR = "wrong-operator"
# In an n-step method, these may show only at the end of an episode.
_SHARES = {"window-not-cleared": 0.0, "missing-reward": NOW_AND_THEN, "gamma-power": NOW_AND_THEN}


class Arithmetic:
    def __init__(self, reading: Reading, program: Program) -> None:
        self.reading, self.program = reading, program
        self.alphas, self.gammas = reading.setting("alpha"), reading.setting("gamma")
        self.may_negate = program.has_two_players or minimises(reading)
        self.scale: float | None = None  # by which it multiplies rewards, as it may

    def departures(self) -> Iterator[Departure]:
        """Each place that updates is judged by itself."""
        reading, places = self.reading, defaultdict(list)
        for update in reading.updates:
            # Where it reads the entry that it writes, the two weights cannot be told apart.
            is_self_read = update.read_key == update.key and update.has_step and reading.ahead
            if update.is_readable and not is_self_read:
                places[update.write.where].append(update)
        for updates in places.values():
            for kind, cases in by_kind(updates, self._fault).items():
                share = _SHARES.get(kind, USUALLY) if reading.n > 1 else USUALLY
                if kind == "updates-next-state":  # it is shown at the step of its reward
                    cases = [update.at_step(update.step - reading.offset) for update in cases]
                if is_enough(len(cases), len(updates), share):
                    yield at_update(kind, cases)
        if self.scale is not None:
            reading.notes.append(f"It multiplies rewards by {self.scale:.3g} before it learns.")

    def _fault(self, update: Update) -> str:
        return self._wrong_operator(update) or wrong_sum(self.reading, update)

    def _wrong_operator(self, update: Update) -> str:
        reading = self.reading
        subtracts_other = update.is_traced and not reading.has_traces
        # With two players, the next state is the opponent's, and its value counts against.
        subtracts_future = update.discount < 0 and not self.program.has_two_players
        if update.has_product or update.alpha <= 0 or subtracts_other or subtracts_future:
            return WRONG_OPERATOR
        is_amplified = update.discount > 1 + TOLERANCE and reading.reads != EXPECTATION
        if not update.rewards:
            if self._discounts_once(update):
                return "gamma-power"
            is_wrong = update.reads and (is_amplified or self._is_bracket(update))
            return WRONG_OPERATOR if is_wrong else ""
        scale = update.rewards[min(update.rewards)] / update.alpha
        if is_close(scale, 1) or (reading.n > 1 and update.has_constant):
            return WRONG_OPERATOR if is_amplified and reading.n == 1 else ""
        if reading.n > 1:
            return "missing-reward" if reading.offset == -1 else "reward-discount"
        if reading.offset:
            return "sum-overwritten"
        if scale < 0:
            return "" if self.may_negate else WRONG_OPERATOR
        if self._is_bracket(update) or not self._is_scaling_meant(update, scale):
            return WRONG_OPERATOR
        self.scale = self.scale or scale
        return ""

    def _discounts_once(self, update: Update) -> bool:
        """Where its rewards cannot be seen, is a state n steps ahead discounted by γ alone?"""
        reading = self.reading
        is_long = reading.window > 1 and is_n_step(reading.run.owner.name)
        gammas = [value for value in self.gammas if 0 < value < 1]
        return is_long and not reading.has_rewards and is_among(update.discount, gammas)

    def _is_bracket(self, update: Update) -> bool:
        """A misplaced bracket shows as a weight of αγ, whatever α and γ are called."""
        fractions = [value for value in self.reading.run.owner.nearby.values() if 0 < value < 1]
        if is_among(update.alpha, fractions) or self.reading.updates[-1].alpha != update.alpha:
            fractions = []  # α is one of their numbers, or it changes
        alphas = [value for value in self.alphas or fractions if value < 1]
        gammas = [value for value in self.gammas or fractions if value < 1]
        products = [alpha * gamma for alpha in alphas for gamma in gammas]
        if is_close(update.discount, 1) and is_among(update.alpha, products):
            return True
        return not update.kept and is_among(update.discount, products)

    def _is_scaling_meant(self, update: Update, scale: float) -> bool:
        """A reward may be scaled, but a scale of α or γ comes from a misplaced bracket."""
        gammas = self.gammas or [1.0, *self.program.constants]
        if update.reads and not is_among(update.discount, gammas):
            return False
        settings = [value for value in (*self.alphas, *self.gammas) if 0 < value < 1]
        if not is_among(scale, settings) and not is_among(1 / scale, settings):
            return True
        is_rest_right = bool(update.reads and update.kept) and not is_close(update.discount, 1)
        return is_rest_right and not is_among(scale, self.gammas)
