"""Hands the step loop to numba. Importing this takes about a second: go through engine.py."""

import inspect
from collections.abc import Callable
from typing import Any

import numba
from numba.extending import register_jitable

from tui_rl.td import log, loop, luck, policy, rules, scores, state, window
from tui_rl.td.cache import cache_folder
from tui_rl.world.dynamics import Dynamics

# The loop allocates nothing, so it can do without reference counts. No fastmath: the bits matter.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_inline: Callable[[Callable[..., Any]], Callable[..., Any]] = register_jitable(
    forceinline=True, **_OPTIONS
)

for module in (log, loop, luck, policy, rules, scores, state, window):
    for _, function in inspect.getmembers(module, inspect.isfunction):
        if function.__module__ == module.__name__:
            _inline(function)


def _compile(function: Callable[..., Any]) -> Callable[..., Any]:
    folder = cache_folder()
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        return numba.njit(function, nogil=True, cache=folder is not None, **_OPTIONS)
    finally:
        numba.config.CACHE_DIR = theirs


@_compile
def learn_batch(world: Dynamics, batch: state.Batch, episodes: int, turns: int) -> bool:
    """Every branch here and in `_by_rule` makes the same call. Under each, the compiler knows the
    tables' width, the weather and the rule, so it builds a loop without those tests."""
    assert batch.q.shape[2] == batch.visits.shape[2] == world.landing.shape[2] == 4
    if len(world.thresholds) == 0:
        return _by_rule(world, batch, episodes, turns)
    return _by_rule(world, batch, episodes, turns)


@_inline
def _by_rule(world: Dynamics, batch: state.Batch, episodes: int, turns: int) -> bool:
    if batch.agent.rule == rules.SARSA:
        return loop.learn_batch(world, batch, episodes, turns)
    if batch.agent.rule == rules.Q_LEARNING:
        return loop.learn_batch(world, batch, episodes, turns)
    if batch.agent.rule == rules.EXPECTED_SARSA:
        return loop.learn_batch(world, batch, episodes, turns)
    return loop.learn_batch(world, batch, episodes, turns)


learn = _compile(loop.learn)
