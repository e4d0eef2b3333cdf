"""Reads the numbers that users type, and holds each setting's range."""

import math
import re
from dataclasses import dataclass

from tui_rl.errors import BadInput

_WITH_THOUSANDS_COMMAS = re.compile(r"\d{1,3}(,\d{3})+")


@dataclass(frozen=True)
class Range:
    low: float
    high: float
    whole: bool = False
    infinite_too: bool = False

    def __str__(self) -> str:
        kind = "a whole number" if self.whole else "a number"
        or_infinite = ", or inf" if self.infinite_too else ""
        return f"{kind} from {self.low:,} to {self.high:,}{or_infinite}"

    def read(self, name: str, given: object) -> float:
        """Reads and checks `given`, which is text or a number. `name` is what the user calls it."""
        if isinstance(given, int) and abs(given) > 10**100:  # too long for `str`
            raise BadInput(f"{name} must be {self}.")
        value = self._number(given)
        if self.infinite_too and value == math.inf:
            return value
        if not self.low <= value <= self.high or (self.whole and value != int(value)):
            raise BadInput(f"{name} must be {self}, not {str(given)[:40]!r}.")
        return int(value) if self.whole else float(value)

    def count(self, name: str, given: object) -> int:
        return int(self.read(name, given))

    def _number(self, given: object) -> float:
        """Returns NaN, which is in no range, for anything that is not a number."""
        text = str(given).strip().replace("−", "-").replace("∞", "inf")
        if self.whole and _WITH_THOUSANDS_COMMAS.fullmatch(text):
            text = text.replace(",", "")
        else:
            text = text.replace(",", ".")  # a decimal comma
        try:
            return int(text) if text.isdecimal() else float(text)  # int keeps every digit of a seed
        except ValueError:
            return math.nan


SHARE = Range(0, 1)
ANY_NUMBER = Range(-(10**12), 10**12)
REWARD = Range(-1_000_000, 1_000_000)
LOOKAHEAD = Range(1, 1_000_000, whole=True, infinite_too=True)
MAX_STEPS = Range(1, 1_000_000, whole=True)
EPISODES = Range(1, 10**12, whole=True)
STEP = Range(0, 10**15, whole=True)
FIRST_STEP = Range(1, 10**15, whole=True)
SEED = Range(0, 2**63 - 1, whole=True)
RUNS = Range(1, 10**12, whole=True)
USUAL_RUNS = 100
THREADS = Range(1, 256, whole=True)
