"""What the automatic show says. A caption should fit on one line of 80 columns."""

from typing import NamedTuple

import numpy as np

from tui_rl.runs.policy_checks import ARRIVES, PolicyCheck
from tui_rl.td.log import StepRow
from tui_rl.text import percent, plural, short
from tui_rl.world.model import World

OPENING = "The agent knows nothing about this world. It has only rewards to learn from."
SPED_UP = "The agent goes on learning. This part is sped up."
SEARCHING = "The agent goes on learning, one step at a time."
SLOWED = "The show slows down to single steps."
PAST_THE_END = "The show has nothing more to point out. Space plays on, and Home goes back."
NEARLY_ALWAYS = 0.995  # A chance from here up would be written as 100%.


class Highlight(NamedTuple):
    step: int
    caption: str
    is_about_route: bool = False


def has_routes(world: World) -> bool:
    """In a table of transitions, the end of an episode need not be a goal."""
    return world.view == "grid" and world.action_count > 1


def first_fall(row: StepRow) -> Highlight:
    caption = f"The agent falls for the first time, and gets a reward of {row.reward:g}."
    return Highlight(row.step, caption)


def first_goal(world: World, row: StepRow) -> Highlight:
    place = "the goal" if has_routes(world) else "an end state"
    caption = f"The agent reaches {place} for the first time, after {plural(row.step, 'step')}."
    return Highlight(row.step, caption)


def targets_differ(world: World, row: StepRow) -> Highlight:
    sarsa, best = short(row.sarsa_target, world.decimals), short(row.max_target, world.decimals)
    caption = f"The next move explores. SARSA's target is {sarsa}, but Q-learning's is {best}."
    return Highlight(row.step, caption)


def walls_changed(step: int) -> Highlight:
    return Highlight(step, "The walls have changed, and the agent has not been told.")


def first_route(check: PolicyCheck) -> Highlight:
    return Highlight(check.step, f"The greedy policy now {_result(check)}.", is_about_route=True)


def route_changed(old: PolicyCheck, new: PolicyCheck, start: int) -> Highlight:
    world = new.world
    origin = f" from {world.label(world.starts[start])}" if len(world.starts) > 1 else ""
    before, now = plural(round(old.steps[start]), "step"), round(new.steps[start])
    caption = f"The route{origin} has changed. It took {before}, and now it takes {now:,}."
    return Highlight(new.step, caption, is_about_route=True)


def ending(check: PolicyCheck, is_settled: bool) -> Highlight:
    if check.diverged:
        return Highlight(check.step, "The values have diverged: they are growing without limit.")
    if check.world.action_count > 1:
        state = "has settled" if is_settled else "has not settled"
        caption = f"The policy {state}. It {_result(check)}."
        if has_routes(check.world) and check.world.is_certain and list(check.success) == [1, 1]:
            first, second = map(round, check.steps)
            caption = f"The policy {state}. Its two routes take {first:,} and {second:,} steps."
        return Highlight(check.step, caption, has_routes(check.world))
    if not np.isfinite(check.score):
        return Highlight(check.step, "This world has no finite true values to compare with.")
    error = f"{-check.score:.2g}"
    return Highlight(
        check.step, f"The values are now about {error} from the true ones (RMS error)."
    )


def _result(check: PolicyCheck) -> str:
    """What the greedy policy does, as the end of a sentence."""
    world = check.world
    if not has_routes(world):
        return f"earns {short(check.reward, 2)} an episode on average"
    if not check.success.any():
        return "does not reach the goal"
    if not world.is_certain:
        chance = float(check.success @ world.start_chances)
        if chance < NEARLY_ALWAYS:
            return f"reaches the goal {percent(chance)} of the time"
        weights = check.success * world.start_chances / chance
        steps = weights @ np.where(weights > 0, check.steps, 0)
        return f"reaches the goal in about {plural(round(steps), 'step')}"
    lengths = [round(steps) for steps in check.steps[check.success >= ARRIVES]]
    if len(lengths) < len(world.starts):
        if len(world.starts) == 2:
            return "reaches the goal from one of the two starts"
        return f"reaches the goal from {len(lengths)} of the {len(world.starts)} starts"
    if min(lengths) == max(lengths):
        return f"reaches the goal in {plural(lengths[0], 'step')}"
    between = "or" if len(set(lengths)) == 2 else "to"
    return f"reaches the goal in {min(lengths):,} {between} {max(lengths):,} steps"
