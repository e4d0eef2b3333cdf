"""No key and no signal loses or misplaces a bookmark, a move made by hand, or a map."""

import random
import signal
import sys

import numpy as np
import pytest

from tests.support.app import User, in_app
from tests.support.runs import moment_at, session_of, simulate
from tests.test_watch import watching
from tui_rl.lessons.reader import find_lesson
from tui_rl.runs import recovery
from tui_rl.runs.clocks import BY_EPISODE
from tui_rl.runs.jobs import finish
from tui_rl.runs.recipe import Recipe
from tui_rl.runs.runfile import load_run
from tui_rl.ui.screens.edit import EditScreen
from tui_rl.ui.screens.race import RaceScreen
from tui_rl.world.catalogue import load_world
from tui_rl.world.grid import GridWorld

needs_pty = pytest.mark.skipif(sys.platform == "win32", reason="needs a pty")
if sys.platform != "win32":
    from tests.support.terminal import Terminal


async def bookmark(user, note):
    await user.press("M")
    await user.type(note)


def notes(user):
    return [mark.note for mark in user.screen.session.bookmarks]


def shown(session):
    return [(moment.step, moment.position, moment.q.tobytes()) for moment in session.moments]


@pytest.mark.parametrize("keys", [["ctrl+q"], ["ctrl+q"] * 2, ["?", "ctrl+q"], ["g", "ctrl+c"]])
@in_app
async def test_every_way_of_quitting_asks(keys):
    async with watching(step=50) as user:
        await bookmark(user, "mine")
        assert "Not saved: bookmarks" in await user.press(*keys)
        await user.press("2")
        assert user.app._exit


@in_app
async def test_undo_after_a_new_seed_keeps_the_new_runs_bookmarks():
    async with watching(step=50) as user:
        await user.press("R", "e")
        await bookmark(user, "mine")
        seen = shown(user.screen.session)
        assert "1 bookmark stayed" in await user.press("u") and notes(user) == []
        assert "bookmarks in another run" in await user.press("q")
        await user.press("escape", "Y")
        assert notes(user) == ["mine"] and shown(user.screen.session) == seen
        assert "mine" in await user.press("u", "]", "R", "'")
        await user.press("enter")
        assert notes(user) == ["mine"] and shown(user.screen.session) == seen


@pytest.mark.parametrize("keys", ["R", "r", "a2", ",,]", "uuJ"])
@in_app
async def test_moves_made_by_hand_are_protected_until_they_are_saved(keys, tmp_path):
    async with watching() as user:
        await user.press(*"LLK")
        driven = Recipe.of(user.screen.session).runs
        await user.press(*keys, "S")
        await user.type(str(tmp_path / "other"))
        assert "your moves in another run" in await user.press("q")
        assert "3 moves by hand" in await user.press("escape", "'")
        await user.press("enter", "S")
        await user.type(str(tmp_path / "driven"))
        assert load_run(tmp_path / "driven").runs == driven and not user.screen.unsaved


@in_app
async def test_a_fork_keeps_earlier_bookmarks_and_leaves_later_ones():
    async with watching(step=50) as user:
        await bookmark(user, "early")
        await user.press(*"....")
        await bookmark(user, "late")
        await user.press(*",,]...")
        await bookmark(user, "forked")
        assert notes(user) == ["early", "forked"]
        await user.press("u")
        assert notes(user) == ["early", "late"]


@pytest.mark.parametrize("is_race", [False, True])
@in_app
async def test_random_keys_leave_every_bookmark_on_the_moment_that_it_marked(is_race):
    race = RaceScreen(session_of("sarsa", "q-learning", world="cliff", clock=BY_EPISODE))
    async with User(race) if is_race else watching(world="cliff") as user:
        screen, chance, marked = user.screen, random.Random(1), {}
        actions = ["step(3)", "step(-2)", "episodes(1)", "turn(1)", "undo", "redo", "mark"] * 3
        actions += ["restart", "new_seed", *["next_lane(1)" if is_race else "move(0)"] * 3]
        for number in range(150):
            action, session = chance.choice(actions), screen.session
            if action != "mark":
                screen.perform(action)
                while screen.player.active:
                    screen.player.tick(0)
            elif session.place not in dict(session.bookmarks):
                marked[str(number)] = shown(session)
                await bookmark(user, str(number))
        current, found = Recipe.of(screen.session), {}
        for version in [current, *screen.settings.versions.others_with_work(current)]:
            session = version.session()
            for place, note in version.bookmarks:
                finish(session.go(place))
                found[note] = shown(session)
        assert len(marked) > 8 and found == marked


@in_app
async def test_switching_the_clock_and_back_leaves_bookmarks_where_they_were():
    async with User(RaceScreen(session_of("sarsa", "q-learning", clock=BY_EPISODE))) as user:
        await user.press(">", "M", "enter")
        before = list(user.screen.session.bookmarks)
        await user.press("K", "L", "K")
        assert user.screen.session.bookmarks == before


@needs_pty
@pytest.mark.parametrize("number", ["SIGTERM", "SIGHUP"])
def test_bookmarks_outlive_a_signal_and_an_escape(number):
    with Terminal("--step", 70) as terminal:
        terminal.await_text("step 70")
        terminal.send("M")
        terminal.await_text("A note")
        terminal.send("precious", "enter")
        terminal.await_text("is bookmarked")
        terminal.process.send_signal(getattr(signal, number))
        assert terminal.exit_status() == 128 + getattr(signal, number)
    with Terminal("--paused") as terminal:
        terminal.await_text("Recover unsaved work?")
        terminal.send("escape")
        terminal.drain(0.5)
        terminal.send("q")
        assert terminal.exit_status() == 0
    with Terminal("--paused") as terminal:
        terminal.await_text("Recover unsaved work?")
        terminal.send("enter")
        terminal.await_text("is recovered")
        terminal.send("'")
        terminal.await_text("precious")
        terminal.send("\x11")  # ctrl+q
        terminal.await_text("Not saved: bookmarks")
        terminal.send("2")
        assert terminal.exit_status() == 0
    assert recovery.waiting() == []


@needs_pty
def test_two_apps_each_keep_their_map():
    with Terminal("edit") as one, Terminal("edit", "--world", "cliff") as other:
        for terminal in (one, other):
            terminal.await_text("Brushes")
            terminal.send("c")
            terminal.await_text("not saved")
        for terminal in (one, other):
            terminal.process.send_signal(signal.SIGHUP)
        assert [one.exit_status(), other.exit_status()] == [129, 129]
    heights = [recovery.load(each.path).world.height for each in recovery.waiting()]
    assert sorted(heights) == [4, 12]


@pytest.mark.parametrize("rows", [("S.C", "..#"), (".",)])
@in_app
async def test_an_unfinished_map_is_recovered(rows, data_folder):
    world = GridWorld("Half done", rows, slip=0.25)
    recovery.keep(recovery.UnsavedMap(world, "half.toml"))
    (damaged := data_folder / "recovery" / "0.json").write_text("{")
    async with User(EditScreen(load_world("cliff"))) as user:
        with user.app._context():
            user.app.recovery.offer()
        await user.wait()
        assert "The map Half done" in user.text
        assert "not saved" in await user.press("enter")
        assert (user.screen.world, user.screen.file) == (world, "half.toml")
        await user.press("ctrl+c", "ctrl+c")
    assert [recovery.load(each.path).world for each in recovery.waiting()] == [world]
    assert damaged.exists()


@needs_pty
def test_kitty_keypad_and_shift_and_an_empty_no_color():
    with Terminal("--paused", NO_COLOR="") as terminal:
        terminal.await_text("4 steps/s")
        assert b"38;2;" in terminal.output
        for code, sign in [("57413;129;43", "8 steps/s"), ("57412", "4 steps/s")]:
            terminal.send(f"\x1b[{code}u")
            terminal.await_text(sign)
        terminal.send("\x1b[57409;129;46u")
        terminal.await_text("δ = ")
        terminal.send("\x1b[57410u")
        terminal.await_text("Break when")
        terminal.send("step>", "\x1b[57400;129;49u", "\x1b[57413u", "\x1b[57401;129u")
        terminal.await_text("step>1+2")
        terminal.send("\x1b[57414;129u")
        terminal.await_text("stops at this breakpoint")
        terminal.send("\x1b[57441;2u", "\x1b[57358;65u")
        terminal.drain(0.4)
        assert "stops at this breakpoint" in terminal.text()


def test_in_lesson_6_each_update_carries_the_news_back_one_step():
    scene = find_lesson("6").pages[0].scene
    most_in_an_episode = 0
    for seed in range(40):
        run = simulate("sarsa", scene.world, seed)
        ends = [finish(run.reach(episode=episode)) for episode in (1, 2, 3)]
        known = [np.count_nonzero(moment_at(run, end).q) for end in ends]
        assert known[0] == 1
        most_in_an_episode = max(most_in_an_episode, *np.diff(known))
        before = moment_at(run, ends[0])
        for step in range(ends[0] + 1, ends[2] + 1):
            after = moment_at(run, step)
            row = after.record.row
            for state, action in np.argwhere((after.q > 0) & (before.q == 0)):
                assert (state, action) == (row.state, row.action)
                assert row.terminated or before.q[row.next_state].any()
            before = after
    assert most_in_an_episode > 1  # so the lesson must not promise one step an episode


@pytest.mark.parametrize(
    ("keys", "name"),
    [
        *((["ctrl+s"], name) for name in ("map.csv", "other.toml", "script.py")),
        *((["ctrl+x", "2"], name) for name in ("map.csv", "other.csv", "script.py")),
        (["ctrl+x", "1"], "other.toml"),
        (["ctrl+x", "3"], "run.toml"),
        *((["5", "ctrl+s"], name) for name in ("run.toml", "script.py")),
    ],
)
@in_app
async def test_no_prompt_replaces_a_file_of_another_kind(keys, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for each in ("map.csv", "other.csv"):
        (tmp_path / each).write_text("S,.,G\n")
    (tmp_path / "other.toml").write_text('version = 1\nmap = "SG"\n')
    (tmp_path / "script.py").write_text("print(1)\n")
    async with watching(world="./map.csv") as user:
        await user.press("S")
        await user.type("run.toml")
        before = (tmp_path / name).read_bytes()
        await user.press(*keys)
        await user.type(name)
        assert name in str(user.screen.query_one(".problem").content)
        assert (tmp_path / name).read_bytes() == before
