"""What the picture shows of traces, planning, models, queues, two tables and changing worlds."""

import math

import numpy as np
import pytest

from tests.support.app import User, in_app
from tests.support.runs import moment_at, read_log, session_of, simulate
from tests.test_watch import watching
from tui_rl.agents.registry import ALGORITHMS
from tui_rl.runs.jobs import finish
from tui_rl.td.log import PLANNING
from tui_rl.td.memory.model import Model
from tui_rl.ui.panes import activity, memory_layers
from tui_rl.ui.panes.scene import learned
from tui_rl.ui.screens.race import RaceScreen


def marks_at(run, step):
    moment = moment_at(run, int(step))
    scene = learned(moment)
    activity.add_activity(scene, moment)
    return scene.marks


def picture(name, moment):
    (layer,) = (each for each in memory_layers.offered(moment) if each.name == name)
    return layer.picture(moment)


def test_traces_glow_until_a_reward_lights_them_up():
    run = simulate("sarsa-lambda:lambda=0.9", "dyna-maze")
    steps, _ = read_log(run, 20_000)
    goal = steps["step"][steps["terminated"]][0]
    behind = list(dict.fromkeys(steps["state"][: goal - 1][::-1].tolist()))[:4]
    glowing, lit = marks_at(run, goal - 1), marks_at(run, goal)
    assert {mark.tint for mark in glowing.values()} == {"trail"}
    strengths = [glowing[state].strength for state in behind]
    assert strengths == sorted(strengths, reverse=True) and strengths[0] > strengths[-1]
    assert {(lit[state].tint, lit[state].after) for state in behind} == {("good", "▴")}


def test_a_fall_is_bad_news_all_along_the_trace():
    run = simulate("sarsa-lambda", "cliff")
    steps, _ = read_log(run, 2000)
    fall = steps[steps["fell"] & (steps["episode_step"] > 5)][0]
    marks = marks_at(run, fall["step"])
    assert {marks[state].after for state in steps["state"][: fall["step"]][-3:]} == {"▾"}


@in_app
async def test_a_cut_is_marked_and_tagged():
    steps, _ = read_log(run := simulate("q-lambda", "cliff"), 3000)
    step = int(steps["step"][steps["traces_cut"] & ~steps["fell"]][-1])
    assert marks_at(run, step)[steps["state"][step - 1]].before == "/"
    async with watching("q-lambda", world="cliff", step=step) as user:
        assert "/ traces cut" in user.text


def test_planning_is_starred_where_it_changed_a_value():
    _, updates = read_log(run := simulate("dyna-q:planning=20", "cliff"), 100, after=99)
    changed = updates[(updates["kind"] == PLANNING) & (updates["new"] != updates["old"])]
    starred = {state for state, mark in marks_at(run, 100).items() if mark.after == "*"}
    assert starred and starred == set(changed["state"].tolist())


def test_a_model_is_out_of_date_where_its_last_try_would_now_end_elsewhere():
    run = simulate("dyna-q", "blocking-maze")
    after, world = run.world.stages[1]
    steps, _ = read_log(run, after + 1)
    last = {
        (state, action): to for state, action, to in steps[["state", "action", "landing"]].tolist()
    }
    expected = set()
    for (state, action), landing in last.items():
        ahead = world.beside(state, action)
        if world.cells[state] != "#" and landing != (state if world.cells[ahead] == "#" else ahead):
            expected.add((state, action))
    model = moment_at(run, after + 1).remembers(Model)
    assert expected and set(memory_layers.out_of_date(world, model)) == expected


@pytest.mark.parametrize("world", ["windy", "cliff", "max-bias"])
def test_a_model_of_a_world_that_never_changes_is_never_out_of_date(world):
    moment = moment_at(simulate("dyna-q", world), 1500)
    assert memory_layers.out_of_date(moment.world, moment.remembers(Model)) == []


def test_the_bonus_is_kappa_times_the_root_of_the_wait():
    steps, _ = read_log(run := simulate("dyna-q-plus:kappa=0.01", "dyna-maze"), 300)
    bonus = picture("bonus", moment_at(run, 300)).scene.q
    last = {
        (state, action): at for state, action, at in steps[["state", "action", "step"]].tolist()
    }
    for pair, step in last.items():
        assert bonus[pair] == pytest.approx(0.01 * math.sqrt(300 - step))


def test_the_queue_numbers_the_pair_that_is_planned_next():
    run = simulate("prioritized-sweeping:planning=1", "dyna-maze")
    _, updates = read_log(run, 20_000)
    scene = picture("queue", moment_at(run, int(updates["step"][0]))).scene
    assert scene.marks[updates["state"][1]].before == "1"


def test_the_two_tables_average_to_q():
    moment = moment_at(simulate("double-q-learning", "cliff"), 500)
    first, second, gap = (picture(name, moment).scene for name in ("Q₁", "Q₂", "Q₁ - Q₂"))
    assert np.allclose((first.q + second.q) / 2, moment.q)
    assert gap.errors.any() and np.array_equal(gap.errors, first.q - second.q)


@pytest.mark.parametrize(
    ("agent", "titles"),
    [
        ("sarsa", ["needs an agent with a model"]),
        ("dyna-q", ["Model: ", "Dyna-Q "]),
        ("dyna-q-plus", ["Model: ", "Bonus κ√τ", "Dyna-Q+ "]),
        ("prioritized-sweeping", ["Model: ", "Queue: "]),
        ("double-q-learning", ["Table Q₁", "Table Q₂", "Difference Q₁ - Q₂"]),
    ],
)
@in_app
async def test_one_key_goes_through_the_layers_that_the_agent_has(agent, titles):
    async with watching(agent, world="dyna-maze", step=200) as user:
        for title in titles:
            assert title in await user.press("V")


@in_app
async def test_values_that_diverge_are_tagged_in_every_layer():
    agent = "sarsa-lambda:lambda=1,traces=accumulating,alpha=1"
    async with watching(agent, world="random-walk-19", step=20_000) as user:
        for key in ".ooov":
            assert "diverged" in await user.press(key)


@in_app
async def test_a_lane_without_the_layer_keeps_its_values():
    session = session_of("sarsa", "dyna-q", world="dyna-maze")
    finish(session.step(100))
    async with User(RaceScreen(session)) as user:
        assert (await user.press("V")).count("pairs known") == 1


@in_app
async def test_a_change_of_walls_is_announced_and_exact_paths_follow_it():
    async with watching("dyna-q", world="blocking-maze", step=1000) as user:
        assert "10 steps" in await user.press("o", "p")
        text = await user.press(".")
        assert "The walls changed after step 1,000." in text and "16 steps" in text


@in_app
async def test_any_action_can_be_chosen_by_name():
    async with watching("q-learning", world="gym:Taxi-v4", step=3) as user:
        await user.press("W", "5")
        assert user.screen.moment.step == 4 and user.screen.moment.record.row.action == 4
    async with watching(world="random-walk") as user:
        assert "there is no choice" in await user.press("W")


@pytest.mark.parametrize("world", ["shortcut-maze", "random-walk", "max-bias", "gym:Taxi-v4"])
@in_app
async def test_every_algorithm_draws_every_layer_and_phase(world):
    async with watching(world=world) as user:
        screen = user.screen
        for algorithm in ALGORITHMS:
            screen.playback.load(session_of(algorithm.name, world=world))
            finish(screen.session.step(30))
            for key in "pmvvVVVViooooi":
                with user.app._context():
                    screen.perform(next(k.action for k in screen.commands() if k.key == key))
                    finish(screen.player.advance(1))
                    screen.draw()
            await user.wait()
            assert screen.moment.step > 30 and f"step {screen.moment.step} " in user.text
