"""Makes an experiment of the options that the command line and Python share."""

from collections.abc import Sequence

from tui_rl.agents.agent import Agent
from tui_rl.errors import BadInput
from tui_rl.studies.experiment import EPISODE, STEP, Experiment, entries_of, find_x
from tui_rl.studies.measures import find_measure, usual_measure
from tui_rl.studies.study import usual_episodes, usual_smoothing
from tui_rl.world.model import World


def requested_experiment(
    world: World,
    agents: Sequence[Agent],
    *,
    runs: int,
    episodes: int | None,
    steps: int | None,
    seed: int,
    measure: str | None,
    x: str | None,
    smoothing: int | None,
) -> Experiment:
    """Whatever is None is chosen to suit the world and the measure."""
    if episodes and steps:
        raise BadInput("give episodes or steps, not both.")
    is_by_step = bool(steps)
    axis = find_x(x or "", is_by_step)
    length = steps or episodes or usual_episodes(world)
    measured = find_measure(measure, world) if measure else usual_measure(world)
    if smoothing is None:
        is_noisy = measured.is_of_episode and axis == EPISODE
        smoothing = usual_smoothing(length) if is_noisy else 1
    if axis not in (EPISODE, STEP) and len({agent.values[axis] for agent in agents}) == 1:
        raise BadInput(f"to plot against {axis}, give it a list of values, such as 1,2 or 0.1,0.5.")
    entries = entries_of(agents, world, axis, runs, length)
    return Experiment(world, entries, measured, axis, is_by_step, seed, smoothing)
