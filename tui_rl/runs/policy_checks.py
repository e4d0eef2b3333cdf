"""Evaluates a run's greedy policy every so often, and finds where it has settled."""

from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.runs.jobs import Job, on_another_thread
from tui_rl.runs.live_measure import exact_for
from tui_rl.runs.moment import Moment
from tui_rl.runs.timeline import Timeline
from tui_rl.world.model import World
from tui_rl.world.routes import prospects

EVERY_EPISODE_UNTIL = 40  # after that, the policy is checked less and less often
LATER_CHECKS = 60
MOST_STEPS = 3_000_000  # episodes that never end would otherwise take billions
ARRIVES = 0.5  # the chance of reaching the goal, from which a policy counts as arriving
CLOSE = 0.05  # a share of the final score, within which a policy is as good as the final one
MOSTLY = 0.8  # the share of later checks that must be that good


class PolicyCheck(NamedTuple):
    episode: int
    step: int
    world: World
    success: Array  # [start]: the chance of reaching a goal
    steps: Array  # [start]: of the episodes that do
    reward: float  # the expected sum of rewards in an episode
    score: float  # its exact value, or with one action, minus the RMS error of the values
    diverged: bool


def check_policies(lane: Timeline, episodes: int) -> Job[list[PolicyCheck]]:
    """Checks at the ends of episodes, until the run diverges or has taken MOST_STEPS."""
    episodes = min(episodes, MOST_STEPS)  # an episode takes at least one step
    early = range(1, min(episodes, EVERY_EPISODE_UNTIL) + 1)
    later = np.geomspace(early[-1], episodes, LATER_CHECKS).round().astype(int).tolist()
    checks: list[PolicyCheck] = []
    for episode in sorted({*early, *later}):
        step = yield from lane.reach(MOST_STEPS, episode)
        moment = yield from lane.moment(step)
        # On a large map, one evaluation takes as long as many frames.
        check = yield from on_another_thread(partial(_check, moment), step)
        checks.append(check)
        yield step
        if moment.diverged or step == MOST_STEPS:
            break
    return checks


def _check(moment: Moment) -> PolicyCheck:
    world, gamma = moment.world, moment.agent.gamma
    found = prospects(world, moment.policy[None], gamma)
    score = found.value[0] @ world.start_chances
    if world.action_count == 1:
        with np.errstate(all="ignore"):  # values that have diverged are not finite
            errors = (moment.q[:, 0] - exact_for(world, gamma)[0])[world.stands]
            errors = errors[~np.isnan(errors)]
            score = -np.sqrt(np.mean(errors**2)) if len(errors) else -np.inf
    return PolicyCheck(
        episode=moment.episode,
        step=moment.step,
        world=world,
        success=found.success[0],
        steps=found.steps[0],
        reward=float(found.total[0] @ world.start_chances),
        score=float(score),
        diverged=moment.diverged,
    )


def settled(checks: list[PolicyCheck]) -> PolicyCheck | None:
    """A check some time after the policy has become about as good as it is at the end."""
    last = checks[-1]
    last_eighth = max(1, len(checks) // 8)
    late = checks[-last_eighth:]
    final = float(np.median([check.score for check in late]))
    if last.diverged or not np.isfinite(final) or not any(check.success.any() for check in late):
        return None
    # With one action the score is an error, which ends near zero, so the first one sets the scale.
    scale = checks[0].score if last.world.action_count == 1 else final
    slack = CLOSE * abs(scale) + 1e-9
    is_good = [check.world == last.world and abs(check.score - final) <= slack for check in checks]
    for index in range(len(checks)):
        if is_good[index] and np.mean(is_good[index:]) >= MOSTLY:
            return _once_it_has_lasted(list(compress(checks[index:], is_good[index:])))
    return None


def _once_it_has_lasted(good: list[PolicyCheck]) -> PolicyCheck | None:
    """Waits for about twice the episodes of the first good check. A quarter more is the least."""
    first = good[0].episode
    for check in good:
        if check.episode >= 2 * first + 10:
            return check
    has_lasted = good[-1].episode >= 1.25 * first + 5
    return good[-1] if has_lasted else None
