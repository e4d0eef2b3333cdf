"""Expected SARSA (Sutton & Barto, section 6.6).

    Q(S,A) ← Q(S,A) + α [R + γ Σ π(a|S′) Q(S′,a) - Q(S,A)]

This is SARSA's target on average, without the noise of drawing A′.
"""

from tui_rl.td.algorithm import CHOOSE, MOVE, TARGET, UPDATE, Algorithm, Line, NoMemory
from tui_rl.td.environment import take_action
from tui_rl.td.learner import Learner
from tui_rl.td.policy import choose_action
from tui_rl.td.updates import update
from tui_rl.td.values import expected_value


def step(learner: Learner, memory: NoMemory) -> None:
    state = learner.current.state
    action = choose_action(learner, state)
    reward, next_state, terminated = take_action(learner, state, action)
    future = 0.0 if terminated else expected_value(learner, next_state)
    update(learner, state, action, target=reward + learner.settings.gamma * future)


ALGORITHM = Algorithm(
    name="expected-sarsa",
    title="Expected SARSA",
    section="6.6",
    summary="learns from the average over its own policy",
    pseudocode=(
        Line(CHOOSE, "A ← choose from Q(S,·)", "action"),
        Line(MOVE, "take A; observe R and S′", "move"),
        Line(TARGET, "G ← R + γ Σ π Q(S′,·)", "target"),
        Line(UPDATE, "Q(S,A) ← Q(S,A) + α [G - Q(S,A)]", "update"),
        Line(UPDATE, "S ← S′", "next state"),
    ),
    step=step,
    on_policy=True,
    nicknames=("expected",),
    series=2,
)
