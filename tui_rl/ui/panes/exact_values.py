"""The exact values beside the learned ones: as a layer of the grid, and for one cell."""

from typing import NamedTuple

import numpy as np

from tui_rl.paint.lines import Line, first_fit
from tui_rl.paint.palette import Palette
from tui_rl.runs.moment import Moment
from tui_rl.ui.panes.scene import learned, span_of
from tui_rl.ui.views.scene import Scene
from tui_rl.world import solver
from tui_rl.world.model import World


def layers_for(moment: Moment) -> tuple[str, ...]:
    """Lists the layers in the order in which one key goes through them. The first is no layer."""
    if _is_epsilon_greedy(moment):
        return ("", "optimal", "best ε-greedy", "error")
    return ("", "optimal", "error")


def _is_epsilon_greedy(moment: Moment) -> bool:
    return moment.world.action_count > 1 and not moment.agent.why_unused("epsilon")


def names_start(world: World) -> bool:
    """Only on a map can values depend on the episode's start."""
    return world.view == "grid"


class SolveRequest(NamedTuple):
    world: World
    gamma: float
    epsilon: float
    start: int

    @classmethod
    def behind(cls, layer: str, moment: Moment, start: int) -> "SolveRequest":
        agent = moment.agent
        is_exploring = layer == "best ε-greedy" or (layer == "error" and agent.algorithm.on_policy)
        epsilon = moment.epsilon if is_exploring and _is_epsilon_greedy(moment) else 0.0
        world = moment.world
        return cls(world, agent.gamma, epsilon, start if names_start(world) else world.starts[0])

    def solve(self) -> solver.Solution:
        return solver.solve_finite(*self)


def exact_scene(world: World, solution: solver.Solution, focus: int) -> Scene:
    q = solution.q.round(9)  # so that moves which are equally good show as ties
    best = q.max(axis=1)
    known = np.isfinite(best) & world.stands
    return Scene(world, q, known, best, span_of(best[known]), focus, quantity="exact value")


def exact_layer_scene(layer: str, moment: Moment, solution: solver.Solution) -> Scene:
    if layer != "error":
        return exact_scene(moment.world, solution, moment.position)
    scene = learned(moment)
    with np.errstate(invalid="ignore"):  # either side may be infinite
        scene.errors = np.where(moment.world.transitions.available, moment.q - solution.q, -np.inf)
        scene.best = scene.shading - solution.q.max(axis=1)
    scene.shading, scene.ramp = np.abs(scene.best), "error"
    scene.quantity = "size of error"
    scene.span = (0.0, span_of(scene.shading[scene.known])[1])
    return scene


def exact_layer_title(palette: Palette, layer: str, request: SolveRequest, width: int) -> Line:
    aim = "best ε-greedy" if request.epsilon else "optimal"
    if request.world.action_count == 1:
        aim = "true values"
    name = f"Error against {aim}" if layer == "error" else f"Exact: {aim}"
    if not names_start(request.world):
        return [palette.bold(name)]
    start = request.world.label(request.start)
    return first_fit(
        width,
        [palette.bold(name), palette.dim(f", for episodes from {start}")],
        [palette.bold(name), palette.dim(f", start {start}")],
        [palette.bold(name.replace("against best", "vs")), palette.dim(f", start {start}")],
    )
