"""Marks a class's hand-ins, by working out each student's right answers again."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import NamedTuple

from tui_rl.errors import BadInput
from tui_rl.lessons.figures import Reading
from tui_rl.lessons.homework import answers
from tui_rl.lessons.homework.collecting import Collected
from tui_rl.lessons.homework.hand_in import HandIn
from tui_rl.lessons.homework.seeds import LESSONS_OWN, reseeded
from tui_rl.lessons.marking import Key
from tui_rl.lessons.model import Lesson, Page
from tui_rl.lessons.staging import key_for

RIGHT, WRONG, UNANSWERED, FREE_TEXT = "right", "wrong", "unanswered", "free text"


class Mark(NamedTuple):
    result: str
    given: str = ""  # in words
    expected: str = ""
    mistake: str = ""  # a wrong answer's name, which is the same for students with other numbers


class Row(NamedTuple):
    """One file. If it was not marked, it has no marks, and `note` says why."""

    file: str
    student: str = ""
    marks: tuple[Mark, ...] = ()
    note: str = ""

    @property
    def score(self) -> int:
        return sum(mark.result == RIGHT for mark in self.marks)


class QuestionScores(NamedTuple):
    title: str
    is_free_text: bool
    results: Counter[str]
    mistakes: Counter[str]


def most_points(lesson: Lesson) -> int:
    """Free text is for the lecturer to read."""
    return sum(page.question.kind != "text" for page in lesson.pages if page.question)


def mark_class(
    lesson: Lesson, collected: Sequence[Collected], progress: Callable[[float], None]
) -> list[Row]:
    """Returns a row for each file: first the marked ones, by student, and then the others."""
    rows = []
    by_student: dict[str, list[tuple[str, HandIn]]] = {}
    for file, hand_in, problem in collected:
        try:
            if hand_in is None:
                raise BadInput(problem)
            hand_in.require_lesson(lesson)
            by_student.setdefault(hand_in.student, []).append((file, hand_in))
        except BadInput as refusal:
            rows.append(Row(file, hand_in.student if hand_in else "", note=str(refusal)))
    for done, files in enumerate(by_student.values()):
        progress(done / len(by_student))
        rows += _rows_of_student(lesson, files)
    return sorted(rows, key=lambda row: (not row.marks, row.student, row.file))


def _rows_of_student(lesson: Lesson, files: list[tuple[str, HandIn]]) -> list[Row]:
    def priority(entry: tuple[str, HandIn]) -> tuple[bool, datetime]:
        """Opening the homework in a new folder makes a later, empty file, which must not count."""
        _, hand_in = entry
        return bool(hand_in.answers), hand_in.saved

    file, latest = max(files, key=priority)
    rows = [_marked(lesson, file, latest)]
    for other_file, other in files:
        if other is latest:
            continue
        if (other.answers, other.offset) == (latest.answers, latest.offset):
            note = f"it is a duplicate of {file}."
        elif other.answers:
            note = f"{file} holds later work by the same student, and was marked instead."
        else:
            note = f"it has no answers, so {file} was marked instead."
        rows.append(Row(other_file, other.student, note=note))
    return rows


def _marked(lesson: Lesson, file: str, hand_in: HandIn) -> Row:
    pages, marks = reseeded(lesson, hand_in.offset).pages, []
    for number, index in enumerate(lesson.question_pages, 1):
        try:
            marks.append(_mark(pages[index], hand_in.answers.get(number, "")))
        except BadInput as problem:
            return Row(file, hand_in.student, note=f"question {number} cannot be marked: {problem}")
    note = "it has the lesson's own numbers." if hand_in.offset == LESSONS_OWN else ""
    return Row(file, hand_in.student, tuple(marks), note)


def _mark(page: Page, answer: str) -> Mark:
    assert page.question
    if page.question.kind == "text":
        return Mark(FREE_TEXT, answer) if answer.strip() else Mark(UNANSWERED)
    reading = Reading(page.question.then)
    key = key_for(page, reading)
    if key.kind == "drive":
        expected = key.shown
    else:
        expected = answers.in_words(page, answers.stored(key.kind, key.answer, key.shown))
    if not answer.strip():
        return Mark(UNANSWERED, expected=expected)
    given, value = answers.in_words(page, answer), answers.value_of(page, answer)
    if key.mark(value, answer).right:
        return Mark(RIGHT, given, expected)
    return Mark(WRONG, given, expected, _wrong_method(page, reading, key, answer) or given)


def _wrong_method(page: Page, reading: Reading, key: Key, answer: str) -> str:
    """Returns the wrong way of working that gives this answer, if the author foresaw one."""
    assert page.question
    value = answers.value_of(page, answer)
    if key.kind == "choice":
        return ""
    for option in page.question.options:
        if key.fits(value, answer, float(option.test(reading))):
            return option.test.text
    if key.kind == "number" and key.fits(value, answer, -key.answer):
        return "the opposite sign"
    return ""


def by_question(lesson: Lesson, rows: Sequence[Row]) -> list[QuestionScores]:
    found = []
    for position, page_index in enumerate(lesson.question_pages):
        page = lesson.pages[page_index]
        marks = [row.marks[position] for row in rows if row.marks]
        assert page.question
        results = Counter(mark.result for mark in marks)
        mistakes = Counter(mark.mistake for mark in marks if mark.result == WRONG)
        found.append(QuestionScores(page.title, page.question.kind == "text", results, mistakes))
    return found
