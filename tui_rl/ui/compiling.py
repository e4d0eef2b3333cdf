"""Compiles the loops of each algorithm that is shown, on a thread of its own."""

import gc
import threading
from collections.abc import Callable, Iterable
from functools import partial
from queue import SimpleQueue

from tui_rl import slow_imports
from tui_rl.td import engine
from tui_rl.td.algorithm import Algorithm


class BackgroundCompiler:
    """Requests wait until `start`, so that nothing heavy is loaded before the first frame."""

    def __init__(self) -> None:
        self._requested: set[Algorithm] = set()
        self._waiting: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self.is_busy = False

    def request(self, algorithms: Iterable[Algorithm]) -> None:
        """This is cheap enough to call on every draw."""
        new = [algorithm for algorithm in algorithms if algorithm not in self._requested]
        if new:
            # They share most of their helpers, so compiling them together takes half the time.
            self._requested.update(new)
            programs = [program for algorithm in new for program in engine.to_watch(algorithm)]
            self._waiting.put(partial(engine.compile_in_background, programs))

    def start(self, on_progress: Callable[[], None]) -> None:
        """`on_progress` is called from the other thread."""
        self._waiting.put(slow_imports.sparse)
        self.is_busy = True
        threading.Thread(target=self._work, args=(on_progress,), daemon=True).start()

    def _work(self, on_progress: Callable[[], None]) -> None:
        while True:
            load = self._waiting.get()
            self.is_busy = True
            _without_collecting(load)
            self.is_busy = not self._waiting.empty()
            on_progress()


def is_ready(algorithm: Algorithm) -> bool:
    return all(map(engine.is_compiled, engine.to_watch(algorithm)))


def _without_collecting(load: Callable[[], object]) -> None:
    """A full collection among numba's objects would stall several frames, so they are frozen."""
    gc.disable()
    try:
        load()
    finally:
        # A study that is compiling holds this lock, and restores the collector's state as it ends.
        with slow_imports.one_at_a_time:
            gc.freeze()
            gc.enable()
