"""Runs the loop: interpreted at first, and compiled once that is ready. The bits are the same."""

import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pickle import UnpicklingError
from typing import Any

import numpy as np

from tui_rl.slow_imports import one_at_a_time
from tui_rl.td import loop
from tui_rl.td.agent import Agent
from tui_rl.td.cache import cache_folder, clear_cache
from tui_rl.td.learners import new_batch, new_learner
from tui_rl.td.log import Log, empty_log
from tui_rl.td.rules import SARSA
from tui_rl.td.state import Batch, Learner
from tui_rl.world.catalogue import built_in
from tui_rl.world.dynamics import Dynamics, dynamics

FIRST_WAIT = "Compiling the step loop, once for this machine…"
_ready: dict[str, Callable[..., Any]] = {}


def is_compiled(name: str = "learn") -> bool:
    return name in _ready


def stride() -> int:
    """How many steps take about a millisecond."""
    return 65_536 if is_compiled() else 8


def learn(world: Dynamics, learner: Learner, steps: int, episodes: int, log: Log | None) -> None:
    with np.errstate(over="ignore"):  # the random draws wrap around on purpose
        _ready.get("learn", loop.learn)(world, learner, steps, episodes, log)


def learn_batch(world: Dynamics, batch: Batch, episodes: int, turns: int) -> bool:
    compile_now("learn_batch")
    return _ready["learn_batch"](world, batch, episodes, turns)


def compile_now(name: str = "learn") -> None:
    """Blocks for about a second, or for several the first time on a machine."""
    with one_at_a_time:
        if not is_compiled(name):
            _ready[name] = _compiled(name)


def _compiled(name: str) -> Callable[..., Any]:
    try:
        return _load_or_compile(name)
    except (EOFError, UnpicklingError):  # a cache file is empty or cut short, as after a crash
        clear_cache()
        return _load_or_compile(name)


def _load_or_compile(name: str) -> Callable[..., Any]:
    function = getattr(import_module("tui_rl.td.compiled"), name)
    world = built_in("tiny")
    agent = Agent.at_home(SARSA, world)
    samples: dict[str, list[tuple[Any, ...]]] = {
        "learn": [(new_learner(world, agent, 0), 0, 0, log) for log in (None, empty_log(0, 0))],
        "learn_batch": [(new_batch(world, agent, [0], 1), 0, 1)],
    }
    for arguments in samples[name]:
        with suppress(OSError):  # a full disk: the loop is compiled, and only its cache is lost
            function(dynamics(world), *arguments)
    return function


def is_cached(name: str) -> bool:
    """Has this machine compiled it before?"""
    folder = cache_folder()
    return is_compiled(name) or bool(folder and any(folder.glob(f"*/*.{name}-*.nbc")))


def compile_aside(name: str = "learn") -> None:
    """For a background thread. A first compile goes to a child, so that it holds up no frames."""
    if cache_folder() and not is_cached(name):
        code = f"from tui_rl.td.engine import compile_now; compile_now({name!r})"
        quiet = subprocess.DEVNULL
        subprocess.run([sys.executable, "-P", "-c", code], stdin=quiet, stdout=quiet, stderr=quiet)
    compile_now(name)


def prepare_for(steps: int) -> None:
    """Wait for the compiled loop, unless the interpreter would be done sooner."""
    if steps > 5_000:
        compile_now()
