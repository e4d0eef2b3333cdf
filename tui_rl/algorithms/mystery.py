"""Q-learning with a planted mistake, for the lesson in which the learner hunts it.

The mistake is a common one. The loop starts the next episode before it makes the last update of
this one:

    next_state, reward, terminated = env.step(action)
    if terminated:
        next_state = env.reset()
    Q[state, action] += alpha * (reward + gamma * max(Q[next_state]) - Q[state, action])

So an episode's last target adds the best value at the start, where the textbook adds nothing.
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
    if terminated:
        next_state = learner.current.start  # the mistake
    future = best_value(learner, next_state)
    update(learner, state, action, target=reward + learner.settings.gamma * future)


FAULTY_ALGORITHM = Algorithm(
    name="mystery",
    title="Mystery agent",
    section="6.5",
    summary="is meant to be Q-learning, but has a bug",
    # It is true of the code, but leaves the learner to find out which value is added.
    pseudocode=(
        Line(CHOOSE, "A ← choose from Q(S,·)", "action"),
        Line(MOVE, "take A; observe R and S′", "move"),
        Line(TARGET, "G ← R + γ × some value", "target"),
        Line(UPDATE, "Q(S,A) ← Q(S,A) + α [G - Q(S,A)]", "update"),
        Line(UPDATE, "S ← S′", "next state"),
    ),
    step=step,
    series=5,
)
