"""What is written down while their code trains."""

from __future__ import annotations

import time
from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from .loops import Loop
    from .tables import Table

    Where = tuple[str, int]  # a file of the submission, and a line in it
    Key = tuple[Any, ...]  # the indices that lead to an entry of a table
    Terms = dict["Term", float]  # a number as a weighted sum. Whatever is left over is a constant
    Row = dict[Any, float]  # one state's values, by action

GYMNASIUM_OUTPUTS = 5  # of a step: state, reward, terminated, truncated and info
KEPT_DRAWS = 4  # for each step: enough to choose A and A′, and to toss Double Q's coin

# The usual result of a step is the next state, the reward, whether it is done, and perhaps more.
REWARD_PLACE, DONE_PLACE = 1, 2

# Kinds of term.
ENTRY, BEST, WORST, BEST_INDEX = "entry", "best", "worst", "index of the best"
OUTPUT = "output"  # of an environment's step
PRODUCT = "product"  # of two numbers that both matter
UNFOLLOWED = "unfollowed"  # the result of a function whose inside cannot be seen
LEFT_OUT = "left out"  # stands for the later terms of a sum that has grown too long


class Term:
    """One number that went into a formula, and where it came from."""

    __slots__ = ("inner", "key", "kind", "rank", "table", "value", "where")

    def __init__(
        self,
        kind: str,
        value: float,
        where: Where,
        rank: int = 0,
        table: Table | None = None,
        key: Key = (),
        inner: Terms | None = None,
    ) -> None:
        self.kind, self.value, self.where = kind, value, where
        self.rank = rank  # in a product, the side of lower rank counts as the weight
        self.table = table
        self.key = key  # for an output, the step's number and the place in its result
        self.inner = inner  # what had been stored in the entry, if that is known


class Draw(NamedTuple):
    """A random number that was compared with a threshold, as ε-greedy does."""

    threshold: float
    is_below: bool
    where: Where


class Step(NamedTuple):
    """A call that may be a step of an environment. Which output is which is decided later."""

    where: Where
    environment: Any
    arguments: tuple[Any, ...]
    outputs: tuple[Any, ...]
    state_before: Any  # if the environment can be asked
    episode: int
    reset: tuple[Any, Where] | None  # what reset() returned just before, and where
    draws: list[Draw]  # since the step before
    is_traced: bool


class Write(NamedTuple):
    after: int  # steps so far
    table: Table
    key: Key
    old: float | None  # None if the entry was not there yet
    new: float
    terms: Terms
    where: Where
    rows: dict[tuple[Table, Key], Row]  # the one written and those read, before the write
    draws: tuple[Draw, ...]  # the latest


class Owner(NamedTuple):
    """The class or function that learns."""

    file: str
    name: str
    names: tuple[str, ...]  # everything that may say which rule was meant
    given: dict[str, float]  # to its constructor
    settings: dict[str, float]  # its attributes and parameters, at its first update
    nearby: dict[str, float]  # those, and every other variable in reach
    whole_numbers: tuple[int, ...]  # such as n. They tell a variant from a repetition
    agent: Any


@dataclass(eq=False)
class Run:
    """The life of one table, or of a pair of them."""

    owner: Owner
    driver: str
    code: tuple[Any, ...]  # the same for a repetition of this run
    tables: list[Table]
    first_step: int
    first_episode: int
    first_round: int
    first_time: float = field(default_factory=time.process_time)
    wanted_episodes: int = 0
    variant: tuple[Any, ...] = ()  # tells another n, or another loop, from a repetition
    reads: set[tuple[Where, str]] = field(default_factory=set)  # where its formulas read the table
    beside: Counter[Run] = field(default_factory=Counter)  # how often each took turns with it
    writes: list[Write] = field(default_factory=list)
    sites: set[Where] = field(default_factory=set)  # of the writes
    set_outright: set[tuple[int, Key]] = field(default_factory=set)  # each with its episode
    end_step: int = 0
    last_episode: int = 0
    loops: list[Loop] = field(default_factory=list)  # those around its first update
    episode_loop: Loop | None = None
    earlier: Run | None = None  # the last run of the same code
    repeating_loop: Loop | None = None  # the loop that led from that run to this one
    repeated_by: Loop | None = None  # and from this one to the next
    has_changed: bool = False
    was_cut: bool = False  # by us
    was_given_table: bool = False  # a trained one, so that its episodes are short
    short_episodes: int = 0  # shorter than its n, since it was given that table
    has_failed: bool = False
    is_over: bool = False

    @property
    def training_loops(self) -> list[Loop]:
        """The two innermost loops, which are usually those over episodes and over steps."""
        return self.loops[-2:]

    @property
    def has_copies(self) -> bool:
        """Two tables are Double Q-learning's pair. More are copies, of which the last counts."""
        return len(self.tables) > 2
