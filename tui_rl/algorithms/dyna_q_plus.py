"""Dyna-Q+ (Sutton & Barto, section 8.3).

This is Dyna-Q with two changes to planning, which keep it looking for changes in the world. A pair
that has not been tried for τ steps gets a bonus of κ√τ. And actions that were never tried are
planned with too, as if they stayed in place for no reward.
"""

from tui_rl.arrays import Array
from tui_rl.td.algorithm import CHOOSE, MOVE, PLAN, UPDATE, Algorithm, Line
from tui_rl.td.environment import take_action
from tui_rl.td.learner import Learner
from tui_rl.td.memory.model import (
    Model,
    exploration_bonus,
    new_model,
    predict,
    random_action,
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
    action = random_action(learner, state)
    reward, next_state, terminated = predict(learner, model, state, action)
    bonus = exploration_bonus(learner, model, state, action)
    future = 0.0 if terminated else best_value(learner, next_state)
    planning_update(learner, state, action, target=reward + bonus + learner.settings.gamma * future)


ALGORITHM = Algorithm(
    name="dyna-q-plus",
    title="Dyna-Q+",
    section="8.3",
    summary="Dyna-Q with a bonus for long-untried actions",
    pseudocode=(
        Line(CHOOSE, "A ← choose from Q(S,·)", "action"),
        Line(MOVE, "take A; observe R and S′", "move"),
        Line(UPDATE, "Q(S,A) += α [R + γ max Q(S′,·) - Q]", "update"),
        Line(UPDATE, "Model(S,A) ← R, S′", "model"),
        Line(PLAN, "repeat: s ← visited; a ← any action", "planning"),
        Line(PLAN, "  the same update, with R = r + κ√τ", "planning update"),
    ),
    step=step,
    new_memory=new_memory,
    settings=("planning", "kappa"),
    nicknames=("dyna-plus",),
    series=5,
)
