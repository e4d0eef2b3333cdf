"""Marks an answer, and picks the feedback that fits it."""

import re
from typing import NamedTuple

from tui_rl.lessons.text import Text, paragraph

_FLOAT_ERROR = 1e-9


class Grade(NamedTuple):
    right: bool
    feedback: Text = ()


class Key(NamedTuple):
    """A question's answer, and what to say about each likely one."""

    kind: str
    answer: float  # for a choice it is the index, and for driving the least return
    shown: str  # the answer as it is written
    within: float | None
    slack: float  # from working with the rounded numbers on the screen
    wrong: tuple[tuple[float, Text], ...]  # likely wrong answers, each with its feedback
    hint: Text
    explain: Text

    @property
    def sentence(self) -> str:
        """The answer, as a whole sentence."""
        if self.kind == "text":
            return "This question has no single right answer."
        if self.kind == "choice":
            full_stop = "" if self.shown.endswith((".", "?", "!")) else "."
            return f"The answer is: {self.shown}{full_stop}"
        if self.kind == "move":
            return f"The answer is to move {self.shown}."
        if self.kind == "drive" and not self.shown:
            return "The aim was to finish an episode."
        if self.kind == "drive":
            return f"The aim was a return of {self.shown} or more."
        return f"The answer is {self.shown}."

    def mark(self, given: float, typed: str = "") -> Grade:
        """`typed` is a number as it was written, which tells how far it was rounded."""
        if self.kind in ("drive", "text") and given >= self.answer - _FLOAT_ERROR:
            return Grade(True)
        nearest, feedback = min(
            [(self.answer, None), *self.wrong], key=lambda known: abs(known[0] - given)
        )
        if self.fits(given, typed, self.answer):
            is_unambiguous = feedback is None or abs(nearest - self.answer) <= self.slack
            if is_unambiguous or self.within is not None:
                return Grade(True)
            return Grade(False, paragraph("That also fits a wrong method. Give one more decimal."))
        if feedback and self.fits(given, typed, nearest):
            return Grade(False, feedback)
        if self.kind == "number" and self.fits(given, typed, -self.answer):
            return Grade(False, paragraph("The size is right, but check the sign."))
        return Grade(False, self.hint)

    def fits(self, given: float, typed: str, value: float) -> bool:
        """Could the answer be this value, rounded?"""
        tolerance = self._tolerance(typed) if self.kind == "number" else _FLOAT_ERROR
        return abs(given - value) <= tolerance

    def _tolerance(self, typed: str) -> float:
        """Rounding is fine, so long as it keeps the answer to within a twentieth."""
        if self.within is not None:
            return self.within + _FLOAT_ERROR
        fraction = re.search(r"[.,](\d*)", typed)
        decimals = len(fraction[1]) if fraction else 0
        own_rounding = min(0.5 * 10.0**-decimals, abs(self.answer) / 20)
        screen_rounding = min(self.slack, abs(self.answer) / 50)
        return own_rounding + screen_rounding + _FLOAT_ERROR
