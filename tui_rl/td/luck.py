"""Randomness addressed by step number, so that any step can be replayed.

Each step gets one 64-bit draw of SplitMix64 (Steele, Lea and Flood, 2014). Separate bits of it
decide the weather, whether to explore, and which action to pick.
"""

from typing import Any

import numpy as np

DIE_FACES = 12  # splits evenly among 1, 2, 3 or 4 actions
_UNIT = 2.0**-24


def draw(key: Any, number: Any) -> Any:
    """Draw `number` of the stream `key`."""
    bits = np.uint64(key) + np.uint64(number) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def weather_roll(luck: np.uint64) -> float:
    """Uniform in [0, 1)."""
    return np.int64(luck >> np.uint64(40)) * _UNIT


def explore_roll(luck: np.uint64) -> float:
    """Uniform in [0, 1)."""
    return np.int64((luck >> np.uint64(16)) & np.uint64(0xFFFFFF)) * _UNIT


def die_roll(luck: np.uint64) -> int:
    """A whole number below DIE_FACES."""
    return int(np.int64(luck & np.uint64(0xFFFF))) * DIE_FACES >> 16
