"""Hands the step loop to numba. Importing this takes about a second: go through engine.py."""

import inspect
from collections.abc import Callable
from typing import Any

import numba
from numba.extending import register_jitable

from tui_rl.td import log, loop, luck, policy, rules, scores, state, window
from tui_rl.td.cache import cache_folder

# The loop allocates nothing, so it can do without reference counts. No fastmath: the bits matter.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}

for module in (log, loop, luck, policy, rules, scores, state, window):
    for _, function in inspect.getmembers(module, inspect.isfunction):
        if function.__module__ == module.__name__:
            register_jitable(forceinline=True, **_OPTIONS)(function)


def _compile(function: Callable[..., Any]) -> Callable[..., Any]:
    folder = cache_folder()
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        return numba.njit(function, nogil=True, cache=folder is not None, **_OPTIONS)
    finally:
        numba.config.CACHE_DIR = theirs


learn = _compile(loop.learn)
learn_batch = _compile(loop.learn_batch)
