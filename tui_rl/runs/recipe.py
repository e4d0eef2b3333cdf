"""All that it takes to make a session again."""

from dataclasses import dataclass, replace

from tui_rl.errors import BadInput
from tui_rl.runs.clocks import Clock, Place
from tui_rl.runs.conditions import Condition
from tui_rl.runs.session import Bookmark, Session
from tui_rl.runs.simulation import Simulation
from tui_rl.runs.timeline import Fork
from tui_rl.td.agent import Agent
from tui_rl.world.model import World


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
