"""Hands the loops to numba. Importing this is slow: go through engine.py."""

import inspect
from contextlib import suppress
from functools import cache
from types import FunctionType
from typing import Any

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import register_jitable

from tui_rl.td.cache import cache_folder
from tui_rl.td.loop import Loop

# The loops allocate nothing, so they can do without reference counts. No fastmath: the bits matter.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(loop: Loop, name: str, sample_arguments: tuple[Any, ...]) -> Loop:
    """Compiles `loop`. In the cache, `name` tells it from other loops with the same source."""
    _include_helpers(loop)
    loop.__qualname__ = name
    config = numba.config
    folder = cache_folder()
    # The user's own program may use numba too, so its configuration is put back afterwards.
    previous_config = config.CACHE_DIR, config.LOOP_VECTORIZE
    config.CACHE_DIR = str(folder)
    # Our inner loops are too short to gain from vector instructions, which are slow to compile.
    config.LOOP_VECTORIZE = False
    try:
        function = numba.njit(loop, nogil=True, cache=folder is not None, **_OPTIONS)
        with suppress(OSError):  # a full disk: the loop is compiled, and only its cache is lost
            function(*sample_arguments)
        return function
    finally:
        config.CACHE_DIR, config.LOOP_VECTORIZE = previous_config


def _include_helpers(function: Loop) -> None:
    """Let compiled code call every function of ours that `function` names, and so on down."""
    variables = inspect.getclosurevars(function)
    for value in (*variables.globals.values(), *variables.nonlocals.values()):
        if isinstance(value, FunctionType):
            _include(value)


@cache
def _include(helper: Loop) -> None:
    register_jitable(forceinline=True, pipeline_class=_HelperCompiler, **_OPTIONS)(helper)
    _include_helpers(helper)


class _HelperCompiler(Compiler):  # type: ignore[misc]
    """Takes a helper only as far as it must go to be inlined into a loop."""

    def define_pipelines(self) -> Any:
        name = self.state.func_id.func_qualname
        self.state.library = _InlineOnlyLibrary(self.state.targetctx.codegen(), name)
        return super().define_pipelines()


class _InlineOnlyLibrary(JITCodeLibrary):  # type: ignore[misc]
    """numba would optimise each helper with all that it calls, and make machine code for it.

    Nothing runs that code, and making it takes over a third of the time. The method below has a
    private name. If numba stops calling it, compiling is slower and nothing else changes.
    """

    def _optimize_final_module(self) -> None:
        for function in self.get_defined_functions():
            if function.linkage.name == "external":
                function.linkage = "available_externally"  # LLVM may inline it, but not emit it
