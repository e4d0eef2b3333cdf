"""Starts that share the solver's work get the figures that each would get alone."""

import random
from dataclasses import replace

import numpy as np
import pytest

import tui_rl
from tui_rl.world import episode_figures, solver
from tui_rl.world.grid import GridWorld, Rewards, Wind
from tui_rl.world.routes import prospects, routes

WEATHER = {"calm": {}, "rough": {"slip": 0.2, "wind": Wind(2, 0.2)}}


def random_map(side, starts, seed, cliffs, **settings):
    """The top row is floor, so that every start can reach the goal at its end."""
    choose = random.Random(seed)
    cells = choose.choices(".#CH", (80, 8, cliffs, 1), k=side * side)
    cells[:side] = "." * (side - 1) + "G"
    for state in choose.sample(range(side - 1), starts):
        cells[state] = "S"
    rows = tuple("".join(cells[at : at + side]) for at in range(0, len(cells), side))
    return GridWorld("", rows, **settings)


def backed_up(world, start, values, gamma):
    table = world.transitions
    choices = [0, values[start]]
    ahead = np.select([table.terminated, table.restarts], choices, values[table.landing])
    return (table.chance * (table.reward + gamma * ahead)).sum(axis=0) * world.stands[:, None]


def earned_within_cap(world, start, policy, epsilon):
    values = np.zeros(world.state_count)
    for _ in range(world.max_steps):
        q = backed_up(world, start, values, 1)
        values = (1 - epsilon) * q[np.arange(len(q)), policy] + epsilon * q.mean(axis=1)
    return values[start]


@pytest.mark.parametrize("weather", WEATHER)
@pytest.mark.parametrize("gamma", [1, 0.95])
@pytest.mark.parametrize("epsilon", [0, 0.1])
def test_every_start_agrees_with_plain_value_iteration(weather, gamma, epsilon):
    # A fall is cheap, so that whether to jump depends on the start.
    world = random_map(8, 6, 3, 12, rewards=Rewards(cliff=-2), max_steps=30, **WEATHER[weather])
    exact = tui_rl.solve(world, gamma=gamma, epsilon=epsilon)
    for index, start in enumerate(world.starts):
        values = np.zeros(world.state_count)
        for _ in range(600):
            q = backed_up(world, start, values, gamma)
            values = (1 - epsilon) * q.max(axis=1) + epsilon * q.mean(axis=1)
        assert exact.returns[index] == pytest.approx(values[start], abs=1e-7)
        finite = np.isfinite(exact.values[index])
        np.testing.assert_allclose(exact.values[index][finite], values[finite], atol=1e-6)
        earned = earned_within_cap(world, start, exact.policy[index], epsilon)
        assert exact.sums_of_rewards[index] == pytest.approx(earned, abs=1e-7)


@pytest.mark.parametrize("cliffs", [0, 40])
def test_a_large_world_earns_what_working_back_from_the_cap_gives(cliffs):
    # Against a gale, many episodes meet the cap.
    rewards = Rewards(hole=-100_000)
    world = random_map(32, 5, 1, cliffs, rewards=rewards, wind=Wind(2, 0.9), max_steps=2_001)
    solved = list(solver.solve_starts(world, 0.999, 0.1))[-1]
    earned = earned_within_cap(world, solved.starts[0], solved.policy, 0.1)
    assert solved.sums_of_rewards[0] == pytest.approx(earned, rel=1e-9)


@pytest.mark.parametrize("gamma", [0.5, 1])
@pytest.mark.parametrize("cliffs", [0, 10])
def test_a_large_worlds_prospects_are_those_of_taking_every_step(monkeypatch, cliffs, gamma):
    world = random_map(32, 5, 2, cliffs, max_steps=2_001, **WEATHER["rough"])
    best = solver.solve(world, gamma, 0, world.starts[0]).policy
    policies = np.array([best, np.random.default_rng(0).integers(4, size=len(best))])
    found, found_routes = prospects(world, policies, 0.999), routes(world, best)
    monkeypatch.setattr(episode_figures, "_FEW_STATES", world.state_count)
    stepped = prospects(world, policies, 0.999)
    for name in ("value", "total", "success", "falls", "cut_off", "endless"):
        np.testing.assert_allclose(getattr(found, name), getattr(stepped, name), 1e-8, 1e-8)
    arrives = stepped.success > 0.01
    np.testing.assert_allclose(found.steps[arrives], stepped.steps[arrives], 1e-7)
    assert found_routes == routes(replace(world, name="not in the cache"), best)


def test_falls_that_keep_time_until_the_cap_are_counted_exactly():
    # The wind blows into the edge, so the agent falls on every 40th step.
    rows = ("S" + "." * 39 + "C", *["." * 41] * 29, "." * 40 + "G")
    world = GridWorld("", rows, wind=Wind(0, 0.5))
    found = prospects(world, np.full((1, world.state_count), 3), 1.0)
    assert found.falls.item() == pytest.approx(100_000 / 40, abs=1e-6)
    assert found.endless.item()
