"""Slow mode, which goes through each step one phase at a time."""

from tui_rl.runs.jobs import Job
from tui_rl.runs.moment import Moment
from tui_rl.ui.keys import keys
from tui_rl.ui.panes import pseudocode
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.parts.playback import Playback, SessionPart


class InsideStep(SessionPart):
    NAME = "inside a step"
    KEYS = keys("Layers", ("i", "inside", "Inside one step, slowly"))

    def __init__(self, playback: Playback) -> None:
        super().__init__(playback)
        self.slow = False
        self._part_way: tuple[Moment, str] | None = None
        self.player.advance = self._advance
        playback.step_job = self._step

    def hints(self) -> list[Hint]:
        return [("i", "inside", "inside")]

    def _step(self, ticks: int) -> Job[str] | Job[None]:
        return self._advance(ticks) if self.slow else self.session.step(ticks)

    @property
    def phase(self) -> str:
        """How far through its step the picture is."""
        if self.slow and self._part_way:
            moment, phase = self._part_way
            if moment is self.playback.moment:
                return phase
        return pseudocode.phases_of(self.playback.moment.agent)[-1]

    def _advance(self, ticks: int) -> Job[str]:
        """In slow mode a tick is one phase of a step."""
        if not self.slow:
            return (yield from self.session.play(ticks))
        phases = pseudocode.phases_of(self.playback.moment.agent)
        steps, index = divmod(phases.index(self.phase) + ticks, len(phases))
        reason = ""
        if steps:
            reason = yield from self.session.play(steps)
        if reason:
            self._part_way = None
        else:
            self._go_to_phase(phases[index])
        return reason

    def _go_to_phase(self, phase: str) -> None:
        moment = self.playback.moment
        self._part_way = (moment, phase) if moment.record else None

    def action_inside(self) -> None:
        self.slow = not self.slow
        if self.slow:
            self._go_to_phase(pseudocode.phases_of(self.playback.moment.agent)[0])
            self.player.speed = 1
            self.screen.say(
                "The keys . and , now go through a step one phase at a time. Press i to leave."
            )
