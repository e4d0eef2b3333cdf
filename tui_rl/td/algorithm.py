"""How an algorithm's module declares itself to the rest of the program."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from tui_rl.arrays import Array
from tui_rl.td.learner import Learner

# The phases of a step, which slow mode goes through one at a time.
CHOOSE, MOVE, TARGET, UPDATE, PLAN = "choose", "move", "target", "update", "plan"


class Line(NamedTuple):
    """One line of pseudocode."""

    phase: str
    code: str
    shows: str = ""  # the name of the numbers beside it: see ui/panes/pseudocode.py


class NoMemory(NamedTuple):
    """The memory of an algorithm that remembers nothing but Q."""

    unused: int = 0  # numba cannot pass an empty named tuple


def no_memory(q: Array, max_steps: int) -> NoMemory:
    return NoMemory()


def nothing_to_begin(learner: Learner, memory: Any) -> None:
    """This is `begin_episode` for an algorithm that has nothing to do then."""


@dataclass(frozen=True, eq=False)
class Algorithm:
    name: str  # as users type it
    title: str  # may hold {n}, or any other setting
    section: str  # of Sutton & Barto, second edition
    summary: str  # one line for the list of agents
    pseudocode: tuple[Line, ...]
    step: Callable[[Learner, Any], None]
    begin_episode: Callable[[Learner, Any], None] = nothing_to_begin
    # From the first Q and the step cap: a named tuple of arrays, or of the parts in td/memory.
    new_memory: Callable[[Array, int], Any] = no_memory
    settings: tuple[str, ...] = ()  # besides those that every algorithm has
    on_policy: bool = False  # it heads for the best ε-greedy policy rather than the optimal one
    chooses_ahead: bool = False  # it chooses A′ before it updates, and then takes it
    nicknames: tuple[str, ...] = ()
    state_value_title: str = ""  # what it is called where there is one action, so that Q is V
    series: int = 4  # its colour and shape in charts, unless another agent there has it

    @property
    def chapter(self) -> int:
        return int(self.section.split(".")[0])

    def title_shows(self, setting: str) -> bool:
        """Does the title hold that setting's value, as "5-step SARSA" holds n?"""
        return "{" + setting + "}" in self.title
