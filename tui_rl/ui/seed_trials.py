"""Tries a race's lanes under other seeds, in the background."""

from collections.abc import Callable
from functools import partial
from time import monotonic

from tui_rl.errors import BadInput
from tui_rl.runs.other_seeds import Spread, Trial, try_seeds
from tui_rl.ui.background import BackgroundTask

_SECONDS_BETWEEN_REPORTS = 0.1


class SeedTrials:
    def __init__(self, task: BackgroundTask[list[Spread]], redraw: Callable[[], None]) -> None:
        self.progress = 0.0
        self._task, self._redraw = task, redraw
        self._wanted: tuple[Trial, ...] = ()
        self._attempt = 0  # so that trials which were dropped can be asked for again

    def get(self, trials: tuple[Trial, ...]) -> list[Spread] | None:
        """None until all are done. Work on anything that was asked for earlier is dropped."""
        if trials != self._wanted:
            self._wanted, self.progress = trials, 0.0
        return self._task.get((trials, self._attempt), partial(self._work, trials))

    def stop(self) -> None:
        self._wanted = ()

    def _work(self, trials: tuple[Trial, ...]) -> list[Spread]:
        reported_at = monotonic()

        def report(done: int, share: float) -> None:
            nonlocal reported_at
            if trials != self._wanted:
                self._attempt += 1
                raise BadInput("")  # This ends the work, and has no message to show.
            if monotonic() > reported_at + _SECONDS_BETWEEN_REPORTS:
                self.progress = (done + share) / len(trials)
                reported_at = monotonic()
                self._redraw()

        return [try_seeds(trial, partial(report, done)) for done, trial in enumerate(trials)]
