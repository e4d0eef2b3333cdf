"""The pairs that n-step SARSA has yet to update (Sutton & Barto, section 7.2).

The oldest pair's target is R₁ + γR₂ + … + γⁿ⁻¹Rₙ + γⁿQ(S′,A′). Adding that up afresh would cost
n operations a step, so the sum is kept in two parts that cost one each:

    oldest           folded            episode_step
      │ tail_return ──▶ │ fresh_return ──▶ │ bootstrap

A new reward joins the fresh part. When the tail runs out, one backward pass folds the fresh part
into a new tail. Nothing is ever subtracted, so no rounding error builds up.
"""

from tui_rl.td.state import Learner, Progress


def push(learner: Learner, state: int, action: int, reward: float) -> None:
    now = learner.now
    newest = learner.window[now.episode_step - 1]
    newest.state, newest.action, newest.reward = state, action, reward
    now.fresh_return += now.fresh_discount * reward
    now.fresh_discount *= learner.agent.gamma


def is_due(learner: Learner, episode_over: bool) -> bool:
    """Has the oldest pair seen n rewards, or all that it ever will?"""
    waiting = learner.now.episode_step - learner.now.oldest
    return waiting >= (1 if episode_over else learner.agent.n)


def pop(learner: Learner, bootstrap: float) -> tuple[int, int, float]:
    """The oldest waiting state and action, and their target."""
    now = learner.now
    if now.oldest == now.folded:
        fold(learner)
    pair = learner.window[now.oldest]
    now.oldest += 1
    rest = now.fresh_return + now.fresh_discount * bootstrap
    return pair.state, pair.action, pair.tail_return + pair.tail_discount * rest


def fold(learner: Learner) -> None:
    now, gamma = learner.now, learner.agent.gamma
    tail_return, tail_discount = 0.0, 1.0
    for time in range(now.episode_step - 1, now.oldest - 1, -1):
        pair = learner.window[time]
        tail_return = pair.reward + gamma * tail_return
        tail_discount *= gamma
        pair.tail_return, pair.tail_discount = tail_return, tail_discount
    now.folded, now.fresh_return, now.fresh_discount = now.episode_step, 0.0, 1.0


def clear(now: Progress) -> None:
    now.oldest, now.folded, now.fresh_return, now.fresh_discount = 0, 0, 0.0, 1.0
