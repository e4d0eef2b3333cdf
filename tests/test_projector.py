"""What an audience reads off the screen: every figure agrees with the picture beside it."""

import re
import threading

import numpy as np
import pytest
from textual.geometry import Region

from tests.support.app import User, in_app
from tests.support.runs import moment_at, read_log, session_of, simulate
from tui_rl.paint.bars import axis_for_bars
from tui_rl.paint.palette import palette_for
from tui_rl.runs.clocks import BY_EPISODE, Place
from tui_rl.runs.jobs import finish, on_another_thread
from tui_rl.runs.show import show_for
from tui_rl.studies.plot import LINEAR
from tui_rl.ui import throttled
from tui_rl.ui.layout import WatchLayout
from tui_rl.ui.panes.scene import route_caption
from tui_rl.ui.panes.values import step_values
from tui_rl.ui.screens.race import RaceScreen
from tui_rl.ui.screens.watch import WatchScreen
from tui_rl.world.catalogue import load_world
from tui_rl.world.routes import Route

PROJECTOR = (100, 30)


def text_of(line):
    return "".join(part.text for part in line)


def race_of(*agents, **options):
    return RaceScreen(session_of(*agents, clock=BY_EPISODE, **options))


@in_app
async def test_inside_a_double_q_step_the_values_are_those_of_the_table_that_it_updates():
    _, updates = read_log(simulate("double-q", "max-bias"), 20)
    step = int(updates["step"][updates["table"] == 1][0])
    screen = WatchScreen(session_of("double-q", world="max-bias"), place=Place(0, step - 1))
    async with User(screen) as user:
        await user.press("i")
        while screen.moment.step < step or screen.phase == "choose":
            await user.press(".")
        assert screen.phase == "move"
        assert "Q₂(S) " in user.text and "Q₁(S) " not in user.text


def test_values_with_different_chances_do_not_look_tied():
    moment = moment_at(simulate(), 50_000)
    assert len(set(moment.record.next_values.round(2))) == 2  # two pairs that round alike
    rows = [text_of(line) for line in step_values(palette_for(), moment, 50).lines[1:]]
    shown = {re.search(r"(\S+) +([\d.]+)%", row).groups() for row in rows}
    (best,) = [value for value, chance in shown if chance == "92.5"]
    assert (best, "2.5") not in shown


@pytest.mark.slow
@in_app
async def test_during_play_the_leaderboard_has_the_routes_that_the_lanes_show(monkeypatch):
    monkeypatch.setattr(throttled, "monotonic", lambda: 0.0)  # the standings never fall due
    screen = race_of("q-learning", "expected-sarsa", world="cliff")
    async with User(screen, PROJECTOR) as user:
        assert "13 steps" not in await user.press("e")
        finish(screen.session.to_episode(400))
        screen.player.direction = 1
        for _ in range(1000):
            board = screen.board_panel(screen.lanes, 98)
            if not screen._quality.busy:
                break
            screen.player.direction = 0
            await user.breathe()
            screen.player.direction = 1
        screen.player.direction = 0
    (row,) = [text for text in map(text_of, board.lines) if "Q-learning" in text]
    assert row.endswith("★ 13")


@in_app
async def test_a_race_opens_with_a_key_and_its_lanes_name_their_targets_alike():
    async with User(race_of("sarsa", "q-learning", "expected-sarsa", "double-q")) as user:
        text = await user.press(".")
        assert "● agent  → best move" in text and "cliff" in text and "G goal" in text
        assert text.count("target -1.00") == 4 and "TD" not in text
        assert "● agent" not in await user.press("e")


@pytest.mark.slow
@in_app
async def test_the_race_chart_gives_its_height_to_the_later_episodes():
    async with User(race_of("sarsa", "q-learning"), PROJECTOR) as user:
        text = await user.press(*">>>>", ";")
    ticks = [float(tick.replace(",", "")) for tick in re.findall(r"(-[\d,]+)┤", text)]
    assert -400 < min(ticks) <= -150  # after episode 100, the curves are above -220
    assert "cut off" in text


def test_a_narrow_lane_has_room_for_two_chances_of_arriving():
    routes = (Route(frozenset(), "73% get there"), Route(frozenset(), "4% get there"))
    caption = route_caption(palette_for(), load_world("windy"), routes, 24)
    assert text_of(caption) == "73% and 4% get there"


def test_the_values_pane_explains_both_only_when_a_row_says_it():
    run, seen = simulate("sarsa:epsilon=0.5"), set()
    for step in range(200, 240):
        panel = step_values(palette_for(), moment_at(run, step), 50)
        has_row = any("both" in text_of(line) for line in panel.lines)
        assert ("both" in text_of(panel.footer)) == has_row
        seen.add(has_row)
    assert seen == {True, False}


def test_bars_of_an_error_rise_from_zero():
    assert axis_for_bars([np.linspace(0.52, 0.36, 6)], LINEAR, 8).low == 0


@in_app
async def test_the_key_calls_traces_traces():
    screen = WatchScreen(session_of("sarsa-lambda", world="cliff"), place=Place(0, 5))
    async with User(screen, PROJECTOR) as user:
        (key,) = [row for row in user.text.split("\n") if "● agent" in row]
    assert "trace" in key and "trail" not in key and "fell" not in key


@in_app
async def test_the_values_go_under_a_map_that_leaves_rows_free():
    at = WatchLayout.of(Region(0, 1, 160, 48), load_world("shortcut"))
    assert at.values.y == at.cell.y == at.grid.bottom and at.grid.height <= 24 + 7
    async with User(WatchScreen(session_of(), place=Place(0, 50)), (160, 50)) as user:
        text = await user.press("y")
    assert "Q-values" in text and "best move" in text and "Sum of rewards" not in text


@pytest.mark.parametrize("step", [2, 5])
def test_a_fall_in_the_opening_steps_is_told_once(step):
    def first_fall(seed):
        steps, _ = read_log(simulate(world="frozen-lake", seed=seed), 5)
        return steps["step"][steps["fell"]][:1].tolist()

    seed = next(seed for seed in range(200) if first_fall(seed) == [step])
    session = session_of(world="frozen-lake", seed=seed, episodes=20)
    show, told_at = show_for(session), []
    finish(show.preparation)
    while not show.is_over:
        finish(show.advance(0.1))
        if "falls for the first time" in show.caption:
            told_at.append(session.place.step)
    assert set(told_at) == {step} and 29 <= len(told_at) <= 32  # three seconds


def test_a_job_yields_while_another_thread_works():
    may_finish = threading.Event()
    job = on_another_thread(lambda: may_finish.wait(10) and "done", 7)
    assert next(job) == 7
    may_finish.set()
    assert finish(job) == "done"
