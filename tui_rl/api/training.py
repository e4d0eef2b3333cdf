"""`train`, and the `Run` that it returns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from tui_rl.agents.agent import Agent
from tui_rl.agents.specs import read_agent
from tui_rl.api.conversions import as_lists, with_nan_for_missing_actions
from tui_rl.arrays import Array
from tui_rl.export.learning_curve import learning_curve
from tui_rl.export.value_picture import ValuePicture, learned_picture
from tui_rl.notebook.tables import TextTable
from tui_rl.runs.training import Training
from tui_rl.studies.curves import edge_of
from tui_rl.td.inspection import has_diverged
from tui_rl.text import fixed
from tui_rl.values import EPISODES, SEED
from tui_rl.world.catalogue import AnyWorld, load_world
from tui_rl.world.grid import FLOOR, GridWorld
from tui_rl.world.model import World
from tui_rl.world.routes import verdicts_from

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from tui_rl.notebook.animation import Animation

_LISTED = 10  # starts that a printed run names


@dataclass(frozen=True, eq=False)
class Run:
    """One trained agent. Printing it shows its greedy policy, and a notebook draws it."""

    world: World
    agent: Agent
    seed: int
    steps: int
    q: Array  # [state, action]; NaN for an action that the state does not have
    visits: Array  # [state, action]
    returns: Array  # [episode]
    falls: Array  # [episode]
    _measured: Array  # [episode]: the measure that shows learning in this world

    @property
    def policy(self) -> Array:
        return np.where(self.world.transitions.available, self.q, -np.inf).argmax(axis=1)

    @property
    def diverged(self) -> bool:
        return bool(has_diverged(self.world, self.q))

    @property
    def paths(self) -> dict[Any, str]:
        """What the greedy policy does from each start: by (row, column), or else by state."""
        world = self.world.at(self.steps)
        starts = list(world.starts)
        found = zip(starts, verdicts_from(world, self.policy, starts), strict=True)
        if isinstance(world, GridWorld):
            return {world.place(start): verdict for start, verdict in found}
        return dict(found)

    def plot(self, ax: "Axes | None" = None, *, start: int | None = None) -> "Axes":
        """Draws its values and its greedy policy, with the path from `start` if that is given."""
        from tui_rl.export.value_figure import plot_values

        return plot_values(self._picture(start), ax)

    def animation(self) -> "Animation":
        """The run's values and policy as it learns. The run is repeated from its seed for this."""
        from tui_rl.notebook.animation import animate

        return animate(self.world, self.agent, self.seed, self._measured)

    def _picture(self, start: int | None = None) -> ValuePicture:
        episodes = len(self.returns)
        return learned_picture(
            self.world.at(self.steps), self.agent, self.q, self.visits, episodes, start
        )

    def _ipython_display_(self) -> None:
        from tui_rl.export.run_figure import run_figure
        from tui_rl.notebook.display import show

        curve = learning_curve(self.world, self.agent, self.seed, self._measured)
        show(run_figure(self._picture(), curve), [self._table()], repr(self))

    def _table(self) -> TextTable:
        edge, decimals = edge_of(len(self.returns)), self.world.decimals - 1
        spans = (self.returns, self.returns[:edge], self.returns[-edge:])
        counts = (len(self.returns), self.steps, int(self.falls.sum()))
        return TextTable(
            ["", "overall", f"first {edge}", f"last {edge}", "episodes", "steps", "falls"],
            [
                [
                    "mean sum of rewards",
                    *(fixed(span.mean(), decimals) for span in spans),
                    *(f"{count:,}" for count in counts),
                ]
            ],
        )

    def __repr__(self) -> str:
        """In ASCII, so that it can be printed to any pipe or file."""
        world = self.world.at(self.steps)
        lines = [f"{self.agent.title_in(world)} in {world.name}, {len(self.returns):,} episodes"]
        if self.diverged:
            lines.append("Its values have diverged.")
        else:
            lines += self._arrows(world) if isinstance(world, GridWorld) else self._values(world)
            found = zip(world.starts[:_LISTED], self.paths.values(), strict=False)
            paths = ", ".join(f"{world.label(start)} {path}" for start, path in found)
            lines.append(f"greedy path from {paths}" + ", ..." * (len(world.starts) > _LISTED))
        text = "\n".join(lines).replace("≈", "about ").replace("λ", "lambda").replace("∞", "inf")
        return text.encode("ascii", "backslashreplace").decode()

    def _arrows(self, world: GridWorld) -> list[str]:
        signs = np.where(self.visits.any(axis=1), np.array(list("^v<>"))[self.policy], ".")
        cells = np.array(list(world.cells))
        return [
            " ".join(row)
            for row in np.where(cells == FLOOR, signs, cells).reshape(world.height, -1)
        ]

    def _values(self, world: World) -> list[str]:
        states, policy = np.flatnonzero(world.stands).tolist(), self.policy
        lines = []
        for state in states[: 2 * _LISTED]:
            action = world.action_names(state)[policy[state]] if world.action_count > 1 else ""
            lines.append(f"{world.label(state):>8} {self.q[state, policy[state]]:10.4f}  {action}")
        return lines + ["     ..."] * (len(states) > 2 * _LISTED)


def train(
    agent: str = "sarsa",
    world: AnyWorld = "shortcut",
    *,
    episodes: int | None = None,
    seed: int = 0,
    **settings: Any,
) -> Run:
    """Train one agent. The settings are those of the command line: alpha, lambda_ and so on."""
    place = load_world(world)
    learner = read_agent(agent, place, as_lists(settings))
    count = EPISODES.count("episodes", place.defaults.episodes if episodes is None else episodes)
    training = Training(place, learner, SEED.count("seed", seed), count)
    parts = training.until(count)
    returns, falls, measured = (
        parts.scores.buckets[name].copy() for name in ("total", "falls", "measured")
    )
    q = with_nan_for_missing_actions(place, parts.q)
    steps = int(parts.current.step)
    return Run(place, learner, seed, steps, q, parts.visits, returns, falls, measured)
