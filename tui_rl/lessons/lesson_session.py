"""One learner going through one lesson."""

from tui_rl.errors import BadInput
from tui_rl.lessons.hand_drive import HandDrive
from tui_rl.lessons.marking import Grade
from tui_rl.lessons.model import LONGEST_ANSWER, Lesson, LessonScene, Page
from tui_rl.lessons.progress import Progress, progress_in, remember
from tui_rl.lessons.staging import Staged, stage


class LessonSession:
    """The learner acts through `submit`, `reveal` and `turn`. The rest is for drawing the page."""

    IS_HOMEWORK = False

    def __init__(self, lesson: Lesson) -> None:
        progress = progress_in(lesson)
        self.lesson = lesson
        self.index = progress.page
        # The questions that are closed, by page: answered right, or else revealed.
        self.answered: dict[int, Grade] = {}
        if not progress.done:  # whoever opens a finished lesson again is asked afresh
            self.answered = dict.fromkeys(progress.answered, Grade(True))
        self.tried: set[int] = set()  # the pages on which a wrong answer was given
        self.mistake: Grade | None = None  # the last wrong answer to the open question
        self._drafts: dict[int, str] = {}  # of free text, by page
        self._staged: dict[int, Staged] = {}
        self._drives: dict[int, HandDrive] = {}

    # What the learner can do.

    def submit(self, given: float, typed: str = "") -> None:
        """Answers the open question. `typed` is a number as the learner wrote it."""
        assert self.staged and self.staged.key
        grade = self.staged.key.mark(given, typed)
        if grade.right:
            self.answered[self.index] = grade
            self.mistake = None
            self._remember(finished=False)
        else:
            self.tried.add(self.index)
            self.mistake = grade

    def keep_draft(self, text: str) -> None:
        """Keeps an answer in free text while it is being written."""
        if len(text) > LONGEST_ANSWER:
            excess = len(text) - LONGEST_ANSWER
            raise BadInput(f"an answer has up to {LONGEST_ANSWER:,} characters. Cut {excess:,}.")
        self._drafts[self.index] = text

    def reveal(self) -> None:
        """Shows the answer. The question does not count, and is asked again on the next visit."""
        self.answered[self.index] = Grade(False)
        self.mistake = None

    def turn(self, pages: int) -> bool:
        """Turns that many pages. Returns False if that ends the lesson."""
        index = max(0, self.index + pages)
        is_finished = not self.has_page(index)
        if not is_finished:
            self.index = index
        self.mistake = None
        self._remember(finished=is_finished)
        return not is_finished

    # What the page shows.

    @property
    def page(self) -> Page:
        return self.page_at(self.index)

    @property
    def grade(self) -> Grade | None:
        """How this page's question was closed, if it has been."""
        return self.answered.get(self.index)

    @property
    def is_open(self) -> bool:
        """Is a question waiting for its answer?"""
        return self.page.question is not None and self.grade is None

    @property
    def own_answer(self) -> str:
        """The learner's answer in words, where it stands without being marked."""
        return self._drafts.get(self.index, "")

    @property
    def holds_back(self) -> bool:
        """Must the panes keep from showing the step's update, and the run from going on?"""
        return self.is_open

    @property
    def can_explore(self) -> bool:
        return True

    @property
    def scene(self) -> LessonScene:
        page = self.page
        return page.question.then if page.question and not self.is_open else page.scene

    @property
    def hand_drive(self) -> HandDrive:
        """The learner's own episodes on this page."""
        scene = self.scene
        drive = self._drives.get(self.index)
        if drive is None or not drive.is_in(scene.world):
            drive = self._drives[self.index] = HandDrive(scene.world, scene.seed)
        return drive

    @property
    def counter(self) -> str:
        return f"{self.index + 1} of {len(self.lesson.pages)}"

    @property
    def closing_words(self) -> str:
        """What to say after the last page."""
        progress = progress_in(self.lesson)
        count = len(self.lesson.question_pages)
        right = len(progress.answered | self._answered_right())
        if progress.done or right == count:
            return f"That was the last page of {self.lesson.title}."
        return f"That was the last page. You answered {right} of {count}; the others will return."

    def page_at(self, index: int) -> Page:
        return self.lesson.pages[index]

    def has_page(self, index: int) -> bool:
        return 0 <= index < len(self.lesson.pages)

    # Working out a page's figures, which is done in the background.

    @property
    def staged(self) -> Staged | None:
        return self._staged.get(self.index)

    def unstaged(self) -> int | None:
        """The page to work out next: this one, and then the one that follows."""
        for index in (self.index, self.index + 1):
            if self.has_page(index) and index not in self._staged:
                return index
        return None

    def stage(self, index: int) -> None:
        self._staged[index] = stage(self.page_at(index))

    # Keeping the progress.

    def _answered_right(self) -> frozenset[int]:
        return frozenset(index for index, grade in self.answered.items() if grade.right)

    def _remember(self, finished: bool) -> None:
        """`finished` says that the learner has just turned past the last page."""
        before = progress_in(self.lesson)
        questions = self.lesson.question_pages
        right = before.answered | self._answered_right()
        missing = [index for index in questions if index not in right]
        # A lesson with no questions is done once it has been read to its end.
        is_complete = not missing if questions else finished
        done = before.done or is_complete
        page = self.index
        if finished:  # the next visit begins with what is left, unless that is everything
            page = missing[0] if right and not done else 0
        remember(self.lesson, Progress(page, right, done))
