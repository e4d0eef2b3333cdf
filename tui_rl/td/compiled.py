"""Hands the loops to numba. Importing this is slow: go through engine.py."""

import inspect
from contextlib import suppress
from functools import cache
from types import FunctionType
from typing import Any

import numba
from numba.extending import register_jitable

from tui_rl.td.cache import cache_folder
from tui_rl.td.loop import Loop

# The loops allocate nothing, so they can do without reference counts. No fastmath: the bits matter.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(loop: Loop, name: str, sample_arguments: tuple[Any, ...]) -> Loop:
    """`name` tells it, in the cache, from the other loops that are made from the same source."""
    _include_helpers(loop)
    loop.__qualname__ = name
    config, folder = numba.config, cache_folder()
    theirs = config.CACHE_DIR, config.LOOP_VECTORIZE
    # Our inner loops are too short to gain from vector instructions, which are slow to compile.
    config.CACHE_DIR, config.LOOP_VECTORIZE = str(folder), False
    try:
        function = numba.njit(loop, nogil=True, cache=folder is not None, **_OPTIONS)
        with suppress(OSError):  # a full disk: the loop is compiled, and only its cache is lost
            function(*sample_arguments)
        return function
    finally:
        config.CACHE_DIR, config.LOOP_VECTORIZE = theirs


def _include_helpers(function: Loop) -> None:
    """Let compiled code call every function of ours that `function` names, and so on down."""
    variables = inspect.getclosurevars(function)
    for value in (*variables.globals.values(), *variables.nonlocals.values()):
        if isinstance(value, FunctionType):
            _include(value)


@cache
def _include(helper: Loop) -> None:
    register_jitable(forceinline=True, **_OPTIONS)(helper)
    _include_helpers(helper)
