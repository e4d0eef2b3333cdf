"""On a lesson's page, the learner moves the agent with the arrow keys."""

from collections.abc import Callable

from textual import events

from tui_rl.lessons.lesson_session import LessonSession
from tui_rl.ui.host import Host
from tui_rl.ui.parts.cursor import direction_of
from tui_rl.ui.parts.part import Part


class HandDriving(Part):
    NAME = "hand driving"

    def __init__(
        self, screen: Host, lesson_session: LessonSession, on_finish: Callable[[float], None]
    ) -> None:
        """`on_finish` is called with the return of each episode that comes to its end."""
        super().__init__(screen)
        self.lesson_session = lesson_session
        self._on_finish = on_finish

    def claims_key(self, event: events.Key) -> bool:
        direction = direction_of(event.key)
        if direction is None:
            return False
        self._move(direction)
        return True

    def _move(self, direction: int) -> None:
        drive = self.lesson_session.hand_drive
        if drive.is_over:
            drive.begin_episode()
            self.lesson_session.mistake = None  # it was about the episode before
        elif drive.move(direction).terminated:
            self._on_finish(drive.return_so_far)
