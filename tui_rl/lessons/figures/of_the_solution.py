"""Figures about the world itself, such as the best policy for an agent that explores with ε."""

import numpy as np

from tui_rl.errors import BadInput
from tui_rl.lessons.figures.reading import Reading, index_of
from tui_rl.world import solver
from tui_rl.world.routes import prospects, routes


def exact(reading: Reading, start: float, epsilon: float) -> float:
    state = reading.world.starts[reading.start(start)]
    return float(_solution(reading, start, epsilon).values[state])


def exact_value(reading: Reading, start: float, epsilon: float, row: float, column: float) -> float:
    return float(_solution(reading, start, epsilon).values[reading.cell(row, column)])


def exact_path(reading: Reading, start: float, epsilon: float) -> float:
    policy = _solution(reading, start, epsilon).policy
    found = prospects(reading.world_now, policy[None], 1.0)
    return float(found.steps[0, reading.start(start)])


def exact_crosses(
    reading: Reading, start: float, epsilon: float, row: float, column: float
) -> bool:
    policy = _solution(reading, start, epsilon).policy
    route = routes(reading.world_now, policy)[reading.start(start)]
    return reading.cell(row, column) in route.cells


def exact_move(reading: Reading, start: float, epsilon: float, row: float, column: float) -> int:
    return int(_solution(reading, start, epsilon).policy[reading.cell(row, column)])


def turning_point(reading: Reading, start: float) -> float:
    """The least ε, in hundredths, at which the best path is longer than the optimal one."""
    shortest = exact_path(reading, start, 0)
    for hundredths in range(1, 51):
        if exact_path(reading, start, hundredths / 100) > shortest + 1e-6:
            return hundredths / 100
    return np.nan


def fall_chance(reading: Reading, state: float, action: float) -> float:
    """The chance that this action ends in a cliff or a hole."""
    world = reading.world_now
    state_index = index_of("state", state, world.state_count, first=0)
    action_index = index_of("action", action, world.action_count, first=0)
    chances = world.transitions.chance[:, state_index, action_index]
    return float(chances @ world.transitions.falls[:, state_index, action_index])


def _solution(reading: Reading, start: float, epsilon: float) -> solver.Solution:
    if not 0 <= epsilon <= 1:
        raise BadInput("ε must be from 0 to 1.")
    state = reading.world.starts[reading.start(start)]
    gamma = reading.scene.agents[0].gamma
    return solver.solve_finite(reading.world_now, gamma, float(epsilon), state)


FIGURES = (exact, exact_value, exact_path, exact_crosses, exact_move, turning_point, fall_chance)
