"""SciPy and numba load in the background, so that the first frame waits for neither."""

from functools import cache
from importlib import import_module
from threading import RLock
from typing import Any

# Two threads that import one web of modules at once can each meet the other's half-made ones.
one_at_a_time = RLock()


@cache
def sparse() -> Any:
    """`scipy.sparse`, with `csgraph` and `linalg`."""
    with one_at_a_time:
        import_module("scipy.sparse.csgraph")
        import_module("scipy.sparse.linalg")
        return import_module("scipy.sparse")
