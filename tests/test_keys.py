"""A key means one thing on every screen, and the help opens with those that matter."""

from collections import defaultdict

import pytest

from tests.support.app import User, in_app
from tests.support.keys_page import sections
from tests.support.runs import session_of
from tui_rl.ui.screens.base import Setup
from tui_rl.ui.screens.edit import EditScreen
from tui_rl.ui.screens.race import RaceScreen
from tui_rl.ui.screens.study import StudyScreen
from tui_rl.ui.screens.watch import WatchScreen

# These move, choose or confirm whatever the screen shows.
NAVIGATION = {
    *("up", "down", "left", "right", "h", "j", "k", "l", "pageup", "pagedown", "enter", "space"),
    *("shift+up", "shift+down", "shift+left", "shift+right"),
}
SCREENS = [WatchScreen, RaceScreen, StudyScreen, EditScreen]


def fresh(kind):
    return kind.fresh(Setup(session_of().world, 0))


def test_a_key_means_one_thing_on_every_screen():
    meanings = defaultdict(set)
    for keys in sections().values():
        for key in keys:
            if not key.action.startswith("paint("):  # in the editor, a map's letters are text
                for name in set(key.key.split(",")) - NAVIGATION:
                    meanings[name].add(key.description)
    assert len(meanings) > 60
    assert {name: each for name, each in meanings.items() if len(each) > 1} == {}


@pytest.mark.parametrize("kind", SCREENS)
def test_no_key_hides_another_and_the_footer_and_help_name_real_actions(kind):
    screen = fresh(kind)
    names = [name for key in screen.commands() for name in key.key.split(",")]
    assert [name for name in names if names.count(name) > 1] == []
    assert {*screen.HINT_ORDER, *screen.MAIN_ACTIONS} <= {key.action for key in screen.commands()}


@in_app
async def test_the_help_opens_with_a_dozen_keys():
    async with User(WatchScreen(session_of())) as user:
        text = await user.press("?")
    first = text[text.index("Start here") :].split("\n")[1:7]
    assert "Play or pause" in first[0] and "Quit" in first[-1]


@in_app
async def test_the_editor_paints_with_the_letters_of_a_map():
    async with User(fresh(EditScreen)) as user:
        for letter in "SGC#H.":
            await user.press("right", letter)
            assert user.screen.world.cells[user.screen.cursor] == letter
