"""The figures that a lesson can quote or ask for. Each is measured on the scene's own runs."""

import re
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np

from tui_rl.errors import BadInput
from tui_rl.lessons.model import LessonScene
from tui_rl.runs import race
from tui_rl.runs.clocks import BY_EPISODE, BY_STEP
from tui_rl.runs.conditions import OF_A_STEP, Facts
from tui_rl.runs.expressions import Word
from tui_rl.runs.jobs import Job, finish
from tui_rl.runs.moment import Moment, StepRecord
from tui_rl.runs.session import Session
from tui_rl.studies import editing, study_cache
from tui_rl.studies.experiment import Experiment
from tui_rl.studies.measures import SUM_OF_REWARDS
from tui_rl.studies.outcome import Outcome, Plan
from tui_rl.studies.study import usual_smoothing
from tui_rl.td import engine
from tui_rl.td.log import StepRow
from tui_rl.td.settings import ONE_OVER_N
from tui_rl.world import solver
from tui_rl.world.grid import GridWorld
from tui_rl.world.routes import prospects, routes

RUNS = 100
SEARCHED = 2_000  # episodes in which `until` must come true


def session_for(scene: LessonScene) -> Session:
    clock = BY_EPISODE if len(scene.agents) > 1 else BY_STEP
    episodes = max(scene.world.defaults.episodes, scene.episode)
    return Session.of(scene.world, scene.agents, scene.seed, episodes, clock)


def arrive(session: Session, scene: LessonScene) -> Job[None]:
    yield from session.to_episode(scene.episode)
    if scene.step:
        yield from session.step(scene.step, exactly=True)
    if scene.until:
        hit = yield from session.find([scene.until], 1, session.finished + SEARCHED)
        if not hit:
            raise BadInput(f"`{scene.until.text}` does not come true within {SEARCHED:,} episodes.")
        yield from session.go(hit.place)


def plan_for(scene: LessonScene) -> Plan:
    return Plan(
        scene.world, RUNS, max(1, scene.episode), scene.seed, usual_smoothing(scene.episode)
    )


def experiment_for(scene: LessonScene) -> Experiment:
    """What a scene of a study shows. It has the runs that the page's figures are about."""
    if scene.study:
        return scene.study
    plan = plan_for(scene)
    experiment = editing.experiment_of(
        scene.world, scene.agents, SUM_OF_REWARDS, plan.runs, plan.episodes, plan.seed
    )
    return editing.swept(experiment, "alpha") if "sweep" in scene.show else experiment


class Reading:
    """A scene, run. Lanes and starts are counted from 1, as a lesson's author counts them."""

    def __init__(self, scene: LessonScene) -> None:
        self.scene, self.world = scene, scene.world

    @cached_property
    def moments(self) -> tuple[Moment, ...]:
        if self.scene.study:
            raise BadInput("this figure is about one run, and the page shows a study file.")
        if self.scene.episode or self.scene.until or self.scene.step > 500:
            for agent in self.scene.agents:
                engine.compile_in_background(engine.to_watch(agent.algorithm))
        finish(arrive(session := session_for(self.scene), self.scene))
        return session.moments

    @property
    def record(self) -> StepRecord:
        if not self.moments[0].record:
            raise BadInput("this figure is about a step, and the scene has taken none.")
        return self.moments[0].record

    def alpha(self) -> float:
        """The setting or, where that is 1/n, the rate of the step's first update."""
        setting = self.scene.agents[0].settings.alpha
        if setting != ONE_OVER_N:
            return setting
        update = self.record.first_update
        if update is None:
            raise BadInput("alpha=1/n has a value only in an update, and this step makes none.")
        return update.step_size / update.eligibility

    @cached_property
    def facts(self) -> Facts:
        rows = np.array([tuple(self.record.row)], StepRow.dtype)  # type: ignore[arg-type]
        return Facts(
            self.world, rows, None, self.record.updates[:1] if len(self.record.updates) else None
        )

    def lane(self, number: float) -> Moment:
        return self.moments[_index("agent", number, len(self.scene.agents))]

    def outcome(self, number: float) -> Outcome:
        if self.scene.study:
            raise BadInput("this figure is about 100 runs of a scene, and not about a study file.")
        return study_cache.outcome_of(
            plan_for(self.scene), self.scene.agents[_index("agent", number, len(self.scene.agents))]
        )

    def start(self, number: float) -> int:
        return _index("start", number, len(self.world.starts))

    def cell(self, row: float, column: float) -> int:
        """The states of a world that is not a grid count as one row."""
        world = self.world
        width = world.width if isinstance(world, GridWorld) else world.state_count
        first = _index("row", row, world.state_count // width, 0) * width
        return first + _index("column", column, width, 0)

    def exact(self, start: float, epsilon: float) -> solver.Solution:
        if not 0 <= epsilon <= 1:
            raise BadInput("ε must be from 0 to 1.")
        state = self.world.starts[self.start(start)]
        return solver.solve_finite(self.world, self.scene.agents[0].gamma, float(epsilon), state)

    def steps(self, policy: Any, start: float) -> float:
        return prospects(self.world, policy[None], 1.0).steps[0, self.start(start)]

    def crosses(self, policy: Any, start: float, row: float, column: float) -> bool:
        return self.cell(row, column) in routes(self.world, policy)[self.start(start)].cells

    def turning_point(self, start: float) -> float:
        """The least ε, in hundredths, at which the best path is longer than the optimal one."""
        shortest = self.steps(self.exact(start, 0).policy, start)
        longer = (
            k / 100
            for k in range(1, 51)
            if self.steps(self.exact(start, k / 100).policy, start) > shortest + 1e-6
        )
        return next(longer, np.nan)


def _index(what: str, number: float, count: int, first: int = 1) -> int:
    if number not in range(first, first + count):
        raise BadInput(
            f"there is no {what} {number:g}: they run from {first} to {first + count - 1}."
        )
    return int(number) - first


def _of_step(value: Callable[..., Any], reading: Reading, *arguments: Any) -> Any:
    return np.ravel(value(reading.facts, *arguments))[0]


_SIGNED: dict[str, Callable[..., Any]] = {
    "next_value": lambda it: it.record.row.next_value,
    "next_max": lambda it: it.record.row.next_max,
    "next_expected": lambda it: it.record.row.next_expected,
    "cell(row, column)": Reading.cell,
    "q(agent, row, column, action)": lambda it, lane, row, column, action: it.lane(lane).q[
        it.cell(row, column), _index("action", action, it.world.action_count, 0)
    ],
    "greedy(agent, row, column)": lambda it, lane, *place: it.lane(lane).policy[it.cell(*place)],
    "learned(agent)": lambda it, lane: np.count_nonzero(
        it.lane(lane).q[it.world.transitions.available]
    ),
    "path(agent, start)": lambda it, lane, start: it.steps(it.lane(lane).policy, start),
    "crosses(agent, start, row, column)": lambda it, lane, *rest: it.crosses(
        it.lane(lane).policy, *rest
    ),
    "value(agent)": lambda it, lane: (
        race.qualities(it.world, it.lane(lane).policy[None], it.lane(lane).agent.gamma)[0].value
    ),
    "earned(agent)": lambda it, lane: it.lane(lane).returns.mean,
    "falls(agent)": lambda it, lane: it.lane(lane).falls,
    "overall(agent)": lambda it, lane: it.outcome(lane).overall.mean(),
    "early(agent)": lambda it, lane: it.outcome(lane).early.mean(),
    "late(agent)": lambda it, lane: it.outcome(lane).late.mean(),
    "gap(agent)": lambda it, lane: it.outcome(lane).greedy.gap,
    "exact(start, epsilon)": lambda it, start, epsilon: it.exact(start, epsilon).values[
        it.world.starts[it.start(start)]
    ],
    "exact_path(start, epsilon)": lambda it, start, epsilon: it.steps(
        it.exact(start, epsilon).policy, start
    ),
    "exact_crosses(start, epsilon, row, column)": lambda it, start, epsilon, *place: it.crosses(
        it.exact(start, epsilon).policy, start, *place
    ),
    "exact_move(start, epsilon, row, column)": lambda it, start, epsilon, *place: it.exact(
        start, epsilon
    ).policy[it.cell(*place)],
    "turning_point(start)": Reading.turning_point,
}


def _word(signature: str, value: Callable[..., Any]) -> tuple[str, Word]:
    name, *parameters = re.findall(r"\w+", signature)
    return name, Word(value, name.endswith("crosses"), tuple(parameters))


FIGURES = {
    **{
        name: word._replace(value=partial(_of_step, word.value)) for name, word in OF_A_STEP.items()
    },
    **{
        name: Word(partial(lambda name, it: it.scene.agents[0].values[name], name))
        for name in ("gamma", "epsilon", "n")
    },
    "alpha": Word(Reading.alpha),
    **dict(_word(*item) for item in _SIGNED.items()),
}
