"""All that it takes to make a session again."""

from dataclasses import dataclass, replace
from functools import cached_property

from tui_rl.agents.agent import Agent
from tui_rl.errors import BadInput
from tui_rl.runs.clocks import Clock, Place
from tui_rl.runs.conditions import Condition
from tui_rl.runs.session import Bookmark, Session
from tui_rl.runs.simulation import Simulation
from tui_rl.runs.timeline import Fork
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
        """The new session is at its beginning, because getting to `place` is a job."""
        lanes = [Simulation(self.world, agent, self.seed, forks) for agent, forks in self.runs]
        session = Session(lanes, self.seed, self.episodes, self.clock)
        session.breakpoints = list(map(Condition, self.breakpoints))
        session.bookmarks = list(self.bookmarks)
        return session

    @cached_property
    def moves(self) -> int:
        """How many moves were made by hand."""
        return sum(fork.move is not None for _, forks in self.runs for fork in forks)

    def same_start(self, other: "Recipe") -> bool:
        """Are the runs the same, apart from their forks?"""
        agents = [agent for agent, _ in self.runs]
        other_agents = [agent for agent, _ in other.runs]
        return (self.world, self.seed, agents) == (other.world, other.seed, other_agents)

    def lanes_from(self, session: Session) -> list[Simulation]:
        """Lanes that reuse the session's checkpoints. The list is empty if more than forks vary."""
        if not self.same_start(Recipe.of(session)) or self.clock is not session.clock:
            return []
        lanes = (lane for lane in session.lanes if isinstance(lane, Simulation))
        return [lane.with_forks(forks) for lane, (_, forks) in zip(lanes, self.runs, strict=True)]

    def without_last_fork(self) -> "Recipe":
        last = max((fork for _, forks in self.runs for fork in forks), key=lambda fork: fork.step)
        runs = tuple(
            (agent, tuple(fork for fork in forks if fork is not last)) for agent, forks in self.runs
        )
        return replace(self, runs=runs)
