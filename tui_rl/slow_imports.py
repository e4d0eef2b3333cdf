"""SciPy and numba load in the background, so that the first frame waits for neither."""

from functools import cache
from importlib import import_module
from threading import RLock
from typing import Any

# Two threads that import the same modules at once can each see the other's half-imported ones.
one_at_a_time = RLock()


@cache
def load(name: str) -> Any:
    with one_at_a_time:
        return import_module(name)


def sparse() -> Any:
    """`scipy.sparse`, with `csgraph` and `linalg`."""
    load("scipy.sparse.csgraph")
    load("scipy.sparse.linalg")
    return load("scipy.sparse")
