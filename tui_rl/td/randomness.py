"""Randomness addressed by step number, so that any step can be replayed.

Each step gets one 64-bit draw of SplitMix64 (Steele, Lea and Flood, 2014). Separate bits of it
decide the world's outcome, whether to explore, and which action to pick. Anything else that is
random has draws of its own, so that it cannot disturb those.
"""

import math
from typing import Any

import numpy as np

from tui_rl.td.learner import Learner

# A step's draw is cut into three rolls:
#
#     bits 40 to 63   the world's outcome, a whole number below ROLLS
#     bits 16 to 39   whether to explore, also below ROLLS
#     bits 0 to 15    which action to pick, below PICK_ROLLS
ROLLS = 2**24
PICK_BITS = 16
PICK_ROLLS = 2**PICK_BITS
OUTCOME_SHIFT = np.uint64(40)
EXPLORE_SHIFT = np.uint64(PICK_BITS)
EXPLORE_MASK = np.uint64(ROLLS - 1)
PICK_MASK = np.uint64(PICK_ROLLS - 1)


def draw(key: Any, number: Any) -> Any:
    """Returns draw `number` of the stream `key`. The constants are those of SplitMix64."""
    bits = np.uint64(key) + np.uint64(number) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def random_index(learner: Learner, count: int) -> int:
    """Gives an algorithm a whole number below `count`, each with the same chance."""
    current = learner.current
    current.own_draws += 1
    bits = draw(current.draw, current.own_draws) >> np.uint64(32)
    return (int(np.int64(bits)) * count) >> 32


def standard_normal(step_draw: int) -> float:
    """Uses the Box-Muller transform on draw 0 of the stream that `random_index` begins at 1."""
    bits = draw(step_draw, 0)
    radius = (np.int64(bits >> np.uint64(32)) + 1) / 2**32
    angle = np.int64(bits & np.uint64(0xFFFFFFFF)) / 2**32
    return math.sqrt(-2 * math.log(radius)) * math.cos(2 * math.pi * angle)
