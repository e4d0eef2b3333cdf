"""Runs the experiment that a screen wants in the background."""

from collections.abc import Callable
from functools import partial
from time import monotonic

from tui_rl.errors import BadInput
from tui_rl.studies.experiment import Experiment
from tui_rl.studies.findings import Findings
from tui_rl.studies.study_cache import findings_of
from tui_rl.ui.background import BackgroundTask

_SECONDS_BETWEEN_REPORTS = 0.15


class Experimenter:
    def __init__(self, task: BackgroundTask[Findings], redraw: Callable[[], None]) -> None:
        self.findings: Findings | None = None  # the latest, perhaps of an earlier experiment
        self.problem = ""  # why the wanted experiment cannot be run
        self.progress: float | None = None  # None until the work has taken a noticeable time
        self._task, self._redraw = task, redraw
        self._wanted: Experiment | None = None
        self._request = 0

    def want(self, experiment: Experiment) -> None:
        """Call this on every draw. Work on any other experiment is dropped."""
        if experiment is not self._wanted:
            self.stop()
            self._wanted = experiment
        if self.findings and self.findings.experiment is experiment:
            return
        found = self._task.get(self._request, partial(self._work, experiment, self._request))
        if found:
            self.findings, self.progress = found, None
        elif not self._task.busy:
            self.problem, self.progress = self._task.problem, None

    def stop(self) -> None:
        self._wanted = None
        self.progress = None
        self.problem = ""
        self._request += 1

    def _work(self, experiment: Experiment, request: int) -> Findings:
        reported = monotonic()

        def report(share: float) -> None:
            nonlocal reported
            if request != self._request:
                raise BadInput("")  # This ends the work, and has no message to show.
            if monotonic() > reported + _SECONDS_BETWEEN_REPORTS:
                self.progress, reported = share, monotonic()
                self._redraw()

        return findings_of(experiment, report)
