"""Layers that show what an agent remembers besides Q: its model, its queue, or its two tables."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.runs.moment import Moment
from tui_rl.td.memory.model import Model, bonus_after
from tui_rl.td.memory.queue import Queue
from tui_rl.td.memory.two_tables import TwoTables
from tui_rl.text import plural
from tui_rl.ui.panes.activity import MOST_MARKS
from tui_rl.ui.panes.numbers import table_name
from tui_rl.ui.panes.scene import largest, learned, shaded_by_best, span_of
from tui_rl.ui.views.scene import Scene
from tui_rl.world.model import World

OUT_OF_DATE = "!"
LEGEND = (
    (OUT_OF_DATE, "The model is out of date here"),
    ("1-9", "Its place in the queue"),
)
_NUMBERED = 9  # places in the queue


class Picture(NamedTuple):
    scene: Scene
    title: str
    quantity: str  # what the shading shows
    warning: str = ""


class MemoryLayer(NamedTuple):
    name: str
    about: str
    is_offered: Callable[[Moment], object]
    picture: Callable[[Moment], Picture]


def offered(*moments: Moment) -> list[MemoryLayer]:
    """Lists the layers that at least one of these agents has."""
    return [layer for layer in _LAYERS if any(map(layer.is_offered, moments))]


def out_of_date(world: World, model: Model) -> list[tuple[int, int]]:
    """Finds the pairs for which the model predicts a step that cannot happen in this world."""
    table, visited = world.transitions, _visited(model)
    visited = visited[world.stands[visited]]
    rows, actions = np.nonzero(model.predictions["last_tried"][visited])
    states = visited[rows]
    predicted = model.predictions[states, actions]
    outcomes = np.s_[:, states, actions]
    # After a fall the next state is a start, and not where the move landed.
    same_state = np.where(
        table.restarts[outcomes],
        np.isin(predicted["next_state"], world.starts),
        table.landing[outcomes] == predicted["next_state"],
    )
    same_reward = (table.reward[outcomes] == predicted["reward"]) | (table.deviation[outcomes] > 0)
    is_wrong = ~((table.chance[outcomes] > 0) & same_state & same_reward).any(axis=0)
    return list(zip(states[is_wrong].tolist(), actions[is_wrong].tolist(), strict=True))


def _visited(model: Model) -> Array:
    return model.visited.items["state"][: model.visited.span.end]


def _model(moment: Moment) -> Picture:
    model = moment.remembers(Model)
    assert model
    world, scene = moment.world, learned(moment)
    scene.counts = model.tried_counts.astype(int)
    scene.known = scene.counts > 0
    scene.shading = np.log1p(scene.counts)
    scene.span = (0.0, float(np.log1p(world.action_count)))
    wrong = out_of_date(world, model)
    for state, action in wrong[:MOST_MARKS]:
        sign = world.action_signs(state)[action]  # only maps change, so this is an arrow
        scene.mark(state, tint="warn", strength=1, glyph=sign, after=OUT_OF_DATE)
    title = f"Model: {scene.counts.sum():,} pairs known"
    warning = f"{OUT_OF_DATE} {len(wrong):,} out of date" if wrong else ""
    return Picture(scene, title, "actions tried", warning)


def _bonus(moment: Moment) -> Picture:
    model = moment.remembers(Model)
    assert model
    waited = moment.step - model.predictions["last_tried"]
    bonus = bonus_after(moment.agent.settings.kappa, waited)
    scene = _of_pairs(moment, bonus, model.tried_counts > 0)
    return Picture(scene, "Bonus κ√τ for planning", "bonus")


def _queue(moment: Moment) -> Picture:
    queue = moment.remembers(Queue)
    assert queue
    pairs = queue.pairs.items[: queue.pairs.span.end]
    priorities = np.zeros(moment.q.shape)
    priorities[pairs["state"], pairs["action"]] = pairs["priority"]
    scene = _of_pairs(moment, priorities, largest(priorities) > 0)
    first = pairs["state"][np.argsort(-pairs["priority"], kind="stable")[:_NUMBERED]].tolist()
    for state in set(first):
        scene.mark(state, before=str(first.index(state) + 1))
    title = f"Queue: {plural(len(pairs), 'pair')} waiting" if len(pairs) else "Queue: empty"
    return Picture(scene, title, "priority")


def _of_pairs(moment: Moment, numbers: Array, known: Array) -> Scene:
    """Shows numbers that are not values. Each state points to the action with the largest."""
    numbers = np.where(moment.world.transitions.available, numbers, -np.inf)
    scene = shaded_by_best(moment, numbers, known & moment.world.stands)
    scene.ramp, scene.span = "error", (0.0, scene.span[1])
    return scene


def _table(table: int, moment: Moment) -> Picture:
    tables, known = moment.remembers(TwoTables), learned(moment).known
    assert tables
    scenes = [shaded_by_best(moment, values, known) for values in tables.values]
    scene, name = scenes[table], table_name(table)
    scene.span = span_of(np.array([each.span for each in scenes]))  # so that the two compare
    return Picture(scene, f"Table {name}", f"max {name}")


def _difference(moment: Moment) -> Picture:
    tables, scene = moment.remembers(TwoTables), learned(moment)
    assert tables
    available = moment.world.transitions.available
    with np.errstate(all="ignore"):
        gaps = np.where(available, tables.values[0] - tables.values[1], 0)
    scene.errors = np.where(available, gaps, -np.inf)
    scene.best = gaps[np.arange(len(gaps)), np.abs(gaps).argmax(axis=1)]
    scene.shading, scene.ramp = np.abs(scene.best), "error"
    scene.span = (0.0, span_of(scene.shading[scene.known])[1])
    return Picture(scene, "Difference Q₁ - Q₂", "largest gap")


def _has(kind: type) -> Callable[[Moment], object]:
    return lambda moment: moment.remembers(kind)


def _has_bonus(moment: Moment) -> bool:
    return bool(moment.remembers(Model)) and "kappa" in moment.agent.algorithm.settings


_LAYERS = (
    MemoryLayer(
        "model",
        f"Each number counts the moves that the model knows. {OUT_OF_DATE} marks a wrong one.",
        _has(Model),
        _model,
    ),
    MemoryLayer(
        "bonus",
        "Each arrow is the action left untried for longest. It has the largest bonus.",
        _has_bonus,
        _bonus,
    ),
    MemoryLayer(
        "queue", "These pairs wait for a planning update. Number 1 is next.", _has(Queue), _queue
    ),
    MemoryLayer("Q₁", "This is the first of the two tables.", _has(TwoTables), partial(_table, 0)),
    MemoryLayer("Q₂", "This is the second of the two tables.", _has(TwoTables), partial(_table, 1)),
    MemoryLayer(
        "Q₁ - Q₂", "The two tables disagree most in the lit states.", _has(TwoTables), _difference
    ),
)
