"""The hooks that their rewritten code calls: cutting loops short, and surviving failures."""

import _thread
import ast
import signal
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from types import FrameType
from typing import Any

from tui_rl.check.child.confinement import is_from_surroundings
from tui_rl.check.child.recorder import Enough, Recorder
from tui_rl.check.trace import Problem

IDLE_SECONDS = 3  # of processor time, with no step taken
BUSY_SECONDS = 25  # for one submission
SHORT_LOOP = 8  # lists of agents and of settings are shorter than this; repetitions are longer


class Stuck(BaseException):
    pass


class Guard:
    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.defined, self.wrote = recorder.defined, recorder.wrote
        self.problems: list[Problem] = []  # in order, whoever they belong to
        self.crashes: dict[str, Problem] = {}  # by the name of the class
        self.trusted = True  # is it running with their own arguments?
        self._clean = True  # nothing has been stepped over that could explain a failure
        self._failures = 0
        self._blocked: BaseException | None = None  # the last failure due to the surroundings
        signal.signal(signal.SIGINT, self._interrupt)
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def out_of_time(self) -> bool:
        return time.process_time() > BUSY_SECONDS

    def begin(self, trusted: bool) -> None:
        self.trusted, self._clean = trusted, True

    def loop(self, items: Iterable[Any]) -> Iterator[Any]:
        """Ends early once a round of it has nothing left to show."""
        recorder = self.recorder
        short = hasattr(items, "__len__") and len(items) <= SHORT_LOOP  # type: ignore[arg-type]
        for count, item in enumerate(items):
            failures, steps = self._failures, recorder.steps
            yield item
            idle = self._failures > failures and recorder.steps == steps
            if idle and not short and (hasattr(items, "__len__") or count >= SHORT_LOOP):
                return

    def survives(self) -> bool:
        error = sys.exception()
        assert error
        self.note(error, sys._getframe(1))
        return not self.out_of_time and not isinstance(error, GeneratorExit | SystemExit)

    def note(self, error: BaseException, caught_in: FrameType | None = None) -> None:
        """Blame an agent only for a failure in its own code, or in the loop that steps it."""
        self._failures += 1
        recorder, session = self.recorder, self.recorder.current
        if isinstance(error, Enough | SystemExit | GeneratorExit) or hasattr(error, "noted"):
            return
        vars(error)["noted"] = True
        trail = recorder.sources.passed_through(error)
        theirs = [
            (frame, at)
            for frame, at in trail
            if not isinstance(frame.f_locals.get("self"), tuple(recorder.environments))
        ]
        if is_from_surroundings(error):
            self._blocked = error
        # A statement that was blocked, and then stepped over, leaves its names undefined.
        is_blocked = error is self._blocked or isinstance(error, NameError)
        problem = (
            _describe_block(self._blocked) if self._blocked and is_blocked else _describe(error)
        )
        problem = problem._replace(where=(theirs or trail)[-1][1] if trail else None)
        if isinstance(error, Stuck):  # it may have been stopped anywhere inside the loop
            for _, at in reversed(trail):
                if lines := recorder.sources.loop_round(at, (ast.While,)):
                    problem = problem._replace(where=at._replace(line=lines.start))
                    break
        self.problems += [problem] if len(self.problems) < 50 else []
        frames = [frame for frame, _ in trail] + list(recorder.their_frames(caught_in))
        in_agent = any(frame.f_locals.get("self") is recorder.agent is not None for frame in frames)
        # With arguments that we made up, only these failures are surely not due to them.
        is_certain = self.trusted or isinstance(
            error, NameError | ImportError | ZeroDivisionError | Stuck | NotImplementedError
        )
        if session and not session.over and session.trace.steps:
            last = session.trace.steps[-1]
            loop = recorder.sources.loop_round(last.where) if last.where else range(0)
            in_loop = any(frame is session.frame and at.line in loop for frame, at in trail)
            learning = in_agent and any(frame is session.frame for frame in frames)
            if in_loop or learning or isinstance(error, Stuck | MemoryError):
                session.trace.problem = problem
                recorder.finish(session)
            elif any(frame is session.frame for frame in frames):
                session.trace.planned = None  # if it stops early now, that may be our doing
        elif recorder.agent is not None and not session and is_certain and self._clean:
            code = trail[-1][0].f_code if trail else None
            if in_agent or (code and code.co_name != "<module>" and "step" in code.co_names):
                self.crashes.setdefault(type(recorder.agent).__name__, problem)
        self._clean = self._clean and isinstance(error, OSError)

    def _interrupt(self, _: int, frame: FrameType | None) -> None:
        raise Stuck

    def _watch(self) -> None:
        pause, steps, since = threading.Event(), -1, 0.0
        while not pause.wait(0.2):
            if steps != self.recorder.steps or self._is_importing():
                steps, since = self.recorder.steps, time.process_time()
            elif time.process_time() - since > IDLE_SECONDS:
                since = time.process_time()
                _thread.interrupt_main()

    def _is_importing(self) -> bool:
        frame: FrameType | None = sys._current_frames()[threading.main_thread().ident or 0]
        while frame and not self.recorder.sources.where(frame):
            if frame.f_code.co_name == "<module>" and frame.f_globals.get("__name__") != "__main__":
                return True
            frame = frame.f_back
        return not frame


def _describe_block(error: BaseException) -> Problem:
    message = f"It needs something that it cannot have while it is checked: {str(error)[:200]}."
    return Problem("blocked", message.replace("[Errno 13] ", ""), None)


def _describe(error: BaseException) -> Problem:
    if isinstance(error, Stuck):
        message = f"This ran for {IDLE_SECONDS} seconds without taking a step: an endless loop?"
        return Problem("endless-loop", message, None)
    if isinstance(error, MemoryError):
        return Problem("out-of-memory", "This asks for more memory than a check allows.", None)
    if isinstance(error, ImportError):
        return Problem("missing-import", f"An import fails: {str(error).split(' (')[0]}.", None)
    if isinstance(error, NotImplementedError):
        return Problem("unfilled-template", "This part of the template is not written yet.", None)
    return Problem(
        "crash", f"It crashes with {type(error).__name__}: {str(error)[:200].rstrip('.')}.", None
    )
