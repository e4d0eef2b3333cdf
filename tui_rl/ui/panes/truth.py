"""The exact values beside the learned ones: as a layer of the grid, and for one cell."""

from typing import NamedTuple

import numpy as np

from tui_rl.paint.lines import Line, first_fit
from tui_rl.paint.palette import Palette
from tui_rl.runs.moment import Moment
from tui_rl.td.rules import RULES
from tui_rl.ui.panes.grid import Scene
from tui_rl.ui.panes.scene import learned, span_of
from tui_rl.world import solver
from tui_rl.world.model import World

LAYERS = ("", "optimal", "best ε-greedy", "error")


class Question(NamedTuple):
    world: World
    gamma: float
    epsilon: float
    start: int

    @classmethod
    def behind(cls, layer: str, moment: Moment, start: int) -> "Question":
        agent = moment.agent
        soft = layer == "best ε-greedy" or (layer == "error" and RULES[agent.rule].on_policy)
        return cls(moment.world, agent.gamma, agent.epsilon * soft, start)

    def solve(self) -> solver.Solution:
        return solver.solve_finite(*self)


def exact_scene(world: World, solution: solver.Solution, focus: int) -> Scene:
    q = solution.q.round(9)  # so that moves which are equally good show as ties
    best = q.max(axis=1)
    known = np.isfinite(best) & world.stands
    return Scene(world, q, known, best, span_of(best[known]), focus)


def truth_scene(layer: str, moment: Moment, solution: solver.Solution) -> Scene:
    if layer != "error":
        return exact_scene(moment.world, solution, moment.position)
    scene = learned(moment)
    scene.errors = moment.q - solution.q
    scene.best = scene.shading - solution.q.max(axis=1)
    scene.shading, scene.ramp = np.abs(scene.best), "error"
    scene.span = (0.0, span_of(scene.shading[scene.known])[1])
    return scene


def truth_title(ink: Palette, layer: str, question: Question, width: int) -> Line:
    aim = "best ε-greedy" if question.epsilon else "optimal"
    name = f"Error against {aim}" if layer == "error" else f"Exact: {aim}"
    start = question.world.label(question.start)
    return first_fit(
        width,
        [ink.bold(name), ink.dim(f", for episodes from {start}")],
        [ink.bold(name), ink.dim(f", start {start}")],
        [ink.bold(name.replace("against best", "vs")), ink.dim(f", start {start}")],
    )
