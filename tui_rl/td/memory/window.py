"""The steps of this episode that have not been learned from yet (Sutton & Barto, section 7.2).

The oldest one's target is R₁ + γR₂ + … + γⁿ⁻¹Rₙ + γⁿQ(S′,A′). Adding that up afresh would cost
n operations a step, so the sum is kept in two parts that cost one each:

    first            folded               end
      │ tail_return ──▶ │ fresh_return ──▶ │ future

A new reward joins the fresh part. When the tail runs out, one backward pass folds the fresh part
into a new tail. Nothing is ever subtracted, so no rounding error builds up.
"""

from typing import NamedTuple

from tui_rl.td.learner import Learner
from tui_rl.td.log import note_more_rewards
from tui_rl.td.memory.buffer import Buffer, new_buffer
from tui_rl.td.records import Index, Record


class Waiting(Record):
    state: Index
    action: Index
    reward: float
    tail_return: float
    tail_discount: float


class Sums(Record):
    folded: int
    fresh_return: float
    fresh_discount: float


class Window(NamedTuple):
    steps: Buffer  # Waiting, by step of the episode
    sums: Sums


def new_window(max_steps: int) -> Window:
    return Window(new_buffer(Waiting, max_steps), Sums.one())


def clear_window(window: Window) -> None:
    window.steps.span.first = window.steps.span.end = window.sums.folded = 0
    window.sums.fresh_return, window.sums.fresh_discount = 0.0, 1.0


def waiting(window: Window) -> int:
    return window.steps.span.end - window.steps.span.first


def push(learner: Learner, window: Window, state: int, action: int, reward: float) -> None:
    newest, sums = window.steps.items[window.steps.span.end], window.sums
    window.steps.span.end += 1
    newest.state, newest.action, newest.reward = state, action, reward
    sums.fresh_return += sums.fresh_discount * reward
    sums.fresh_discount *= learner.settings.gamma


def n_step_return(learner: Learner, window: Window, future: float) -> float:
    """R₁ + γR₂ + … + γᵏ⁻¹Rₖ + γᵏ × future, over the k steps that are waiting."""
    sums = window.sums
    if window.steps.span.first == sums.folded:
        fold(window, learner.settings.gamma)
    oldest = window.steps.items[window.steps.span.first]
    rewards = oldest.tail_return + oldest.tail_discount * sums.fresh_return
    discount = oldest.tail_discount * sums.fresh_discount
    note_more_rewards(learner.log, rewards, waiting(window), discount)
    rest = sums.fresh_return + sums.fresh_discount * future
    return oldest.tail_return + oldest.tail_discount * rest


def pop_oldest(window: Window) -> tuple[int, int]:
    oldest = window.steps.items[window.steps.span.first]
    window.steps.span.first += 1
    return oldest.state, oldest.action


def pop_newest(window: Window) -> tuple[int, int, float]:
    """This goes back through a whole episode. Clear the window before pushing again."""
    window.steps.span.end -= 1
    newest = window.steps.items[window.steps.span.end]
    return newest.state, newest.action, newest.reward


def fold(window: Window, gamma: float) -> None:
    span, sums = window.steps.span, window.sums
    tail_return, tail_discount = 0.0, 1.0
    for time in range(span.end - 1, span.first - 1, -1):
        step = window.steps.items[time]
        tail_return = step.reward + gamma * tail_return
        tail_discount *= gamma
        step.tail_return, step.tail_discount = tail_return, tail_discount
    sums.folded = span.end
    sums.fresh_return, sums.fresh_discount = 0.0, 1.0
