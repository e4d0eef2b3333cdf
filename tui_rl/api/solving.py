"""`solve`, and the `Exact` figures that it returns."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tui_rl.agents.agent import Agent
from tui_rl.agents.registry import DEFAULT
from tui_rl.api.conversions import with_nan_for_missing_actions
from tui_rl.arrays import Array
from tui_rl.export.value_picture import ValuePicture, shown_starts
from tui_rl.notebook.tables import TextTable
from tui_rl.text import fixed, plural, setting
from tui_rl.world import solver
from tui_rl.world.catalogue import AnyWorld, load_world
from tui_rl.world.model import World
from tui_rl.world.routes import verdicts_from

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LISTED = 5  # starts in a notebook's table
_ROUNDING = 1e-9  # solved values that differ by a smaller share than this are equal


@dataclass(frozen=True, eq=False)
class Exact:
    """The first axis of each array is the episode's start."""

    starts: Array
    returns: Array  # [start]: discounted, and with no step cap
    sums_of_rewards: Array  # [start]: not discounted, and within the step cap
    world: World
    gamma: float
    epsilon: float
    _policies: list[Array]  # [start]: the best wherever that start's episodes go

    @property
    def values(self) -> Array:
        """[start, state]"""
        return self._solutions.values

    @property
    def q(self) -> Array:
        """[start, state, action]"""
        return self._solutions.q

    @property
    def policy(self) -> Array:
        """[start, state]"""
        return self._solutions.policy

    @cached_property
    def _solutions(self) -> solver.Solution:
        """These wait until they are read, since a large world's take hundreds of megabytes."""
        shape = len(self.starts), self.world.state_count
        q_shape = (*shape, self.world.action_count)
        stacked = solver.Solution(np.empty(shape), np.empty(q_shape), np.empty(shape, int))
        for index in range(len(self.starts)):
            for whole, part in zip(stacked, self._solution(index), strict=True):
                whole[index] = part
        return stacked

    def _solution(self, index: int) -> solver.Solution:
        start = self.world.starts[index]
        policy = self._policies[index]
        solution = solver.solve_from(self.world, self.gamma, self.epsilon, start, policy)
        return solution._replace(q=with_nan_for_missing_actions(self.world, solution.q))

    def plot(self, ax: "Axes | None" = None, *, start: int | None = None) -> "Axes":
        """Draws the values and the policy. `start` is one of `starts`."""
        from tui_rl.export.value_figure import plot_values

        return plot_values(self._picture(start), ax)

    def _picture(self, start: int | None = None) -> ValuePicture:
        world = self.world.at(1)
        starts = shown_starts(world, start)
        solution = self._solution(world.starts.index(starts[0]))
        title = "The optimal policy"
        if world.action_count == 1:
            title = "The exact values"
        elif self.epsilon:
            title = f"The best policy with ε {setting(self.epsilon)}"
        details = [world.caption, f"γ {setting(self.gamma)}"]
        if len(self.world.stages) > 1:
            details.append("before the world changes")
        if world.restarts and len(world.starts) > 1:
            # A fall returns to the episode's own start, so each start has its own values.
            starts = starts[:1]
            details.append(f"for episodes that start at {world.label(starts[0])}")
        return ValuePicture(
            world=world,
            q=solution.q,
            values=solution.values,
            policy=solution.policy,
            is_known=world.stands,
            starts=starts,
            title=title,
            details=", ".join(details),
            value_name="value",
            tie_tolerance=_ROUNDING,
        )

    def _ipython_display_(self) -> None:
        from tui_rl.export.value_figure import value_figure
        from tui_rl.notebook.display import show

        show(value_figure(self._picture()), [self._table()], repr(self))

    def _table(self) -> TextTable:
        world = self.world.at(1)
        rows = [
            [
                world.label(start),
                fixed(self.returns[index], 6),
                fixed(self.sums_of_rewards[index], 6),
                *verdicts_from(world, self._policies[index], [start]),
            ]
            for index, start in enumerate(world.starts[:_LISTED])
        ]
        key = (
            f"The value is the return discounted by γ {setting(self.gamma)}, with no step cap. "
            "The sum of rewards is not discounted, and is cut off after "
            f"{plural(world.max_steps, 'step')}."
        )
        if len(world.starts) > _LISTED:
            key += f" These are the first {_LISTED} of {len(world.starts):,} starts."
        return TextTable(["start", "value", "sum of rewards", "greedy path"], rows, key)

    def __repr__(self) -> str:
        return f"<Exact: starts {self.starts.tolist()}, returns {self.returns.round(6).tolist()}>"


def solve(world: AnyWorld = "shortcut", *, gamma: float | None = None, epsilon: float = 0) -> Exact:
    """The optimal values or, with `epsilon`, those of the best ε-greedy policy."""
    loaded = load_world(world)
    agent = Agent.with_world_defaults(DEFAULT, loaded).changed({"gamma": gamma, "epsilon": epsilon})
    returns: dict[int, float] = {}
    sums_of_rewards: dict[int, float] = {}
    policies: dict[int, Array] = {}
    for solved in solver.solve_starts(loaded, agent.gamma, agent.epsilon):
        for index, start in enumerate(solved.starts):
            returns[start] = solved.values[index]
            sums_of_rewards[start] = solved.sums_of_rewards[index]
            policies[start] = solved.policy
    return Exact(
        starts=np.array(loaded.starts),
        returns=np.array([returns[start] for start in loaded.starts]),
        sums_of_rewards=np.array([sums_of_rewards[start] for start in loaded.starts]),
        world=loaded,
        gamma=agent.gamma,
        epsilon=agent.epsilon,
        _policies=[policies[start] for start in loaded.starts],
    )
