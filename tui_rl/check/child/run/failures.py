"""What goes wrong while their code runs, and whether the rest of it can go on."""

from __future__ import annotations

import _thread
import re
import signal
import sys
import threading
import time
import traceback
from types import FrameType
from typing import TYPE_CHECKING, Any, NamedTuple

from ..explain import library_changes
from ..record.loops import Loop, Stuck
from .stand_ins import is_stand_in, keyboard

if TYPE_CHECKING:
    from ..record.recorder import Recorder
    from ..record.records import Run, Where
    from .sources import Sources

PACKAGE = __name__.rsplit(".", 2)[0]
IDLE_SECONDS = 3  # of processor time, with no step and no update
MOST_FAILURES = 200  # a failing line in a loop would otherwise fill the memory
BUSY_SECONDS = 25  # for one submission
WATCH_SECONDS = 0.2  # between looks at their code: soon enough, and too seldom to slow it


class Failure(NamedTuple):
    error: BaseException
    where: Where
    explanation: str  # if a library has changed
    run: Run | None  # that it ended
    classes: set[str]  # whose methods it passed through, or whose training loop it ended
    has_own_arguments: bool  # nothing that we made up or stood in for can be its cause
    earlier: Failure | None  # the first that was stepped over
    cuts: int
    steps: int

    @property
    def identity(self) -> str:
        return f"{self.where} {type(self.error).__name__}"

    @property
    def is_in_recorder(self) -> bool:
        """Steps are recorded even when nothing is traced, so a fault of ours there would recur."""
        frames = [frame for frame, _ in traceback.walk_tb(self.error.__traceback__)]
        module = frames[-1].f_globals.get("__name__", "")
        is_passed_on = module.endswith(".loops") or isinstance(self.error, TypeError)
        return f"{PACKAGE}.record." in module and not is_passed_on


class Failures:
    def __init__(self, sources: Sources, recorder: Recorder) -> None:
        self.sources, self.recorder = sources, recorder
        self.all: list[Failure] = []
        self.has_own_arguments = True
        self.last_step = float("inf")
        self._first = 0
        signal.signal(signal.SIGINT, _raise_stuck)
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def is_out_of_time(self) -> bool:
        return time.process_time() > BUSY_SECONDS or len(self.recorder.steps) > self.last_step

    def begin(self, has_own_arguments: bool) -> None:
        self.has_own_arguments, self._first = has_own_arguments, len(self.all)

    def survives(self) -> bool:
        """A script goes on past a failed plot or cell. A function does only after a cut."""
        error, frame = sys.exc_info()[1], sys._getframe(1)
        if error is None or isinstance(error, (GeneratorExit, SystemExit)):
            return False
        if frame.f_code.co_name != "<module>" and frame not in self.recorder.runs.cut_frames:
            return False
        where = self.sources.file_of(frame.f_code), frame.f_lineno
        long_loops = [loop for loop in self.recorder.loops.active if loop.is_long]
        if any(self.sources.is_inside(where, loop.where) for loop in long_loops):
            return False
        self.note(error)
        return not self.is_out_of_time

    def note(self, error: BaseException) -> None:
        sources, runs = self.sources, self.recorder.runs
        trail = [
            (frame, (sources.file_of(frame.f_code), line))
            for frame, line in traceback.walk_tb(error.__traceback__)
            if sources.file_of(frame.f_code)
        ]
        is_known = any(failure.error is error for failure in self.all)
        if not trail or is_known or len(self.all) > MOST_FAILURES:
            return
        frames = [frame for frame, _ in trail]
        where = self._line_to_show(error, trail)
        line = sources.line(where)
        scope = {**frames[-1].f_globals, **frames[-1].f_locals}
        uses_stand_in = any(is_stand_in(scope.get(name)) for name in re.findall(r"\w+", line))
        ended = [run for run in runs.all if self._has_ended(run, trail)]
        classes = {type(frame.f_locals.get("self")).__name__ for frame in frames}
        is_in_training = any(sources.is_in_step_loop(place) for _, place in trail)
        if is_in_training and runs.given and not any(map(sources.is_agent, classes)):
            latest_agent, _ = list(runs.given.values())[-1]
            classes.add(type(latest_agent).__name__)
        for run in ended:
            run.has_failed = True
        failure = Failure(
            error=error,
            where=where,
            explanation=library_changes.explain(error, line, frames),
            run=ended[-1] if ended else None,
            classes=classes,
            has_own_arguments=self.has_own_arguments and not uses_stand_in and not keyboard.asked,
            earlier=next(iter(self.all[self._first :]), None),
            cuts=runs.cuts,
            steps=len(self.recorder.steps),
        )
        self.all.append(failure)

    def _line_to_show(self, error: BaseException, trail: list[tuple[FrameType, Where]]) -> Where:
        # Where an environment refuses a step, the line that asked for it is of more use.
        environment = self.recorder.steps[-1].environment if self.recorder.steps else None
        _, where = trail[-1]
        for frame, place in trail:
            if "self" not in frame.f_locals or frame.f_locals["self"] is not environment:
                where = place
        if isinstance(error, Stuck):  # it may have been stopped on any line of the loop
            return self.sources.while_around(where)
        return where

    def _has_ended(self, run: Run, trail: list[tuple[FrameType, Where]]) -> bool:
        """Did the error pass through the loops that were training this run?"""
        if run.is_over or run.was_cut:
            return False
        for loop in run.training_loops:
            if any(self.sources.is_inside(place, loop.where) for _, place in trail):
                return True
        return False

    def _watch(self) -> None:
        """Runs in a thread, and interrupts their code when it stops making progress."""
        pause = threading.Event()  # time.sleep has been replaced by one that does not wait
        progress = -1
        since = 0.0  # the processor time of the latest progress
        loops = self.recorder.loops
        halfway: dict[Loop, int] = {}  # the rounds of the loops that have an end
        while not pause.wait(WATCH_SECONDS):
            latest = len(self.recorder.steps) + self.recorder.loops.updates
            if latest != progress or self._is_importing():
                progress, since = latest, time.process_time()
            idle = time.process_time() - since
            if idle < IDLE_SECONDS / 2:
                halfway = {loop: loop.round for loop in loops.active[:] if loop.length}
            is_getting_on = any(
                loop in halfway and halfway[loop] < loop.round for loop in loops.active[:]
            )
            is_stuck = idle > IDLE_SECONDS or self.is_out_of_time
            if is_stuck and is_getting_on and not self.is_out_of_time:  # slow, but not endless
                since = time.process_time()
                loops.stop_idle()
            elif is_stuck and self.sources.their_frames(_main_frame()):
                since = time.process_time()
                _thread.interrupt_main()

    def _is_importing(self) -> bool:
        frame = _main_frame()
        while frame and not self.sources.file_of(frame.f_code):
            if frame.f_code.co_name == "<module>":
                return True
            frame = frame.f_back
        return not frame


def _main_frame() -> FrameType | None:
    return sys._current_frames().get(threading.main_thread().ident or 0)


def _raise_stuck(*_: Any) -> None:
    raise Stuck
