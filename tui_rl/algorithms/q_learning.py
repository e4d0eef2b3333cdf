"""Q-learning (Sutton & Barto, section 6.5).

    Q(S,A) ← Q(S,A) + α [R + γ max Q(S′,·) - Q(S,A)]

The target reads the best action at S′ whichever is taken, so the values are those of greedy play.
"""

from tui_rl.td.algorithm import CHOOSE, MOVE, TARGET, UPDATE, Algorithm, Line, NoMemory
from tui_rl.td.environment import take_action
from tui_rl.td.learner import Learner
from tui_rl.td.policy import choose_action
from tui_rl.td.updates import update
from tui_rl.td.values import best_value


def step(learner: Learner, memory: NoMemory) -> None:
    state = learner.current.state
    action = choose_action(learner, state)
    reward, next_state, terminated = take_action(learner, state, action)
    future = 0.0 if terminated else best_value(learner, next_state)
    update(learner, state, action, target=reward + learner.settings.gamma * future)


ALGORITHM = Algorithm(
    name="q-learning",
    title="Q-learning",
    section="6.5",
    summary="learns from the best next action, whichever it takes",
    pseudocode=(
        Line(CHOOSE, "A ← choose from Q(S,·)", "action"),
        Line(MOVE, "take A; observe R and S′", "move"),
        Line(TARGET, "G ← R + γ max Q(S′,·)", "target"),
        Line(UPDATE, "Q(S,A) ← Q(S,A) + α [G - Q(S,A)]", "update"),
        Line(UPDATE, "S ← S′", "next state"),
    ),
    step=step,
    nicknames=("q",),
    series=1,
)
