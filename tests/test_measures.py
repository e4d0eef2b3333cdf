"""Each measure, against what single runs and their traces give."""

import csv
import json
import tracemalloc

import numpy as np
import pytest

import tui_rl
from tui_rl.agents.specs import read_agent
from tui_rl.studies.curves import CurvePlan, measure_curves
from tui_rl.studies.measures import MEASURES, usual_measure
from tui_rl.td import engine
from tui_rl.world.catalogue import BUILT_IN
from tui_rl.world.measure_names import MEASURE_NAMES

SEEDS = (4, 5, 6)
SIZE = {"runs": len(SEEDS), "seed": SEEDS[0]}


@pytest.fixture
def traces(command):
    def steps_of(world, count):
        arguments = ("trace", "sarsa", "--world", world, "--steps", count, "--seed")
        return [list(map(json.loads, command(*arguments, seed)[1].splitlines())) for seed in SEEDS]

    return steps_of


def measured(world, measure, **length):
    return tui_rl.study("sarsa", world, measure=measure, **SIZE, **length)[0].y


@pytest.mark.parametrize(
    ("world", "measure", "of_episode"),
    [
        ("tiny", "sum-of-rewards", lambda steps: sum(each["reward"] for each in steps)),
        ("tiny", "steps", len),
        (
            "tiny",
            "discounted-return",
            lambda steps: sum(0.95**time * each["reward"] for time, each in enumerate(steps)),
        ),
        ("frozen-lake", "goal-share", lambda steps: steps[-1]["reward"] == 1),
        ("max-bias", "action:left@A", lambda steps: len(steps) == 2),
    ],
)
def test_a_measure_of_each_episode(traces, world, measure, of_episode):
    by_run = [
        [of_episode([each for each in run if each["episode"] == number]) for number in range(1, 81)]
        for run in traces(world, 1200)
    ]
    assert np.any(by_run)
    assert measured(world, measure, episodes=80) == pytest.approx(np.mean(by_run, axis=0))


def test_the_measures_that_add_up_over_steps(traces):
    runs = traces("tiny", 101)
    earned = [np.cumsum([each["reward"] for each in run[:100]]) for run in runs]
    finished = [[each["episode"] - 1 for each in run[1:]] for run in runs]
    assert measured("tiny", "reward-so-far", steps=100) == pytest.approx(np.mean(earned, axis=0))
    assert measured("tiny", "episodes-finished", steps=100) == pytest.approx(np.mean(finished, 0))


def test_rms_error_against_the_walks_known_values():
    def error(seed, episodes):
        run = tui_rl.train("sarsa", "random-walk", episodes=episodes, seed=seed)
        return np.sqrt(np.mean((run.q[run.world.stands, 0] - np.arange(1, 6) / 6) ** 2))

    expected = [np.mean([error(seed, episodes) for seed in SEEDS]) for episodes in range(1, 6)]
    assert measured("random-walk", "rms-error", episodes=5) == pytest.approx(expected)
    (line,) = tui_rl.study("sarsa", "random-walk", alpha=[0.5, 0.1], x="alpha", episodes=5, **SIZE)
    assert line.x.tolist() == [0.1, 0.5] and line.y[0] == pytest.approx(np.mean(expected))


def test_the_greedy_value_against_walking_the_policy():
    world = tui_rl.load_world("windy-gridworld", max_steps=200)
    wind = [0, 0, 0, 1, 1, 1, 2, 2, 1, 0]

    def walked(seed, episodes):
        policy = tui_rl.train("sarsa", world, episodes=episodes, seed=seed).policy
        row, column, steps = 3, 0, 0
        while (row, column) != (3, 7) and steps < 200:
            down, right = [(-1, 0), (1, 0), (0, -1), (0, 1)][policy[10 * row + column]]
            row = min(6, max(0, row + down - wind[column]))
            column, steps = min(9, max(0, column + right)), steps + 1
        return -steps

    values = measured(world, "greedy-value", episodes=400)
    assert values[0] == np.mean([walked(seed, 4) for seed in SEEDS]) < values[-1]
    assert values[-1] == pytest.approx(np.mean([walked(seed, 400) for seed in SEEDS]))


def test_threads_change_no_bits():
    one, many = (
        tui_rl.study("sarsa", "cliff", steps=500, runs=301, measure="reward-so-far", threads=count)
        for count in (1, 5)
    )
    assert one[0].y.tobytes() == many[0].y.tobytes()
    assert one[0].standard_error.tobytes() == many[0].standard_error.tobytes()


def test_memory_does_not_grow_with_the_runs():
    def peak(runs):
        tracemalloc.start()
        tui_rl.study("sarsa", "tiny", steps=200, runs=runs, measure="reward-so-far", threads=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(2)  # loads the compiled loop
    assert peak(50_000) < 1.2 * peak(5_000)


def test_each_built_in_world_has_the_measure_that_shows_learning():
    others = {"max-bias": "action:left@A"}
    for part, name in (("lake", "goal-share"), ("walk", "rms-error"), ("maze", "steps")):
        others |= {world: name for world in BUILT_IN if part in world}
    for world in BUILT_IN:
        assert usual_measure(tui_rl.load_world(world)).name == others.get(world, "sum-of-rewards")
    assert tuple(MEASURES) == MEASURE_NAMES


def test_the_command_gives_another_measure_beside_the_sum_of_rewards(command, tmp_path):
    arguments = ("study", "sarsa", "--world", "dyna-maze", "--runs", 3, "--episodes", 6)
    (found,) = json.loads(command(*arguments, "--json", "--csv", tmp_path / "a.csv")[1])
    assert found["measure"] == "steps" and found["mean_return"] == [1] * 6
    assert 3 * sum(found["y"]) == pytest.approx(found["steps"])
    with (tmp_path / "a.csv").open() as file:
        assert [float(row["y"]) for row in csv.DictReader(file)] == found["y"]
    assert f"{np.mean(found['y']):,.1f} ±" in command(*arguments)[1]


@pytest.mark.parametrize("measure", ["steps", "greedy-value"])
def test_another_measure_gives_the_same_outcomes_from_one_pass(measure, monkeypatch):
    size = {"runs": 20, "episodes": 60, "seed": 3, "smoothing": 5}
    (expected,) = tui_rl.study("sarsa", "windy", measure="sum-of-rewards", **size)
    seeds, block = [], engine.Block

    def counted(program, fresh, results, *measurements):
        seeds.extend(range(results.first_seed, results.first_seed + len(results.steps)))
        return block(program, fresh, results, *measurements)

    engine.compile_now([engine.Program(expected.agent.algorithm, engine.MEASURED_STUDY)])
    monkeypatch.setattr(engine, "Block", counted)
    (found,) = tui_rl.study("sarsa", "windy", measure=measure, **size)
    assert sorted(seeds) == list(range(3, 23))
    for name in ("steps", "overall", "early", "late", "falls", "run_steps", "policies"):
        np.testing.assert_array_equal(getattr(found, name), getattr(expected, name))
    for name in ("mean_return", "sd", "smoothed", "smoothed_sd"):
        np.testing.assert_allclose(getattr(found, name), getattr(expected, name))


def test_a_run_that_diverged_is_the_worst_and_never_the_best():
    world = tui_rl.load_world("random-walk-19")
    spec, episodes, runs = "td-lambda:alpha=0.25,lambda=1,traces=accumulating", 10, 20
    diverged = {
        seed
        for seed in range(runs)
        if tui_rl.train(spec, world, episodes=episodes, seed=seed).diverged
    }
    assert 0 < len(diverged) < runs
    plan = CurvePlan(world, MEASURES["rms-error"], runs, episodes)
    (curve,) = measure_curves([(plan, read_agent(spec, world))])
    assert curve.ranked_seeds["worst"] in diverged
    assert curve.ranked_seeds["best"] not in diverged
