"""Gives each student the lesson with numbers of their own."""

import hashlib
import unicodedata
from collections.abc import Callable
from dataclasses import replace

from tui_rl.errors import BadInput
from tui_rl.lessons.model import Lesson, LessonScene, Page
from tui_rl.lessons.staging import validate
from tui_rl.text import printable, slug
from tui_rl.values import SEED

LONGEST_ID = 60  # characters, since the ID becomes part of a file's name
TRIES = 50  # offsets for each student. Marking accepts no others, so this must not be lowered
LESSONS_OWN = 0  # the offset that leaves the author's seeds as they are
_OFFSET_BYTES = 4  # offsets are stored in hand-ins, so this cannot change


def student_id(typed: str) -> str:
    """`S123` and `s123` are one student, however the ID is typed on another day."""
    student = " ".join(printable(unicodedata.normalize("NFKC", typed)).casefold().split())
    if not slug(student) or len(student) > LONGEST_ID:
        raise BadInput(f"a student's ID has a letter or a digit, and at most {LONGEST_ID} in all.")
    return student


def offsets_for(student: str) -> list[int]:
    """What may be added to the lesson's seeds for this student, in the order of trying."""
    digests = [hashlib.sha256(f"{student} {number}".encode()).digest() for number in range(TRIES)]
    return [*(int.from_bytes(digest[:_OFFSET_BYTES]) for digest in digests), LESSONS_OWN]


def choose_offset(lesson: Lesson, student: str, progress: Callable[[float], None]) -> int:
    """Returns the student's first offset at which every page's claims hold."""
    for tried, offset in enumerate(offsets_for(student)[:TRIES]):
        try:
            validate(reseeded(lesson, offset))
        except BadInput:
            progress(tried / TRIES)
        else:
            return offset
    validate(lesson)
    return LESSONS_OWN


def reseeded(lesson: Lesson, offset: int) -> Lesson:
    return replace(lesson, pages=tuple(_reseeded_page(page, offset) for page in lesson.pages))


def _reseeded_page(page: Page, offset: int) -> Page:
    question = page.question
    if question:
        question = replace(question, then=_reseeded_scene(question.then, offset))
    return replace(page, scene=_reseeded_scene(page.scene, offset), question=question)


def _reseeded_scene(scene: LessonScene, offset: int) -> LessonScene:
    """A mean over many runs hardly depends on its seed, so all students share the studies."""
    if scene.screen == "study":
        return scene
    return replace(scene, seed=(scene.seed + offset) % (int(SEED.high) + 1), study_seed=scene.seed)
