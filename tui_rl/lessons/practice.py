"""Endless practice."""

import random
from dataclasses import replace
from functools import cache

from tui_rl.agents.registry import LINE_UP
from tui_rl.lessons.lesson_session import LessonSession
from tui_rl.lessons.model import Lesson, Page
from tui_rl.lessons.reader import FOLDER, read_lesson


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
