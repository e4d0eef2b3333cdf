"""The ε-greedy policy (Sutton & Barto, section 5.4)."""

import numpy as np

from tui_rl.td.luck import DIE_FACES, die_roll, explore_roll
from tui_rl.td.state import Settings
from tui_rl.world.dynamics import Array
from tui_rl.world.model import ACTIONS

# A set of actions is four bits: bit a stands for action a.
ALL_ACTIONS = 0b1111
MEMBERS = tuple(tuple(a for a in ACTIONS if bits >> a & 1) or (0,) for bits in range(16))
# [set, die]: picking from a table spares the processor a branch that it cannot predict.
_PICK = np.array(
    [[members[die * len(members) // DIE_FACES] for die in range(DIE_FACES)] for members in MEMBERS],
    np.uint32,
)


def larger(one: float, other: float) -> float:
    return one if one > other else other


def best_value(values: Array) -> float:
    """max Q(S,·)"""
    return larger(larger(values[0], values[1]), larger(values[2], values[3]))


def greedy_set(values: Array) -> int:
    """The actions that tie for the best value."""
    best = best_value(values)
    up, down, left, right = values[0], values[1], values[2], values[3]
    return (up >= best) + 2 * (down >= best) + 4 * (left >= best) + 8 * (right >= best)


def explores(agent: Settings, luck: np.uint64) -> bool:
    return explore_roll(luck) < agent.epsilon


def choose(agent: Settings, values: Array, luck: np.uint64) -> int:
    """With chance ε any action, and otherwise a greedy one."""
    greedy = greedy_set(values)
    if not agent.random_ties:
        greedy &= -greedy  # keeps the lowest bit
    return _PICK[greedy | ALL_ACTIONS * explores(agent, luck), die_roll(luck)]


def expected_value(values: Array, epsilon: float) -> float:
    """Σ π(a|S) Q(S,a). However ties are broken, it is (1-ε) × the best + ε × the mean."""
    best = best_value(values)
    mean = ((values[0] + values[1]) + (values[2] + values[3])) * 0.25
    return best + epsilon * (mean - best)


def probabilities(values: Array, epsilon: float, random_ties: bool) -> Array:
    """π(·|S)"""
    greedy = list(MEMBERS[greedy_set(values)][: None if random_ties else 1])
    chances = np.full(len(ACTIONS), epsilon / len(ACTIONS))
    chances[greedy] += (1 - epsilon) / len(greedy)
    return chances
