"""The editor's two views of a world: its optimal routes, and its best ε-greedy ones."""

from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.errors import BadInput
from tui_rl.ui.panes.exact_values import exact_scene
from tui_rl.ui.panes.scene import add_routes
from tui_rl.ui.panes.tools import CHANGE_SIGN
from tui_rl.ui.views.scene import Scene
from tui_rl.world import solver
from tui_rl.world.changes import changing_cells
from tui_rl.world.editing import require_playable
from tui_rl.world.grid import WALL, GridWorld
from tui_rl.world.routes import Route, route_from

SOLVED_STARTS = 4  # each takes a solve of its own


class Answer(NamedTuple):
    solution: solver.Solution  # the first start's, with each other start's along its own route
    routes: tuple[Route, ...]
    returns: list[float]


class Solved(NamedTuple):
    world: GridWorld
    answers: tuple[Answer, ...]  # optimal, then ε-greedy; none if there is a problem
    problem: str = ""

    def fits(self, other: GridWorld) -> bool:
        mine = self.world
        return (mine.height, mine.width, mine.starts) == (other.height, other.width, other.starts)


def solve_both(world: GridWorld) -> Solved:
    try:
        require_playable(world)
        return Solved(world, (_answer(world, 0.0), _answer(world, world.defaults.epsilon)))
    except BadInput as problem:
        return Solved(world, (), str(problem))


def _answer(world: GridWorld, epsilon: float) -> Answer:
    starts = world.starts[:SOLVED_STARTS]
    solutions, routes, returns = [], [], []
    for start in starts:
        solution = solver.solve_finite(world, world.defaults.gamma, epsilon, start)
        solutions.append(solution)
        routes.append(route_from(world, solution.policy, start))
        returns.append(float(solution.values[start]))
    q, values = solutions[0].q.copy(), solutions[0].values.copy()
    # Values depend on the start. Where routes share a cell the earlier start has it, unless it is
    # a start itself.
    for solution, route in zip(reversed(solutions), reversed(routes), strict=True):
        cells = list(route.cells)
        q[cells] = solution.q[cells]
        values[cells] = solution.values[cells]
    for solution, start in zip(solutions, starts, strict=True):
        q[start] = solution.q[start]
        values[start] = solution.values[start]
    return Answer(solutions[0]._replace(q=q, values=values), tuple(routes), returns)


def scene_of(world: GridWorld, answer: Answer | None, cursor: int, colour: str) -> Scene:
    if answer:
        scene = exact_scene(world, answer.solution, cursor)
        scene.best = answer.solution.values  # so that a start shows the return in the title
        add_routes(scene, answer.routes, colour)
    else:
        nothing: Array = np.zeros((len(world.cells), 4))
        scene = Scene(world, nothing, nothing[:, 0] > 0, nothing[:, 0], (0, 0), cursor)
    for state in changing_cells(world):
        if world.stands[state]:
            scene.mark(state, tint="explore", strength=0.4, after=CHANGE_SIGN)
        else:  # a tint would be lost in a wall's texture
            scene.mark(state, tint="explore", strength=1, glyph=WALL + CHANGE_SIGN)
    scene.mark(cursor, cursor=True)
    return scene
