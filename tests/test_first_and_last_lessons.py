"""The lesson that begins from nothing, and the hunt for a planted bug."""

import re
from dataclasses import replace

import numpy as np
import pytest

from tests.support.app import User, in_app
from tests.support.lessons import read_to_the_end, words
from tests.support.runs import moment_at, simulate
from tui_rl.agents.registry import ALGORITHMS
from tui_rl.lessons.figures import Reading
from tui_rl.lessons.hand_drive import HandDrive
from tui_rl.lessons.lesson_session import LessonSession
from tui_rl.lessons.progress import Progress, remember
from tui_rl.lessons.reader import find_lesson
from tui_rl.lessons.staging import stage
from tui_rl.lessons.text import plain, terms_in
from tui_rl.ui.screens.pages import page_for
from tui_rl.world.grid import RIGHT

FIRST_TERMS = "agent state action reward episode return policy value greedy exploring".split()  # noqa: SIM905
SEEDS = [range(1, 3), pytest.param(range(3, 41), marks=pytest.mark.slow)]


def titled(lesson, title):
    return next(page for page in find_lesson(lesson).pages if page.title == title)


def opened_at(lesson, title):
    lesson = find_lesson(lesson)
    remember(lesson, Progress([page.title for page in lesson.pages].index(title)))
    return page_for(LessonSession(lesson))


def reseeded(page, seed):
    question = page.question and replace(page.question, then=replace(page.question.then, seed=seed))
    return replace(page, scene=replace(page.scene, seed=seed), question=question)


@pytest.mark.parametrize("seeds", SEEDS)
@pytest.mark.parametrize("lesson", ["0", "13"])
def test_the_claims_hold_and_the_answers_agree_over_many_seeds(lesson, seeds):
    for page in find_lesson(lesson).pages:
        own = stage(page).key
        for seed in seeds:
            key = stage(reseeded(page, seed)).key  # raises if a claim fails
            if own and (lesson == "0" or own.kind != "number"):
                assert key.answer == pytest.approx(own.answer, abs=0.01)


def test_the_first_lesson_marks_each_term_where_it_first_uses_it_and_has_no_symbols():
    unmet = list(FIRST_TERMS)
    for page in find_lesson("0").pages:
        unmet = [term for term in unmet if term not in terms_in(page.text)]
        texts = [page.text]
        if page.question:
            texts += [page.question.ask, page.question.hint, page.question.explain]
        said = " ".join(map(plain, texts)).lower()
        assert [term for term in unmet if re.search(rf"\b{term}", said)] == [], page.title
        assert not re.search("[αγεδπ=]|q-", said) and "symbols" in page.scene.hide
    assert unmet == []


def test_the_first_lessons_typed_numbers_are_those_of_its_world():
    page = titled("0", "Rewards")
    assert HandDrive(page.scene.world, 0).move(RIGHT).reward == stage(page).key.answer


@pytest.mark.parametrize("seeds", SEEDS)
def test_following_the_arrows_earns_the_return_that_is_asked_for(seeds):
    for seed in seeds:
        page = reseeded(titled("0", "A policy"), seed)
        policy, drive = Reading(page.scene).moments[0].policy, HandDrive(page.scene.world, seed)
        while not drive.is_over:
            drive.move(policy[drive.state])
        assert drive.returns == [6]


@pytest.mark.parametrize("seeds", SEEDS)
def test_the_faulty_agent_shows_what_the_mistaken_loop_computes(seeds):
    world = find_lesson("13").pages[0].scene.world
    wrong_steps = 0
    for seed in seeds:
        run, q = simulate("mystery", world, seed), np.zeros((8, 4))
        for step in range(1, 151):
            moment = moment_at(run, step)
            row, update = moment.record.row, moment.record.first_update
            next_state = 0 if row.terminated else row.next_state  # as env.reset() would give
            target = row.reward + 0.9 * q[next_state].max()
            q[row.state, row.action] += 0.5 * (target - q[row.state, row.action])
            assert update.target == pytest.approx(target) and np.allclose(moment.q, q)
            if update.target != row.max_target:  # the lesson's breakpoint
                assert row.terminated
                wrong_steps += 1
    assert wrong_steps > len(seeds)


def test_the_faulty_agent_is_in_no_list(command, refusal):
    assert "mystery" not in [algorithm.name for algorithm in ALGORITHMS]
    assert "mystery" not in command("list")[1].lower()
    assert "mystery" not in refusal("trace", "nobody").lower()


@in_app
async def test_the_hunt_works_with_the_keys_that_the_lesson_gives():
    async with User(opened_at("13", "Set a breakpoint")) as user:
        await user.press("x", "/")
        await user.type("target != max_target")
        for _ in range(3):
            text = words(await user.press("n"))
            update = user.screen.moment.record.first_update
            assert "reaches the goal" in text and "Q-learning 1.0000" in text
            assert f"▸ its own 1 + 0.9 × {update.future:.4f} = {update.target:.4f}" in text
            assert "▸ Q-learning" not in text
        assert "Why is Q((0,0)" in await user.press("y", "f")
        await user.press("escape", "escape", "escape")
        await read_to_the_end(user)
        assert "✓ That is right." in await user.press("3")
