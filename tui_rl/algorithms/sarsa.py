"""SARSA (Sutton & Barto, section 6.4).

    Q(S,A) ← Q(S,A) + α [R + γ Q(S′,A′) - Q(S,A)]

A′ is the action that is really taken next, so the values are those of the policy that explores.
With one action Q is V, and this is TD(0) (section 6.1).
"""

from tui_rl.td.algorithm import CHOOSE, MOVE, TARGET, UPDATE, Algorithm, Line, NoMemory
from tui_rl.td.environment import take_action
from tui_rl.td.learner import Learner
from tui_rl.td.policy import choose_action
from tui_rl.td.updates import update
from tui_rl.td.values import action_value


def begin_episode(learner: Learner, memory: NoMemory) -> None:
    learner.current.action = choose_action(learner, learner.current.state)


def step(learner: Learner, memory: NoMemory) -> None:
    state, action = learner.current.state, learner.current.action
    reward, next_state, terminated = take_action(learner, state, action)
    next_action = choose_action(learner, next_state)
    future = 0.0 if terminated else action_value(learner, next_state, next_action)
    update(learner, state, action, target=reward + learner.settings.gamma * future)
    learner.current.action = next_action


ALGORITHM = Algorithm(
    name="sarsa",
    title="SARSA",
    section="6.4",
    summary="learns from the action that it really takes next",
    pseudocode=(
        Line(CHOOSE, "A is the A′ chosen before", "action"),
        Line(MOVE, "take A; observe R and S′", "move"),
        Line(TARGET, "A′ ← choose from Q(S′,·)", "next action"),
        Line(TARGET, "G ← R + γ Q(S′,A′)", "target"),
        Line(UPDATE, "Q(S,A) ← Q(S,A) + α [G - Q(S,A)]", "update"),
        Line(UPDATE, "S ← S′; A ← A′", "next state"),
    ),
    step=step,
    begin_episode=begin_episode,
    on_policy=True,
    chooses_ahead=True,
    nicknames=("td", "td0"),
    state_value_title="TD(0)",
    series=0,
)
