"""The panes that explain a step, for every algorithm. Their numbers are checked against the log."""

import re

import numpy as np
import pytest

import tui_rl
from tests.support.app import User, in_app
from tests.support.runs import moment_at, read_log, session_of, simulate
from tests.test_race import racing
from tests.test_watch import watching
from tui_rl.agents.registry import ALGORITHMS
from tui_rl.agents.specs import read_agents
from tui_rl.lessons.figures import FIGURES, Reading
from tui_rl.lessons.model import LessonScene
from tui_rl.paint.lines import width_of
from tui_rl.paint.palette import palette_for
from tui_rl.runs.jobs import finish
from tui_rl.studies.editing import usual_experiment
from tui_rl.td.log import PLANNING, READS_NOTHING
from tui_rl.ui.panes.pseudocode import part_way, phases_of, pseudocode_panel
from tui_rl.ui.panes.update import update_panel
from tui_rl.ui.panes.values import cell_values, step_values
from tui_rl.ui.screens.study import StudyScreen

NAMES = [algorithm.name for algorithm in ALGORITHMS]
DIVERGING = "sarsa-lambda:traces=accumulating,alpha=1,lambda=1"


def text_of(panel):
    return "\n".join("".join(part.text for part in line) for line in panel.lines)


@pytest.mark.parametrize("world", ["cliff", "dyna-maze", "random-walk", "max-bias", "gym:Taxi-v4"])
@pytest.mark.parametrize("name", NAMES)
def test_every_pane_fits_the_smallest_terminal(name, world):
    run, palette = simulate(name, world, max_steps=150), palette_for()
    for step in (1, 2, 149, 300, finish(run.reach(episode=4))):
        moment = moment_at(run, step)
        panels = [(update_panel(palette, moment, 78, 6), 78, 6)]
        for phase in phases_of(moment.agent):
            then = part_way(moment, phase)
            panels += [
                (pseudocode_panel(palette, moment, phase, 78, 6), 78, 6),
                (step_values(palette, then, 40), 40, 5),
                (cell_values(palette, then, moment.record.row.state, 40), 40, 5),
            ]
        for panel, width, height in panels:
            assert len(panel.lines) <= height, text_of(panel)
            assert max(map(width_of, panel.lines)) <= width, text_of(panel)


@pytest.mark.parametrize("name", NAMES)
def test_a_step_begins_with_the_values_that_the_last_one_left(name):
    run = simulate(name, "tiny")
    for step in range(2, 40):
        assert np.array_equal(part_way(moment_at(run, step), "move").q, moment_at(run, step - 1).q)


@in_app
async def test_planning_is_shown_apart_and_only_in_its_phase():
    async with watching("dyna-q-plus:planning=20", world="cliff", step=300) as user:
        moment = user.screen.moment
        real, planned = moment.record.updates[0], moment.record.updates[1:]
        largest = planned[np.abs(planned["new"] - planned["old"]).argmax()]
        assert "▸ Q-learning" in user.text and f"= {real.new:.2f}" in user.text
        assert "Planning made 20 updates" in user.text
        assert f"{largest.old:.2f} became {largest.new:.2f}" in user.text
        assert f"bonus {round(largest.bonus, 4):g}" in user.text
        assert "20 updates" not in await user.press("i", ".", ".")
        assert "20 updates" in await user.press(".")
    expected = moment_at(simulate("dyna-q-plus:planning=20", "cliff"), 299).q.copy()
    expected[real.state, real.action] = real.new
    assert np.array_equal(part_way(moment, "update").q, expected)


@in_app
async def test_sweeping_shows_priorities():
    async with watching("sweeping", world="cliff", step=200) as user:
        first = user.screen.moment.record.updates[0]
        assert f"priority {first.priority:.3g}" in user.text and "▸" not in user.text


@in_app
async def test_traces_show_their_weights_and_their_cut():
    steps, updates = read_log(simulate("q-lambda", "cliff"), 400)
    counts = np.bincount(updates["step"])
    step = next(row.step for row in steps if row.traces_cut and counts[row.step] >= 3)
    direct = updates[updates["step"] == step][0]
    weakest = updates["eligibility"][updates["step"] == step].min()
    async with watching("q-lambda", world="cliff", step=int(step)) as user:
        assert f"δ reaches {counts[step]} pairs" in user.text and f" {weakest:.3g}" in user.text
        assert f"δ = {direct.target - direct.old:z.2f}" in user.text
        assert "traces are cut" in user.text


@in_app
async def test_monte_carlo_shows_the_whole_return_and_reads_nothing():
    run = simulate("monte-carlo", "tiny")
    steps, updates = read_log(run, finish(run.reach(episode=1)))
    total = steps["reward"] @ run.agent.gamma ** np.arange(len(steps))
    visited = len(set(steps[["state", "action"]].tolist()))
    async with watching("monte-carlo", world="tiny", step=len(steps)) as user:
        assert f"= {total:.4f}" in user.text
        assert f"{visited} first visits in {len(steps)} steps, newest first" in user.text
        assert "read no value" in await user.press("f")
    assert (updates["reads"] == READS_NOTHING).all()


@in_app
async def test_double_q_says_which_table_chose_and_follow_goes_to_the_other():
    async with watching("double-q", world="cliff", step=1500) as user:
        update = user.screen.moment.record.first_update
        chooser, valuer = "₁₂"[update.table], "₁₂"[1 - update.table]
        assert f"Q{chooser} chose" in user.text
        assert f"Q{valuer} valued that at {update.future:.2f}" in user.text
        assert f"wrote Q{valuer}(" in await user.press("f")
        write = user.screen.moment.record.first_update
        assert (write.table, write.new) == (update.read_table, update.future)


@in_app
async def test_follow_goes_to_what_the_chosen_planning_update_read():
    async with watching("dyna-q:planning=30", world="tiny", step=12) as user:
        await user.press("y")
        updates = user.screen.history._history.updates[::-1]
        reads = (updates["kind"] == PLANNING) & (updates["reads"] != READS_NOTHING)
        back = int(np.flatnonzero(reads & (updates["future"] != 0))[1])
        text = await user.press(*["pagedown"] * back)
        assert "plan #" in text
        assert f"= {updates[back].future:.4f}." in await user.press("f")
        arrived = user.screen.history._history.updates[-1 - user.screen.history._chosen]
        assert arrived.new == updates[back].future


@in_app
async def test_one_action_has_state_values_and_one_target():
    async with watching("td", world="random-walk", step=50) as user:
        update = user.screen.moment.record.first_update
        assert "▸ TD" in user.text and f"= {update.new:.4f}" in user.text
        assert "Q-learning" not in user.text and "Q(" not in user.text
        assert "Q(" not in await user.press("i")


def test_a_prediction_through_a_new_wall_is_outdated():
    run = simulate("dyna-q:planning=20", "blocking-maze")
    before, after = moment_at(run, 1000), moment_at(run, 1001)
    (wall,) = np.flatnonzero(before.world.stands & ~after.world.stands)
    below = int(wall) + before.world.width
    assert "outdated" not in text_of(cell_values(palette_for(), before, below, 40))
    assert "outdated" in text_of(cell_values(palette_for(), after, below, 40))


@in_app
async def test_settings_decay_and_some_changes_restart():
    async with watching("sarsa:epsilon=0.5,epsilon_decay=0.9", world="tiny", step=40) as user:
        assert f"ε now {0.5 * 0.9**user.screen.moment.returns.count:.2g}" in user.text
        assert "initial 0" in await user.press("tab", "tab", "tab")
        assert "restarted" in await user.press("]")
        assert user.screen.moment.step == 0 and user.screen.moment.agent.initial == 0.5
        assert "temperature" in await user.press("s")


@in_app
async def test_the_agent_picker_shows_every_algorithm_and_keeps_its_first_keys():
    async with watching() as user:
        text = await user.press("a")
        assert all(each.summary.split()[-1] in text for each in ALGORITHMS)
        assert "Chapter 12" in text and "Watkins's Q(λ)" in text
        await user.press("4")
        assert user.screen.moment.agent.name == "n-step-sarsa"
        await user.press("a", "down", "enter")
        assert user.screen.moment.agent.name == "dyna-q"
        await user.press("w", "0")
        await user.type("gym:Taxi-v4")
        assert user.screen.moment.world.action_count == 6


@in_app
async def test_diverged_values_are_called_diverged():
    async with watching(DIVERGING, world="cliff", step=1500) as user:
        assert user.screen.moment.diverged and "values have diverged" in user.text
        assert "diverged" in await user.press("y")


@in_app
async def test_a_narrow_lane_says_that_it_has_finished():
    async with racing(episode=30, world="cliff") as user:
        assert user.text.count("done in") == 4


@in_app
async def test_the_study_screen_sweeps_a_setting_that_only_some_agents_have():
    session = session_of("sarsa", "sarsa-lambda", world="tiny")
    agents = [moment.agent for moment in session.moments]
    async with User(StudyScreen(usual_experiment(session.world, agents, 0, runs=2))) as user:
        assert "λ 0.95" in await user.press("tab", "tab", "tab", "right")
        assert user.screen.figure.experiment.entries[0].agents == (agents[0],)
        assert "no lambda are left out" in await user.press(";")
        assert re.search(r"replacing +accumulating", await user.press(*["tab"] * 3, ";"))


def test_the_usual_agents_differ_in_a_world_with_one_action():
    outcomes = tui_rl.study(world="random-walk", runs=1, episodes=1)
    titles = [each.agent.title_in(each.plan.world) for each in outcomes]
    assert titles == ["TD(0)", "5-step TD", "TD(λ)", "Monte Carlo"]


def test_a_lesson_quotes_the_real_rate_where_alpha_is_one_over_n():
    world = tui_rl.load_world("tiny")
    scene = LessonScene(world, tuple(read_agents(["sarsa:alpha=1/n"], world)), step=1)
    assert FIGURES["alpha"].value(Reading(scene)) == 1
