"""The file that a student hands in. docs/teaching.md describes its format."""

import hashlib
import json
from dataclasses import dataclass, field
from datetime import UTC, datetime

from tui_rl.errors import BadInput
from tui_rl.lessons.homework.seeds import offsets_for, student_id
from tui_rl.lessons.model import LONGEST_ANSWER, Lesson, LessonScene
from tui_rl.text import printable

FORMAT = "tui-rl hand-in"
VERSION = 1
MOST_MEGABYTES = 2  # a hand-in holds only short answers, so a larger file is something else
_HEADER_LENGTH = 200  # characters, within which a hand-in names its format
_LONGEST_TITLE = 60  # characters of another lesson's title that a message quotes
_MOST_DIGITS = 5  # in a question's number. No lesson has so many questions
_DIGEST_LENGTH = 16  # hex digits. The digest is stored in hand-ins, so this cannot change


@dataclass
class HandIn:
    lesson: str  # its title
    questions: str  # a digest of what it asks
    student: str
    offset: int  # added to the lesson's seeds
    answers: dict[int, str] = field(default_factory=dict)  # by question, counted from 1
    saved: datetime = field(default_factory=lambda: datetime.now(UTC))

    @classmethod
    def blank(cls, lesson: Lesson, student: str, offset: int) -> "HandIn":
        return cls(lesson.title, digest_of(lesson), student, offset)

    def written(self) -> str:
        stored = {
            "format": FORMAT,
            "version": VERSION,
            "lesson": self.lesson,
            "questions": self.questions,
            "student": self.student,
            "offset": self.offset,
            "saved": self.saved.isoformat(timespec="seconds"),
            "answers": dict(sorted(self.answers.items())),
        }
        return json.dumps(stored, indent=1, ensure_ascii=False) + "\n"

    def require_lesson(self, lesson: Lesson) -> None:
        if self.lesson != lesson.title:
            raise BadInput(f"it is for another lesson, {printable(self.lesson[:_LONGEST_TITLE])}.")
        if self.questions != digest_of(lesson):
            raise BadInput("it is for another version of this lesson, with other questions.")
        if not self.answers.keys() <= set(range(1, len(lesson.question_pages) + 1)):
            raise BadInput("it is damaged: it answers a question that the lesson does not have.")


def parse_hand_in(text: str) -> HandIn:
    try:
        stored = json.loads(text)
    except (ValueError, RecursionError):
        if FORMAT in text[:_HEADER_LENGTH]:
            raise BadInput("it is damaged: it cannot be read as JSON.") from None
        raise BadInput("it is not a hand-in.") from None
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise BadInput("it is not a hand-in.")
    match stored:
        case {"version": int(version)} if version > VERSION:
            raise BadInput("it was written by a newer tui-rl. Upgrade to read it.")
        case {
            "version": int(),
            "lesson": str(lesson),
            "questions": str(questions),
            "student": str(student),
            "offset": int(offset),
            "saved": str(saved),
            "answers": dict(answers),
        }:
            student = student_id(student)
            if offset not in offsets_for(student):
                raise BadInput("its numbers were not made for the student that it names.")
            return HandIn(lesson, questions, student, offset, _answers(answers), _time(saved))
    raise BadInput("it is damaged: one of its fields is missing, or of the wrong kind.")


def _answers(stored: dict[str, object]) -> dict[int, str]:
    answers = {}
    for number, answer in stored.items():
        is_number = number.isdecimal() and len(number) <= _MOST_DIGITS
        if not is_number or not isinstance(answer, str) or len(answer) > LONGEST_ANSWER:
            raise BadInput("it is damaged: one of its answers cannot be read.")
        answers[int(number)] = answer
    return answers


def _time(stored: str) -> datetime:
    try:
        return datetime.fromisoformat(stored).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        raise BadInput("it is damaged: its time of saving cannot be read.") from None


def digest_of(lesson: Lesson) -> str:
    """The digest covers what a student was shown to answer from.

    It leaves out the wording and the right answers, so that a lecturer can correct those after the
    work has been handed in.
    """
    asked = []
    for page in lesson.pages:
        if question := page.question:
            choices = len(question.options) if question.kind == "choice" else 0
            asked.append([question.kind, choices, _described(page.scene)])
    return hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:_DIGEST_LENGTH]


def _described(scene: LessonScene) -> list[object]:
    until = scene.until.text if scene.until else ""
    agents = [agent.spec for agent in scene.agents]
    return [scene.world.state_count, agents, scene.seed, scene.episode, scene.step, until]
