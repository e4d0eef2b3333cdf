"""One run that nobody watches, trained in whole episodes."""

from threading import Event

from tui_rl.agents.agent import Agent
from tui_rl.runs.live_measure import measurer_for
from tui_rl.studies.blocks import in_slices
from tui_rl.studies.outcome import Plan
from tui_rl.studies.size import check_size
from tui_rl.td import engine
from tui_rl.td.storage import Parts, Storage
from tui_rl.world.model import World


class Training:
    """It keeps a score for each of up to `episodes` episodes."""

    def __init__(self, world: World, agent: Agent, seed: int, episodes: int) -> None:
        check_size(Plan(world, 1, episodes, seed), 1)
        engine.compile_now([engine.Program(agent.algorithm, engine.RUN)])
        self._algorithm = agent.algorithm
        self._storage = Storage.new(
            world,
            agent.algorithm,
            agent.settings,
            seed,
            buckets=episodes,
            measurer=measurer_for(world, agent.gamma),
        )

    def until(self, episodes: int) -> Parts:
        """Goes on until that many episodes have ended. Further training changes the result."""
        current = self._storage.current

        def work(steps: int) -> bool:
            engine.learn(self._algorithm, self._storage, int(current.step) + steps, episodes)
            return current.episodes == episodes

        in_slices(work, Event())
        return self._storage.parts
