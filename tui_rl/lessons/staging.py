"""Runs a page's scenes, and fills in its figures and its answer."""

import math
from typing import NamedTuple

from tui_rl.errors import BadInput
from tui_rl.lessons.figures import Reading
from tui_rl.lessons.marking import Key, Words
from tui_rl.lessons.model import Blank, Lesson, Page, Text
from tui_rl.text import short


class Staged(NamedTuple):
    text: Words
    ask: Words = ()
    choices: tuple[Words, ...] = ()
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


def unfilled(text: Text) -> Words:
    return tuple((part, False) if isinstance(part, str) else ("…", True) for part in text)


def _stage(page: Page) -> Staged:
    question, before = page.question, Reading(page.scene)
    after = Reading(question.then) if question and question.then != page.scene else before
    for reading in (before, after):
        _ = reading.scene.until and reading.moments
    for claim in page.claims:
        if not claim(after):
            raise BadInput(f"the claim `{claim.text}` does not hold.")
    if not question:
        return Staged(_filled(page.text, before))
    values = [float(option.test(after)) for option in question.options]
    choices = tuple(_filled(option.text, before) for option in question.options if option.text)
    if question.answer:
        answer = float(question.answer(after))
        if not math.isfinite(answer):
            raise BadInput(f"the answer `{question.answer.text}` is not a finite number.")
        shown = _written(answer, "" if question.kind == "number" else question.kind, after)
    elif sum(values) == 1:
        answer, values = values.index(1), list(range(len(values)))
        shown = "".join(text for text, _ in choices[int(answer)])
    else:
        raise BadInput(f"{int(sum(values))} of the choices are right, and one must be.")
    wrong = tuple(
        (value, _filled(option.feedback, after))
        for value, option in zip(values, question.options, strict=True)
        if math.isfinite(value) and value != answer
    )
    slack = 1.1 * 10.0**-page.scene.world.decimals
    hint, explain = _filled(question.hint, after), _filled(question.explain, after)
    key = Key(question.kind, answer, shown, question.within, slack, wrong, hint, explain)
    return Staged(_filled(page.text, before), _filled(question.ask, before), choices, key)


def _filled(text: Text, reading: Reading) -> Words:
    return tuple(
        (_written(float(part.expression(reading)), part.form, reading), True)
        if isinstance(part, Blank)
        else (part, False)
        for part in text
        if part
    )


def _written(value: float, form: str, reading: Reading) -> str:
    world = reading.world
    if form in ("cell", "move"):
        if value not in range(world.action_count if form == "move" else world.state_count):
            raise BadInput(f"{short(value)} is not a {form}.")
        return world.move_name(int(value)) if form == "move" else world.label(int(value))
    return short(value, int(form or world.decimals))
