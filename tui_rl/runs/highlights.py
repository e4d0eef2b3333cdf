"""Finds the moments of a run that are worth stopping for, for any agent in any world."""

from itertools import pairwise

import numpy as np

from tui_rl.arrays import Array
from tui_rl.runs import captions
from tui_rl.runs.captions import Highlight
from tui_rl.runs.jobs import Job
from tui_rl.runs.policy_checks import ARRIVES, PolicyCheck, check_policies, settled
from tui_rl.runs.timeline import Timeline
from tui_rl.td.log import NO_PAIRS, Log, StepRow

MOST_SEARCHED_STEPS = 200_000  # for the first fall, the first goal and a wide gap between targets
WIDE_GAP = 1 / 3  # as a share of the widest
LARGEST_QUOTED_TARGET = 1e6
APART = 10  # steps between two highlights, for each to be a moment of its own


def find_highlights(lane: Timeline, episodes: int) -> Job[list[Highlight]]:
    """The highlights come in order, and the show ends at the last."""
    checks = yield from check_policies(lane, episodes)
    settled_at = settled(checks)
    last = settled_at or checks[-1]
    found = _policy_highlights([check for check in checks if check.step <= last.step])
    found += [captions.walls_changed(stage.after + 1) for stage in lane.world.stages[1:]]
    taken = [last.step, *(highlight.step for highlight in found)]
    found += yield from _step_highlights(lane, last.step, taken)
    by_step = {highlight.step: highlight for highlight in found if highlight.step < last.step}
    return [*sorted(by_step.values()), captions.ending(last, is_settled=settled_at is not None)]


def _step_highlights(lane: Timeline, until: int, taken: list[int]) -> Job[list[Highlight]]:
    """`taken` holds the steps that are highlights already."""
    first_fall = first_goal = None
    gap_pieces = []
    for log in lane.logs(0, min(until, MOST_SEARCHED_STEPS), NO_PAIRS):
        if not isinstance(log, Log):
            yield log
            continue
        steps = log.steps
        falls, goals = steps[steps["fell"]], steps[steps["terminated"] & ~steps["fell"]]
        if first_fall is None and len(falls):
            first_fall = StepRow.plain(falls[0])
        if first_goal is None and len(goals):
            first_goal = StepRow.plain(goals[0])
        gap_pieces.append(_target_gaps(steps))
        yield int(steps["step"][-1])
    found = []
    if first_fall:
        found.append(captions.first_fall(first_fall))
    if first_goal:
        found.append(captions.first_goal(lane.world, first_goal))
    gaps = np.concatenate([[0.0], *gap_pieces])  # by step
    for step in [*taken, *(highlight.step for highlight in found)]:
        gaps[max(0, step - APART) : step + APART] = 0
    is_widest_visible = gaps.max() >= 10.0 ** (1 - lane.world.decimals)
    if is_widest_visible:
        first_wide_gap = int(np.argmax(gaps >= WIDE_GAP * gaps.max()))
        moment = yield from lane.moment(first_wide_gap)
        if moment.record:
            found.append(captions.targets_differ(lane.world, moment.record.row))
    return found


def _target_gaps(steps: Array) -> Array:
    """How far SARSA's target is below Q-learning's, where the agent goes on to explore."""
    with np.errstate(all="ignore"):  # values that have diverged are not finite
        gaps = steps["max_target"] - steps["sarsa_target"]
    goes_on = ~steps["terminated"] & ~steps["truncated"]
    is_readable = (abs(steps["sarsa_target"]) < LARGEST_QUOTED_TARGET) & (
        abs(steps["max_target"]) < LARGEST_QUOTED_TARGET
    )
    return np.where(goes_on & steps["next_explored"] & is_readable, gaps, 0.0)


def _policy_highlights(checks: list[PolicyCheck]) -> list[Highlight]:
    world = checks[0].world
    if not captions.has_routes(world):
        return []
    arriving = [check for check in checks if check.success.max() >= ARRIVES]
    if not arriving:
        return []
    found = [captions.first_route(arriving[0])]
    if world.is_certain:
        changes = []
        for start in range(len(world.starts)):
            from_here = [check for check in arriving if check.success[start] >= ARRIVES]
            for old, new in pairwise(from_here):
                if round(old.steps[start]) != round(new.steps[start]):
                    changes.append(captions.route_changed(old, new, start))
        if changes:
            found.append(max(changes))  # the latest
    return found
