"""Refuses a study that could not finish or fit."""

from tui_rl.errors import BadInput
from tui_rl.studies.outcome import Plan
from tui_rl.values import SEED

MOST_EPISODES = 5_000_000_000  # in all: about ten minutes on two cores, in ShortCut
MOST_BYTES = 2_000_000_000
_BYTES_A_POINT = 64


def check_total(episodes: int, points: int) -> None:
    """For all the curves of a study together, which may differ in size."""
    if episodes > MOST_EPISODES:
        raise BadInput(
            f"this study is too long: it comes to about {episodes:,} episodes, "
            f"and the limit is {MOST_EPISODES:,}."
        )
    if (needed := points * _BYTES_A_POINT) > MOST_BYTES:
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
    kept_runs = plan.runs if keeps_runs else 0
    needed = settings * kept_runs * (plan.world.state_count + 50 + 56 * len(plan.world.starts))
    needed += (settings + 16) * plan.episodes * _BYTES_A_POINT
    if needed > MOST_BYTES:
        limit = f"{needed / 1e9:,.1f} GB, and the limit is {MOST_BYTES / 1e9:.0f} GB"
        raise BadInput(f"this study is too large: {size} needs {limit}.")
    for start in plan.world.stages[-1].world.stranded_starts:
        if (steps := episodes * plan.world.max_steps) > MOST_EPISODES // 5:
            label = plan.world.label(start)
            raise BadInput(
                f"no goal can be reached from {label}, so {size} could take {steps:,} steps."
            )
