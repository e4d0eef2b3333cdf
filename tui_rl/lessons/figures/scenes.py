"""Turns a lesson's scene into the runs, or the study, that it shows."""

from tui_rl.errors import BadInput
from tui_rl.lessons.model import LessonScene
from tui_rl.runs.clocks import BY_EPISODE, BY_STEP
from tui_rl.runs.jobs import Job
from tui_rl.runs.session import Session
from tui_rl.studies import editing
from tui_rl.studies.experiment import Experiment
from tui_rl.studies.measures import SUM_OF_REWARDS
from tui_rl.studies.outcome import Plan
from tui_rl.studies.study import usual_smoothing

RUNS = 100
_SEARCHED_EPISODES = 2_000  # episodes in which `until` must come true


def session_for(scene: LessonScene) -> Session:
    clock = BY_EPISODE if len(scene.agents) > 1 else BY_STEP
    episodes = max(scene.world.defaults.episodes, scene.episode)
    return Session.of(scene.world, scene.agents, scene.seed, episodes, clock)


def arrive(session: Session, scene: LessonScene) -> Job[None]:
    yield from session.to_episode(scene.episode)
    if scene.step:
        yield from session.step(scene.step, exactly=True)
    if scene.until:
        hit = yield from session.find([scene.until], 1, session.finished + _SEARCHED_EPISODES)
        if not hit:
            raise BadInput(
                f"`{scene.until.text}` does not come true within {_SEARCHED_EPISODES:,} episodes."
            )
        yield from session.go(hit.place)


def plan_for(scene: LessonScene) -> Plan:
    seed = scene.seed if scene.study_seed is None else scene.study_seed
    return Plan(scene.world, RUNS, max(1, scene.episode), seed, usual_smoothing(scene.episode))


def experiment_for(scene: LessonScene) -> Experiment:
    """What a scene of a study shows. It has the runs that the page's figures are about."""
    if scene.study:
        return scene.study
    plan = plan_for(scene)
    experiment = editing.experiment_of(
        scene.world, scene.agents, SUM_OF_REWARDS, plan.runs, plan.episodes, plan.seed
    )
    return editing.swept(experiment, "alpha") if "sweep" in scene.show else experiment
