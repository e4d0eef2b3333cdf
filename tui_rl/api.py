"""The names that `import tui_rl` offers. docs/python.md is their manual."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from tui_rl.runs import study as studies
from tui_rl.runs.outcome import Outcome, Plan
from tui_rl.td.agent import Agent
from tui_rl.td.rules import RULES, SARSA
from tui_rl.td.specs import read_agent, read_agents
from tui_rl.values import EPISODES, RUNS, SEED, THREADS
from tui_rl.world import solver
from tui_rl.world.catalogue import load_world
from tui_rl.world.dynamics import Array
from tui_rl.world.model import FLOOR, World
from tui_rl.world.routes import routes

AGENTS = tuple(rule.name for rule in RULES.values())
AnyWorld: TypeAlias = str | os.PathLike[str] | World


@dataclass(frozen=True, eq=False)
class Run:
    """One trained agent. Printing it shows its greedy policy."""

    world: World
    agent: Agent
    seed: int
    steps: int
    q: Array  # [state, action]
    visits: Array  # [state, action]
    returns: Array  # [episode]
    falls: Array  # [episode]

    @property
    def policy(self) -> Array:
        return self.q.argmax(axis=1)

    @property
    def paths(self) -> dict[tuple[int, int], str]:
        """What the greedy policy does from each start."""
        found = zip(self.world.starts, routes(self.world, self.policy), strict=True)
        return {self.world.place(start): route.verdict for start, route in found}

    def __repr__(self) -> str:
        """In ASCII, so that it can be printed to any pipe or file."""
        signs = np.where(self.visits.any(axis=1), np.array(list("^v<>"))[self.policy], ".")
        cells = np.array(list(self.world.cells))
        grid = np.where(cells == FLOOR, signs, cells).reshape(self.world.height, -1)
        head = f"{self.agent.title} in {self.world.name}, {len(self.returns):,} episodes"
        paths = ", ".join(f"({row},{column}) {path}" for (row, column), path in self.paths.items())
        text = "\n".join([head, *map(" ".join, grid), f"greedy path from {paths}"])
        return text.replace("≈", "about ").encode("ascii", "backslashreplace").decode()


@dataclass(frozen=True, eq=False)
class Exact:
    """The first axis of each array is the episode's start."""

    starts: Array
    returns: Array  # [start]: discounted, and with no step cap
    sums_of_rewards: Array  # [start]: not discounted, and within the step cap
    values: Array  # [start, state]
    q: Array  # [start, state, action]
    policy: Array  # [start, state]

    def __repr__(self) -> str:
        return f"<Exact: starts {self.starts.tolist()}, returns {self.returns.round(6).tolist()}>"


def train(
    agent: str = "sarsa",
    world: AnyWorld = "shortcut",
    *,
    episodes: int | None = None,
    seed: int = 0,
    **settings: Any,
) -> Run:
    """Train one agent. The settings are alpha, gamma, epsilon, n and ties."""
    place = load_world(world)
    learner = read_agent(agent, place, _lists(settings))
    count = EPISODES.count("episodes", place.defaults.episodes if episodes is None else episodes)
    batch = studies.train(place, learner, SEED.count("seed", seed), count)
    scores, steps = batch.buckets[0], int(batch.now["step"][0])
    return Run(
        place,
        learner,
        seed,
        steps,
        batch.q[0],
        batch.visits[0],
        scores["total"].copy(),
        scores["falls"].copy(),
    )


def study(
    agents: str | Iterable[str] = AGENTS,
    world: AnyWorld = "shortcut",
    *,
    runs: int = 100,
    episodes: int | None = None,
    seed: int = 0,
    smoothing: int = 1,
    threads: int | None = None,
    **settings: Any,
) -> list[Outcome]:
    """Many runs of each combination of agent and settings. A setting may be a list."""
    place = load_world(world)
    plan = Plan(
        place,
        RUNS.count("runs", runs),
        EPISODES.count("episodes", studies.usual_episodes(place) if episodes is None else episodes),
        SEED.count("seed", seed),
        EPISODES.count("smoothing", smoothing),
    )
    entrants = read_agents([agents] if isinstance(agents, str) else agents, place, _lists(settings))
    return studies.study(plan, entrants, threads=threads and THREADS.count("threads", threads))


def solve(world: AnyWorld = "shortcut", *, gamma: float | None = None, epsilon: float = 0) -> Exact:
    """The optimal values or, with `epsilon`, those of the best ε-greedy policy."""
    place = load_world(world)
    agent = Agent.at_home(SARSA, place).changed({"gamma": gamma, "epsilon": epsilon})
    solutions = [
        solver.solve_finite(place, agent.gamma, agent.epsilon, start) for start in place.starts
    ]
    values, q, policy = map(np.array, zip(*solutions, strict=True))
    starts = np.array(place.starts)
    sums = [
        solver.sum_of_rewards(place, each, agent.epsilon, start)
        for each, start in zip(policy, place.starts, strict=True)
    ]
    return Exact(starts, values[np.arange(len(starts)), starts], np.array(sums), values, q, policy)


def _lists(settings: dict[str, Any]) -> dict[str, list[object]]:
    return {
        name: list(given) if np.iterable(given) and not isinstance(given, str) else [given]
        for name, given in settings.items()
    }
