"""Runs a page's scenes, and fills in its figures and its answer."""

import math
from typing import NamedTuple

from tui_rl.errors import BadInput
from tui_rl.lessons.figures import Reading
from tui_rl.lessons.hand_drive import MOST_MOVES, can_earn
from tui_rl.lessons.marking import Key
from tui_rl.lessons.model import Lesson, Page
from tui_rl.lessons.text import FIGURE, Span, Text, plain
from tui_rl.text import short


class Staged(NamedTuple):
    """A page's texts with their figures filled in, and the key to its question."""

    text: Text
    ask: Text = ()
    choices: tuple[Text, ...] = ()
    key: Key | None = None


def stage(page: Page) -> Staged:
    try:
        return _stage(page)
    except BadInput as problem:
        raise BadInput(f"{page.place}: on this page, {problem}") from None


def validate(lesson: Lesson) -> None:
    """Find every mistake now, rather than in front of a class."""
    for page in lesson.pages:
        stage(page)


def _stage(page: Page) -> Staged:
    question = page.question
    before = after = Reading(page.scene)
    if question and question.then != page.scene:
        after = Reading(question.then)
    for reading in (before, after):
        if reading.scene.until:
            _ = reading.moments  # this refuses a condition that never comes true
    for claim in page.claims:
        if not claim(after):
            raise BadInput(f"the claim `{claim.text}` does not hold.")
    text = _filled(page.text, before)
    if not question:
        return Staged(text)
    choices = tuple(_filled(option.text, before) for option in question.options if option.text)
    key = key_for(page, after)
    if key.kind == "choice":
        key = key._replace(shown=plain(choices[int(key.answer)]))
    if key.kind == "drive" and not can_earn(page.scene.world, key.answer):
        raise BadInput(f"no episode of up to {MOST_MOVES:,} moves has a return of {key.shown}.")
    return Staged(text, _filled(question.ask, before), choices, key)


def key_for(page: Page, reading: Reading) -> Key:
    """`reading` is of the scene that follows the page's question."""
    question = page.question
    assert question
    values = [float(option.test(reading)) for option in question.options]
    if question.answer:
        answer = float(question.answer(reading))
        if not math.isfinite(answer):
            raise BadInput(f"the answer `{question.answer.text}` is not a finite number.")
        form = question.kind if question.kind in ("cell", "move") else ""
        shown = _written(answer, form, reading)
    elif question.kind in ("drive", "text"):
        answer, shown = -math.inf, ""  # any words will do, or any episode that comes to its end
    else:
        if sum(values) != 1:
            raise BadInput(f"{int(sum(values))} of the choices are right, and one must be.")
        answer = values.index(1)
        shown = plain(question.options[answer].text)
        values = list(range(len(values)))  # a choice is answered with its index
    wrong = tuple(
        (value, _filled(option.feedback, reading))
        for value, option in zip(values, question.options, strict=True)
        if math.isfinite(value) and value != answer
    )
    hint, explain = _filled(question.hint, reading), _filled(question.explain, reading)
    # The screen rounds its numbers, so an answer from them may be a last digit or so out.
    slack = 1.1 * 10.0**-page.scene.world.decimals
    return Key(question.kind, answer, shown, question.within, slack, wrong, hint, explain)


def _filled(text: Text, reading: Reading) -> Text:
    def filled(span: Span) -> Span:
        if not span.blank:
            return span
        value = float(span.blank.expression(reading))
        return Span(_written(value, span.blank.form, reading), FIGURE)

    return tuple(block._replace(spans=tuple(map(filled, block.spans))) for block in text)


def _written(value: float, form: str, reading: Reading) -> str:
    world = reading.world
    if form in ("cell", "move"):
        count = world.action_count if form == "move" else world.state_count
        if value not in range(count):
            raise BadInput(f"{short(value)} is not a {form}.")
        return world.move_name(int(value)) if form == "move" else world.label(int(value))
    return short(value, int(form or world.decimals))
