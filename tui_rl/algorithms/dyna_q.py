"""Dyna-Q (Sutton & Barto, section 8.2).

Each real step makes a Q-learning update, and is remembered in a model. Planning then makes the same
kind of update from remembered steps. With no planning this is Q-learning.
"""

from tui_rl.arrays import Array
from tui_rl.td.algorithm import CHOOSE, MOVE, PLAN, UPDATE, Algorithm, Line
from tui_rl.td.environment import take_action
from tui_rl.td.learner import Learner
from tui_rl.td.memory.model import (
    Model,
    new_model,
    predict,
    random_tried_action,
    random_visited_state,
    remember,
)
from tui_rl.td.policy import choose_action
from tui_rl.td.updates import planning_update, update
from tui_rl.td.values import best_value


def new_memory(q: Array, max_steps: int) -> Model:
    return new_model(q)


def step(learner: Learner, model: Model) -> None:
    state = learner.current.state
    action = choose_action(learner, state)
    reward, next_state, terminated = take_action(learner, state, action)
    future = 0.0 if terminated else best_value(learner, next_state)
    update(learner, state, action, target=reward + learner.settings.gamma * future)
    remember(learner, model, state, action, reward, next_state, terminated)
    for _ in range(int(learner.settings.planning)):
        plan(learner, model)


def plan(learner: Learner, model: Model) -> None:
    state = random_visited_state(learner, model)
    action = random_tried_action(learner, model, state)
    reward, next_state, terminated = predict(learner, model, state, action)
    future = 0.0 if terminated else best_value(learner, next_state)
    planning_update(learner, state, action, target=reward + learner.settings.gamma * future)


ALGORITHM = Algorithm(
    name="dyna-q",
    title="Dyna-Q",
    section="8.2",
    summary="also learns from remembered steps, drawn at random",
    pseudocode=(
        Line(CHOOSE, "A ← choose from Q(S,·)", "action"),
        Line(MOVE, "take A; observe R and S′", "move"),
        Line(UPDATE, "Q(S,A) += α [R + γ max Q(S′,·) - Q]", "update"),
        Line(UPDATE, "Model(S,A) ← R, S′", "model"),
        Line(PLAN, "repeat: s, a ← a pair tried before", "planning"),
        Line(PLAN, "  Q(s,a) += α [r + γ max Q(s′,·) - Q]", "planning update"),
    ),
    step=step,
    new_memory=new_memory,
    settings=("planning",),
    nicknames=("dyna",),
)
