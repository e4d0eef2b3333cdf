"""A scene that has been run, so that figures can be read from it."""

from functools import cached_property

import numpy as np

from tui_rl.errors import BadInput
from tui_rl.lessons.figures.scenes import arrive, experiment_for, plan_for, session_for
from tui_rl.lessons.model import LessonScene
from tui_rl.runs.conditions import Facts
from tui_rl.runs.jobs import finish
from tui_rl.runs.moment import Moment, StepRecord
from tui_rl.studies import study_cache
from tui_rl.studies.findings import MeasuredLine
from tui_rl.studies.outcome import Outcome
from tui_rl.td import engine
from tui_rl.td.log import StepRow
from tui_rl.world.grid import GridWorld
from tui_rl.world.model import World

_MOST_INTERPRETED_STEPS = 500  # a scene that takes more is worth the wait for compiled code


class Reading:
    """Agents, starts and curves are counted from 1, as a lesson's author counts them."""

    def __init__(self, scene: LessonScene) -> None:
        self.scene, self.world = scene, scene.world

    @cached_property
    def moments(self) -> tuple[Moment, ...]:
        if self.scene.study:
            raise BadInput("this figure is about one run, and the page shows a study file.")
        if self.scene.episode or self.scene.until or self.scene.step > _MOST_INTERPRETED_STEPS:
            for agent in self.scene.agents:
                engine.compile_in_background(engine.to_watch(agent.algorithm))
        session = session_for(self.scene)
        finish(arrive(session, self.scene))
        return session.moments

    @property
    def world_now(self) -> World:
        """A world that changes, as the first agent now finds it. For a study, as it began."""
        if len(self.world.stages) == 1 or self.scene.screen == "study":
            return self.world
        return self.moments[0].world

    @property
    def record(self) -> StepRecord:
        """The first agent's latest step."""
        if not self.moments[0].record:
            raise BadInput("this figure is about a step, and the scene has taken none.")
        return self.moments[0].record

    @cached_property
    def facts(self) -> Facts:
        """That step and its first update, as a breakpoint's names need them."""
        rows = np.array([tuple(self.record.row)], StepRow.dtype)  # type: ignore[arg-type]
        updates = self.record.updates
        return Facts(self.world, rows, None, updates[:1] if len(updates) else None)

    def moment(self, agent: float) -> Moment:
        return self.moments[index_of("agent", agent, len(self.scene.agents))]

    def outcome(self, agent: float) -> Outcome:
        if self.scene.study:
            raise BadInput("this figure is about 100 runs of a scene, and not about a study file.")
        index = index_of("agent", agent, len(self.scene.agents))
        return study_cache.outcome_of(plan_for(self.scene), self.scene.agents[index])

    @cached_property
    def _lines(self) -> list[MeasuredLine]:
        if self.scene.screen != "study":
            raise BadInput("this figure is about a study's curve, and the page shows none.")
        return study_cache.findings_of(experiment_for(self.scene), lambda share: None).lines

    def curve(self, number: float) -> MeasuredLine:
        return self._lines[index_of("curve", number, len(self._lines))]

    def start(self, number: float) -> int:
        """Returns the index of that start among the world's starts."""
        return index_of("start", number, len(self.world.starts))

    def cell(self, row: float, column: float) -> int:
        """The states of a world that is not a grid count as one row."""
        world = self.world
        width = world.width if isinstance(world, GridWorld) else world.state_count
        first_in_row = index_of("row", row, world.state_count // width, first=0) * width
        return first_in_row + index_of("column", column, width, first=0)


def index_of(what: str, number: float, count: int, first: int = 1) -> int:
    """Turns a number that an author wrote, counted from `first`, into an index."""
    if number not in range(first, first + count):
        raise BadInput(
            f"there is no {what} {number:g}: they run from {first} to {first + count - 1}."
        )
    return int(number) - first
