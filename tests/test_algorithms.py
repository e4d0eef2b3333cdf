"""The algorithms beyond the first four, and every agent's settings, against the book."""

import json
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tui_rl
from tests.support.runs import moment_at, read_log, simulate
from tests.support.textbook import TEXTBOOKS
from tui_rl.runs.timeline import Fork
from tui_rl.td.log import PLANNING
from tui_rl.td.memory import predecessors, queue
from tui_rl.world.grid import RIGHT, GridWorld

SITUATIONS = [
    ("cliff", 40, "gamma=0.9,alpha=0.5,alpha_decay=0.8,alpha_min=0.3,epsilon_decay=0.7"),
    ("tiny", 25, "alpha=1/n,initial=0.5,temperature=0.3,traces=accumulating"),
    ("max-bias", None, "epsilon=0.4,ties=first,initial=-1"),
    ("frozen-lake", None, "alpha=0.3,initial=1,lambda=0.5,planning=2,kappa=0.1,theta=0.013"),
    ("random-walk", None, "alpha=0.1,traces=accumulating"),
]


@pytest.mark.parametrize(("world", "cap", "settings"), SITUATIONS)
@pytest.mark.parametrize("name", TEXTBOOKS)
def test_every_update_is_the_textbooks(name, world, cap, settings):
    run = simulate(name, world, max_steps=cap)
    settings = dict(each.split("=") for each in settings.split(","))
    run = type(run)(run.world, run.agent.changed(settings, strict=False), 3)
    steps, updates = read_log(run, 160)
    expected = TEXTBOOKS[name](run.world, run.agent).replay(steps, updates)
    made = updates[["step", "state", "action", "old", "target", "new"]].tolist()
    assert len(made) > 20
    by_pair = [sorted(each, key=lambda update: update[:3]) for each in (made, expected)]
    np.testing.assert_allclose(*by_pair, rtol=1e-9, atol=1e-12)


@pytest.mark.parametrize(
    ("agent", "values"),
    [
        # The returns are -1 - 0.5 - 0.25, -1 - 0.5 and -1, and α is a half.
        ("monte-carlo", [-0.875, -0.75, -0.5]),
        # Each δ is -1, and a trace keeps γλ = a quarter at each step.
        ("sarsa-lambda:lambda=0.5", [-0.5 * (1 + 0.25 + 0.0625), -0.5 * (1 + 0.25), -0.5]),
        ("q-lambda:lambda=0.5", [-0.5 * (1 + 0.25 + 0.0625), -0.5 * (1 + 0.25), -0.5]),
        # One table moves to -0.5, and the other stays at 0.
        ("double-q-learning", [-0.25] * 3),
        ("prioritized-sweeping:planning=1", [-0.5] * 3),
    ],
)
def test_three_steps_to_the_goal_worked_by_hand(agent, values):
    run = simulate(agent, GridWorld("", ("S..G",)))
    agent = run.agent.changed({"alpha": 0.5, "gamma": 0.5})
    run = type(run)(run.world, agent, 0, [Fork(step, move=RIGHT) for step in range(3)])
    assert moment_at(run, 3).q[:3, RIGHT].tolist() == values


@pytest.mark.parametrize("world", ["windy", "max-bias", "random-walk"])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("sarsa-lambda:lambda=0", "sarsa"),
        ("sarsa-lambda:lambda=0,traces=accumulating", "sarsa"),
        ("dyna-q:planning=0", "q-learning"),
        ("dyna-q-plus:planning=0", "q-learning"),
    ],
)
def test_one_algorithm_reduces_to_another_to_the_bit(world, one, other):
    tables = [moment_at(simulate(agent, world, 3), 300).q.tobytes() for agent in (one, other)]
    assert tables[0] == tables[1]


# From a separate simulator, 1,000 runs of 300 episodes in `cliff`: the mean sum of rewards and its
# deviation between runs, over the first 100 episodes and over the last 100.
CLIFF = [
    ("double-q-learning:alpha=0.5", -104.3315, 19.8203, -25.8638, 7.4682),
    ("sarsa-lambda:alpha=0.1,lambda=0.8", -79.4489, 9.2723, -25.704, 6.5852),
    ("q-lambda:alpha=0.1,lambda=0.8", -90.5206, 10.2601, -31.4529, 10.0221),
    ("dyna-q:alpha=0.1,planning=5", -69.496, 6.2394, -46.9591, 6.6791),
    ("sarsa:epsilon=0.5,epsilon_decay=0.98,epsilon_min=0.01", -129.4594, 17.0886, -18.3442, 2.3863),
    ("expected-sarsa:alpha=0.5,temperature=1", -56.8775, 0.4732, -18.0246, 0.3716),
    ("q-learning:alpha=0.5,initial=-50", -69.0526, 10.3845, -43.8388, 11.5358),
]


@pytest.mark.parametrize("row", CLIFF, ids=lambda row: row[0])
def test_learning_curves_match_a_separate_simulator(row):
    agent, first, first_sd, last, last_sd = row
    (outcome,) = tui_rl.study(agent, "cliff", runs=400, episodes=300)
    for ours, mean, sd in ((outcome.early, first, first_sd), (outcome.late, last, last_sd)):
        error = np.sqrt(ours.var(ddof=1) / len(ours) + sd**2 / 1000)
        assert abs(ours.mean() - mean) < 4 * error


def test_alpha_and_epsilon_decay_after_each_episode_down_to_their_minimum():
    agent = "sarsa:alpha=0.8,alpha_decay=0.5,alpha_min=0.15,epsilon=1,epsilon_decay=0.25"
    steps, updates = read_log(simulate(agent, max_steps=2), 10)
    assert updates["step_size"].tolist() == np.repeat([0.8, 0.4, 0.2, 0.15, 0.15], 2).tolist()
    assert steps["epsilon"].tolist() == np.repeat(0.25 ** np.arange(5), 2).tolist()


def test_one_over_n_gives_the_mean_of_normal_rewards():
    run = simulate("q-learning:alpha=1/n,epsilon=1", "max-bias")
    steps, _ = read_log(run, 60_000)
    noisy = steps[steps["reward"] != 0]
    (state,) = set(noisy["state"])
    means = [noisy["reward"][noisy["action"] == action].mean() for action in range(10)]
    assert moment_at(run, 60_000).q[state].tolist() == pytest.approx(means)
    assert (noisy["reward"].mean(), noisy["reward"].std()) == pytest.approx((-0.1, 1), abs=0.03)
    assert (abs(noisy["reward"] + 0.1) < 1).mean() == pytest.approx(0.6827, abs=0.015)
    assert set(steps["action"][steps["state"] != state]) == {0, 1}


def test_softmax_chooses_each_action_at_its_rate():
    run = simulate("q-learning:temperature=0.5,alpha=1", "max-bias")
    run = run.forked(Fork(300, run.agent.changed({"alpha": 0})))
    steps, _ = read_log(run, 200_000, after=302)
    noisy = steps[steps["reward"] != 0]
    weights = np.exp(moment_at(run, 300).q[noisy["state"][0]] / 0.5)
    shares = np.bincount(noisy["action"], minlength=10) / len(noisy)
    assert shares == pytest.approx(weights / weights.sum(), abs=2 / np.sqrt(len(noisy)))


def test_dyna_draws_a_state_and_then_an_action_uniformly():
    run = simulate("dyna-q:planning=10,epsilon=1", "max-bias")
    _, updates = read_log(run, 700, after=400)
    planned = updates[updates["kind"] == PLANNING]
    _, counts = np.unique(planned["state"] * 10 + planned["action"], return_counts=True)
    assert sorted(counts / len(planned)) == pytest.approx([0.05] * 10 + [0.25] * 2, abs=0.025)


def test_a_terminal_state_is_worth_nothing_whatever_the_initial_value():
    steps, updates = read_log(simulate("q-learning:initial=7", GridWorld("", ("SG",))), 30)
    assert updates[0].old == 7
    assert set(updates["target"][steps["terminated"]]) == {-1}


def test_taxi_begins_where_gymnasium_does():
    steps, _ = read_log(simulate("sarsa", "gym:Taxi", max_steps=1), 60_000)
    chances = gymnasium.make(taxi_id()).unwrapped.initial_state_distrib
    assert np.bincount(steps["state"], minlength=500) == pytest.approx(60_000 * chances, rel=0.35)


def taxi_id():
    return max(name for name in gymnasium.registry if name.startswith("Taxi-"))


def test_solve_agrees_with_value_iteration_on_gymnasiums_taxi():
    table = gymnasium.make(taxi_id()).unwrapped.P
    moves = np.array([[table[state][action][0] for action in range(6)] for state in range(500)])
    _, next_state, reward, terminated = moves.transpose(2, 0, 1)
    values = np.zeros(500)
    for _ in range(60):
        values = (reward + 0.9 * (1 - terminated) * values[next_state.astype(int)]).max(axis=1)
    exact = tui_rl.solve("gym:Taxi", gamma=0.9)
    assert exact.returns == pytest.approx(values[exact.starts])
    assert exact.sums_of_rewards.mean() == pytest.approx(7.93)


def test_the_blocking_mazes_gap_moves_after_step_1000():
    left, right = 3 * 9, 3 * 9 + 8
    entered = {left: [], right: []}
    for seed in range(8):
        steps, _ = read_log(simulate("sarsa:epsilon=1", "blocking-maze", seed), 3000)
        for gap, times in entered.items():
            times += steps["step"][(steps["next_state"] == gap) & (steps["state"] != gap)].tolist()
    assert 900 < max(entered[right]) <= 1000 < min(entered[left])


PAIRS = st.tuples(st.integers(0, 4), st.integers(0, 2))


@given(st.lists(st.none() | st.tuples(PAIRS, st.integers(1, 9)), min_size=30, max_size=80))
def test_the_queue_gives_the_highest_priority_and_holds_a_pair_once(operations):
    heap, expected = queue.new_queue(np.zeros((5, 3))), {}
    for operation in [*operations, *[None] * 15]:
        if operation:
            pair, priority = operation
            queue.insert(heap, *pair, priority)
            expected[pair] = max(priority, expected.get(pair, 0))
        elif expected:
            highest = max(expected.values())
            assert expected.pop(queue.pop_first(SimpleNamespace(log=None), heap)) == highest
        assert queue.is_empty(heap) == (not expected)


@given(st.lists(st.tuples(PAIRS, st.integers(0, 4)), min_size=20, max_size=60))
def test_each_pair_is_listed_under_the_state_that_it_last_led_to(links):
    lists = predecessors.new_predecessors(np.zeros((5, 3)))
    for pair, next_state in links:
        predecessors.link(lists, *pair, next_state)
    found = []
    for state, pair in enumerate(lists.first):
        while pair != predecessors.NONE and len(found) < 99:
            found.append((divmod(int(pair), 3), state))
            pair = lists.following[pair]
    assert sorted(found) == sorted(dict(links).items())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["sarsa:lambda=0.5"], "It is for sarsa-lambda, q-lambda"),
        (["dyna-q", "--kappa", 0.1], "It is for dyna-q-plus"),
        (["sarsa:temperature=1,epsilon=0.2"], "epsilon would do nothing"),
        (["sarsa:alpha=1/n,alpha_decay=0.9"], "alpha_decay would do nothing"),
        (["sarsa-lambda:traces=dutch"], "replacing, accumulating"),
        (["dyna-q:planning=1.5"], "whole number"),
    ],
)
def test_a_setting_that_an_agent_cannot_use_is_refused(refusal, arguments, words):
    assert words in refusal("trace", *arguments, "--steps", 1)


def strict_json(text):
    return json.loads(text, parse_constant=lambda word: pytest.fail(f"{word} is not JSON"))


DIVERGING = ("td-lambda:alpha=1,lambda=1,traces=accumulating", "--world", "random-walk-19")


def test_diverging_values_give_valid_json_in_a_trace(command):
    status, out, _ = command("trace", *DIVERGING, "--from", 200_000, "--steps", 5)
    lines = [strict_json(line) for line in out.splitlines()]
    assert status == 0 and [line["diverged"] for line in lines] == [True] * 5


def test_a_study_says_that_values_diverged(command):
    options = ("study", *DIVERGING, "--runs", 4, "--episodes", 2000)
    (row,) = strict_json(command(*options, "--json")[1])
    assert row["diverged"] and "diverged" in command(*options)[1]
