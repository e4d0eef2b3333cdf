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
from tui_rl.studies.outcome import edge_of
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

# A printed run names no more than these.
_MOST_LISTED_STARTS = 10
_MOST_LISTED_STATES = 20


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
        edge = edge_of(len(self.returns))
        headings = ["", "overall", f"first {edge}", f"last {edge}", "episodes", "steps", "falls"]
        row = ["mean sum of rewards"]
        for span in (self.returns, self.returns[:edge], self.returns[-edge:]):
            row.append(fixed(span.mean(), self.world.decimals - 1))
        for count in (len(self.returns), self.steps, int(self.falls.sum())):
            row.append(f"{count:,}")
        return TextTable(headings, [row])

    def __repr__(self) -> str:
        """The text is ASCII, so that it can be printed to any pipe or file."""
        world = self.world.at(self.steps)
        lines = [f"{self.agent.title_in(world)} in {world.name}, {len(self.returns):,} episodes"]
        if self.diverged:
            lines.append("Its values have diverged.")
        else:
            lines += self._arrows(world) if isinstance(world, GridWorld) else self._values(world)
            lines.append(self._paths_line(world))
        text = "\n".join(lines).replace("≈", "about ").replace("λ", "lambda").replace("∞", "inf")
        return text.encode("ascii", "backslashreplace").decode()

    def _paths_line(self, world: World) -> str:
        listed = zip(world.starts[:_MOST_LISTED_STARTS], self.paths.values(), strict=False)
        paths = [f"{world.label(start)} {path}" for start, path in listed]
        if len(world.starts) > _MOST_LISTED_STARTS:
            paths.append("...")
        return f"greedy path from {', '.join(paths)}"

    def _arrows(self, world: GridWorld) -> list[str]:
        arrows = np.array(list("^v<>"))[self.policy]
        floor_signs = np.where(self.visits.any(axis=1), arrows, ".")
        cells = np.array(list(world.cells))
        signs = np.where(cells == FLOOR, floor_signs, cells)
        return [" ".join(row) for row in signs.reshape(world.height, -1)]

    def _values(self, world: World) -> list[str]:
        states = np.flatnonzero(world.stands).tolist()
        policy = self.policy
        lines = []
        for state in states[:_MOST_LISTED_STATES]:
            action = world.action_names(state)[policy[state]] if world.action_count > 1 else ""
            lines.append(f"{world.label(state):>8} {self.q[state, policy[state]]:10.4f}  {action}")
        if len(states) > _MOST_LISTED_STATES:
            lines.append("     ...")
        return lines


def train(
    agent: str = "sarsa",
    world: AnyWorld = "shortcut",
    *,
    episodes: int | None = None,
    seed: int = 0,
    **settings: Any,
) -> Run:
    """Train one agent. The settings are those of the command line: alpha, lambda_ and so on."""
    loaded_world = load_world(world)
    chosen_agent = read_agent(agent, loaded_world, as_lists(settings))
    if episodes is None:
        episodes = loaded_world.defaults.episodes
    episodes = EPISODES.count("episodes", episodes)
    seed = SEED.count("seed", seed)
    parts = Training(loaded_world, chosen_agent, seed, episodes).until(episodes)
    scores = parts.scores.buckets
    return Run(
        world=loaded_world,
        agent=chosen_agent,
        seed=seed,
        steps=int(parts.current.step),
        q=with_nan_for_missing_actions(loaded_world, parts.q),
        visits=parts.visits,
        returns=scores["total"].copy(),
        falls=scores["falls"].copy(),
        _measured=scores["measured"].copy(),
    )
