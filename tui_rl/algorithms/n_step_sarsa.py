"""n-step SARSA (Sutton & Barto, section 7.2).

    G = R₁ + γR₂ + … + γⁿ⁻¹Rₙ + γⁿ Q(S′,A′)
    Q(s,a) ← Q(s,a) + α [G - Q(s,a)], for the pair s, a that was taken n steps ago

The book keeps the waiting steps by their time τ; here they are in a window. With n = 1 this is
SARSA, with n = ∞ every-visit Monte Carlo, and with one action n-step TD (section 7.1).
"""

from tui_rl.arrays import Array
from tui_rl.td.algorithm import CHOOSE, MOVE, TARGET, UPDATE, Algorithm, Line
from tui_rl.td.environment import take_action
from tui_rl.td.learner import Learner
from tui_rl.td.memory.window import (
    Window,
    clear_window,
    n_step_return,
    new_window,
    pop_oldest,
    push,
    waiting,
)
from tui_rl.td.policy import choose_action
from tui_rl.td.updates import update
from tui_rl.td.values import action_value


def new_memory(q: Array, max_steps: int) -> Window:
    return new_window(max_steps)


def begin_episode(learner: Learner, window: Window) -> None:
    clear_window(window)
    learner.current.action = choose_action(learner, learner.current.state)


def step(learner: Learner, window: Window) -> None:
    state, action = learner.current.state, learner.current.action
    reward, next_state, terminated = take_action(learner, state, action)
    next_action = choose_action(learner, next_state)
    push(learner, window, state, action, reward)
    future = 0.0 if terminated else action_value(learner, next_state, next_action)
    # When the episode is over no more rewards will come, so every pair that waits is due.
    due = 1 if learner.current.episode_is_over else learner.settings.n
    while waiting(window) >= due:
        target = n_step_return(learner, window, future)
        oldest_state, oldest_action = pop_oldest(window)
        update(learner, oldest_state, oldest_action, target)
    learner.current.action = next_action


ALGORITHM = Algorithm(
    name="n-step-sarsa",
    title="{n}-step SARSA",
    section="7.2",
    summary="waits for n rewards before it learns",
    pseudocode=(
        Line(CHOOSE, "A is the A′ chosen before", "action"),
        Line(MOVE, "take A; observe R and S′", "move"),
        Line(TARGET, "A′ ← choose from Q(S′,·)", "next action"),
        Line(TARGET, "G ← R₁ + γR₂ + … + γⁿ Q(S′,A′)", "target"),
        Line(UPDATE, "Q(oldest) += α [G - Q(oldest)]", "update"),
        Line(UPDATE, "S ← S′; A ← A′", "next state"),
    ),
    step=step,
    begin_episode=begin_episode,
    new_memory=new_memory,
    settings=("n",),
    on_policy=True,
    chooses_ahead=True,
    nicknames=("n-step", "n-step-td"),
    state_value_title="{n}-step TD",
    series=3,
)
