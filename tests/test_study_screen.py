"""The Study screen, driven with keys."""

import csv
import re
import threading
from dataclasses import replace

import pytest

import tui_rl
from tests.support.app import User, in_app
from tui_rl.lessons.lesson_session import LessonSession
from tui_rl.lessons.reader import read_lesson
from tui_rl.lessons.staging import validate
from tui_rl.studies import study_cache
from tui_rl.studies.book import book_study
from tui_rl.studies.study_file import read_study
from tui_rl.ui.screens.base import Setup
from tui_rl.ui.screens.pages import page_for
from tui_rl.ui.screens.study import StudyScreen

STUDY = """version = 1
title = "Two [b]rules[/b]"
caption = "Watch the slope."
world = "tiny"
agents = ["sarsa", "q-learning"]
runs = 6
episodes = 20
measure = "steps"
"""


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.toml").write_text(STUDY)
    return read_study(tmp_path / "mine.toml")


def alphas(user):
    return [entry.agents[0].alpha for entry in user.screen.figure.experiment.entries]


def test_it_opens_on_the_measure_that_shows_learning():
    screen = StudyScreen.fresh(Setup(tui_rl.load_world("dyna-maze"), 0))
    assert screen.figure.experiment.measure.name == "steps"


@in_app
async def test_settings_change_for_all_curves_or_one_and_can_be_undone(study):
    async with User(StudyScreen(study)) as user:
        assert "Two [b]rules[/b]" in user.text and "Watch the slope." in user.text
        assert "compressed scale" in await user.press("Z")
        await user.press("s")
        assert "has no setting planning" in await user.type("planning=3")
        assert "too long" in await user.type("runs=1000000000")
        assert "(changed)" in await user.type("alpha=0.3 runs=4 episodes=30")
        assert "α 0.3" in user.text and "runs 4" in user.text and "episodes 30" in user.text
        assert "Q-learning α 0.5" in await user.press("down", "%", "right")
        assert alphas(user) == [0.3, 0.5]
        assert "(changed)" not in await user.press("u", "u")
        await user.press("Y")
        assert alphas(user) == [0.3, 0.3]


@in_app
async def test_enter_opens_a_run_of_the_chosen_point_and_comes_back(study):
    async with User(StudyScreen(study)) as user:
        await user.press("s")
        await user.type("alpha=0.1")
        assert "▸ Q-learning at α 0.5" in await user.press(";", "down", "right", "right")
        mean = float(re.search(r"at α 0.5: ([\d.]+)", user.text)[1])
        runs = [
            tui_rl.train("q-learning", "tiny", alpha=0.5, episodes=20, seed=k) for k in range(6)
        ]
        steps = [run.steps for run in runs]
        assert mean == pytest.approx(sum(steps) / 120, rel=1e-3)
        await user.press("enter", "3")
        assert user.screen.moment.agent.alpha == 0.5
        assert user.screen.moment.step == max(steps)
        assert "▸ Q-learning at α 0.5" in await user.press("escape")
        await user.press(";")
        assert alphas(user) == [0.1, 0.1]


@in_app
async def test_any_measure_against_step_is_exported_and_debugged(study, tmp_path):
    async with User(StudyScreen(study)) as user:
        assert "episodes finished" in await user.press("I", "5")
        assert "steps 400" in await user.press("@", "2")
        await user.press("ctrl+x", "2", "enter", "enter", "2")
        assert user.screen.moment.step == 400
    with open(tmp_path / "study.csv", encoding="utf-8-sig") as file:
        last = list(csv.DictReader(file))[-1]
    assert (last["measure"], last["x_axis"], last["x"]) == ("episodes-finished", "step", "400")


@in_app
async def test_a_saved_study_opens_again_and_nothing_is_replaced_unasked(study, tmp_path):
    (tmp_path / "notes.toml").write_text("mine")
    async with User(StudyScreen(study)) as user:
        await user.press("right", "Z", "S")
        assert "is not a study file" in await user.type("notes.toml")
        assert "mine.toml exists" in await user.type("mine.toml")
        await user.press("enter")
        assert (tmp_path / "mine.toml").read_text() == STUDY
        assert "Wrote study.toml" in await user.press("S", "enter")
        saved = user.screen.figure.as_shown
        assert "Example 6.6" in await user.press("B", "3")
        await user.press("B", "end", "enter")
        assert "cannot read" in await user.type("nowhere.toml")
        assert "compressed scale" in await user.type("study.toml")
        assert user.screen.figure.experiment == saved


@in_app
async def test_the_old_figure_stays_and_keys_work_while_a_slow_one_is_made(study, monkeypatch):
    may_end, measure_curves = threading.Event(), study_cache.measure_curves

    def slow(wanted, progress):
        while not may_end.wait(0.01):
            progress(0.25)
        return measure_curves(wanted, progress)

    async def until(wanted):
        for _ in range(2000):
            await user.breathe()
            if wanted in user.text:
                return
        raise AssertionError(user.text)

    async with User(StudyScreen(replace(study, seed=77))) as user:  # no other test has these runs
        monkeypatch.setattr(study_cache, "measure_curves", slow)
        user.send("left")
        await until("25%")
        user.send("down")
        await until("▸ Q-learning")
        assert "steps in the episode" in user.text
        may_end.set()
        await user.wait()
        assert "25%" not in user.text and "(changed)" in user.text
        monkeypatch.setattr(study_cache, "measure_curves", None)  # so it must be remembered
        assert "(changed)" not in await user.press("u")


def lesson_with(folder, page):
    (folder / "lesson.toml").write_text(f'version = 1\n[[page]]\ntitle = "A"\n{page}')
    return read_lesson(folder / "lesson.toml")


@in_app
async def test_a_lesson_page_shows_a_study_file(study, tmp_path):
    pages = """text = "Look."
study = "mine.toml"
[[page]]
title = "B"
text = "Still."
[[page]]
title = "C"
text = "One run."
episode = 1
[[page]]
title = "D"
text = "The book."
study = "figure-8.2"
"""
    lesson = lesson_with(tmp_path, pages)
    shown = [page.scene.study for page in lesson.pages]
    assert shown == [study, study, None, book_study("figure-8.2")]
    async with User(page_for(LessonSession(lesson))) as user:
        assert "steps in the episode" in user.text and "Look." in user.text
        assert "Watch the slope." in await user.press("x")


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ('text = "x"\nstudy = "figure-8.3"', r"lesson.toml, line 5.*figure-8.2"),
        ('text = "x"\nstudy = "mine.toml"\nseed = 1', r"line 6.*leave out `seed`"),
        ('text = "x"\nstudy = "bad.toml"', r"lesson.toml, line 5.*bad.toml, line 8"),
        ('text = "{late(1)}"\nstudy = "mine.toml"', r"line 3.*not about a study file"),
    ],
)
def test_a_mistake_about_a_lessons_study_has_its_line(study, tmp_path, page, message):
    (tmp_path / "bad.toml").write_text(STUDY.replace('"steps"', '"stops"'))
    with pytest.raises(tui_rl.BadInput, match=message):
        validate(lesson_with(tmp_path, page))
