"""Questions that screens and reports ask about a table of values."""

import numpy as np

from tui_rl.arrays import Array
from tui_rl.td.rows import softmax_weight
from tui_rl.td.settings import NO_SOFTMAX, RANDOM, Settings
from tui_rl.world.model import World

# A reward is at most a million, and so is an episode's length, so no true value is near this.
DIVERGED = 1e15


def greedy_actions(values: Array) -> list[int]:
    """Returns the actions that tie for the best of a state's values. All do, if that is NaN."""
    numbers = values.tolist()
    best = max(numbers)
    return [action for action, value in enumerate(numbers) if not value < best]


def action_chances(values: Array, settings: Settings, epsilon: float) -> Array:
    """π(·|S), from the values of S's actions."""
    if settings.temperature != NO_SOFTMAX:
        numbers = values.tolist()
        weights = [softmax_weight(value, max(numbers), settings.temperature) for value in numbers]
        return np.array(weights) / sum(weights)
    greedy = greedy_actions(values)
    if settings.ties != RANDOM:
        greedy = greedy[:1]
    chances = np.full(len(values), epsilon / len(values))
    chances[greedy] += (1 - epsilon) / len(greedy)
    return chances


def has_diverged(world: World, q: Array) -> Array:
    """Answers for one table [state, action], or for each table of [run, state, action]."""
    is_sound = (np.abs(q) < DIVERGED) | ~world.transitions.available
    return np.asarray(~is_sound.all(axis=(-2, -1)))
