"""Makes their random numbers repeat from one check to the next."""

import random
from typing import Any

import numpy as np

_entropy = random.Random()


def take_over() -> None:
    """Generators that would seed themselves from the system get a fixed sequence instead."""
    seed = random.Random.seed

    def reseed(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, _entropy.getrandbits(64) if a is None else a, version)

    random.Random.seed = reseed  # type: ignore[method-assign]
    vars(random).update(seed=random.seed.__self__.seed)  # type: ignore[attr-defined]
    vars(np.random.bit_generator).update(randbits=_entropy.getrandbits)
    restart(0)


def restart(run: int) -> None:
    """So that a run's luck does not depend on how long the runs before it were recorded."""
    _entropy.seed(run)
    random.seed()
    np.random.seed(run)
