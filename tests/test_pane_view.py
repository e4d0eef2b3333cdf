"""Enlarging a pane, and the notes that say what each pane is."""

import pytest

from tests.support.app import User, in_app
from tests.support.runs import session_of
from tui_rl.agents.registry import LINE_UP
from tui_rl.lessons.lesson_session import LessonSession
from tui_rl.lessons.reader import course
from tui_rl.studies.editing import usual_experiment
from tui_rl.ui.screens.base import Setup
from tui_rl.ui.screens.pages import page_for
from tui_rl.ui.screens.race import RaceScreen
from tui_rl.ui.screens.study import StudyScreen
from tui_rl.ui.screens.watch import WatchScreen

SETUP = Setup(session_of().world, 0)


def paused_race():
    screen = RaceScreen.fresh(SETUP)
    screen.player.stop()
    return screen


SCREENS = {
    "watch": lambda: WatchScreen(session_of()),
    "race": paused_race,
    "study": lambda: StudyScreen(usual_experiment(SETUP.world, SETUP.agents(LINE_UP[:1]), 0, 2)),
    "lesson": lambda: page_for(LessonSession(course()[0])),
}


@pytest.mark.parametrize("name", SCREENS)
@in_app
async def test_each_pane_is_enlarged_in_turn_and_then_the_screen_is_as_before(name):
    async with User(SCREENS[name]()) as user:
        await user.press(".")
        before, seen = user.screen.stage.text, []
        while await user.press("*") and user.screen.pane_view.enlarged:
            seen.append(user.screen.stage.text)
            assert [len(row) for row in seen[-1].split("\n")] == [80] * 24
        assert len(set(seen)) == len(seen) >= 2 and before not in seen
        assert user.screen.stage.text == before
        await user.press("*", "escape")
        assert user.screen.stage.text == before


@pytest.mark.parametrize("name", SCREENS)
@in_app
async def test_each_pane_is_explained_in_full_on_the_smallest_screen(name):
    async with User(SCREENS[name]()) as user:
        assert "! what is this?" in await user.press(".")
        before = user.screen.stage.text
        text, guide = await user.press("!"), user.screen.pane_view.guide()
        shown = [note for title, note in guide.values() if f"─ {title} ─" in text]
        assert len(shown) >= 2 and "shows the rest" not in text
        assert all(note.split()[-1] in text for note in shown)
        assert [len(row) for row in user.screen.stage.text.split("\n")] == [80] * 24
        await user.press("escape")
        assert user.screen.stage.text == before
