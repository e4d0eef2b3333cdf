import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.runs import moment_at, simulate
from tui_rl.runs.timeline import Fork
from tui_rl.world import solver
from tui_rl.world.catalogue import load_world
from tui_rl.world.grid import GridWorld, Rewards, Wind
from tui_rl.world.routes import routes

EXACT = {
    "shortcut": [(26, -12, -16.753281), (110, -7, -25.203350)],
    "windy": [(26, -14.21875, -28.380273), (110, -28.21875, -49.349553)],
    "cliff": [(36, -13, -20.707677)],
    "tiny": [(0, 0.94, 0.930899)],
}


@pytest.mark.parametrize("world", EXACT)
def test_solve_gives_the_known_values(command, world):
    starts = json.loads(command("solve", "--world", world, "--json")[1])["starts"]
    found = [(row["state"], row["optimal"], row["epsilon_greedy"]) for row in starts]
    np.testing.assert_allclose(found, EXACT[world], atol=6e-7)
    assert f"{EXACT[world][0][2]:.6f}" in command("solve", "--world", world)[1]


def test_the_corridor_stops_paying_between_these_epsilons():
    world = load_world("shortcut")
    paths = [routes(world, solver.solve(world, 1, e, 110).policy)[1].verdict for e in (0.05, 0.06)]
    assert paths[0] == "7 steps" != paths[1]


def test_no_finite_answer_gets_a_message(refusal):
    assert "may never end" in refusal("solve", "--wind", "down:1")
    paying = GridWorld("", ("S.G",), Rewards(step=1))
    assert solver.solve(paying, 1.0, 0, 0).values[0] == np.inf
    assert solver.solve(paying, 0.5, 0, 0).values[0] == pytest.approx(2)
    assert solver.solve(replace(paying, rewards=Rewards(step=0)), 1.0, 0, 0).values[0] == 0


@given(
    st.text("....C#H", min_size=10, max_size=10),
    st.builds(Wind, st.integers(0, 3), st.sampled_from([0, 0.3, 1])),
    st.sampled_from([0, 0.5]),
    st.sampled_from([0, 0.2, 1]),
)
def test_it_agrees_with_plain_value_iteration(cells, wind, slip, epsilon):
    world = GridWorld("", ("S" + cells[:3], cells[3:7], cells[7:] + "G"), wind=wind, slip=slip)
    table, values = world.transitions, np.zeros(12)
    for _ in range(200):
        ahead = np.select([table.terminated, table.restarts], [0, values[0]], values[table.landing])
        q = (table.chance * (table.reward + 0.85 * ahead)).sum(axis=0)
        values = (1 - epsilon) * q.max(axis=1) + epsilon * q.mean(axis=1)
    np.testing.assert_allclose(solver.solve(world, 0.85, epsilon, 0).q[0], q[0], atol=1e-8)


@pytest.mark.parametrize(
    ("agent", "epsilon", "within"),
    [
        ("q-learning", 0, 1e-9),
        ("expected-sarsa", 0.1, 0.01),
        ("sarsa", 0.1, 0.3),
        ("n-step-sarsa:n=2", 0.1, 0.3),
    ],
)
def test_learning_approaches_the_exact_values(agent, epsilon, within):
    run = simulate(agent, "cliff")
    cooling = {1_000_000 * k: 0.1 * 0.85**k for k in range(30)}
    run = run.with_forks(Fork(step, run.agent.changed({"alpha": a})) for step, a in cooling.items())
    learned, exact = moment_at(run, 30_000_000).q, solver.solve(run.world, 1.0, epsilon, 36)
    path = sorted(routes(run.world, exact.policy)[0].cells)
    assert np.abs(learned.max(axis=1) - exact.q.max(axis=1))[path].max() < within
