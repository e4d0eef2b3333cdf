"""A model of the world: what followed each pair the last time (Sutton & Barto, section 8.2)."""

from typing import Any, NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.td.learner import Learner
from tui_rl.td.log import note_bonus, note_rewards
from tui_rl.td.memory.buffer import Buffer, new_buffer
from tui_rl.td.policy import action_count
from tui_rl.td.randomness import random_index
from tui_rl.td.records import Index, Record


class Prediction(Record):
    reward: float
    last_tried: int  # the step, or 0 if it never was
    next_state: Index
    terminated: bool


class Visited(Record):
    state: Index


class Model(NamedTuple):
    predictions: Array  # Prediction, [state, action]
    visited: Buffer  # Visited: the states in which an action has been taken
    tried: Array  # [state, k]: the actions that have been taken there
    tried_counts: Array  # [state]


def new_model(q: Array) -> Model:
    predictions = Prediction.array(*q.shape)
    # An action that was never tried is predicted to stay in place, for no reward.
    predictions["next_state"] = np.arange(len(q))[:, None]
    return Model(
        predictions=predictions,
        visited=new_buffer(Visited, len(q)),
        tried=np.zeros(q.shape, np.uint8),
        tried_counts=np.zeros(len(q), np.uint8),
    )


def remember(
    learner: Learner,
    model: Model,
    state: int,
    action: int,
    reward: float,
    next_state: int,
    terminated: bool,
) -> None:
    """Model(S,A) ← R, S′"""
    prediction = model.predictions[state, action]
    if prediction.last_tried == 0:
        if model.tried_counts[state] == 0:
            model.visited.items[model.visited.span.end].state = state
            model.visited.span.end += 1
        model.tried[state, model.tried_counts[state]] = action
        model.tried_counts[state] += 1
    prediction.reward = reward
    prediction.next_state = next_state
    prediction.terminated = terminated
    prediction.last_tried = learner.current.step


def predict(learner: Learner, model: Model, state: int, action: int) -> tuple[float, int, bool]:
    """R, S′ ← Model(S,A), and whether S′ is terminal."""
    prediction = model.predictions[state, action]
    note_rewards(learner.log, prediction.reward, 1, learner.settings.gamma)
    return prediction.reward, prediction.next_state, prediction.terminated


def random_visited_state(learner: Learner, model: Model) -> int:
    return model.visited.items[random_index(learner, model.visited.span.end)].state


def random_tried_action(learner: Learner, model: Model, state: int) -> int:
    return model.tried[state, random_index(learner, int(model.tried_counts[state]))]


def random_action(learner: Learner, state: int) -> int:
    return random_index(learner, int(action_count(learner, state)))


def bonus_after(kappa: float, waited: Any) -> Any:
    """κ √τ, for one τ or for an array of them."""
    return kappa * np.sqrt(waited)


def exploration_bonus(learner: Learner, model: Model, state: int, action: int) -> float:
    """κ √τ, where τ is the number of steps since the pair was tried."""
    waited = learner.current.step - model.predictions[state, action].last_tried
    bonus = bonus_after(learner.settings.kappa, waited)
    note_bonus(learner.log, bonus)
    return bonus
