"""Every algorithm in the registry, through every feature. A new algorithm is tested here unasked.

Compiling is slow, so most of these tests take few steps with the interpreted loops.
"""

import ast
import json
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import tui_rl
from tests.support.runs import fingerprint, moment_at, read_log, session_of, simulate
from tui_rl.agents.agent import Agent
from tui_rl.agents.registry import ALGORITHMS, find_algorithm
from tui_rl.cli.arguments import parse
from tui_rl.cli.options import run_of
from tui_rl.export.run import command_line
from tui_rl.paint.palette import palette_for
from tui_rl.runs import history
from tui_rl.runs.conditions import Condition
from tui_rl.runs.jobs import finish
from tui_rl.runs.recipe import Recipe
from tui_rl.runs.runfile import load_run, save_run
from tui_rl.runs.simulation import Simulation
from tui_rl.runs.timeline import Fork
from tui_rl.td import engine, log
from tui_rl.td import updates as updating
from tui_rl.td.environment import take_action
from tui_rl.td.learner import NEVER
from tui_rl.td.packing import weather_of
from tui_rl.td.policy import choose_action
from tui_rl.td.storage import Storage
from tui_rl.td.values import best_value, expected_value
from tui_rl.ui.panes.update import update_panel
from tui_rl.world.catalogue import load_world

every_algorithm = pytest.mark.parametrize("name", [each.name for each in ALGORITHMS])
# A map with wind and falls, states with different actions and normal rewards, and one action.
every_kind_of_world = pytest.mark.parametrize("world", ["windy", "max-bias", "random-walk"])


def short(world):
    return tui_rl.load_world(world, max_steps=15)


@pytest.fixture
def uncompiled(interpreted):
    interpreted()


@every_algorithm
def test_compiled_loops_give_the_bits_of_interpreted_ones(name, interpreted):
    def logs():
        runs = [
            simulate(f"{name}:gamma=0.93,epsilon_decay=0.9", short("windy"), 5),
            simulate(f"{name}:alpha=1/n,temperature=0.5", "max-bias", 5),
            simulate(f"{name}:initial=1", short("gym:Taxi"), 5),
        ]
        return [rows.tolist() for run in runs for rows in read_log(run, 80)]

    def study():
        (outcome,) = tui_rl.study(name, short("windy"), runs=3, episodes=4)
        return outcome.mean_return.tolist(), outcome.policies.tolist()

    engine.compile_now([engine.Program(simulate(name).agent.algorithm, engine.LOGGED_RUN)])
    compiled = logs(), study()
    interpreted()
    assert (logs(), study()) == compiled


@every_algorithm
@every_kind_of_world
def test_run_k_of_a_study_is_the_run_that_watch_shows(name, world, uncompiled, monkeypatch):
    def study():
        (outcome,) = tui_rl.study(name, short(world), runs=3, episodes=3, seed=7, threads=1)
        return outcome.overall.tolist(), outcome.policies.tolist()

    means, policies = study()
    for k in range(3):
        run = simulate(name, short(world), 7 + k)
        moment = moment_at(run, finish(run.reach(episode=3)))
        assert (moment.returns.mean, moment.policy.tolist()) == (means[k], policies[k])
    trained = tui_rl.train(name, short(world), seed=9, episodes=3)
    np.testing.assert_array_equal(trained.q, np.where(moment.q == -np.inf, np.nan, moment.q))
    if world == "windy":  # so far it had the simple loop
        general = engine.Program(run.agent.algorithm, engine.STUDY)
        assert engine.to_study(run.world, general.algorithm, run.agent.settings) != general
        monkeypatch.setattr(engine, "to_study", lambda *_: general)
        assert study() == (means, policies)


@every_algorithm
@every_kind_of_world
def test_each_update_adds_up_and_names_what_it_read(name, world, uncompiled):
    run = simulate(f"{name}:gamma=0.9,initial=0.25", short(world), 2)
    _, updates = read_log(run, 90)
    shown = moment_at(run, 0).q.copy()
    tables = np.array([shown, shown])
    assert len(updates)
    step = 0
    for row in updates:
        if row.step != step:
            step, before_step = row.step, tables.copy()
        assert row.old == tables[row.table, row.state, row.action]
        assert row.old_q == shown[row.state, row.action]
        assert row.new == pytest.approx(row.old + row.step_size * (row.target - row.old))
        if row.kind != log.TRACE:
            error = row.target - row.old
            assert row.target == pytest.approx(row.rewards + row.bonus + row.discount * row.future)
            read_from = tables if row.kind == log.PLANNING else before_step
            values = read_from[row.read_table, row.read_state]
            if row.reads == log.READS_NOTHING:
                assert row.future == 0
            elif row.reads in (log.READS_EXPECTATION, log.READS_SEVERAL):
                assert values[values > -np.inf].min() - 1e-9 <= row.future <= values.max() + 1e-9
            else:
                assert row.future == values[row.read_action]
                assert row.reads != log.READS_MAX or row.future == values.max()
        else:
            assert row.target - row.old == pytest.approx(error)
        was_greedy = shown[row.state] == shown[row.state].max()
        tables[row.table, row.state, row.action] = row.new
        shown[row.state, row.action] = row.new_q
        assert row.flipped == (shown[row.state][was_greedy].max() < shown[row.state].max())
    assert shown.tolist() == moment_at(run, 90).q.tolist()


@every_algorithm
def test_a_log_that_is_too_small_is_never_overrun(name):
    run = simulate(name, short("windy"))
    engine.compile_now([engine.Program(run.agent.algorithm, engine.LOGGED_RUN)])
    steps, updates = read_log(run, 60)
    whole = log.empty_log(len(steps), len(updates), weather_of(run.world))
    for rows in (whole.steps, whole.updates):
        rows.view(np.uint8)[:] = 0
    small = whole._replace(steps=whole.steps[:2], updates=whole.updates[:3])
    storage = Storage.new(run.world, run.agent.algorithm, run.agent.settings, 0)
    engine.learn(run.agent.algorithm, storage, 60, NEVER, small)
    assert (small.notes.steps, small.notes.updates) == (60, len(updates))
    assert small.steps.tolist() == steps[:2].tolist()
    assert small.updates.tolist() == updates[:3].tolist()
    assert not any(whole.steps[2:].tobytes() + whole.updates[3:].tobytes())


@every_algorithm
@every_kind_of_world
def test_seeking_forks_saving_and_the_copied_command_agree(name, world, uncompiled, tmp_path):
    session = session_of(f"{name}:epsilon_decay=0.9,initial=0", world=short(world), seed=4)
    (run,) = session.lanes
    finish(session.to_step(50))
    move = min(1, run.world.action_count - 1)
    forks = [Fork(11, move=move), Fork(20, run.agent.changed({"alpha": 0.7, "gamma": 0.8}))]
    finish(session.go(session.place, [run.with_forks(forks)]))
    assert read_log(session.lanes[0], 12)[0][-1].action == move
    for step in (19, 45, 33):
        finish(session.to_step(step))
    expected = fingerprint(session.moments[0])
    assert fingerprint(moment_at(Simulation(run.world, run.agent, 4, forks), 33)) == expected

    save_run(tmp_path / "run.toml", Recipe.of(session))
    recipe = load_run(tmp_path / "run.toml")
    reopened = recipe.session()
    finish(reopened.go(recipe.place))
    assert fingerprint(reopened.moments[0]) == expected

    arguments = parse(shlex.split(command_line(Recipe.of(session)))[1:])
    assert fingerprint(moment_at(run_of(arguments), arguments.step)) == expected


@every_algorithm
def test_a_fork_that_changes_nothing_leaves_the_run_as_it_was(name, uncompiled):
    run = simulate(f"{name}:epsilon_decay=0.9", short("windy"))
    steps, _ = read_log(run, 50)
    forks = [Fork(9, run.agent), Fork(15, move=int(steps[15].action)), Fork(30, run.agent)]
    assert moment_at(run.with_forks(forks), 50).q == pytest.approx(moment_at(run, 50).q)


@every_algorithm
def test_a_lane_of_a_race_is_the_run_alone(name, uncompiled):
    race = session_of(name, "sarsa:alpha=0.77", world=short("windy"))
    finish(race.to_episode(3))
    moment = race.moments[0]
    assert moment.step >= 30
    assert fingerprint(moment) == fingerprint(
        moment_at(simulate(name, short("windy")), moment.step)
    )


@every_algorithm
def test_a_breakpoint_finds_the_steps_with_such_an_update(name, uncompiled):
    session = session_of(name, world=short("windy"), episodes=4)
    session.breakpoints = [Condition("abs(td_error) > 0.9")]
    _, updates = read_log(session.lanes[0], 60)
    hits = np.unique(updates["step"][abs(updates["target"] - updates["old"]) > 0.9])
    assert len(hits)
    for step in hits[:3]:
        assert finish(session.to_hit(1)).startswith("Breakpoint")
        assert session.place.step == step


@every_algorithm
@every_kind_of_world
def test_trace_lists_every_entry_that_changed(name, world, uncompiled, command):
    out = command("trace", name, "--world", world, "--max-steps", 15, "--steps", 40)[1]
    run = simulate(name, short(world))
    tables = np.array([moment_at(run, 0).q] * 2)
    for line in map(json.loads, out.splitlines()):
        for update in line["updates"]:
            entry = update.get("table", slice(None)), update["state"], update["action"]
            assert update["kind"] in ("direct", "trace", "planning")
            assert np.all(tables[entry] == update["old"])
            tables[entry] = update["new"]
    assert tables.mean(axis=0).tolist() == moment_at(run, 40).q.tolist()


@every_algorithm
def test_why_lists_a_pairs_own_updates(name, uncompiled):
    run = simulate(name, "max-bias")
    _, updates = read_log(run, 60)
    pair = history.Pair(int(updates[-1].state), int(updates[-1].action))
    own = updates[(updates["state"] == pair.state) & (updates["action"] == pair.action)]
    past = finish(history.history(run, pair, 60))
    assert past.complete and past.updates.tolist() == own.tolist()
    assert past.values[-1] == moment_at(run, 60).q[pair]
    assert finish(history.last_write(run, pair, 60, int(own[-1].table))).new == own[-1].new


def asks_which_algorithm(comparison):
    names = {word for each in ALGORITHMS for word in (each.name, each.title)}
    sides = [comparison.left, *comparison.comparators]
    parts = [part for side in sides for part in ast.walk(side)]
    if any(isinstance(part, ast.Constant) and part.value in names for part in parts):
        return True
    # Comparing two agents' algorithms with each other singles out none of them.
    texts = [ast.unparse(side) for side in sides]
    fixed = ("DEFAULT", "LINE_UP[", "ALGORITHMS[", "find_algorithm(")
    is_about_one = any(text.endswith(("algorithm", "algorithm.name")) for text in texts)
    return is_about_one and any(word in text for text in texts for word in fixed)


def test_nothing_asks_which_algorithm_is_running():
    assert asks_which_algorithm(ast.parse("agent.name in ('dyna-q',)").body[0].value)
    assert asks_which_algorithm(ast.parse("agent.algorithm is DEFAULT").body[0].value)
    package = Path(tui_rl.__file__).parent
    found = [
        f"{path.relative_to(package)}:{node.lineno}"
        for path in package.rglob("*.py")
        if path.parent.name != "algorithms" and path.name != "registry.py"
        if not path.is_relative_to(package / "check")  # it names what a learner's code computes
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Compare) and asks_which_algorithm(node)
    ]
    assert found == []


def test_a_target_that_combines_two_values_is_shown_as_its_own():
    def step(learner, memory):
        state = learner.current.state
        action = choose_action(learner, state)
        reward, next_state, _ = take_action(learner, state, action)
        future = (best_value(learner, next_state) + expected_value(learner, next_state)) / 2
        updating.update(learner, state, action, reward + learner.settings.gamma * future)

    world = load_world("cliff")
    algorithm = replace(find_algorithm("q-learning"), step=step)
    moment = moment_at(Simulation(world, Agent.with_world_defaults(algorithm, world), 0), 3000)
    row, made = moment.record.row, moment.record.first_update
    assert row.next_max != row.next_expected
    assert made.future == pytest.approx((row.next_max + row.next_expected) / 2)
    panel = update_panel(palette_for(True, None), moment, 100, 12)
    marked = [text for line in panel.lines if "▸" in (text := "".join(each.text for each in line))]
    assert len(marked) == 1 and "its own" in marked[0]
