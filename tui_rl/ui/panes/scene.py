"""Decides what the grid shows for a moment: values, the agent and its trail, and the layers."""

import numpy as np

from tui_rl.paint.lines import Line, first_fit, joined
from tui_rl.paint.palette import SHADES, Palette
from tui_rl.runs.moment import Moment
from tui_rl.runs.timeline import TRAIL
from tui_rl.text import fixed, squeezed
from tui_rl.ui.panes.grid import Scene
from tui_rl.world.dynamics import dynamics
from tui_rl.world.model import ACTIONS, ARROWS, GOAL, World
from tui_rl.world.routes import Route

LEGEND = (
    ("●", "The agent, with a fading trail"),
    ("? ≈ ✕", "Exploring, gust or slip, fall"),
    ("→", "The greedy action"),
    ("↘ +", "Two tied actions, or more"),
    ("·", "Not visited yet"),
    ("S G ░", "Start, goal, cliff"),
    ("▓ H", "Wall, hole"),
)


def learned(moment: Moment) -> Scene:
    """Shaded by max Q."""
    q, visits = moment.q, moment.visits
    # Column by column: NumPy is slow at reducing over a short last axis.
    best = np.maximum(np.maximum(q[:, 0], q[:, 1]), np.maximum(q[:, 2], q[:, 3]))
    known = (visits[:, 0] | visits[:, 1] | visits[:, 2] | visits[:, 3]) > 0
    return Scene(moment.world, q, known, best, span_of(best[known]), moment.position)


def span_of(values: np.ndarray) -> tuple[float, float]:
    finite = values[np.isfinite(values)]
    return (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)


def add_visits(scene: Scene, moment: Moment) -> None:
    scene.counts = moment.visits @ np.ones(len(ACTIONS), int)
    scene.shading = np.log1p(scene.counts)
    scene.span = (0.0, float(scene.shading.max()))


def add_disagreement(grids: list[Scene]) -> None:
    """Mark the cells where no action is greedy in every lane."""
    greedy = [scene.q == scene.q.max(axis=1, keepdims=True) for scene in grids]
    agreed = np.logical_and.reduce(greedy).any(axis=1)
    for state in np.flatnonzero(~agreed).tolist():
        for scene in grids:
            scene.mark(state, tint="explore", strength=0.35, after="≠")


def add_routes(scene: Scene, routes: tuple[Route, ...], colour: str) -> None:
    for state in frozenset().union(*(route.cells for route in routes)) if scene.known.any() else ():
        scene.mark(state, tint=colour, strength=0.72)


def add_moves(scene: Scene, origin: int) -> None:
    """Light every cell that a move from `origin` can end on, with the arrow of that move."""
    landing = dynamics(scene.world).landing[:, origin]
    for state in set(landing.ravel().tolist()) - {origin}:
        arrows = "".join(ARROWS[action] for action in ACTIONS if state in landing[:, action])
        scene.mark(state, tint="explore", strength=1, glyph=arrows, before="", after="")


def add_agent(scene: Scene, moment: Moment) -> None:
    for age, row in zip(range(len(moment.trail) - 1, -1, -1), moment.trail, strict=True):
        fading = 0.42 * (1 - age / TRAIL) ** 1.5
        scene.mark(row.state, after="?" if row.explored else "")
        if age < 2 or not scene.marks[row.state].tint.startswith("series"):  # paths stay whole
            scene.mark(row.state, tint="trail", strength=fading)
        if row.fell:
            scene.mark(row.landing, tint="cliff", strength=1 if age < 3 else fading, glyph="✕")
    here = moment.position
    scene.mark(here, tint="agent", strength=1, glyph="●", before="", after="")
    if moment.record:
        row = moment.record.row
        scene.mark(
            here, before="≈" if row.gust or row.slipped else "", after="?" if row.explored else ""
        )
        for state, action in moment.record.updates[["state", "action"]][-64:].tolist():
            scene.mark(state, written=action)


def event_tag(ink: Palette, moment: Moment) -> Line:
    """What is notable about this step, in a word or two."""
    if not moment.record:
        return []
    row, world = moment.record.row, moment.world
    at_goal = world.cells[row.landing] == GOAL
    events = [
        (row.fell or (row.terminated and not at_goal), "✕ fell", "warn"),
        (at_goal, "goal", "good"),
        (row.truncated, "cut off", "warn"),
        (row.gust, f"≈ gust {ARROWS[world.wind.direction]}", "accent"),
        (row.slipped, "≈ slip", "accent"),
        (row.explored, "? exploring", "explore"),
    ]
    tags = [[ink.pen(colour, look="bold")(text)] for happened, text, colour in events if happened]
    return joined(ink.text(" "), tags[:2])


def route_caption(
    ink: Palette, world: World, routes: tuple[Route, ...], width: int, whose: str = "greedy"
) -> Line:
    def verdict(route: Route, brief: bool) -> Line:
        text = route.verdict.replace(" steps", "") if brief else route.verdict
        return [(ink.bold if "step" in route.verdict else ink.warn)(text)]

    def caption(labelled: bool, brief: bool) -> Line:
        parts = [
            [ink.dim(f"{world.label(start)} " if labelled else ""), *verdict(route, brief)]
            for start, route in zip(world.starts[:8], routes, strict=False)
        ]
        return joined(ink.faint(" · "), parts)

    full, unplaced, bare = caption(True, False), caption(False, False), caption(False, True)
    if whose == "greedy":
        shorter = [full, caption(True, True), unplaced, bare]
    else:  # it must not be taken for the agent's own
        shorter = [[ink.dim(f"{whose} "), *each] for each in (full, unplaced, bare)]
    return first_fit(width, [ink.dim(f"{whose} path from "), *full], *shorter)


def ramp_key(ink: Palette, scene: Scene, name: str) -> Line:
    if not ink.blends or not scene.known.any():
        return []
    decimals = sum(max(map(abs, scene.span)) < size for size in (100, 10, 1))
    low, high = (
        fixed(end, decimals) if scene.counts is None else squeezed(round(np.expm1(end)), 5)
        for end in scene.span
    )
    ramp = [ink.pen("text", ink.shade(level, scene.ramp))(" ") for level in range(1, SHADES, 4)]
    return [ink.dim(f"{name} {low} "), *ramp, ink.dim(f" {high}")]
