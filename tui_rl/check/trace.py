"""What was seen of one agent as it trained."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tui_rl.world.grid import ACTION_NAMES, ARROWS

GYMNASIUM_ACTIONS = (0, 3, 1, 2)  # its up, right, down and left, in our numbering


SHARED_ROWS = "shared rows"  # a kind of table


class Where(NamedTuple):
    file: str  # relative to the submission
    line: int


class Step(NamedTuple):
    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool
    truncated: bool  # by the environment; a cap of their own shows only as a new episode
    first: bool  # of an episode
    where: Where | None
    reset_value: int | None = None  # what reset() returned, on a first step, if not the state
    reset_where: Where | None = None
    asked: tuple[int, ...] = ()  # the states for which actions were chosen since the last step


class Write(NamedTuple):
    after: int  # steps taken so far
    state: int
    action: int
    old: float
    new: float
    where: Where | None
    numbers: dict[str, float]  # the variables in scope that lie between 0 and 1


class Choices(NamedTuple):
    """How often each action was chosen from a row whose only best action is BEST."""

    counts: list[int]
    epsilon: float | None  # the mean of the agent's; None if it works its own out as it goes
    where: Where | None


BEST = 1


class Problem(NamedTuple):
    kind: str
    message: str
    where: Where | None


@dataclass(eq=False)
class Trace:
    name: str
    driver: str  # "train", "experiment", "function", "hook" or "update"
    home: str = ""  # its module, since a backup copy has classes of the same names
    world: str = ""  # the built-in world that it resembles
    rule: int | None = None
    n: float | None = None
    given: dict[str, float] = field(default_factory=dict)  # to its constructor, by role
    table: list[list[float]] = field(default_factory=list)  # before the first step
    primed: bool = False  # that table was ours, to make episodes short
    table_kind: str = "float64"
    table_made: Where | None = None
    steps: list[Step] = field(default_factory=list)
    writes: list[Write] = field(default_factory=list)
    unchanged: list[int] = field(default_factory=list)  # when an update wrote the same value
    constants: tuple[float, ...] = ()  # between 0 and 1, in their source
    choices: Choices | None = None
    planned: int | None = None  # episodes that it was asked for
    returned: Where | None = None  # where its loop ended, if it ended by itself
    problem: Problem | None = None
    replaced: bool = False  # the record ends because the table was made afresh
    went_on: bool = False  # and the same loop then began its next episode

    @property
    def episodes(self) -> int:
        return sum(step.first for step in self.steps)

    @property
    def has_bad_table(self) -> bool:
        """Then its updates cannot be judged."""
        return "int" in self.table_kind or self.table_kind == SHARED_ROWS

    @property
    def tells_something(self) -> bool:
        return bool(self.steps and (self.writes or self.problem or self.has_bad_table))

    def our_action(self, action: int) -> int:
        return GYMNASIUM_ACTIONS[action] if self.world == "cliff" else action

    def cell(self, state: int) -> str:
        return "{} ({},{})".format(state, *divmod(state, 12)) if self.world else str(state)

    def move(self, action: int) -> str:
        known = self.world and action < len(ARROWS)
        return f"{action} ({ACTION_NAMES[self.our_action(action)]})" if known else str(action)
