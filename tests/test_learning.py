"""The update rules, against hand-worked cases and a plain reading of the textbook."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.runs import AGENTS, fingerprint, moment_at, read_log, simulate
from tui_rl.agents.specs import read_agent
from tui_rl.td import engine
from tui_rl.td.learner import NEVER
from tui_rl.td.log import empty_log
from tui_rl.td.packing import weather_of
from tui_rl.td.randomness import draw
from tui_rl.td.storage import Storage
from tui_rl.world.catalogue import load_world
from tui_rl.world.grid import DOWN, RIGHT, GridWorld


@pytest.mark.parametrize(
    ("agent", "target", "new"),
    [("sarsa", -8.2, -5.1), ("q-learning", -1.9, -1.95), ("expected-sarsa", -2.395, -2.1975)],
)
def test_one_update_worked_by_hand(agent, target, new):
    # Q(S,A) = -2 and Q(S′,·) = (-2, -8, -4, -1), with A′ down. Σ π Q = 0.8 × -1 + 0.2 × -3.75.
    world = load_world("shortcut")
    agent = read_agent(f"{agent}:alpha=.5,gamma=.9,epsilon=.2", world)
    storage = Storage.new(world, agent.algorithm, agent.settings, 0)
    learner = storage.learner()
    learner.q[26, RIGHT], learner.q[27] = -2, (-2, -8, -4, -1)
    learner.current.state, learner.current.action = 26, RIGHT
    learner.current.episode_is_over = False
    log = empty_log(1, 1, weather_of(world))
    log.notes.given_action, log.notes.given_next_action = RIGHT, DOWN
    engine.learn(agent.algorithm, storage, 1, NEVER, log)
    row = log.steps[0]
    assert (row.sarsa_target, row.max_target, row.expected_target) == pytest.approx(
        (-8.2, -1.9, -2.395)
    )
    assert (log.updates[0].target, learner.q[26, RIGHT]) == pytest.approx((target, new))


def test_two_step_sarsa_worked_by_hand():
    # With ties going to the first action it bumps up, down and left before it finds right.
    run = simulate(
        "n-step-sarsa:n=2,alpha=.5,gamma=.5,epsilon=0,ties=first", GridWorld("", ("SG",))
    )
    steps, updates = read_log(run, 3)
    assert steps["action"].tolist() == [0, 0, 0]  # A′ is chosen before the first update lands
    assert updates[["step", "old", "target", "new"]].tolist() == [
        (2, 0, -1 - 0.5, -0.75),
        (3, -0.75, -1 - 0.5, -1.125),
    ]


def textbook_updates(agent, steps, states):
    """Replays the transitions in the plainest way, checking each choice of action as it goes."""
    q, waiting, rule = np.zeros((states, 4)), [], agent.name
    n = agent.n if rule == "n-step-sarsa" else 1
    for row, following in zip(steps, [*steps[1:], None], strict=True):
        values, over = q[row.next_state].copy(), row.terminated or row.truncated
        if "sarsa" in rule and rule != "expected-sarsa":
            assert over or following is None or following.action == row.next_action
        else:
            assert row.explored or q[row.state, row.action] == pytest.approx(q[row.state].max())
        if row.terminated:
            futures = dict.fromkeys(AGENTS, 0)
        else:
            assert row.next_explored or values[row.next_action] == pytest.approx(values.max())
            greedy = values == values.max()
            policy = agent.epsilon / 4 + (1 - agent.epsilon) * greedy / greedy.sum()
            taken = values[row.next_action]
            futures = dict(zip(AGENTS, (taken, values.max(), policy @ values, taken), strict=True))
        assert [row.sarsa_target, row.max_target, row.expected_target] == pytest.approx(
            [row.reward + agent.gamma * futures[name] for name in AGENTS[:3]]
        )
        waiting.append((row.state, row.action, row.reward))
        while len(waiting) >= n or (over and waiting):
            target = sum(agent.gamma**k * reward for k, (*_, reward) in enumerate(waiting))
            target += agent.gamma ** len(waiting) * futures[rule]
            state, action, _ = waiting.pop(0)
            old = q[state, action]
            q[state, action] += agent.alpha * (target - old)
            yield row.step, state, action, old, target, q[state, action]


@given(
    rule=st.sampled_from(AGENTS),
    world=st.sampled_from(["shortcut", "windy", "cliff", "tiny"]),
    alpha=st.sampled_from([0.1, 0.5, 1]),
    gamma=st.sampled_from([0, 0.9, 1]),
    epsilon=st.sampled_from([0, 0.1, 1]),
    n=st.sampled_from([1, 2, 7, math.inf]),
    max_steps=st.sampled_from([1, 5, 60]),
    seed=st.integers(0, 2**63 - 1),
)
def test_every_update_is_the_textbooks(rule, world, alpha, gamma, epsilon, n, max_steps, seed):
    agent = f"{rule}:{alpha=},{gamma=},{epsilon=}" + (f",{n=}" if rule == "n-step-sarsa" else "")
    run = simulate(agent, world, seed, max_steps=max_steps)
    steps, updates = read_log(run, 200)
    expected = list(textbook_updates(run.agent, steps, len(run.world.cells)))
    made = updates[["step", "state", "action", "old", "target", "new"]].tolist()
    np.testing.assert_allclose(made, expected, rtol=1e-10, atol=1e-12)


@pytest.mark.parametrize("world", ["shortcut", "windy", "tiny"])
@pytest.mark.parametrize(
    ("one", "other"),
    [("n-step-sarsa:n=1", "sarsa"), ("expected-sarsa:epsilon=0", "q-learning:epsilon=0")],
)
def test_one_rule_reduces_to_another_to_the_bit(world, one, other):
    tables = [moment_at(simulate(agent, world, 3), 100_000).q.tobytes() for agent in (one, other)]
    assert tables[0] == tables[1]


@pytest.mark.parametrize("agent", [*AGENTS, "n-step-sarsa:n=inf"])
def test_interpreted_and_compiled_give_the_same_bits(agent, interpreted):
    def state():
        run = simulate(agent, "windy", 5, max_steps=300)
        run = type(run)(run.world, run.agent.changed({"gamma": 0.93}), 5)
        return fingerprint(moment_at(run, 1000))

    programs = engine.to_watch(simulate(agent).agent.algorithm)
    engine.compile_now(programs)
    compiled = state()
    interpreted()
    assert state() == compiled
    assert not any(map(engine.is_compiled, programs))


def test_draws_are_splitmix64():
    with np.errstate(over="ignore"):  # the generator's published outputs for seed 1234567
        assert [draw(1234567, k) for k in (1, 2)] == [6457827717110365317, 3203168211198807973]


def test_an_episode_begins_on_the_same_start_for_every_agent():
    starts = []
    for agent in AGENTS:
        steps, _ = read_log(simulate(agent, seed=9), 80_000)
        starts.append(steps["state"][steps["episode_step"] == 1][:600].tolist())
    assert all(each == starts[0] for each in starts)
    assert 250 < starts[0].count(26) < 350 and set(starts[0]) == {26, 110}


def test_exploring_ties_and_gusts_come_at_their_rates():
    steps, _ = read_log(simulate("sarsa:alpha=0,epsilon=0.3", wind="left:0.2"), 200_000)
    assert steps["explored"].mean() == pytest.approx(0.3, abs=0.005)
    assert steps["gust"].mean() == pytest.approx(0.2, abs=0.005)
    for explored in (True, False):
        actions = steps["action"][steps["explored"] == explored]
        assert np.bincount(actions) / len(actions) == pytest.approx([0.25] * 4, abs=0.007)


def test_a_fall_returns_to_the_episodes_own_start_and_goes_on():
    steps, _ = read_log(simulate(), 30_000)
    falls = steps[steps["fell"]]
    assert set(falls["start"]) == {26, 110}
    assert (falls["next_state"] == falls["start"]).all()
    assert (falls["reward"] == -100).all() and not falls["terminated"].any()


def test_buckets_hold_the_sums_of_their_episodes():
    run = simulate("q-learning", "cliff")
    steps, _ = read_log(run, 90_000)
    totals = steps["episode_return"][steps["terminated"]]
    returns = moment_at(run, 90_000).returns
    assert returns.bucket_size == 8 and returns.count == len(totals)
    firsts = np.arange(0, len(totals), 8)
    assert returns.buckets["total"].tolist() == np.add.reduceat(totals, firsts).tolist()
    assert returns.rolling_mean == totals[-20:].mean()
