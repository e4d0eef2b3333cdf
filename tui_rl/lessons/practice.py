"""Endless practice. Each question is a pattern from practice.toml, set on a fresh run."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import NamedTuple

from tui_rl.agents.specs import read_agents
from tui_rl.errors import BadInput
from tui_rl.lessons.lesson_session import LessonSession
from tui_rl.lessons.model import Lesson, LessonScene, Page
from tui_rl.lessons.reader import FOLDER, read_lesson
from tui_rl.lessons.staging import stage
from tui_rl.runs.conditions import Condition

MOST_ATTEMPTS = 30  # at finding a run on which a pattern's claims hold


class Variety(NamedTuple):
    """How the questions of one pattern may differ. One of each is drawn."""

    agents: Sequence[str]  # as on the command line, so a setting may have a list of values
    episodes: Sequence[int] = range(3, 25)
    conditions: Sequence[str] = ()  # in place of the pattern's own `until`


_SETTINGS = "epsilon=0.2,alpha=0.2,0.3,0.5,gamma=0.9,1"
_SARSA = f"sarsa:{_SETTINGS}"
_Q_LEARNING = f"q-learning:{_SETTINGS}"
_EXPECTED_SARSA = f"expected-sarsa:{_SETTINGS}"

VARIETIES = {
    "SARSA's target": Variety([_SARSA]),
    "Q-learning's target": Variety([_Q_LEARNING]),
    "The expected target": Variety([_EXPECTED_SARSA]),
    "The new value": Variety([_Q_LEARNING]),
    "Up or down?": Variety(
        [_SARSA, _Q_LEARNING],
        conditions=[
            "td_error > 0.3 and not terminated and state != next_state",
            "td_error < -0.3 and not terminated and state != next_state",
            # On such a step, the two rules move the value in opposite directions.
            "max_target > old + 0.3 and sarsa_target < old - 0.3 and state != next_state",
        ],
    ),
    "Which rule?": Variety([_SARSA, _Q_LEARNING, _EXPECTED_SARSA]),
    "Whose route is this?": Variety(["sarsa", "q-learning"], episodes=range(300, 500)),
    "Which setting changed?": Variety(
        ["n-step-sarsa:n=1,alpha=0.2,0.9", "n-step-sarsa:n=2,3", "n-step-sarsa:n=1,initial=1,2"],
        episodes=[1],
    ),
}


class Practice(LessonSession):
    def __init__(self, seed: int) -> None:
        super().__init__(patterns())
        self._seed = seed
        self._pages: dict[int, Page] = {}

    @property
    def counter(self) -> str:
        right_first_time = self._answered_right() - self.tried
        return f"question {self.index + 1}, {len(right_first_time)} right first time"

    def has_page(self, index: int) -> bool:
        return index >= 0

    def page_at(self, index: int) -> Page:
        """Usually `stage` has chosen the page already, in the background.

        If it has not, the screen cannot wait for a run to be checked. The page is then of a
        pattern that has no claims, and so suits any run.
        """
        if index not in self._pages:
            generator = self._generator(index)
            pattern = generator.choice(
                [pattern for pattern in self.lesson.pages if not pattern.claims]
            )
            page = next(variations(pattern, generator))
            self._pages.setdefault(index, page)  # `stage` may have chosen one meanwhile
        return self._pages[index]

    def stage(self, index: int) -> None:
        if index not in self._pages:
            page = checked_variation(self._pattern_at(index), self._generator(index))
            if page:
                self._pages.setdefault(index, page)  # the screen may have chosen one meanwhile
        super().stage(index)

    def _pattern_at(self, index: int) -> Page:
        """Each round asks every pattern once, in a new order."""
        round_number, place = divmod(index, len(self.lesson.pages))
        shuffled = list(self.lesson.pages)
        random.Random(f"{self._seed} round {round_number}").shuffle(shuffled)
        return shuffled[place]

    def _generator(self, index: int) -> random.Random:
        return random.Random(f"{self._seed} question {index}")

    def _remember(self, finished: bool) -> None:
        """Practice has no end, so there is no progress to keep."""


@cache
def patterns() -> Lesson:
    return read_lesson(FOLDER / "practice.toml", key="practice")


def checked_variation(pattern: Page, generator: random.Random) -> Page | None:
    """A variation on which the claims hold, so that the answer follows from what is on screen."""
    for page in islice(variations(pattern, generator), MOST_ATTEMPTS):
        try:
            stage(page)
        except BadInput:
            continue
        return page
    return None


def variations(pattern: Page, generator: random.Random) -> Iterator[Page]:
    """The pages differ only in their seeds, so skipping some makes no answer likelier."""
    assert pattern.question
    variety = VARIETIES[pattern.title]
    agent = generator.choice(read_agents(list(variety.agents), pattern.scene.world))
    episode = generator.choice(variety.episodes)
    until = pattern.scene.until
    if variety.conditions:
        until = Condition(generator.choice(variety.conditions))

    def varied(scene: LessonScene, seed: int) -> LessonScene:
        return replace(scene, agents=(agent,), seed=seed, episode=episode, until=until)

    while True:
        seed = generator.randrange(10**6)
        question = replace(pattern.question, then=varied(pattern.question.then, seed))
        yield replace(pattern, scene=varied(pattern.scene, seed), question=question)
