"""Figures about the exact best policy, for an agent that explores with a given ε."""

import numpy as np

from tui_rl.errors import BadInput
from tui_rl.lessons.figures.reading import Reading
from tui_rl.world import solver
from tui_rl.world.routes import prospects, routes


def exact(reading: Reading, start: float, epsilon: float) -> float:
    state = reading.world.starts[reading.start(start)]
    return float(_solution(reading, start, epsilon).values[state])


def exact_value(reading: Reading, start: float, epsilon: float, row: float, column: float) -> float:
    return float(_solution(reading, start, epsilon).values[reading.cell(row, column)])


def exact_path(reading: Reading, start: float, epsilon: float) -> float:
    found = prospects(reading.world, _solution(reading, start, epsilon).policy[None], 1.0)
    return float(found.steps[0, reading.start(start)])


def exact_crosses(
    reading: Reading, start: float, epsilon: float, row: float, column: float
) -> bool:
    route = routes(reading.world, _solution(reading, start, epsilon).policy)[reading.start(start)]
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


def _solution(reading: Reading, start: float, epsilon: float) -> solver.Solution:
    if not 0 <= epsilon <= 1:
        raise BadInput("ε must be from 0 to 1.")
    state = reading.world.starts[reading.start(start)]
    return solver.solve_finite(reading.world, reading.scene.agents[0].gamma, float(epsilon), state)


FIGURES = (exact, exact_value, exact_path, exact_crosses, exact_move, turning_point)
