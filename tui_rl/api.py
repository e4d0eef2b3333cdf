"""The names that `import tui_rl` offers. docs/python.md is their manual."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from tui_rl.agents.agent import Agent
from tui_rl.agents.registry import DEFAULT, line_up_in
from tui_rl.agents.specs import read_agent, read_agents
from tui_rl.arrays import Array
from tui_rl.export.study import write_figure, write_findings
from tui_rl.files import user_path
from tui_rl.studies import study as studies
from tui_rl.studies.book import book_study
from tui_rl.studies.experiment import EPISODE
from tui_rl.studies.findings import Findings, run_experiment
from tui_rl.studies.outcome import Outcome as Outcome
from tui_rl.studies.request import requested_experiment
from tui_rl.td.inspection import has_diverged
from tui_rl.values import EPISODES, RUNS, SEED, THREADS, USUAL_RUNS
from tui_rl.world import solver
from tui_rl.world.catalogue import load_world
from tui_rl.world.grid import FLOOR, GridWorld
from tui_rl.world.model import World
from tui_rl.world.routes import routes

_LISTED = 10  # starts that a printed run names
AnyWorld: TypeAlias = str | os.PathLike[str] | World


@dataclass(frozen=True, eq=False)
class Run:
    """One trained agent. Printing it shows its greedy policy."""

    world: World
    agent: Agent
    seed: int
    steps: int
    q: Array  # [state, action]; NaN for an action that the state does not have
    visits: Array  # [state, action]
    returns: Array  # [episode]
    falls: Array  # [episode]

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
        found = zip(world.starts, routes(world, self.policy), strict=True)
        if isinstance(world, GridWorld):
            return {world.place(start): route.verdict for start, route in found}
        return {start: route.verdict for start, route in found}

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


class Study(list[Any]):
    """An item for each curve. Against episode, those of `study` are Outcomes too."""

    def __init__(self, findings: Findings) -> None:
        super().__init__(findings.measured_outcomes if findings.outcomes else findings.lines)
        self._findings = findings
        self.title, self.caption = findings.experiment.title, findings.experiment.caption

    def save_plot(self, path: str | os.PathLike[str]) -> None:
        """As PNG, SVG or PDF."""
        write_figure(user_path(path), self._findings)

    def save_csv(self, path: str | os.PathLike[str]) -> None:
        write_findings(user_path(path), self._findings)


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
    learner = read_agent(agent, place, _lists(settings))
    count = EPISODES.count("episodes", place.defaults.episodes if episodes is None else episodes)
    storage = studies.train(place, learner, SEED.count("seed", seed), count)
    parts, steps = storage.parts, int(storage.current.step)
    returns, falls = (parts.scores.buckets[name].copy() for name in ("total", "falls"))
    return Run(place, learner, seed, steps, _shown(place, parts.q), parts.visits, returns, falls)


def study(
    agents: str | Iterable[str] | None = None,
    world: AnyWorld = "shortcut",
    *,
    runs: int = USUAL_RUNS,
    episodes: int | None = None,
    seed: int = 0,
    measure: str | None = None,
    steps: int | None = None,
    x: str | None = None,
    smoothing: int = 1,
    threads: int | None = None,
    **settings: Any,
) -> Study:
    """Many runs of each combination of agent and settings. A setting may be a list."""
    place = load_world(world)
    if agents is None:
        agents = [algorithm.name for algorithm in line_up_in(place)]
    entrants = read_agents([agents] if isinstance(agents, str) else agents, place, _lists(settings))
    experiment = requested_experiment(
        place,
        entrants,
        runs=RUNS.count("runs", runs),
        episodes=None if episodes is None else EPISODES.count("episodes", episodes),
        steps=None if steps is None else EPISODES.count("steps", steps),
        seed=SEED.count("seed", seed),
        measure=measure,
        x=x,
        smoothing=EPISODES.count("smoothing", smoothing),
    )
    threads = threads and THREADS.count("threads", threads)
    with_outcomes = experiment.x == EPISODE and bool(entrants)
    return Study(run_experiment(experiment, with_outcomes, threads=threads))


def book(name: str, *, runs: int | None = None, seed: int = 0) -> Study:
    """One of the experiments that `tui-rl book` lists, such as "figure-8.2"."""
    experiment = replace(book_study(name), seed=SEED.count("seed", seed))
    if runs is not None:
        experiment = experiment.with_runs(RUNS.count("runs", runs))
    return Study(run_experiment(experiment))


def solve(world: AnyWorld = "shortcut", *, gamma: float | None = None, epsilon: float = 0) -> Exact:
    """The optimal values or, with `epsilon`, those of the best ε-greedy policy."""
    place = load_world(world)
    agent = Agent.with_world_defaults(DEFAULT, place).changed({"gamma": gamma, "epsilon": epsilon})
    solutions = [
        solver.solve_finite(place, agent.gamma, agent.epsilon, start) for start in place.starts
    ]
    values, q, policy = map(np.array, zip(*solutions, strict=True))
    starts = np.array(place.starts)
    sums = [
        solver.sum_of_rewards(place, each, agent.epsilon, start)
        for each, start in zip(policy, place.starts, strict=True)
    ]
    return Exact(
        starts,
        values[np.arange(len(starts)), starts],
        np.array(sums),
        values,
        _shown(place, q),
        policy,
    )


def _shown(world: World, q: Array) -> Array:
    return np.where(world.transitions.available, q, np.nan)


def _lists(settings: dict[str, Any]) -> dict[str, list[object]]:
    return {
        name: list(given) if np.iterable(given) and not isinstance(given, str) else [given]
        for name, given in settings.items()
        if given is not None
    }
