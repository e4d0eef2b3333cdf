"""Works things out on another thread, so that keys are answered meanwhile."""

import asyncio
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from typing import Generic, TypeVar

from tui_rl.errors import BadInput

T = TypeVar("T")


class BackgroundTask(Generic[T]):
    """One answer at a time. Ask on every draw: only the latest question gets worked on."""

    def __init__(self, on_ready: Callable[[str], None], daemon: bool = True) -> None:
        self.answer: T | None = None  # the latest, perhaps to an earlier question
        self.problem = ""
        self.busy = False
        self._on_ready, self._daemon = on_ready, daemon
        self._answered: Hashable = None
        self._failure: Exception | None = None

    def get(self, question: Hashable, work: Callable[[], T]) -> T | None:
        """The answer if it is ready. Otherwise None, and `on_ready` is called later."""
        if self._failure:
            raise self._failure
        if question == self._answered:
            return self.answer
        if not self.busy:
            self.busy = True
            arguments = (asyncio.get_running_loop(), question, work)
            context = copy_context()  # Textual finds the running app through this
            threading.Thread(
                target=context.run, args=(self._run, *arguments), daemon=self._daemon
            ).start()
        return None

    def _run(
        self, loop: asyncio.AbstractEventLoop, question: Hashable, work: Callable[[], T]
    ) -> None:
        answer, problem = None, ""
        try:
            answer = work()
        except BadInput as error:
            problem = str(error)
        except Exception as error:  # a bug: raise it where the app will report it
            self._failure = error
        with suppress(RuntimeError):  # the app has closed
            loop.call_soon_threadsafe(partial(self._deliver, question, answer, problem))

    def _deliver(self, question: Hashable, answer: T | None, problem: str) -> None:
        self._answered = question
        self.answer = answer
        self.problem = problem
        self.busy = False
        self._on_ready(problem)
