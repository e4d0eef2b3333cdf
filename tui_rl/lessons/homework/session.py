"""One student doing a lesson as homework. Answers are saved at once, and never marked here."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from tui_rl.errors import BadInput
from tui_rl.files import read_text, write_text
from tui_rl.lessons.homework import answers
from tui_rl.lessons.homework.hand_in import MOST_MEGABYTES, HandIn, parse_hand_in
from tui_rl.lessons.homework.seeds import choose_offset, reseeded
from tui_rl.lessons.homework.spoilers import scene_before_answer, without_spoilers
from tui_rl.lessons.lesson_session import LessonSession
from tui_rl.lessons.model import Lesson, LessonScene
from tui_rl.lessons.staging import validate
from tui_rl.text import plural


def hand_in_name(lesson: Lesson, student: str) -> str:
    """Returns a file name that is safe on every system, whatever the ID holds."""
    return re.sub(r"[^\w-]+", "-", f"{Path(lesson.key).stem}-{student}") + ".json"


def begin_homework(
    lesson: Lesson, student: str, path: Path, progress: Callable[[float], None]
) -> "Homework":
    """Goes on with the hand-in at `path`, or else makes one there."""
    if not lesson.question_pages:
        raise BadInput(f"{lesson.title} asks no questions, so it cannot be homework.")
    if path.exists():
        hand_in = _earlier_work(lesson, student, path)
        validate(reseeded(lesson, hand_in.offset))
    else:
        hand_in = HandIn.blank(lesson, student, choose_offset(lesson, student, progress))
    write_text(path, hand_in.written())  # now, and not after the first answer has been worked out
    return Homework(lesson, hand_in, path)


def _earlier_work(lesson: Lesson, student: str, path: Path) -> HandIn:
    text = read_text(path, MOST_MEGABYTES)
    try:
        hand_in = parse_hand_in(text)
        hand_in.require_lesson(lesson)
        if hand_in.student != student:
            raise BadInput(f"it holds the work of {hand_in.student}.")
    except BadInput as problem:
        raise BadInput(
            f"cannot go on with {path}: {problem} Move it away to start again."
        ) from None
    return hand_in


class Homework(LessonSession):
    IS_HOMEWORK = True

    def __init__(self, lesson: Lesson, hand_in: HandIn, path: Path) -> None:
        super().__init__(without_spoilers(reseeded(lesson, hand_in.offset)))
        self.hand_in, self.path = hand_in, path
        self._as_set = lesson
        self.answered.clear()  # progress through the same file as a lesson does not count here
        self.index = 0

    def submit(self, given: float, typed: str = "") -> None:
        assert self.page.question
        kind = self.page.question.kind
        number = self.lesson.question_pages.index(self.index) + 1
        # The file is read again, since the homework may also be open in another terminal.
        if self.path.exists():
            self.hand_in = _earlier_work(self._as_set, self.hand_in.student, self.path)
        before = self.hand_in.answers.get(number)
        if kind == "drive" and before and answers.value_of(self.page, before) >= given:
            return  # the best episode counts
        saved = self.hand_in.answers | {number: answers.stored(kind, given, typed)}
        saved = {number: answer for number, answer in saved.items() if answer.strip()}
        changed = replace(self.hand_in, answers=saved, saved=datetime.now(UTC))
        write_text(self.path, changed.written())
        self.hand_in = changed  # only now, so that no page calls an answer saved that is not

    def keep_draft(self, text: str) -> None:
        super().keep_draft(text)
        self.submit(0, text)

    @property
    def own_answer(self) -> str:
        return self.saved_answer_at(self.index)

    def saved_answer_at(self, index: int) -> str:
        """Returns the answer in words, or nothing if that page has none."""
        if index not in self.lesson.question_pages:
            return ""
        answer = self.hand_in.answers.get(self.lesson.question_pages.index(index) + 1)
        try:
            return answers.in_words(self.page_at(index), answer) if answer else ""
        except BadInput:
            return ""  # the file was edited by hand, and the question is simply asked again

    @property
    def scene(self) -> LessonScene:
        return scene_before_answer(self.lesson, self.index) or self.page.scene

    @property
    def holds_back(self) -> bool:
        return self.is_open or scene_before_answer(self.lesson, self.index) is not None

    @property
    def can_explore(self) -> bool:
        question = self.page.question
        return question.explore if question else not self.holds_back

    @property
    def closing_words(self) -> str:
        missing = len(self.lesson.question_pages) - self.answered_count
        if missing:
            return f"That was the last page. You have {plural(missing, 'question')} left."
        return "You have answered every question."

    @property
    def answered_count(self) -> int:
        return sum(bool(self.saved_answer_at(index)) for index in self.lesson.question_pages)

    def _remember(self, finished: bool) -> None:
        """The hand-in is all that homework keeps."""
