"""Decides what the world's picture shows: values, the agent and its trail, and the layers."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from tui_rl.arrays import Array
from tui_rl.paint.lines import Line, first_fit, joined, width_of
from tui_rl.paint.palette import Palette
from tui_rl.runs.moment import Moment
from tui_rl.runs.timeline import TRAIL
from tui_rl.td.inspection import DIVERGED
from tui_rl.td.log import StepRow
from tui_rl.td.memory.traces import Traces
from tui_rl.ui.panes.activity import Tag, activity_tags
from tui_rl.ui.views.cells import TIE
from tui_rl.ui.views.path_line import path_line
from tui_rl.ui.views.scene import AGENT, Scene
from tui_rl.world.grid import ARROWS, GridWorld
from tui_rl.world.model import World
from tui_rl.world.routes import Route

_MOST_WRITTEN = 64  # of a step's updates, the last so many have their values underlined
_MOST_STARTS = 8  # in a caption
LEGEND = (
    (AGENT, "The agent, with a fading trail"),
    ("? ≈ ✕", "Exploring, wind or slip, fall"),
    ("→ ━▶", "The best move, the greedy path"),
    (f"↓→ {TIE}", "Two best moves tie, or more"),
    ("·", "Not visited yet"),
    ("S G ░", "Start, goal, cliff"),
    ("▓ H", "Wall, hole"),
)


def learned(moment: Moment) -> Scene:
    """Shows the learned values, shaded by max Q."""
    return shaded_by_best(moment, moment.q, largest(moment.visits) > 0)


def shaded_by_best(moment: Moment, table: Array, known: Array) -> Scene:
    best = largest(table)
    scene = Scene(moment.world, table, known, best, span_of(best[known]), moment.position)
    if moment.world.action_count == 1:
        scene.quantity = "value"
    return scene


def largest(table: Array) -> Array:
    """Returns each state's maximum, column by column: NumPy is slow along a short last axis."""
    return reduce(np.maximum, table.T)


def span_of(values: Array) -> tuple[float, float]:
    """Values that have diverged are left out, so that the others can still be told apart."""
    usable = values[np.abs(values) < DIVERGED]
    return (float(usable.min()), float(usable.max())) if len(usable) else (0.0, 0.0)


def add_visits(scene: Scene, moment: Moment) -> None:
    scene.counts = moment.visits @ np.ones(moment.world.action_count, int)
    scene.shading, scene.quantity = np.log1p(scene.counts), "visits"
    scene.span = (0.0, float(scene.shading.max()))


def add_disagreement(scenes: list[Scene]) -> None:
    """Marks the cells where no action is greedy in every lane."""
    greedy = [scene.q == scene.q.max(axis=1, keepdims=True) for scene in scenes]
    agreed = np.logical_and.reduce(greedy).any(axis=1)
    for state in np.flatnonzero(~agreed).tolist():
        for scene in scenes:
            scene.mark(state, tint="explore", strength=0.35, after="≠")


def add_routes(scene: Scene, routes: tuple[Route, ...], colour: str) -> None:
    """On a grid a route is a line. Other views tint its states."""
    world = scene.world
    if not scene.known.any():
        return
    scene.path = colour
    cells = sorted(frozenset().union(*(route.cells for route in routes)))
    if not isinstance(world, GridWorld):
        for state in cells:
            scene.mark(state, tint=colour, strength=0.4)
        return
    q = scene.q[cells]
    greedy = np.packbits(q == largest(q)[:, None], axis=1, bitorder="little")
    line = path_line(world, tuple(cells), greedy.tobytes(), colour)
    marked = {state: line[state] for state in line.keys() & scene.marks.keys()}
    scene.marks = line | scene.marks
    for state, piece in marked.items():
        scene.mark(state, path=colour, sides=piece.sides, heading=piece.heading)


def add_moves(scene: Scene, origin: int) -> None:
    """Lights every state that a move from `origin` can end in, with the sign of that move."""
    world = scene.world
    if not world.stands[origin]:
        return
    table, signs = world.transitions, world.action_signs(origin)
    landings = np.where(table.chance[:, origin] > 0, table.landing[:, origin], origin)
    for state in set(landings.ravel().tolist()) - {origin}:
        leading = [sign for action, sign in enumerate(signs) if state in landings[:, action]]
        glyph = "".join(leading) if all(len(sign) == 1 for sign in leading) else ""
        scene.mark(state, tint="explore", strength=1, glyph=glyph, before="", after="")


def add_trail(scene: Scene, moment: Moment) -> None:
    has_traces = moment.remembers(Traces) is not None  # a trail would be taken for them
    for index, row in enumerate(moment.trail):
        age = len(moment.trail) - 1 - index
        fading = 0.36 * (1 - age / TRAIL) ** 1.5
        mark = scene.marks.get(row.state)
        tint = mark.tint if mark else ""
        # The trail gives way to everything that shows learning.
        if tint in ("", "trail") and not has_traces:
            waiting = mark.strength if mark and tint == "trail" else 0
            scene.mark(row.state, tint="trail", strength=max(fading, waiting))
        if row.fell:
            scene.mark(row.landing, tint="cliff", strength=1 if age < 3 else fading, glyph="✕")


def add_agent(scene: Scene, moment: Moment) -> None:
    here = moment.position
    scene.mark(here, tint="agent", strength=1, glyph=AGENT, before="", after="")
    if moment.record:
        row = moment.record.row
        scene.mark(
            here,
            before="≈" if row.gust or row.slipped else "",
            after="?" if _explored(moment, row) else "",
        )
        for state, action in moment.record.updates[["state", "action"]][-_MOST_WRITTEN:].tolist():
            scene.mark(state, written=action)


def _explored(moment: Moment, row: StepRow) -> bool:
    """A random choice among one action is no exploration."""
    return row.explored and moment.world.transitions.action_counts[row.state] > 1


def event_tag(palette: Palette, moment: Moment, width: int, first: Sequence[Tag] = ()) -> Line:
    """Says what is most notable about this step, in as many tags as fit."""
    tags = [("diverged", "warn")] if moment.diverged else []
    tags += first
    if moment.record:
        tags += _outcome_tags(moment.world, moment.record.row)
        tags += activity_tags(moment)
        tags += _cause_tags(moment, moment.record.row)
    written = [[palette.pen(colour, look="bold")(text)] for text, colour in tags]
    for count in (2, 1):
        line = joined(palette.faint(" · "), written[:count])
        if width_of(line) <= width:
            return line
    return []


def _outcome_tags(world: World, row: StepRow) -> list[Tag]:
    tags = []
    if row.fell:
        tags.append(("✕ fell", "warn"))
    elif row.terminated:
        tags.append(("reached the goal" if world.view == "grid" else "ended", "good"))
    if row.truncated:
        tags.append(("cut off", "warn"))
    return tags


def _cause_tags(moment: Moment, row: StepRow) -> list[Tag]:
    world = moment.world
    tags = []
    if row.gust:
        wind = ARROWS[world.wind.direction] if isinstance(world, GridWorld) else ""
        tags.append((f"≈ wind {wind}", "accent"))
    if row.slipped:
        tags.append(("≈ slipped", "accent"))
    if _explored(moment, row):
        tags.append(("? exploring", "explore"))
    return tags


def route_caption(
    palette: Palette,
    world: World,
    routes: tuple[Route, ...],
    width: int,
    whose: str = "greedy",
    starts: tuple[int, ...] = (),
) -> Line:
    """There is one route for each of `starts`, which are all the world's unless they are given."""
    starts = starts or world.starts
    shown = list(zip(starts[:_MOST_STARTS], routes, strict=False))

    def written(text: str, route: Route) -> Line:
        pen = palette.bold if "step" in route.verdict else palette.warn
        return [pen(text)]

    comma = palette.dim(", ")
    placed = [
        [*written(route.verdict, route), palette.dim(f" from {world.label(start)}")]
        for start, route in shown
    ]
    verdicts = [written(route.verdict, route) for _, route in shown]
    figures = [written(route.verdict.replace(" steps", ""), route) for _, route in shown]
    listed = joined(comma, verdicts)
    for ending in (" steps", " get there"):
        if len(shown) > 1 and all(route.verdict.endswith(ending) for _, route in shown):
            others = [written(route.verdict.removesuffix(ending), route) for _, route in shown[:-1]]
            listed = [*joined(comma, others), palette.dim(" and "), *verdicts[-1]]
    bare = joined(comma, figures)
    name = palette.dim(f"{whose} path: ")
    if whose == "greedy":
        shorter = [[palette.dim("path: "), *listed], listed, bare]
    else:  # it must not be taken for the agent's own
        shorter = [[palette.dim(f"{whose} "), *form] for form in (listed, bare)]
    return first_fit(width, [name, *joined(comma, placed)], [name, *listed], *shorter)
