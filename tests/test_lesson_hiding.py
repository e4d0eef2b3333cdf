"""What a page hides is hidden in all its panes, and x shows it."""

import re

import pytest

from tests.support.app import User, in_app
from tests.support.lessons import lesson_from
from tests.support.runs import moment_at, simulate
from tui_rl.agents.registry import ALGORITHMS
from tui_rl.lessons.lesson_session import LessonSession
from tui_rl.lessons.model import HIDEABLE
from tui_rl.paint.palette import palette_for
from tui_rl.ui.panes.update import update_panel
from tui_rl.ui.panes.values import step_values
from tui_rl.ui.screens.pages import page_for
from tui_rl.world.catalogue import built_in

WATCH = 'episode = 5\nstep = 1\nshow = ["grid", "values", "update"]'
GRID = 'episode = 5\nshow = ["grid"]'
RACE = 'agents = ["sarsa", "q-learning"]\nepisode = 5\nshow = ["lanes", "board", "chart"]'
RATES = 'agents = ["sarsa:alpha=0.1,0.5"]\nepisode = 5\nshow = ["lanes", "board", "chart"]'
STUDY = 'agents = ["sarsa", "q-learning"]\nepisode = 5\nshow = ["curves", "table"]'


@pytest.mark.parametrize(
    ("scene", "part", "pattern"),
    [
        (GRID, "numbers", r"[↑↓←→] -?\d|shading"),
        (GRID, "arrows", r"S [↑↓←→]|best move|tie"),
        (WATCH, "symbols", "[αγεδ]|seed"),
        (WATCH, "next", r"S′ \("),
        (WATCH, "chances", "chance|Σ|π|%"),
        (WATCH, "targets", "Q-learning|Expected|both"),
        (WATCH, "algorithm", "SARSA|Q-learning"),
        (RACE, "numbers", r"↑ ?-?0|↓ ?-?0"),
        (RACE, "symbols", "[αγεδ]"),
        (RATES, "symbols", "[αγεδ]"),
        (RACE, "algorithm", "SARSA|Q-learning"),
        (STUDY, "symbols", "[αγεδ]"),
        (STUDY, "algorithm", "SARSA|Q-learning"),
    ],
    ids=lambda value: value if value in HIDEABLE else "",
)
@in_app
async def test_a_hidden_part_is_nowhere_on_the_page_until_x(tmp_path, scene, part, pattern):
    text = f'version = 2\n[[page]]\ntitle = "A"\ntext = ""\nworld = "tiny"\nhide = ["{part}"]\n'
    page = page_for(LessonSession(lesson_from(tmp_path, text + scene)))
    async with User(page, (120, 40)) as user:
        assert not re.search(pattern, user.text), user.text
        assert re.search(pattern, await user.press("x"))


@pytest.mark.parametrize("scene", [WATCH, RACE, STUDY], ids=["watch", "race", "study"])
@in_app
async def test_the_notes_on_panes_use_no_hidden_symbol(tmp_path, scene):
    text = 'version = 2\n[[page]]\ntitle = "A"\ntext = ""\nworld = "tiny"\nhide = ["symbols"]\n'
    page = page_for(LessonSession(lesson_from(tmp_path, text + scene)))
    async with User(page, (120, 40)) as user:
        explained = await user.press("!")
        assert "hide these notes" in explained
        assert not re.search("[αγεδ]", explained), explained


def test_hide_stays_until_a_page_gives_it_again(tmp_path):
    scenes = ["", 'hide = ["arrows"]', 'study = "example-6.6"', 'world = "tiny"', "hide = []"]
    pages = "".join(f'[[page]]\ntitle = "A"\ntext = ""\n{scene}\n' for scene in scenes)
    lesson = lesson_from(tmp_path, "version = 2\n" + pages)
    assert [page.scene.hide for page in lesson.pages] == [(), *[("arrows",)] * 3, ()]


@pytest.mark.parametrize("world", ["tiny", "random-walk"])
@pytest.mark.parametrize("name", [algorithm.name for algorithm in ALGORITHMS])
def test_every_algorithms_panes_can_hide_everything(name, world):
    run, palette = simulate(name, built_in(world)), palette_for()
    for step in range(1, 25):
        moment = moment_at(run, step)
        for height in (6, 10):
            lines = update_panel(palette, moment, 78, height, HIDEABLE).lines
            assert len(lines) <= height
            lines += step_values(palette, moment, 42, 5, HIDEABLE).lines
            text = "".join(part.text for line in lines for part in line)
            assert not re.search("[αγεδπΣ]|SARSA|Q-learning", text), text
