"""All that it takes to make a session again, and the file in which that is saved."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tui_rl.errors import BadInput
from tui_rl.files import read_text, write_toml
from tui_rl.runs.clocks import BY_STEP, CLOCKS, Clock, Place
from tui_rl.runs.conditions import Condition
from tui_rl.runs.session import MOST_LANES, Bookmark, Session
from tui_rl.runs.simulation import Simulation
from tui_rl.runs.timeline import Fork
from tui_rl.tables import Source, Table
from tui_rl.td.agent import Agent
from tui_rl.td.specs import read_agent
from tui_rl.text import printable
from tui_rl.values import EPISODES, SEED, STEP
from tui_rl.world.mapfile import table_of, world_from
from tui_rl.world.model import ACTION_NAMES, World

VERSION = 1
_KEYS = (
    "version",
    "seed",
    "episodes",
    "clock",
    "breakpoints",
    "position",
    "world",
    "run",
    "bookmark",
)


@dataclass(frozen=True)
class Recipe:
    world: World
    seed: int
    episodes: int
    runs: tuple[tuple[Agent, tuple[Fork, ...]], ...]
    clock: Clock
    place: Place
    breakpoints: tuple[str, ...] = ()
    bookmarks: tuple[Bookmark, ...] = ()

    @classmethod
    def of(cls, session: Session) -> "Recipe":
        if not session.is_simulated:
            raise BadInput("a recording of your own agent has no recipe. Run `tui-rl check` again.")
        return cls(
            session.world,
            session.seed,
            session.episodes,
            tuple((lane.agent, lane.forks) for lane in session.lanes),
            session.clock,
            session.place,
            tuple(condition.text for condition in session.breakpoints),
            tuple(session.bookmarks),
        )

    def session(self) -> Session:
        """At its beginning: getting to `place` is a job."""
        lanes = [Simulation(self.world, agent, self.seed, forks) for agent, forks in self.runs]
        session = Session(lanes, self.seed, self.episodes, self.clock)
        session.breakpoints = list(map(Condition, self.breakpoints))
        session.bookmarks = list(self.bookmarks)
        return session

    def same_runs(self, other: "Recipe") -> bool:
        return (self.world, self.seed, self.runs) == (other.world, other.seed, other.runs)

    def lanes_from(self, session: Session) -> list[Simulation]:
        """If only forks differ from `session`: its lanes, which keep their checkpoints."""
        agents = [agent for agent, _ in self.runs]
        if (self.world, self.seed, self.clock) != (session.world, session.seed, session.clock):
            return []
        if agents != [lane.agent for lane in session.lanes]:
            return []
        lanes = (lane for lane in session.lanes if isinstance(lane, Simulation))
        return [lane.with_forks(forks) for lane, (_, forks) in zip(lanes, self.runs, strict=True)]

    def less_last_fork(self) -> "Recipe":
        last = max((fork for _, forks in self.runs for fork in forks), key=lambda fork: fork.step)
        runs = tuple(
            (agent, tuple(f for f in forks if f is not last)) for agent, forks in self.runs
        )
        return replace(self, runs=runs)

    def save(self, path: Path) -> None:
        runs = [
            {"agent": agent.spec, "fork": [_fork_table(fork) for fork in forks]}
            for agent, forks in self.runs
        ]
        table = {
            "version": VERSION,
            "seed": self.seed,
            "episodes": self.episodes,
            "clock": self.clock.name,
            "breakpoints": list(self.breakpoints),
            "bookmark": [_place_table(place) | {"note": note} for place, note in self.bookmarks],
            "run": runs,
            "world": table_of(self.world),
            "position": _place_table(self.place) | {"end": True},
        }
        write_toml(path, table)

    @classmethod
    def load(cls, path: Path) -> "Recipe":
        table = Table.parse(Source(str(path), read_text(path, 8)), "saved run", VERSION)
        if "map" in table.data:
            raise BadInput(f"{path} is a map, not a saved run. Open it with `tui-rl --world`.")
        if "end" not in table.table("position").data:  # written last
            raise BadInput(f"{path} is not a whole saved run: its end is missing.")
        world = world_from(table.only(*_KEYS).table("world"), must_reach_goal=False)
        clock = CLOCKS[table.choice("clock", CLOCKS)]
        runs = tuple(_run(run.only("agent", "fork"), world) for run in table.tables("run"))
        if not 1 <= len(runs) <= MOST_LANES:
            raise table.problem("run", f"a saved run has 1 to {MOST_LANES} [[run]] sections.")
        with table.at("breakpoints"):
            breakpoints = tuple(Condition(text).text for text in table.texts("breakpoints"))
        bookmarks = tuple(
            Bookmark(_place(mark, clock, "note"), printable(mark.text("note", "")))
            for mark in table.tables("bookmark")
        )
        seed, episodes = table.count("seed", SEED), table.count("episodes", EPISODES)
        place = _place(table.table("position"), clock, "end")
        return cls(world, seed, episodes, runs, clock, place, breakpoints, bookmarks)


def _place_table(place: Place) -> dict[str, Any]:
    return place._asdict() if place.episode else {"step": place.step}


def _place(table: Table, clock: Clock, *others: str) -> Place:
    if clock is BY_STEP:
        return Place(0, table.only("step", *others).count("step", STEP))
    table.only("episode", "step", *others)
    return Place(table.count("episode", EPISODES), table.count("step", STEP))


def _fork_table(fork: Fork) -> dict[str, Any]:
    table: dict[str, Any] = {"step": fork.step}
    table |= {"agent": fork.agent.spec} if fork.agent else {}
    return table | ({} if fork.move is None else {"move": ACTION_NAMES[fork.move]})


def _run(table: Table, world: World) -> tuple[Agent, tuple[Fork, ...]]:
    with table.at("agent"):
        agent = read_agent(table.text("agent"), world)
    forks: dict[int, Fork] = {}
    for fork in table.tables("fork"):
        step = fork.only("step", "agent", "move").count("step", STEP)
        with fork.at("agent"):
            changed = read_agent(fork.text("agent"), world) if "agent" in fork.data else None
        if step in forks or (changed and changed.rule != agent.rule):
            raise fork.problem("step", "a fork keeps the rule, and a step has one fork at most.")
        move = fork.choice("move", ACTION_NAMES, None)
        forks[step] = Fork(step, changed, ACTION_NAMES.index(move) if move else None)
    return agent, tuple(forks.values())
