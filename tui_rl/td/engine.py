"""Runs the loops: interpreted at first, and compiled once that is ready. The bits are the same.

Each algorithm's loops are compiled when they are first needed, and kept on disk.
"""

import gc
import sys
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pickle import UnpicklingError
from subprocess import DEVNULL, PIPE, Popen
from typing import Any, NamedTuple

import numpy as np

from tui_rl.slow_imports import one_at_a_time
from tui_rl.td import loop
from tui_rl.td.algorithm import Algorithm
from tui_rl.td.cache import cache_folder, clear_cache
from tui_rl.td.log import Log, empty_log
from tui_rl.td.measuring import STEPS, Measurements, measuring_loop, new_measurements
from tui_rl.td.packing import weather_of
from tui_rl.td.results import NO_RUN, Results, new_results
from tui_rl.td.run_loop import run_loop
from tui_rl.td.settings import NO_SOFTMAX, ONE_OVER_N, Settings
from tui_rl.td.storage import Storage
from tui_rl.world.grid import GridWorld
from tui_rl.world.model import World

FIRST_WAIT = "Compiling this algorithm, once for this machine…"
# The kinds of loop.
RUN, LOGGED_RUN, STUDY, SIMPLE_STUDY = "run", "logged_run", "study", "simple_study"
MEASURED_STUDY = "measured_study"


class Program(NamedTuple):
    """One kind of loop for one algorithm."""

    algorithm: Algorithm
    kind: str

    @property
    def name(self) -> str:
        return f"{self.algorithm.step.__module__.rpartition('.')[2]}_{self.kind}"


_compiled: dict[Program, loop.Loop] = {}


def to_watch(algorithm: Algorithm) -> list[Program]:
    return [Program(algorithm, RUN), Program(algorithm, LOGGED_RUN)]


def to_study(world: World, algorithm: Algorithm, settings: Settings) -> Program:
    table = world.transitions
    is_simple = (
        (table.action_counts[world.stands] == 4).all()
        and world.action_count == 4
        and len(world.stages) == 1
        and not table.deviation.any()
        and settings.temperature == NO_SOFTMAX
        and settings.alpha != ONE_OVER_N
    )
    return Program(algorithm, SIMPLE_STUDY if is_simple else STUDY)


def learn(
    algorithm: Algorithm, storage: Storage, steps: int, episodes: int, log: Log | None = None
) -> None:
    """Go on until the run has taken `steps` steps or finished `episodes` episodes."""
    program = Program(algorithm, RUN if log is None else LOGGED_RUN)
    function = _compiled.get(program) or _interpreted(program)
    # The random draws wrap around on purpose, and values may diverge.
    with np.errstate(all="ignore"):
        function(storage.learner(log), storage.parts.memory, storage.parts.scores, steps, episodes)


class Block:
    """Some runs of a study."""

    def __init__(
        self,
        program: Program,
        fresh: Storage,
        results: Results,
        measurements: Measurements | None = None,
    ) -> None:
        """`measurements` are for a MEASURED_STUDY."""
        self._program = program
        self.arguments: tuple[Any, ...]
        if program.kind == MEASURED_STUDY:
            self.arguments = _worker(fresh), fresh.block, results, measurements
        else:
            self.arguments = _worker(fresh), _worker(fresh), fresh.block, results

    def work(self, turns: int) -> bool:
        """Each worker takes that many steps. True once all the runs are done."""
        with np.errstate(all="ignore"):
            function = _compiled.get(self._program) or _interpreted(self._program)
            return function(*self.arguments, turns)


def is_compiled(program: Program) -> bool:
    return program in _compiled


def is_cached(program: Program) -> bool:
    """Has this machine compiled it before?"""
    folder = cache_folder()
    return is_compiled(program) or bool(folder and any(folder.glob(f"*/*.{program.name}-*.nbc")))


def compile_now(programs: Iterable[Program]) -> None:
    """Blocks for half a second, or for a second or two each the first time on a machine."""
    wanted = [each for each in dict.fromkeys(programs) if not is_compiled(each)]
    new = [each for each in wanted if not is_cached(each)]
    for_child = new[len(new) // 2 :] if len(new) > 1 else []  # a second core takes half of the work
    _compile_with_child(wanted, for_child)


def compile_in_background(programs: Iterable[Program]) -> None:
    """For a background thread. A first compile goes to a child, so that it holds up no frames."""
    wanted = list(dict.fromkeys(programs))
    _compile_with_child(wanted, [each for each in wanted if not is_cached(each)])


def _compile_with_child(programs: list[Program], for_child: list[Program]) -> None:
    """One child compiles all its programs into the cache, since they share most of their helpers.

    Each is loaded as soon as it is there. If the child fails, it is compiled here instead.
    """
    if not for_child or cache_folder() is None:
        for program in programs:
            _compile(program)
        return
    names = [f"{each.algorithm.step.__module__}:{each.kind}" for each in for_child]
    command = [sys.executable, "-P", "-m", "tui_rl.td.precompile", *names]
    with Popen(command, stdin=DEVNULL, stdout=PIPE, stderr=DEVNULL) as child:
        assert child.stdout
        for program in programs:
            if program not in for_child:
                _compile(program)
        for program in for_child:
            child.stdout.readline()
            _compile(program)


def _compile(program: Program) -> None:
    with one_at_a_time:
        if is_compiled(program):
            return
        # numba makes many objects that all stay, so collecting would only cost time and frames.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            _compiled[program] = _load_or_compile(program)
        except (EOFError, UnpicklingError):  # a cache file is empty or cut short, as after a crash
            clear_cache()
            _compiled[program] = _load_or_compile(program)
        finally:
            if was_collecting:
                gc.enable()


def _load_or_compile(program: Program) -> loop.Loop:
    compiler = import_module("tui_rl.td.compiled")
    return compiler.compiled(_source(program), program.name, _sample_arguments(program))


def _source(program: Program) -> loop.Loop:
    if program.kind in (RUN, LOGGED_RUN):
        return run_loop(program.algorithm)
    if program.kind == MEASURED_STUDY:
        return measuring_loop(program.algorithm)
    return loop.study_loop(program.algorithm, is_simple=program.kind == SIMPLE_STUDY)


_interpreted = cache(_source)


def _sample_arguments(program: Program) -> tuple[Any, ...]:
    """numba compiles for the types of these."""
    world = GridWorld("", ("S.", ".G"), max_steps=2)
    storage = Storage.new(world, program.algorithm, Settings(), 0)
    if program.kind in (RUN, LOGGED_RUN):
        log = empty_log(0, 0, weather_of(world)) if program.kind == LOGGED_RUN else None
        return storage.learner(log), storage.parts.memory, storage.parts.scores, 0, 0
    results = new_results(range(1), 1, storage.parts.q.shape)
    measurements = new_measurements(1, STEPS, False, np.array([1]), (0, 0), np.zeros((1, 4)))
    return *Block(program, storage.frozen(), results, measurements).arguments, 0


def _worker(fresh: Storage) -> loop.Worker:
    storage = fresh.thawed()
    return loop.Worker(storage.learner(), storage.parts.memory, storage.block, np.array([NO_RUN]))
