"""Lessons on the screen: answering, scrolling, driving, the glossary and the list."""

import threading

import pytest
from textual import events

from tests.support.app import User, in_app
from tests.support.lessons import give, lesson_from, read_to_the_end, shows, words
from tests.support.runs import session_of
from tests.test_lessons import OWN
from tui_rl.lessons import lesson_session
from tui_rl.lessons.progress import progress_in
from tui_rl.lessons.reader import course
from tui_rl.lessons.text import plain
from tui_rl.ui.screens.learn import LearnScreen
from tui_rl.ui.screens.watch import WatchScreen

LONG = """version = 2
[[page]]
title = "Long"
world = "cliff"
text = '''
{items}
'''
[page.question]
ask = "Which way is the goal?"
kind = "{kind}"
answer = "right"
hint = "Look again."
explain = "It lies beyond the cliff."
[[page]]
title = "Short"
text = "A *reward* follows."
"""
DRIVE = """version = 2
[[page]]
title = "Drive"
drive = true
world = { map = "...\\nSCG", max_steps = 8, rewards = { step = -1, goal = 5, cliff = -20 } }
text = "Go."
question = { kind = "drive", ask = "Earn 2.", answer = "2", hint = "Keep off the cliff." }
"""


def long_lesson(folder, kind="number"):
    items = "\n".join(f"- Item {number}." for number in range(1, 21))
    return lesson_from(folder, LONG.format(items=items, kind=kind))


async def play(lesson):
    async with User(LearnScreen(lesson)) as user:
        for page in lesson.pages:
            staged = user.screen.lesson_session.staged
            assert staged, user.screen.message
            read = await read_to_the_end(user)
            assert all(words(plain((block,))) in read for block in staged.text + staged.ask)
            if key := staged.key:
                if key.wrong:
                    assert "✕ Not quite." in await give(user, key, key.wrong[0][0])
                assert "✓ That is right." in await give(user, key, key.answer), page.title
                read = await read_to_the_end(user)
                assert all(words(plain((block,))) in read for block in key.explain)
            assert "…│" not in user.text, page.title
            await user.press("pagedown")
        assert "✓ done" in user.text and progress_in(lesson).done


@pytest.mark.slow
@pytest.mark.parametrize("lesson", course(), ids=lambda lesson: lesson.key)
@in_app
async def test_each_lesson_plays_to_its_end_at_80x24(lesson):
    await play(lesson)


@in_app
async def test_a_long_lesson_of_ones_own_plays_to_its_end(tmp_path):
    await play(long_lesson(tmp_path))


@in_app
async def test_a_long_page_scrolls_under_whole_panes_and_a_clicker_sees_it_all(tmp_path):
    async with User(LearnScreen(long_lesson(tmp_path))) as user:
        assert user.find("─ Long ─")[1] == 15 and "▼ 15 more lines" in user.text
        assert "Item 6." in user.text and "Item 7." not in user.text
        text = await user.press("pagedown")
        assert "Item 6." in text and "Item 11." in text and "Item 5." not in text
        text = await user.press("pagedown", "pagedown")
        assert "Which way" in text and "The answer" not in text and "more line" not in text
        text = await user.press("pagedown")
        assert "The answer is 3." in text and "It lies beyond" in text and "Item 20." in text
        assert "Item 1." in await user.press(*["pageup"] * 4)
        assert "─ Short ─" in await user.press(*["pagedown"] * 5)


@in_app
async def test_the_wheel_scrolls_and_typing_brings_the_field_into_view(tmp_path):
    async with User(LearnScreen(long_lesson(tmp_path))) as user:
        for y in (18, 5):  # over the words, and over the grid
            wheel = events.MouseScrollDown(user.screen.stage, 10, y, 0, 1, 0, False, False, False)
            user.screen.stage.post_message(wheel)
            await user.wait()
        assert "Item 8." in user.text and "Item 2." not in user.text
        assert user.screen.moment.step == 0
        assert "Which way is the goal?  7▏" in await user.press("7")
        text = await user.press("enter")
        assert "Which way" in text and "✕ Not quite. Look again." in text
        await user.press("x", ".", "e")
        assert "Which way is the goal?" in user.text.split("\n")[1]
        assert await user.press("escape") == text


@in_app
async def test_an_arrow_does_not_answer_a_question_that_is_out_of_view(tmp_path):
    async with User(LearnScreen(long_lesson(tmp_path, "move"))) as user:
        assert "Item 7." in await user.press("down")
        assert not user.screen.lesson_session.tried
        await read_to_the_end(user)
        assert "✓ That is right. The answer is to move right." in await user.press("right")


@in_app
async def test_page_down_cannot_skip_a_question_that_is_still_loading(tmp_path, monkeypatch):
    may_load, stage = threading.Event(), lesson_session.stage
    monkeypatch.setattr(lesson_session, "stage", lambda page: may_load.wait(20) and stage(page))
    listing = LearnScreen()
    listing.lessons[0] = lesson_from(tmp_path, OWN)
    async with User(listing) as user:
        for key in ["enter"] + ["pagedown"] * 3:
            user.send(key)
            await user.pilot.pause(0.02)
        may_load.set()
        await user.wait()
        assert user.screen.lesson_session.is_open and "New?" in user.text
        assert "The answer is" in await user.press("pagedown")


@in_app
async def test_driving_adds_up_the_rewards_and_is_answered_by_a_good_episode(tmp_path):
    async with User(LearnScreen(lesson_from(tmp_path, DRIVE))) as user:
        text = words(await user.press("left", "right"))
        assert "Reward for this step -20" in text and "Return so far -21" in text
        assert "fell" in text
        text = words(await user.press("up", "right", "right", "down"))
        assert "Return -19" in text and "Not quite. Keep off the cliff." in text
        text = words(await user.press("up"))  # this only goes back to the start
        assert "Return so far 0" in text and "Not quite" not in text
        assert "ran out of steps" in await user.press(*["left"] * 8)
        text = words(await user.press("up", "up", "right", "right", "down"))
        assert "✓ That is right." in text and "-19, -8, 2" in text
        assert user.screen.moment.step == 0  # the page's own agent has not moved


@in_app
async def test_the_glossary_opens_at_the_pages_terms_and_from_any_palette(tmp_path):
    async with User(LearnScreen(long_lesson(tmp_path))) as user:
        page = await user.press(*["pagedown"] * 5)
        text = await user.press("&")
        assert text.index("On this page") < text.index("reward  The number") < text.index("Other")
        assert "discount  The number γ" in await user.press(*"gamma")
        assert await user.press("escape") == page
        assert "On this page" in await user.click("glossary")
    async with User(WatchScreen(session_of())) as user:
        assert "agent  The learner" in await user.press(":", *"gloss", "enter")
        await user.press("escape")
        assert isinstance(user.screen, WatchScreen)


@pytest.mark.parametrize("size", [(80, 24), (100, 30), (160, 50)])
@in_app
async def test_the_list_shows_every_lesson_with_its_number_and_begins_at_0(size):
    async with User(LearnScreen(), size) as user:
        text = words(user.text)
        assert "▸ 0 The problem" in text and course()[0].about in text and "∞ Practice" in text
        assert all(f"{each.key.split('-')[0]} {each.title}" in text for each in course())
        await user.click("Hunt a bug")
        assert user.screen.lesson_session.lesson.key == "13-bug"


@in_app
async def test_practice_goes_on_and_counts_right_answers():
    async with User(LearnScreen(practise=True)) as user:
        for number in (1, 2):
            staged = user.screen.lesson_session.staged
            await read_to_the_end(user)
            assert shows(user, staged.ask)
            assert f"{number} right first time" in await give(user, staged.key, staged.key.answer)
            await read_to_the_end(user)
            await user.press("enter")


@pytest.mark.parametrize("version", [1, 2])
@in_app
async def test_a_lecturers_text_stays_text(tmp_path, version):
    lesson = lesson_from(tmp_path, OWN.replace("version = 1", f"version = {version}"))
    async with User(LearnScreen(lesson)) as user:
        assert "Q* and V* [red] [2J" in user.text and "Mine [b]" in user.text
        assert "\x1b" not in user.text
