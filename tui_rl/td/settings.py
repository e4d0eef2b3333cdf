"""Every setting, declared once. Options, keys, labels, files and messages are made from this."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple, get_type_hints

from tui_rl.errors import BadInput, unknown
from tui_rl.text import setting as number_text
from tui_rl.values import LOOKAHEAD, REWARD, SHARE, Range

# A setting that is typed as a word is held as a number, so that compiled code can read it.
ONE_OVER_N = -1.0
NO_SOFTMAX = 0.0
RANDOM, FIRST = 0.0, 1.0
REPLACING, ACCUMULATING = 0.0, 1.0


@dataclass(frozen=True)
class Setting:
    symbol: str
    meaning: str
    numbers: Range | None
    usual: tuple[float, ...]  # the values that one key goes through
    words: Mapping[str, float] = field(default_factory=dict)
    for_all: bool = True  # otherwise only for the algorithms that name it

    def read(self, name: str, given: object) -> float:
        """Checks `given`, which is text or a number. `name` is what the user calls it."""
        if isinstance(given, str):
            word = "".join(given.lower().split())
            if word in self.words:
                return self.words[word]
        if self.numbers is None:
            raise unknown(f"value of {name}", str(given), self.words)
        try:
            return self.numbers.read(name, given)
        except BadInput as problem:
            others = "".join(f" It can also be {word}." for word in self.words)
            raise BadInput(f"{problem}{others}") from None

    def shown(self, value: float) -> float | str:
        """Returns the word for that value if there is one, and otherwise the value."""
        for word, number in self.words.items():
            if number == value:
                return word
        return value

    def written(self, value: float) -> str:
        """Writes a value so that `read` takes it back."""
        shown = self.shown(value)
        return shown if isinstance(shown, str) else number_text(shown)


_DECAYS = (0.9, 0.95, 0.98, 0.99, 0.995, 0.999, 1)
_FLOORS = (0, 0.001, 0.01, 0.05, 0.1)
_AMOUNT = Range(0, 1_000_000)


class Settings(NamedTuple):
    """The values for one agent. A world has its own defaults for the first three and `initial`."""

    alpha: Annotated[
        float,
        Setting(
            "α",
            "the learning rate, or 1/n for one over the pair's number of updates",
            SHARE,
            (0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9, 1),
            {"1/n": ONE_OVER_N},
        ),
    ] = 0.1
    gamma: Annotated[
        float, Setting("γ", "the discount", SHARE, (0, 0.5, 0.8, 0.9, 0.95, 0.99, 1))
    ] = 1.0
    epsilon: Annotated[
        float,
        Setting(
            "ε", "the chance of exploring", SHARE, (0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1)
        ),
    ] = 0.1
    n: Annotated[
        float,
        Setting(
            "n",
            "how many rewards an n-step target holds, or inf",
            LOOKAHEAD,
            (1, 2, 3, 5, 10, 25, 50, 100, math.inf),
            for_all=False,
        ),
    ] = 5
    lambda_: Annotated[
        float,
        Setting(
            "λ",
            "the share of a trace that is kept at each step, besides γ",
            SHARE,
            (0, 0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 0.99, 1),
            for_all=False,
        ),
    ] = 0.9
    traces: Annotated[
        float,
        Setting(
            "traces",
            "replacing sets a visited pair's trace to 1, and accumulating adds 1",
            None,
            (REPLACING, ACCUMULATING),
            {"replacing": REPLACING, "accumulating": ACCUMULATING},
            for_all=False,
        ),
    ] = REPLACING
    planning: Annotated[
        float,
        Setting(
            "planning",
            "updates from the model after each real step",
            Range(0, 10_000, whole=True),
            (0, 1, 2, 5, 10, 20, 50, 100),
            for_all=False,
        ),
    ] = 5
    kappa: Annotated[
        float,
        Setting(
            "κ",
            "the size of the bonus for what has not been tried lately",
            _AMOUNT,
            (0, 0.0001, 0.001, 0.01, 0.1),
            for_all=False,
        ),
    ] = 0.001
    theta: Annotated[
        float,
        Setting(
            "θ",
            "the smallest change that earns a place in the queue",
            _AMOUNT,
            (0, 0.0001, 0.001, 0.01, 0.1),
            for_all=False,
        ),
    ] = 0.0001
    initial: Annotated[
        float,
        Setting("initial", "where every value starts", REWARD, (-100, -10, -1, 0, 0.5, 1, 10)),
    ] = 0.0
    epsilon_decay: Annotated[
        float, Setting("ε decay", "ε is multiplied by this after each episode", SHARE, _DECAYS)
    ] = 1.0
    epsilon_min: Annotated[float, Setting("ε min", "ε decays no further", SHARE, _FLOORS)] = 0.0
    alpha_decay: Annotated[
        float, Setting("α decay", "α is multiplied by this after each episode", SHARE, _DECAYS)
    ] = 1.0
    alpha_min: Annotated[float, Setting("α min", "α decays no further", SHARE, _FLOORS)] = 0.0
    temperature: Annotated[
        float,
        Setting(
            "τ",
            "choose by softmax at this temperature, in place of ε-greedy",
            Range(0.000001, 1_000_000),
            (0.01, 0.03, 0.1, 0.3, 1, 3, 10),
            {"none": NO_SOFTMAX},
        ),
    ] = NO_SOFTMAX
    ties: Annotated[
        float,
        Setting(
            "ties",
            "random, or first as argmax does",
            None,
            (RANDOM, FIRST),
            {"random": RANDOM, "first": FIRST},
        ),
    ] = RANDOM


# By the names that users type, in the order of the fields. `lambda` is a keyword in Python.
SETTINGS: dict[str, Setting] = {
    name.rstrip("_"): hint.__metadata__[0]
    for name, hint in get_type_hints(Settings, include_extras=True).items()
}
