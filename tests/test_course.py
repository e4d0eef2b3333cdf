from dataclasses import replace

import pytest

from tui_rl.lessons.reader import course
from tui_rl.lessons.staging import stage

LESSONS = pytest.mark.parametrize("lesson", course(), ids=lambda lesson: lesson.key)


def reseeded(page, seed):
    question = page.question and replace(page.question, then=replace(page.question.then, seed=seed))
    return replace(page, scene=replace(page.scene, seed=seed), question=question)


@LESSONS
def test_every_claim_and_prediction_holds_over_many_seeds(lesson):
    for page in lesson.pages:
        last = page.question.then if page.question else page.scene
        # A study is a hundred seeds already.
        seeds = range(100, 400, 100) if last.screen == "study" else range(1, 21)
        own = stage(page).key
        for seed in seeds:
            key = stage(reseeded(page, seed)).key  # raises if a claim fails
            assert not own or own.kind not in ("choice", "move") or key.answer == own.answer
