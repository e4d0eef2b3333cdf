import gymnasium
import numpy as np
import pytest

from tests.support.runs import moment_at, simulate
from tui_rl.runs.jobs import finish
from tui_rl.world.catalogue import load_world
from tui_rl.world.grid import DOWN, LEFT, RIGHT, UP
from tui_rl.world.routes import prospects, routes


def test_cliff_is_gymnasiums_transition_by_transition():
    theirs, ours = gymnasium.make("CliffWalking-v1").unwrapped.P, load_world("cliff").transitions
    for state in range(37):
        for their_action, action in enumerate((UP, RIGHT, DOWN, LEFT)):
            move = ours.move(36, state, action, roll=0.5)
            step = (ours.chance[0, state, action], move.next_state, move.reward, move.terminated)
            assert theirs[state][their_action] == [step]


def test_only_the_cell_where_a_gust_leaves_the_agent_counts():
    world = load_world("windy")
    # From (8,7), up is into the cliff, and a gust carries the agent back out of it.
    assert [world.label(cell) for cell in world.transitions.landing[:, 103, UP]] == [
        "(7,7)",
        "(8,7)",
    ]


@pytest.mark.parametrize(
    ("wind", "cell"), [("up:1", 15), ("Down:1", 39), ("left:1", 26), ("right:1", 28), ("none", 27)]
)
def test_wind_blows_any_way(wind, cell):
    assert load_world("shortcut", wind).transitions.landing[:, 26, RIGHT].tolist() == [cell]


@pytest.mark.parametrize(
    ("agent", "lengths"), [("q-learning", (12, 7)), ("expected-sarsa", (14, 21))]
)
def test_greedy_paths_after_ten_thousand_episodes(agent, lengths):
    for seed in range(5):
        run = simulate(agent, seed=seed)
        policy = moment_at(run, finish(run.reach(episode=10_000))).policy
        assert [route.verdict for route in routes(run.world, policy)] == [
            f"{k} steps" for k in lengths
        ]
        assert prospects(run.world, policy[None], 1.0).value.tolist() == [[-k for k in lengths]]


def test_a_path_that_loops_or_falls_says_so():
    world, always_right = load_world("shortcut"), np.full(144, RIGHT)
    assert [route.verdict for route in routes(world, always_right)] == ["loops", "falls"]
    found = prospects(world, always_right[None], 0.5)
    assert found.value[0, 0] == pytest.approx(-2) and np.isinf(found.steps).all()
    # From the lower start, every fifth step is a fall, until the cap of 100,000 steps.
    assert found.falls[0] == pytest.approx([0, 20_000])


def test_a_path_in_wind_has_its_expected_length():
    # Right, then down: a gust on the first move ends the episode at once.
    world = load_world("tiny", "down:0.5")
    assert routes(world, np.array([RIGHT, DOWN, RIGHT, UP]))[0].verdict == "≈1.5 steps"
