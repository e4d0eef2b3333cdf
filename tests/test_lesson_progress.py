"""What is remembered of a lesson, and how the first version of that file carries over."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from tests.support.app import User, in_app
from tests.support.lessons import lesson_from
from tui_rl.lessons.lesson_session import LessonSession
from tui_rl.lessons.progress import VERSION_1_TITLES, Progress, progress_in, remember
from tui_rl.lessons.reader import course, find_lesson
from tui_rl.ui.screens.learn import LearnScreen

WRITTEN_BY_0_2_0 = Path(__file__).parent / "golden" / "version-1.progress.json"


def quiz(folder, *titles):
    """A page of text, and then a question whose answer is 1 under each title."""
    pages = (
        f'[[page]]\ntitle = "{title}"\ntext = ""\nquestion = {{ ask = "One?", answer = "1" }}\n'
        for title in titles
    )
    opening = 'version = 2\n[[page]]\ntitle = "Welcome"\ntext = "Hello."\n'
    return lesson_from(folder, opening + "".join(pages))


def answer(session, given):
    session.stage(session.index)
    session.submit(given)


@in_app
async def test_a_revealed_answer_does_not_count_and_is_asked_again(tmp_path):
    lesson = quiz(tmp_path, "A", "B", "C")
    async with User(LearnScreen(lesson)) as user:
        await user.press("pagedown", "2", "enter", "1", "enter")
        assert "The answer is 1." in await user.press("pagedown", "pagedown")
        text = await user.press("pagedown", "1", "enter", "pagedown")
        assert "2 of 3 answered" in text and "✓ done" not in text
        text = await user.press("enter")
        assert "─ B ─" in text and "The answer" not in text
        assert "✓ That is right." in await user.press("1", "enter", "pagedown")
        assert "✓ done" in await user.press("pagedown")


def test_a_finished_lesson_asks_again_and_stays_done(tmp_path):
    lesson = quiz(tmp_path, "A")
    first = LessonSession(lesson)
    first.turn(1)
    answer(first, 1)
    assert not first.turn(1)
    again = LessonSession(lesson)
    again.turn(1)
    assert again.is_open
    again.reveal()
    again.turn(1)
    assert progress_in(lesson).done


def test_a_lesson_with_no_questions_is_done_at_its_end(tmp_path):
    lesson = quiz(tmp_path)
    session = LessonSession(lesson)
    session.turn(-1)
    assert not progress_in(lesson).done
    session.turn(1)
    assert progress_in(lesson).done


def test_rewriting_a_lesson_does_not_move_the_learner(tmp_path):
    session = LessonSession(quiz(tmp_path, "A", "A", "B"))
    session.turn(2)
    answer(session, 1)
    session.turn(1)
    assert progress_in(quiz(tmp_path, "New", "A", "A", "B")) == Progress(4, {3})
    assert progress_in(quiz(tmp_path, "Other")) == Progress()


def test_version_1_progress_carries_over_whole(data_folder, tmp_path):
    shutil.copy(WRITTEN_BY_0_2_0, data_folder / "progress.json")
    own = replace(quiz(tmp_path, "A", "B"), key="lessons/mine.toml")
    expected = {
        "1": (find_lesson("1").pages[0].title, True),
        "2": ("Expected SARSA reads them all", False),
        "3": ("The price of learning", True),
        "4": ("What one draw does", False),
        "5": (find_lesson("5").pages[0].title, False),
        "6": ("So is more always better?", False),
        "7": ("In short", False),
    }
    for _ in ("as it was written", "once it has been written again"):
        for number, (title, done) in expected.items():
            lesson = find_lesson(number)
            progress = progress_in(lesson)
            assert (lesson.pages[progress.page].title, progress.done) == (title, done)
        assert progress_in(own) == Progress(1)
        remember(find_lesson("0"), Progress(1))
    assert json.loads((data_folder / "progress.json").read_text("utf-8"))["version"] == 2


def test_the_course_keeps_every_released_title_and_repeats_none():
    for lesson in course():
        titles = [page.title for page in lesson.pages]
        assert len(set(titles)) == len(titles)
        assert set(VERSION_1_TITLES.get(lesson.key, ())) <= set(titles)


@pytest.mark.parametrize(
    "content",
    [
        "{",
        "[1]",
        '{"version": 1, "lessons": {"0-problem": {"page": 99, "done": 3}, "x": 1}}',
        '{"version": 2, "lessons": {"0-problem": {"page": 99, "answered": [[]], "done": false}}}',
        '{"version": 0, "lessons": {}}',
        '{"version": 9}',
        None,
    ],
)
def test_a_damaged_or_unwritable_progress_file_blocks_nothing(data_folder, content):
    path = data_folder / "progress.json"
    if content is None:
        path.mkdir()
    else:
        path.write_text(content)
    assert progress_in(course()[0]) == Progress()
    remember(course()[0], Progress(2))
    is_left_alone = content in (None, '{"version": 9}')
    assert progress_in(course()[0]).page == (0 if is_left_alone else 2)
