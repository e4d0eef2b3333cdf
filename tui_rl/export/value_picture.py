"""What a picture of a world's values and policy shows, whichever way the world is drawn."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_rl.agents.agent import Agent
from tui_rl.arrays import Array
from tui_rl.errors import BadInput
from tui_rl.export.study import heading
from tui_rl.paint.axis import extremes
from tui_rl.runs.live_measure import exact_for
from tui_rl.td.inspection import has_diverged
from tui_rl.text import plural
from tui_rl.world.model import World
from tui_rl.world.routes import Route, route_from

_MOST_STARTS = 3  # whose paths are shown together
_MOST_LISTED_STARTS = 10  # in a message


@dataclass(frozen=True, eq=False)
class ValuePicture:
    world: World  # one that does not change
    q: Array  # [state, action]
    values: Array  # [state]
    policy: Array  # [state]
    is_known: Array  # [state]: has it anything to show?
    starts: tuple[int, ...]  # whose greedy paths are shown
    title: str
    details: str
    value_name: str
    series: int = 1  # the number of its colour
    tie_tolerance: float = 0.0
    exact_values: Array | None = None  # [state], to compare with
    value_range: tuple[float, float] | None = None  # None fits the values
    has_numbers: bool = True  # on a map, where they fit

    @cached_property
    def is_greedy(self) -> Array:
        """[state, action]: every action that ties for the best."""
        available = self.world.transitions.available
        q = np.where(available, self.q, -np.inf)
        best = q.max(axis=1, keepdims=True)
        return np.isclose(q, best, rtol=self.tie_tolerance, atol=0) & available

    @cached_property
    def routes(self) -> list[Route]:
        if self.world.action_count == 1 or not self.is_known.any():
            return []
        return [route_from(self.world, self.policy, start) for start in self.starts]

    @property
    def is_on_path(self) -> Array:
        """[state]: does a greedy path pass through it?"""
        on_path = np.zeros(self.world.state_count, bool)
        for route in self.routes:
            on_path[list(route.cells)] = True
        return on_path

    @property
    def paths_text(self) -> str:
        noun = "" if self.world.view == "grid" else "state "
        paths = [
            f"from {noun}{self.world.label(start)}: {route.verdict}"
            for start, route in zip(self.starts, self.routes, strict=False)
        ]
        return f"greedy path {'; '.join(paths)}" if paths else ""

    def range_of(self, numbers: Array) -> tuple[float, float]:
        """The range of a scale for those of its numbers that are drawn."""
        low, high = self.value_range or extremes([numbers]) or (0.0, 1.0)
        if high - low <= 1e-9 * abs(high):  # all are equal, and a scale needs some width
            return low, low + max(1.0, abs(low))
        return low, high


def shown_starts(world: World, start: int | None) -> tuple[int, ...]:
    if start is None:
        count = 1 if world.view == "taxi" else _MOST_STARTS
        return world.starts[:count]
    if start not in world.starts:
        listed = ", ".join(map(str, world.starts[:_MOST_LISTED_STARTS]))
        if len(world.starts) > _MOST_LISTED_STARTS:
            listed += ", …"
        raise BadInput(f"no episode starts in state {start!r}. Choose from: {listed}.")
    return (int(start),)


def learned_picture(
    world: World, agent: Agent, q: Array, visits: Array, episodes: int, start: int | None = None
) -> ValuePicture:
    """A state that was never visited shows nothing, since it only has its starting values."""
    q = np.where(world.transitions.available, q, -np.inf)
    is_known = visits.any(axis=1) & world.stands
    details = heading(world, [agent])
    if has_diverged(world, q):
        is_known = np.zeros_like(is_known)
        details += " · its values have diverged"
    has_choice = world.action_count > 1
    return ValuePicture(
        world=world,
        q=q,
        values=q.max(axis=1),
        policy=q.argmax(axis=1),
        is_known=is_known,
        starts=shown_starts(world, start),
        title=f"{agent.title_in(world)} after {plural(episodes, 'episode')}",
        details=details,
        value_name="max Q" if has_choice else "V",
        series=agent.algorithm.series,
        exact_values=None if has_choice else exact_for(world, agent.gamma)[0],
    )
