"""Refuses a study that could not finish or fit."""

from tui_rl.errors import BadInput
from tui_rl.studies.outcome import Plan
from tui_rl.values import SEED

MOST_EPISODES = 5_000_000_000  # in all: about ten minutes on two cores, in ShortCut
MOST_BYTES = 2_000_000_000
_MOST_STEPS_WITHOUT_GOAL = MOST_EPISODES // 5
# These estimate the memory that a study needs. A run's policy also takes a byte for each state.
_BYTES_PER_POINT = 64
_BYTES_PER_RUN = 50
_BYTES_PER_START = 56  # of each run, for its greedy policy's prospects
_WORKING_CURVES = 16  # held by the blocks that are under way


def check_total(episodes: int, points: int) -> None:
    """Checks all the curves of a study together, which may differ in size."""
    if episodes > MOST_EPISODES:
        raise BadInput(
            f"this study is too long: it comes to about {episodes:,} episodes, "
            f"and the limit is {MOST_EPISODES:,}."
        )
    needed = points * _BYTES_PER_POINT
    if needed > MOST_BYTES:
        raise BadInput(
            f"this study is too large: its curves need {needed / 1e9:,.1f} GB, "
            f"and the limit is {MOST_BYTES / 1e9:.0f} GB."
        )


def check_size(
    plan: Plan, settings: int, keeps_runs: bool = True, is_by_step: bool = False
) -> None:
    SEED.read("the last run's seed", plan.seed + plan.runs - 1)
    if is_by_step:  # such a run ends even with no goal, and has few points
        return
    size = f"{settings:,} × {plan.runs:,} runs × {plan.episodes:,} episodes"
    episodes = settings * plan.runs * plan.episodes
    if episodes > MOST_EPISODES:
        raise BadInput(
            f"this study is too long: {size} is {episodes:,}, and the limit is {MOST_EPISODES:,}."
        )
    world = plan.world
    needed = (settings + _WORKING_CURVES) * plan.episodes * _BYTES_PER_POINT
    if keeps_runs:
        run_bytes = _BYTES_PER_RUN + world.state_count + _BYTES_PER_START * len(world.starts)
        needed += settings * plan.runs * run_bytes
    if needed > MOST_BYTES:
        limit = f"{needed / 1e9:,.1f} GB, and the limit is {MOST_BYTES / 1e9:.0f} GB"
        raise BadInput(f"this study is too large: {size} needs {limit}.")
    stranded_starts = world.stages[-1].world.stranded_starts
    steps = episodes * world.max_steps
    if len(stranded_starts) > 0 and steps > _MOST_STEPS_WITHOUT_GOAL:
        label = world.label(stranded_starts[0])
        raise BadInput(
            f"no goal can be reached from {label}, so {size} could take {steps:,} steps."
        )
