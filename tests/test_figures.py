"""The figures around the learning: exact chances and returns, tables, bands and smoothing."""

import json
import os
import subprocess
import sys
from dataclasses import replace

import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tui_rl
from tests.support.app import User, in_app
from tests.support.runs import session_of
from tui_rl.agents.specs import read_agents
from tui_rl.runs import race
from tui_rl.studies.certain_prospects import certain_prospects
from tui_rl.studies.outcome import Plan, estimate
from tui_rl.studies.smoothing import centred_mean, live_mean
from tui_rl.studies.study import study
from tui_rl.ui.screens.watch import WatchScreen
from tui_rl.world import solver
from tui_rl.world.grid import RIGHT, UP, GridWorld, Rewards, Wind
from tui_rl.world.routes import prospects, routes

LAKE_ACTIONS = (3, 1, 0, 2)  # Gymnasium's numbers for up, down, left and right


def play_in_gymnasium(policy):
    """The chance of arriving on each of the 100 steps, from Gymnasium's own table."""
    table, chances, arrivals = gymnasium.make("FrozenLake-v1").unwrapped.P, {0: 1.0}, []
    for _ in range(100):
        following, arrived = {}, 0.0
        for state, here in chances.items():
            for chance, after, reward, ended in table[state][LAKE_ACTIONS[policy[state]]]:
                arrived += here * chance * reward
                if not ended:
                    following[after] = following.get(after, 0) + here * chance
        chances = following
        arrivals.append(arrived)
    return np.array(arrivals)


def test_the_table_counts_holes_and_the_cap_as_not_arriving():
    (outcome,) = tui_rl.study("n-step-sarsa", "frozen-lake", runs=20)
    arrivals = np.mean([play_in_gymnasium(policy) for policy in outcome.policies], axis=0)
    assert outcome.greedy.success == pytest.approx(arrivals.sum())
    assert outcome.greedy.steps[0] == pytest.approx(arrivals @ np.arange(1, 101) / arrivals.sum())
    assert 0.6 < outcome.greedy.failing < 0.9


def test_exact_figures_keep_to_the_cap_and_values_do_not(command):
    (lake,) = json.loads(command("solve", "--world", "frozen-lake", "--json")[1])["starts"]
    assert lake["optimal_path"] == "74% get there"
    assert lake["optimal"] == pytest.approx(0.542026, abs=1e-6)
    exact = tui_rl.solve("frozen-lake")
    arrives = play_in_gymnasium(exact.policy[0]).sum()
    assert [lake["optimal_sum_of_rewards"], *exact.sums_of_rewards] == pytest.approx([arrives] * 2)
    out = command("solve", "--world", "cliff", "--max-steps", 5)[1]
    assert "13 steps" not in out and "cut off" in out and "-5.000000" in out
    assert "13 steps" in command("solve", "--world", "cliff", "--max-steps", 13)[1]


@pytest.mark.parametrize(
    ("world", "cap", "best"),
    [
        ("shortcut", None, [-12, -7]),
        ("tiny", None, [0.99]),
        ("frozen-lake", None, [0.74419]),
        ("cliff", 5, [-5]),
        (GridWorld("", ("S.G",), Rewards(step=1)), None, [100_000]),
    ],
)
def test_the_best_possible_sum_of_rewards(world, cap, best):
    found = solver.best_sums(tui_rl.load_world(world, max_steps=cap))
    assert found.tolist() == pytest.approx(best, abs=1e-5)


@given(
    st.text("....C#H", min_size=7, max_size=7),
    st.lists(st.integers(0, 3), min_size=9, max_size=9),
    st.builds(Wind, st.integers(0, 3), st.sampled_from([0, 0.3, 1])),
    st.sampled_from([1, 7, 129, 1000]),
)
def test_prospects_agree_with_following_every_step(cells, policy, wind, cap):
    world = GridWorld("", ("S" + cells[:2], cells[2:5], cells[5:] + "G"), wind=wind, max_steps=cap)
    moves, rewards, arrives = np.zeros((9, 9)), np.zeros(9), np.zeros(9)

    def moved(state, action):
        after = world.beside(state, action)
        return state if world.cells[after] == "#" else after

    for state in range(9):
        calm = moved(state, policy[state])
        for after, chance in ((calm, 1 - wind.chance), (moved(calm, wind.direction), wind.chance)):
            kind = world.cells[after]
            rewards[state] += chance * (-100 if kind in "CH" else -1)
            arrives[state] += chance * (kind == "G")
            moves[state, 0 if kind == "C" else after] += chance * (kind not in "GH")
    here, expected = np.eye(9)[0], np.zeros(4)
    for step in range(cap):
        gain, arrival = here @ rewards, here @ arrives
        expected += (0.999**step * gain, gain, arrival, (step + 1) * arrival)
        here = here @ moves
    found = prospects(world, np.array([policy]), 0.999)
    timed = found.steps.item() * found.success.item() if found.success.item() else 0
    figures = [found.value.item(), found.total.item(), found.success.item(), timed]
    assert figures == pytest.approx(expected, abs=1e-7)
    assert found.cut_off.item() == pytest.approx(here.sum(), abs=1e-9)


@given(
    st.text("....#HG", min_size=6, max_size=6),
    st.lists(st.integers(0, 3), min_size=27, max_size=27),
    st.sampled_from([1, 2, 3, 7, 1000]),
    st.sampled_from([0, 0.9, 1]),
)
def test_the_quick_way_without_chance_gives_the_same_prospects(cells, actions, cap, gamma):
    world = GridWorld("", ("S" + cells[:2], cells[2:4] + "S", cells[4:] + "G"), max_steps=cap)
    policies = np.array(actions, np.uint8).reshape(3, 9)
    found, expected = (each(world, policies, gamma) for each in (certain_prospects, prospects))
    np.testing.assert_allclose(found, expected, atol=1e-7)


def test_a_policy_that_fails_never_has_the_better_gap():
    # Here a hole is the cheaper way to end an episode.
    world = GridWorld("", ("H....", "S...G"), Rewards(hole=-2))
    (outcome,) = tui_rl.study("sarsa", world, runs=2, episodes=1)
    failing, working = (
        replace(outcome, policies=np.full((2, 10), action)).greedy for action in (UP, RIGHT)
    )
    assert (failing.success, failing.gap, working.success, working.gap) == (0, np.inf, 1, 2)
    assert routes(world, np.full(10, UP))[0].verdict == "falls"
    slow, quick = tui_rl.study("q-learning", alpha=[0.01, 0.9], runs=10)
    assert (slow.greedy.gap, quick.greedy.gap) == (np.inf, 0)


def test_ties_between_seeds_are_not_wins():
    world = tui_rl.load_world("frozen-lake-8x8")
    plan = Plan(world, 100, 100, smoothing=20)
    outcomes = study(plan, read_agents(["sarsa", "q-learning"], world))
    ties = (outcomes[0].overall == outcomes[1].overall).sum()
    assert race.how_typical(outcomes) == (None, ties, ties, ties) and ties > 90
    scores = ([3, 3, 1, 2], [2, 3, 2, 1])
    made_up = [replace(outcomes[0], overall=np.array(each)) for each in scores]
    assert race.how_typical(made_up) == (0, 2, 1, 2)


def test_smoothing_neither_lags_nor_jumps():
    (outcome,) = tui_rl.study("sarsa", "cliff", runs=2000, smoothing=20)
    np.testing.assert_allclose(outcome.smoothed, outcome.mean_return, rtol=0.15)
    line = np.arange(100.0)
    np.testing.assert_allclose(centred_mean(line, 20)[:90], line[:90], atol=1e-9)
    unlucky_last_episode = np.append(np.zeros(99), -105)
    assert centred_mean(unlucky_last_episode, 20).min() == pytest.approx(-10)
    episodes, means = live_mean(np.arange(1, 101), line, 20)
    np.testing.assert_allclose(means, episodes - 1, atol=1e-9)
    assert episodes[-1] == 90


@pytest.mark.parametrize("runs", [5, 10, 30, 100])
def test_the_95_percent_interval_covers_skewed_returns(runs):
    (outcome,) = tui_rl.study("n-step-sarsa:n=25", runs=2000)
    samples = np.random.default_rng(0).choice(outcome.late, (1500, runs))
    misses = [abs(each.mean - outcome.late.mean()) > each.margin for each in map(estimate, samples)]
    assert np.mean(misses) < 0.07


@in_app
async def test_the_falls_row_shows_how_often_the_lake_is_fallen_into():
    async with User(WatchScreen(session_of(world="frozen-lake"))) as user:
        row = next(row for row in (await user.press("end")).split("\n") if "│ falls " in row)
    marks = row.split("falls ")[1].strip("│ ")
    assert marks[0] == "█" and marks[-1] in "▄▅▆"


def test_a_run_prints_to_any_pipe():
    assert repr(tui_rl.train("q-learning", "windy")).isascii()


def test_an_empty_cache_file_is_made_again(tmp_path):
    def run():
        environment = os.environ | {"TUI_RL_CACHE": str(tmp_path)}
        command = [sys.executable, "-m", "tui_rl", "study", "sarsa", "--world", "tiny", "--json"]
        return subprocess.run(command, env=environment, capture_output=True, check=True).stdout

    first = run()
    files = list(tmp_path.rglob("*.nb[ic]"))
    for file in files:
        file.write_bytes(b"")
    assert files and run() == first
