"""What the built-in lessons and practice say must be true, and not only for their own seed."""

import random
from collections import Counter
from dataclasses import replace
from functools import cache

import pytest

from tests.support.app import User, in_app
from tui_rl.errors import BadInput
from tui_rl.lessons.figures import Reading
from tui_rl.lessons.model import Lesson
from tui_rl.lessons.practice import VARIETIES, Practice, checked_variation, patterns
from tui_rl.lessons.reader import course
from tui_rl.lessons.staging import stage
from tui_rl.ui.screens.learn import LearnScreen

LESSONS = pytest.mark.parametrize("lesson", course(), ids=lambda lesson: lesson.key)
PATTERNS = pytest.mark.parametrize("pattern", patterns().pages, ids=lambda page: page.title)


def moved(scene, offset):
    study = scene.study and replace(scene.study, seed=scene.study.seed + offset)
    return replace(scene, seed=scene.seed + offset, study=study)


def with_other_seed(page, offset):
    question = page.question and replace(page.question, then=moved(page.question.then, offset))
    return replace(page, scene=moved(page.scene, offset), question=question)


def ends_in_a_study(page):
    return (page.question.then if page.question else page.scene).screen == "study"


@cache
def own_answer(page):
    return stage(page).key.answer


def failure(page, offset):
    """What goes wrong on this page with another seed, if anything."""
    try:
        key = stage(with_other_seed(page, offset)).key
    except BadInput as problem:
        return str(problem)
    if key and key.kind in ("choice", "move") and key.answer != own_answer(page):
        return f"{page.title}: the explanation is written for another answer."
    return None


def test_the_first_update_holds_with_another_seed():
    lesson = next(each for each in course() if each.key == "1-update")
    assert [failure(page, 1) for page in lesson.pages] == [None] * len(lesson.pages)


@pytest.mark.slow
@LESSONS
def test_a_lessons_claims_and_predictions_hold_for_nearly_every_seed(lesson):
    pages = [page for page in lesson.pages if not ends_in_a_study(page)]
    failures = {}
    for offset in range(1, 21):
        if found := [problem for page in pages if (problem := failure(page, offset))]:
            failures[offset] = found
    assert len(failures) <= 1, failures


@pytest.mark.slow
@LESSONS
def test_a_lessons_studies_say_the_same_with_other_runs(lesson):
    # The offset is larger than any study's number of runs, so no run is used twice.
    failures = [failure(page, 10_000) for page in lesson.pages if ends_in_a_study(page)]
    assert not any(failures)


def test_the_first_lessons_show_nothing_before_they_introduce_it():
    first_words = {
        "next": "S′",
        "algorithm": "SARSA",
        "symbols": "epsilon",
        "targets": "Expected SARSA",
    }
    pages = [page for each in course() if each.key[:2] in ("1-", "2-") for page in each.pages]
    read = ""
    for page in pages:
        read += "".join(span.text for block in page.text for span in block.spans)
        for part, word in first_words.items():
            assert word in read or part in page.scene.hide, (page.title, part)


def test_every_pattern_of_practice_has_its_variety():
    assert list(VARIETIES) == [page.title for page in patterns().pages]


@pytest.mark.slow
@PATTERNS
def test_practice_marks_fairly_and_asks_for_every_choice(pattern):
    answers = Counter()
    for seed in range(24):
        key = stage(checked_variation(pattern, random.Random(seed))).key
        answers[key.answer] += 1
        assert key.mark(round(key.answer, 2), "0.00").right
        assert not any(key.mark(round(value, 2), "0.00").right for value, _ in key.wrong)
    if pattern.question.kind == "choice":
        assert len(answers) == len(pattern.question.options)
    else:
        assert len(answers) > 12


@pytest.mark.parametrize("title", ["Which rule?", "Whose route is this?"])
def test_the_rule_that_practice_asks_for_is_the_one_that_ran(title):
    pattern = next(page for page in patterns().pages if page.title == title)
    for seed in range(4):
        page = checked_variation(pattern, random.Random(seed))
        assert stage(page).key.shown.lower().replace(" ", "-") == page.scene.agents[0].name


def test_a_route_that_would_mislead_is_not_asked_about():
    pattern = next(page for page in patterns().pages if page.title == "Whose route is this?")
    for seed in range(6):
        page = checked_variation(pattern, random.Random(seed))
        policy = Reading(page.scene).moments[0].policy.reshape(4, 12)
        right = page.scene.world.move_names["right"]
        follows_the_edge = (policy[2, :11] == right).all()
        assert follows_the_edge == (page.scene.agents[0].name == "q-learning")


def test_a_page_of_practice_stays_the_one_that_the_screen_drew():
    practice = Practice(3)
    drawn = practice.page_at(1)
    practice.stage(1)
    assert practice.page_at(1) is drawn


@pytest.mark.slow
@in_app
async def test_practice_goes_on_and_does_not_show_what_it_asks_for():
    asked = set()
    async with User(LearnScreen(practise=True)) as user:
        for number in range(1, 17):
            session = user.screen.lesson_session
            page, key = session.page, session.staged.key
            asked.add(page.title)
            panes = user.text.partition(f"─ {page.title} ─")[0]
            assert "Update" not in panes
            if page.scene.hide:
                assert not any(word in panes for word in ("SARSA", "Q-learning", "α", "initial"))
            for _ in range(3000):  # the next question is chosen while the learner reads this one
                if session.unstaged() is None:
                    break
                await user.pilot.pause(0.01)
            keys = [str(int(key.answer) + 1)]
            if key.kind == "number":
                keys = [*f"{key.answer:.2f}", "enter"]
            assert f"{number} right first time" in await user.press(*keys)
            while session.index < number:
                await user.press("pagedown")
    assert asked == set(VARIETIES)


@in_app
async def test_a_changed_setting_can_be_read_from_the_grid_while_the_question_is_open():
    pattern = next(page for page in patterns().pages if page.title == "Which setting changed?")
    pages = (checked_variation(pattern, random.Random(seed)) for seed in range(50))
    page = next(page for page in pages if page.scene.agents[0].n == 2)
    async with User(LearnScreen(Lesson("own", "Own", "", (page,)))) as user:
        # With α = 0.5 and γ = 0.9, the last move has risen to 0.5 and the one before to 0.45.
        assert ".500" in user.text and ".450" in user.text
