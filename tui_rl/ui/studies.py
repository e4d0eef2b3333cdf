"""Runs the studies that a screen wants in the background."""

from collections.abc import Callable, Sequence
from functools import partial
from time import monotonic

from tui_rl.agents.agent import Agent
from tui_rl.errors import BadInput
from tui_rl.studies import study_cache
from tui_rl.studies.outcome import Outcome, Plan
from tui_rl.ui.background import BackgroundTask


class Studies:
    def __init__(self, task: BackgroundTask[None], redraw: Callable[[], None]) -> None:
        self.progress: float | None = None  # of all that is wanted; None when nothing is missing
        self._task, self._redraw = task, redraw
        self._missing: list[tuple[Plan, Agent]] = []
        self._share, self._reported, self._attempt = 0.0, 0.0, 0

    def get(self, plan: Plan, agents: Sequence[Agent]) -> list[Outcome | None]:
        """What is ready. Work on anything else that was asked for earlier is dropped."""
        found = [study_cache.if_ready(plan, agent) for agent in agents]
        missing = [agent for agent, outcome in zip(agents, found, strict=True) if not outcome]
        self._missing = [(plan, agent) for agent in missing]
        self.progress = 1 - (len(missing) - self._share) / len(agents) if missing else None
        if missing:
            self._task.get((self._missing[0], self._attempt), partial(self._work, plan, missing[0]))
        return found

    def stop(self) -> None:
        self._missing = []

    def _work(self, plan: Plan, agent: Agent) -> None:
        key = (plan, agent)

        def report(share: float) -> None:
            if key not in self._missing:
                self._attempt += 1
                raise BadInput("")
            if monotonic() > self._reported + 0.1:
                self._share, self._reported = share, monotonic()
                self._redraw()

        self._reported = monotonic()
        try:
            study_cache.outcome_of(plan, agent, report)
        finally:
            self._share = 0.0
        self._attempt += 1
