"""Double Q-learning (Sutton & Barto, section 6.7).

    Q₁(S,A) ← Q₁(S,A) + α [R + γ Q₂(S′, argmax Q₁(S′,·)) - Q₁(S,A)]

Half of the time the two tables swap roles. One chooses the action and the other values it, so a
value that is high only by chance is not also believed. The policy reads their mean.
"""

from tui_rl.arrays import Array
from tui_rl.td.algorithm import CHOOSE, MOVE, TARGET, UPDATE, Algorithm, Line
from tui_rl.td.environment import take_action
from tui_rl.td.learner import Learner
from tui_rl.td.memory.two_tables import (
    TwoTables,
    best_action_in,
    new_two_tables,
    update_in,
    value_in,
)
from tui_rl.td.policy import choose_action
from tui_rl.td.randomness import random_index


def new_memory(q: Array, max_steps: int) -> TwoTables:
    return new_two_tables(q)


def step(learner: Learner, tables: TwoTables) -> None:
    state = learner.current.state
    action = choose_action(learner, state)
    reward, next_state, terminated = take_action(learner, state, action)
    chooser = random_index(learner, 2)
    valuer = 1 - chooser
    future = 0.0
    if not terminated:
        best_action = best_action_in(learner, tables, chooser, next_state)
        future = value_in(learner, tables, valuer, next_state, best_action)
    target = reward + learner.settings.gamma * future
    update_in(learner, tables, chooser, state, action, target)


ALGORITHM = Algorithm(
    name="double-q-learning",
    title="Double Q-learning",
    section="6.7",
    summary="one table chooses the action, another values it",
    pseudocode=(
        Line(CHOOSE, "A ← choose from (Q₁ + Q₂) / 2", "action"),
        Line(MOVE, "take A; observe R and S′", "move"),
        Line(TARGET, "a coin picks Qᵢ; Qⱼ is the other", "tables"),
        Line(TARGET, "G ← R + γ Qⱼ(S′, argmax Qᵢ(S′,·))", "target"),
        Line(UPDATE, "Qᵢ(S,A) += α [G - Qᵢ(S,A)]", "update"),
        Line(UPDATE, "S ← S′", "next state"),
    ),
    step=step,
    new_memory=new_memory,
    nicknames=("double-q", "double"),
)
