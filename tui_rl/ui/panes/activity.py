"""Marks where a step's learning happened: traces, steps that wait, and planning updates."""

from functools import lru_cache

import numpy as np

from tui_rl.arrays import Array
from tui_rl.runs.moment import Moment
from tui_rl.td.log import DIRECT, PLANNING, READS_NOTHING
from tui_rl.td.memory.traces import Traces
from tui_rl.td.memory.two_tables import TwoTables
from tui_rl.td.memory.window import Window
from tui_rl.ui.panes.numbers import table_name
from tui_rl.ui.views.scene import Scene
from tui_rl.world.model import World

ROSE, FELL, CUT, PLANNED = "▴", "▾", "/", "*"
LEGEND = (
    (f"{ROSE} {FELL}", "Its value just rose, or fell"),
    (CUT, "Its trace was cut"),
    (PLANNED, "Planning changed its value"),
)
MOST_MARKS = 300  # of one kind in a frame; the strongest are kept
_FAINTEST = 0.02  # as a share of full brightness
_LEVELS = 12  # few strengths, so that most cells come from the cache
_LARGE_ERROR = 0.25  # as a share of the world's largest reward; it is shown at full brightness
_SMALL_ERROR = 0.05  # a smaller one leaves the traces their glow, and only signs them

Tag = tuple[str, str]  # its text and its colour


def add_activity(scene: Scene, moment: Moment) -> None:
    if not moment.record:
        return
    updates = moment.record.updates
    is_planning = updates["kind"] == PLANNING
    has_traces = moment.remembers(Traces) is not None
    if has_traces:
        _add_traces(scene, moment)
        scene.glow = "trace"
    elif window := moment.remembers(Window):
        _add_waiting(scene, moment, window)
    if is_planning.any():
        _add_planning(scene, updates[is_planning])
        scene.signs = ((PLANNED, "planned"),)
    elif has_traces or len(updates) > 1:
        _add_value_changes(scene, updates, has_traces)
        # Beside a cliff or a hole, "fell" would be read as the agent's fall.
        scene.signs = ((ROSE + FELL, "value up, down"),) if has_traces else ()
    if _shows_cut(moment):
        for state, strength in _strongest(scene, updates["state"], updates["eligibility"]):
            scene.mark(state, tint="explore", strength=0.25 + 0.45 * strength, before=CUT)


def activity_tags(moment: Moment) -> list[Tag]:
    if not moment.record:
        return []
    update = moment.record.first_update
    if not update:
        return []
    if _shows_cut(moment):
        return [(f"{CUT} traces cut", "explore")]
    updates = moment.record.updates
    planned = updates[updates["kind"] == PLANNING]
    if len(planned):
        changed = np.count_nonzero(planned["new"] != planned["old"])
        return [(f"{len(planned)} planned, {PLANNED} {changed} changed", "explore")]
    if moment.remembers(TwoTables) and update.reads != READS_NOTHING:
        chooser, valuer = table_name(update.table), table_name(update.read_table)
        return [(f"{chooser} chose, {valuer} valued", "accent")]
    if moment.remembers(Traces) and update.kind == DIRECT and update.new != update.old:
        if update.new > update.old:
            return [(f"{ROSE} values rose", "good")]
        return [(f"{FELL} values fell", "warn")]
    return []


def _shows_cut(moment: Moment) -> bool:
    """Part of the way through a step there are no updates yet, and the cut comes after them."""
    return bool(moment.record and moment.record.row.traces_cut and len(moment.record.updates))


def _add_traces(scene: Scene, moment: Moment) -> None:
    """Marks the traces that this step's δ was passed along, or else those that wait for it."""
    traces, record = moment.remembers(Traces), moment.record
    assert traces and record
    if len(record.updates):
        pairs = record.updates
    elif record.row.episode_step > 1:
        pairs = traces.pairs.items[: traces.pairs.span.end]
    else:
        return
    for state, strength in _strongest(scene, pairs["state"], pairs["eligibility"]):
        scene.mark(state, tint="trail", strength=0.08 + 0.55 * strength)


def _add_waiting(scene: Scene, moment: Moment, window: Window) -> None:
    span = window.steps.span
    if moment.record and moment.record.row.episode_step > 1:
        latest = window.steps.items[max(span.first, span.end - 10 * MOST_MARKS) : span.end]
        for state, _ in _strongest(scene, latest["state"], np.linspace(0.5, 1, len(latest))):
            scene.mark(state, tint="trail", strength=0.2)


def _add_value_changes(scene: Scene, updates: Array, has_traces: bool) -> None:
    """Each state lights up in proportion to how far one of its values moved."""
    if not len(updates):
        return
    with np.errstate(all="ignore"):
        changes = np.nan_to_num(updates["new"] - updates["old"])
        shares = np.abs(changes) / np.abs(changes).max()
        error = np.nan_to_num(np.abs(updates["target"] - updates["old"]).max())
    error = float(error) / _largest_reward(scene.world)
    brightness = round(min(1.0, error / _LARGE_ERROR) * _LEVELS) / _LEVELS
    net_change = np.bincount(updates["state"], changes)
    for state, strength in _strongest(scene, updates["state"], shares):
        colour, sign = ("good", ROSE) if net_change[state] > 0 else ("warn", FELL)
        scene.mark(state, after=sign)
        if error >= _SMALL_ERROR or not has_traces:
            scene.mark(state, tint=colour, strength=0.2 + 0.6 * brightness * strength)


@lru_cache(maxsize=4)
def _largest_reward(world: World) -> float:
    """The largest reward sets the scale on which an error counts as large or small."""
    table = world.transitions
    return float((np.abs(table.reward) + table.deviation).max()) or 1.0


def _add_planning(scene: Scene, planned: Array) -> None:
    for state in np.unique(planned["state"])[:MOST_MARKS].tolist():
        scene.mark(state, tint="explore", strength=0.25)
    with np.errstate(all="ignore"):
        changes = np.abs(planned["new"] - planned["old"])
        moved = changes > 0
        shares = np.maximum(changes[moved] / changes.max(), _FAINTEST)
    for state, strength in _strongest(scene, planned["state"][moved], shares):
        scene.mark(state, tint="explore", strength=0.45 + 0.3 * strength, after=PLANNED)


def _strongest(scene: Scene, states: Array, shares: Array) -> list[tuple[int, float]]:
    """Lists each state once, with the largest of its shares as a strength from 0 to 1."""
    by_state = np.zeros(len(scene.known))
    np.maximum.at(by_state, states, np.nan_to_num(shares).clip(0, 1))
    shown = np.flatnonzero(by_state >= _FAINTEST)
    shown = shown[np.argsort(by_state[shown])[-MOST_MARKS:]]
    strengths = np.rint(by_state[shown] * _LEVELS) / _LEVELS
    return list(zip(shown.tolist(), strengths.tolist(), strict=True))
