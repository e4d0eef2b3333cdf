"""One learner going through one lesson, or practising."""

import random
from dataclasses import replace
from functools import cache

from tui_rl.agents.registry import LINE_UP
from tui_rl.lessons import progress
from tui_rl.lessons.marking import Grade
from tui_rl.lessons.model import Lesson, LessonScene, Page
from tui_rl.lessons.reader import FOLDER, read_lesson
from tui_rl.lessons.staging import Staged, stage


class LessonSession:
    def __init__(self, lesson: Lesson) -> None:
        self.lesson, self.index = lesson, progress.progress_in(lesson).page
        self.answered: dict[int, Grade] = {}  # right, or given up on
        self.tried: set[int] = set()
        self._staged: dict[int, Staged] = {}

    @property
    def page(self) -> Page:
        return self.page_at(self.index)

    @property
    def is_open(self) -> bool:
        """Is a question waiting for its answer?"""
        return bool(self.page.question) and self.index not in self.answered

    @property
    def scene(self) -> LessonScene:
        question = self.page.question
        return question.then if question and not self.is_open else self.page.scene

    @property
    def counter(self) -> str:
        return f"{self.index + 1} of {len(self.lesson.pages)}"

    @property
    def staged(self) -> Staged | None:
        return self._staged.get(self.index)

    def page_at(self, index: int) -> Page:
        return self.lesson.pages[index]

    def has_page(self, index: int) -> bool:
        return 0 <= index < len(self.lesson.pages)

    def unstaged(self) -> int | None:
        """The page to work out next: this one, then the one that follows."""
        wanted = (self.index, self.index + 1)
        return next(
            (each for each in wanted if self.has_page(each) and each not in self._staged), None
        )

    def stage(self, index: int) -> None:
        self._staged[index] = stage(self.page_at(index))

    def turn(self, pages: int) -> bool:
        """False when that ends the lesson."""
        index = max(0, self.index + pages)
        going = self.has_page(index)
        self.index = index if going else 0
        self._remember(finished=not going)
        return going

    def _remember(self, finished: bool) -> None:
        done = finished or progress.progress_in(self.lesson).done
        progress.remember(self.lesson, progress.Progress(self.index, done))


class Practice(LessonSession):
    """Endless: each page is one of a few patterns, set on a step of a fresh run."""

    def __init__(self, seed: int) -> None:
        super().__init__(_patterns())
        self._seed = seed

    @property
    def counter(self) -> str:
        first_time = sum(
            mark.right and index not in self.tried for index, mark in self.answered.items()
        )
        return f"question {self.index + 1}, {first_time} right first time"

    def page_at(self, index: int) -> Page:
        chance = random.Random(f"{self._seed} {index}")
        page = self.lesson.pages[(self._seed + index) % len(self.lesson.pages)]
        agent = page.scene.agents[0]
        one_step_rule = chance.choice(LINE_UP[:3])
        names_the_rule = (
            page.question and page.question.answer and page.question.answer.text == "new"
        )
        if not names_the_rule:
            agent = agent.with_algorithm(one_step_rule)
        alpha, gamma = chance.choice((0.2, 0.3, 0.5)), chance.choice((0.9, 1.0))
        agent = agent.changed({"alpha": alpha, "gamma": gamma})
        changes = {
            "agents": (agent,),
            "seed": chance.randrange(10**6),
            "episode": chance.randrange(3, 25),
        }
        assert page.question
        question = replace(page.question, then=replace(page.question.then, **changes))  # type: ignore[arg-type]
        return replace(page, scene=replace(page.scene, **changes), question=question)  # type: ignore[arg-type]

    def has_page(self, index: int) -> bool:
        return index >= 0

    def _remember(self, finished: bool) -> None:
        pass


@cache
def _patterns() -> Lesson:
    return read_lesson(FOLDER / "practice.toml", key="practice")
