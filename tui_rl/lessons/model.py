"""What a lesson is made of."""

from dataclasses import dataclass
from typing import NamedTuple

from tui_rl.agents.agent import Agent
from tui_rl.lessons.text import Text
from tui_rl.runs.conditions import Condition
from tui_rl.runs.expressions import Expression
from tui_rl.studies.experiment import Experiment
from tui_rl.world.model import World

PANES = {
    "watch": ("grid", "values", "update", "rewards"),
    "race": ("lanes", "board", "chart"),
    "study": ("curves", "table", "sweep"),
}
LAYERS = ("paths", "visits", "disagree", "optimal", "best")
KINDS = ("number", "choice", "cell", "move", "drive", "text")
LONGEST_ANSWER = 2_000  # characters of free text
# The parts of panes that a page can hide, because the lesson has not introduced them yet.
HIDEABLE = ("numbers", "arrows", "symbols", "next", "chances", "targets", "algorithm")


@dataclass(frozen=True)
class LessonScene:
    """A moment: the end of `episode`, then `step` more steps, then on until `until` holds."""

    world: World
    agents: tuple[Agent, ...]
    seed: int = 0
    episode: int = 0
    step: int = 0
    until: Condition | None = None
    show: tuple[str, ...] = ("grid", "values")
    layers: tuple[str, ...] = ()
    study: Experiment | None = None  # a study file, which is shown in place of the panes
    hide: tuple[str, ...] = ()
    drive: bool = False  # the learner moves the agent by hand
    study_seed: int | None = None  # for figures about many runs, where it is not `seed`

    @property
    def screen(self) -> str:
        return next(name for name, panes in PANES.items() if self.show[0] in panes)


class Option(NamedTuple):
    """A choice, right if `test` holds. Or a likely wrong answer, with `test` giving its value."""

    test: Expression
    text: Text
    feedback: Text


@dataclass(frozen=True)
class Question:
    kind: str
    ask: Text
    answer: Expression | None  # a choice has options instead, and driving need have no aim
    within: float | None
    options: tuple[Option, ...]
    hint: Text
    explain: Text
    then: LessonScene
    explore: bool = False  # it is answered with the debugger, which homework otherwise withholds


@dataclass(frozen=True)
class Page:
    title: str
    text: Text
    scene: LessonScene
    question: Question | None
    claims: tuple[Expression, ...]  # what the text takes for granted, of the page's last scene
    place: str  # in its file, for messages


@dataclass(frozen=True)
class Lesson:
    key: str  # under which progress is kept
    title: str
    about: str
    pages: tuple[Page, ...]

    @property
    def question_pages(self) -> list[int]:
        """The indices of the pages that ask a question."""
        return [index for index, page in enumerate(self.pages) if page.question]
