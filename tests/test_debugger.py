"""The debugger's keys, driven by Pilot."""

import csv
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np

from tests.support.app import in_app
from tests.test_watch import watching
from tui_rl.runs.recipe import Recipe
from tui_rl.runs.runfile import load_run, save_run


def panes(user):
    return user.text.split("\n")[1:-2]


@in_app
async def test_going_back_shows_exactly_what_was_shown():
    async with watching("nstep", world="windy", size=(120, 40), step=60_000) as user:
        await user.press("p", "e")
        seen = []
        for _ in range(4):
            seen.append(panes(user))
            await user.press(".")
        await user.press(">", "<", *"....")
        for then in reversed(seen):
            await user.press(",")
            assert panes(user) == then


@in_app
async def test_go_to_timeline_sparkline_and_reverse():
    async with watching() as user:
        await user.press("g")
        assert "step 40,000 " in await user.type("40,000")
        await user.click((4 + 30, 22))
        assert user.screen.moment.step == 20_000
        x, y = user.find("falls")
        await user.click((x + 6, y - 1))
        assert user.screen.moment.episode_over and user.screen.moment.episode == 4  # a bar
        await user.press("g")
        assert "episode 12," in await user.type("e 12")
        assert "episode 11," in await user.press("E")
        await user.press(*"+" * 7, "z")
        while user.screen.player.direction:
            await user.pilot.pause(0.02)
        assert "This is the beginning" in user.text


@in_app
async def test_breakpoints_stop_a_search_and_stop_play():
    async with watching() as user:
        text = await user.press("F", "n")
        assert "Breakpoint: fell" in text and "off the cliff" in text and "-100." in text
        await user.press("F", "/")
        assert "Did you mean episode?" in await user.type("epsiode == 40")
        assert "td_error" in user.text
        await user.type("episode == 40")
        await user.press(*"+" * 7, "space")
        while user.screen.player.direction:
            await user.pilot.pause(0.02)
        assert "episode 40, step 1 " in user.text
        assert "No breakpoint hits" in await user.press("N")


@in_app
async def test_a_long_search_shows_progress_and_can_be_cancelled():
    async with watching(episodes=10**12) as user:
        await user.press("/")
        await user.type("reward > 0")
        await user.pilot.press("n")
        await user.pilot.pause(0.1)
        assert "Searching… step" in user.text
        assert "cancelled" in await user.press("escape")
        assert user.screen.moment.step == 0


@in_app
async def test_a_bad_value_is_traced_back_to_its_fall():
    async with watching(step=20_000) as user:
        await user.press("/")
        await user.type("td_error < -20 and not fell")
        await user.press("n")
        read = user.screen.moment.record.first_update.future
        assert f"= {read:.2f}. A fall did that." in await user.press("f")
        assert f"{read:.2f}?" in await user.press("y")
        past = user.screen.history._history
        assert "A fall did that" in await user.press("pagedown", "enter")
        assert user.screen.moment.step == past.updates["step"][-2]


@in_app
async def test_slow_mode_fills_in_one_phase_at_a_time():
    async with watching(step=30_000) as user:
        new = f"= {user.screen.moment.record.updates[0].new:.2f}"
        text = await user.press("i")
        assert "▸ choose" in text and "R = " not in text
        assert "R = -1" in await user.press(".")
        text = await user.press(".")
        assert "▸ target" in text and new not in text
        assert new in await user.press(".")
        assert "Inside step 30,001" in await user.press(".")
        assert "Inside step 30,000" in await user.press(",")


@in_app
async def test_driving_a_whole_episode_and_undoing_it():
    async with watching() as user:
        assert user.screen.moment.position == 110
        text = await user.press("d", *["right"] * 4, "up", "right", "right")
        assert (
            "your move → and reaches the goal" in text and "last episode -7" in text and "▼" in text
        )
        await user.press(*"u" * 7)
        assert user.screen.moment.step == 0 and not user.screen.session.lanes[0].forks


@in_app
async def test_exact_layers():
    async with watching(step=100_000) as user:
        text = await user.press("p", "o", "O")
        if "start (9,2)" not in text:
            text = await user.press("O")
        assert "Exact: optimal, start (9,2)" in text and "7 steps" in text
        assert "21 steps" in await user.press("o")
        assert "ε-greedy" in await user.press("o") and "error" in user.text
        await user.press("w", "end", "enter")
        assert "No finite value from" in await user.type("down:1")


@in_app
async def test_saving_exporting_and_quitting_lose_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with watching(step=900) as user:
        await user.press("M")
        await user.type("[red]<b>&[/]")
        assert "[red]<b>&[/]" in await user.press("e", "'")
        assert "step 900 " in await user.press("enter")
        await user.press("ctrl+x", "3", "enter", "ctrl+x", "1", "enter", "ctrl+x", "2", "enter")
        assert "Not saved: bookmarks" in await user.press("q")
        save_run(tmp_path / "mine", replace(Recipe.of(user.app.top_screen.session), seed=99))
        await user.press("enter", "S")
        assert "mine exists" in await user.type("mine")
        await user.press("enter")
        assert load_run(tmp_path / "mine").seed == 99
        await user.press("S")
        assert "cannot write" in await user.type("nowhere/x")
        await user.type("mine")
        await user.press("2", "c")
        assert load_run(tmp_path / "mine") == Recipe.of(user.screen.session)
        assert user.app.clipboard.endswith("--seed 0 --step 900")
        q = user.screen.moment.q
    assert np.array_equal(np.load("q.npy"), q)
    with open("q.csv") as file:
        assert [[*map(float, row[3:])] for row in list(csv.reader(file))[1:]] == q.tolist()
    assert "Q-values" in "".join(ElementTree.parse("screen.svg").getroot().itertext())


@in_app
async def test_an_earlier_runs_bookmarks_count_as_unsaved_until_that_run_is_saved(tmp_path):
    async with watching(step=500) as user:
        await user.press("M", "enter", "a", "2", "S")
        await user.type(str(tmp_path / "new"))
        assert "bookmarks in another run" in await user.press("q")
        assert "Not saved: bookmarks" in await user.press("escape", "u", "q")
        await user.press("escape", "S")
        await user.type(str(tmp_path / "old"))
        assert not user.screen.unsaved and load_run(tmp_path / "old").bookmarks


@in_app
async def test_a_move_that_the_last_update_made_worse_is_not_called_greedy():
    async with watching(world="cliff", step=2) as user:
        record = user.screen.moment.record
        assert not record.row.explored and record.values[record.row.action] < record.values.max()
        assert "takes its planned move" in user.text


@in_app
async def test_the_theme_is_remembered():
    async with watching() as user:
        first = user.app.theme
        await user.press("t")
    async with watching() as user:
        assert user.app.theme != first
