"""Conditions on a step, and the names that they use, each worked out for a whole log at once."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.runs.expressions import Expression, Word
from tui_rl.td.log import ALL_PAIRS, DIRECT, NO_ACTION, NO_PAIRS, PLANNING, TRACE, Log
from tui_rl.world.grid import GridWorld
from tui_rl.world.model import World


class Facts(NamedTuple):
    """Some of a log's steps, each paired with one of its updates or with none."""

    world: World
    steps: Array
    chosen: Array | None = None  # which steps, if not all
    updates: Array | None = None

    def of_step(self, field: str) -> Array:
        return self.steps[field] if self.chosen is None else self.steps[field][self.chosen]

    def of_update(self, field: str, otherwise: float = np.nan) -> Any:
        return otherwise if self.updates is None else self.updates[field]

    def where(self, holds: Any) -> Array:
        """The indices in the log of the steps for which `holds` is true."""
        count = len(self.steps) if self.chosen is None else len(self.chosen)
        found = np.flatnonzero(np.broadcast_to(holds, count))
        return found if self.chosen is None else self.chosen[found]

    def enters(self, row: Any, column: Any) -> Array:
        """Does the agent arrive there from elsewhere? A fall enters the cliff and the start."""
        width = _width(self.world)
        cell = np.where((column >= 0) & (column < width), row * width + column, -1)
        arrives = (self.of_step("landing") == cell) | (self.of_step("next_state") == cell)
        return arrives & (self.of_step("state") != cell)


def facts_of(world: World, log: Log, with_updates: bool) -> list[Facts]:
    steps, updates = log.steps, log.updates
    if not with_updates:
        return [Facts(world, steps)]
    if np.array_equal(updates["step"], steps["step"]):
        return [Facts(world, steps, None, updates)]
    step_of_update = updates["step"] - steps["step"][0]
    without_updates = np.flatnonzero(np.bincount(step_of_update, minlength=len(steps)) == 0)
    return [Facts(world, steps, step_of_update, updates), Facts(world, steps, without_updates)]


def _step(field: str) -> Callable[[Facts], Any]:
    return lambda facts: facts.of_step(field)


def _update(field: str) -> Callable[[Facts], Any]:
    return lambda facts: facts.of_update(field)


def _next_action(facts: Facts) -> Array:
    return np.where(facts.of_step("next_action") == NO_ACTION, np.nan, facts.of_step("next_action"))


def _width(world: World) -> int:
    """The states of a world that is not a grid count as one row."""
    return world.width if isinstance(world, GridWorld) else world.state_count


def _is_kind(kind: int) -> Callable[[Facts], Any]:
    return lambda facts: facts.of_update("kind") == kind


NUMBERS: dict[str, Callable[[Facts], Any]] = {
    **{name: _step(name) for name in ("step", "episode", "episode_step", "episode_return")},
    **{name: _step(name) for name in ("state", "action", "reward", "next_state")},
    "next_action": _next_action,
    "row": lambda facts: facts.of_step("state") // _width(facts.world),
    "column": lambda facts: facts.of_step("state") % _width(facts.world),
    **{name: _update(name) for name in ("old", "target", "new")},
    "trace": _update("eligibility"),
    **{name: _update(name) for name in ("bonus", "priority", "table")},
    "updated_state": _update("state"),
    "updated_action": _update("action"),
    "td_error": lambda facts: facts.of_update("target") - facts.of_update("old"),
    **{name: _step(name) for name in ("sarsa_target", "max_target", "expected_target")},
}
TRUTHS: dict[str, Callable[[Facts], Any]] = {
    "fell": _step("fell"),
    "goal": lambda facts: facts.of_step("terminated") & ~facts.of_step("fell"),
    "cut": _step("traces_cut"),
    "direct": _is_kind(DIRECT),
    "traced": _is_kind(TRACE),
    "planned": _is_kind(PLANNING),
    **{name: _step(name) for name in ("explored", "next_explored", "gust", "slipped")},
    **{name: _step(name) for name in ("terminated", "truncated", "wrong")},
    "flipped": lambda facts: facts.of_update("flipped", False),
    "disagree": lambda facts: facts.of_step("max_target") - facts.of_step("sarsa_target") > 1e-9,
}
OF_UPDATES = {
    *("old", "target", "new", "td_error", "trace", "bonus", "priority", "table"),
    *("updated_state", "updated_action", "flipped", "direct", "traced", "planned"),
}
OF_A_STEP = {
    **{name: Word(value) for name, value in NUMBERS.items()},
    **{name: Word(value, is_truth=True) for name, value in TRUTHS.items()},
    "enters": Word(Facts.enters, is_truth=True, parameters=("row", "column")),
}


def pairs_needed(conditions: Sequence["Condition"]) -> int:
    """Whose updates a log must hold, for these conditions to be tested on it."""
    return ALL_PAIRS if any(condition.names & OF_UPDATES for condition in conditions) else NO_PAIRS


class Condition(Expression):
    def __init__(self, typed: str) -> None:
        super().__init__(typed, OF_A_STEP, is_test=True)

    def hits(self, world: World, log: Log) -> Array:
        """The indices of the steps on which it holds, for any of their updates. Ascending."""
        parts = facts_of(world, log, with_updates=bool(self.names & OF_UPDATES))
        found = [facts.where(self(facts)) for facts in parts]
        return found[0] if len(found) == 1 else np.sort(np.concatenate(found))
