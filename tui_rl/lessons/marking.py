"""Marks an answer, and picks the feedback that fits it."""

import re
from typing import NamedTuple

Words = tuple[tuple[str, bool], ...]  # pieces of text, and whether each is a measured figure


class Grade(NamedTuple):
    right: bool
    feedback: Words = ()


class Key(NamedTuple):
    """A question's answer, and what to say about each likely one."""

    kind: str
    answer: float  # for a choice, its index
    shown: str
    within: float | None
    slack: float  # from working with the rounded numbers on the screen
    wrong: tuple[tuple[float, Words], ...]
    hint: Words
    explain: Words

    def mark(self, given: float, typed: str = "") -> Grade:
        tolerance = self._tolerance(typed) if self.kind == "number" else 0
        nearest = min([(self.answer, None), *self.wrong], key=lambda known: abs(known[0] - given))
        is_close = abs(given - self.answer) <= tolerance
        if is_close and (
            nearest[1] is None
            or self.within is not None
            or abs(nearest[0] - self.answer) <= self.slack
        ):
            return Grade(True)
        if is_close:
            return Grade(False, (("That also fits a wrong method. Give one more decimal.", False),))
        if nearest[1] and abs(nearest[0] - given) <= tolerance:
            return Grade(False, nearest[1])
        if self.kind == "number" and abs(given + self.answer) <= tolerance:
            return Grade(False, (("The size is right, but check the sign.", False),))
        return Grade(False, self.hint)

    def _tolerance(self, typed: str) -> float:
        """Rounding is fine, so long as it keeps the answer to within a twentieth."""
        if self.within is not None:
            return self.within + 1e-9
        decimals = len(found[1]) if (found := re.search(r"[.,](\d*)", typed)) else 0
        return (
            min(0.5 * 10.0**-decimals, abs(self.answer) / 20)
            + min(self.slack, abs(self.answer) / 50)
            + 1e-9
        )
