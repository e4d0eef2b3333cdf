"""A lesson often goes on from an answer that it has just shown. Homework must not show it."""

from dataclasses import replace

from tui_rl.lessons.model import Lesson, LessonScene, Question
from tui_rl.lessons.text import FIGURE, Span, Text


def without_spoilers(lesson: Lesson) -> Lesson:
    """Where a later page quotes the figure that a question asked for, it names the question."""
    pages = []
    for index, page in enumerate(lesson.pages):
        answers = {
            question.answer.text: number
            for number, question in _asked_about(lesson, index)
            if question.answer
        }
        question = page.question
        if question:
            question = replace(question, ask=_masked(question.ask, answers))
        pages.append(replace(page, text=_masked(page.text, answers), question=question))
    return replace(lesson, pages=tuple(pages))


def scene_before_answer(lesson: Lesson, index: int) -> LessonScene | None:
    """Returns an earlier question's scene, if this page would show that question's outcome."""
    page = lesson.pages[index]
    if page.question:
        return None  # it needs its own scene
    asked = _asked_about(lesson, index)
    if not asked:
        return None
    number, _ = asked[0]
    return lesson.pages[lesson.question_pages[number - 1]].scene


def _asked_about(lesson: Lesson, index: int) -> list[tuple[int, Question]]:
    """Returns the earlier questions that are marked at this page's moment, with their numbers."""
    scene, found = lesson.pages[index].scene, []
    for number, earlier in enumerate(lesson.question_pages, 1):
        question = lesson.pages[earlier].question
        assert question
        has_outcome = question.kind not in ("text", "drive")
        if earlier < index and has_outcome and _moment(question.then) == _moment(scene):
            found.append((number, question))
    return found


def _moment(scene: LessonScene) -> tuple[object, ...]:
    until = scene.until.text if scene.until else ""
    return scene.world, scene.agents, scene.seed, scene.episode, scene.step, until, scene.study


def _masked(text: Text, answers: dict[str, int]) -> Text:
    def masked(span: Span) -> Span:
        if span.blank and span.blank.expression.text in answers:
            return Span(f"[answer {answers[span.blank.expression.text]}]", FIGURE)
        return span

    return tuple(block._replace(spans=tuple(map(masked, block.spans))) for block in text)
