"""One learner going through one lesson."""

from tui_rl.lessons import progress
from tui_rl.lessons.marking import Grade
from tui_rl.lessons.model import Lesson, LessonScene, Page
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
