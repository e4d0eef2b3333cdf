"""A lesson's page: words under the live panes of another screen, which x reveals in full."""

from collections.abc import Iterator
from functools import partial

from textual import events
from textual.binding import Binding
from textual.geometry import Region

from tui_rl.errors import BadInput
from tui_rl.lessons.lesson_session import LessonSession
from tui_rl.lessons.marking import Grade
from tui_rl.paint.lines import Line, Panel
from tui_rl.ui.background import BackgroundTask
from tui_rl.ui.keys import keys
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.panes.narration import narration
from tui_rl.ui.screens.base import BaseScreen
from tui_rl.ui.stage import Piece
from tui_rl.values import Range
from tui_rl.world.grid import ACTION_NAMES

ANY_NUMBER = Range(-(10**12), 10**12)
LEAST_ROWS = 7
_WHILE_READING = ("Lesson", "Everywhere", "Play", "Go back", "Cursor (also h j k l, mouse)")


class Narrated(BaseScreen):
    """Mixed in before the screen whose panes it borrows."""

    BINDINGS = keys(
        "Lesson",
        ("pagedown,enter", "turn_page(1)", "Next page, or show the answer"),
        ("pageup", "turn_page(-1)", "Previous page"),
        ("x", "explore", "Explore with the whole debugger"),
        ("escape", "close", "Back"),
    )
    TAB = "Learn"

    def narrate(self, lesson_session: LessonSession) -> None:
        self.lesson_session, self.exploring = lesson_session, False
        self._typed = ""
        self._has_shown_question = False
        self._mistake: Grade | None = None
        self._staging: BackgroundTask[None] = self.background_task()

    def scene_pieces(self, region: Region) -> Iterator[Piece]:
        raise NotImplementedError

    def reopen(self) -> None:
        raise NotImplementedError

    @property
    def kind(self) -> str:
        """Of the question that is waiting for an answer."""
        staged = self.lesson_session.staged
        return (
            staged.key.kind
            if staged and staged.key and self.lesson_session.is_open and not self.exploring
            else ""
        )

    def commands(self) -> list[Binding]:
        every = super().commands()
        if self.exploring:
            return [key for key in every if not key.action.startswith(("turn_page", "explore"))]
        allowed = [key for key in every if key.group and key.group.description in _WHILE_READING]
        # Running on would give the answer away.
        return [
            key
            for key in allowed
            if not (
                self.lesson_session.is_open
                and key.group
                and key.group.description in ("Play", "Go back")
            )
        ]

    def hints(self) -> list[Hint]:
        if self.exploring:
            return [("esc", "back to the lesson", "close"), *super().hints()]
        answering = {"number": [("enter", "check", "check")], "cell": [("enter", "check", "check")]}
        return [
            *answering.get(self.kind, []),
            ("PgDn", "show answer" if self.lesson_session.is_open else "next", "turn_page(1)"),
            ("PgUp", "back", "turn_page(-1)"),
            ("x", "explore", "explore"),
            ("esc", "lessons", "close"),
            *(
                super().hints()[:2]
                if not self.lesson_session.is_open and self.lesson_session.scene.screen != "study"
                else []
            ),
        ]

    def pieces(self, body: Region) -> Iterator[Piece]:
        palette, lesson_session = self.palette, self.lesson_session
        if (index := lesson_session.unstaged()) is not None:
            self._staging.get(index, partial(lesson_session.stage, index))
        if self.exploring:
            yield from super().pieces(body)
            return
        width = min(body.width - 2, 110)
        is_staged = lesson_session.staged is not None
        paragraphs = narration(palette, lesson_session, self._typed, self._mistake, width)
        self._has_shown_question = is_staged
        room = body.height - 2 - self.least_rows
        if (
            (self._mistake or not lesson_session.is_open)
            and sum(map(len, paragraphs[1:]))
            and sum(map(len, paragraphs)) > room
        ):
            del paragraphs[0]
        gap: list[Line] = [[]] if sum(map(len, paragraphs)) + len(paragraphs) - 1 <= room else []
        lines = [line for each in paragraphs for line in (*gap, *each)][len(gap) :]
        rows = min(
            max(len(lines) + 2, LEAST_ROWS + (body.height > 30) * 2), body.height - LEAST_ROWS
        )
        panes, words = body.split_horizontal(-rows)
        yield from self.scene_pieces(panes)
        corner = [palette.dim(f"{lesson_session.lesson.title} · {lesson_session.counter}")]
        if len(corner[0].text) + len(lesson_session.page.title) > body.width - 10:
            corner = [palette.dim(lesson_session.counter)]
        yield self.boxed(
            words,
            Panel(lines, [palette.key(lesson_session.page.title)], corner, frame=palette.accent),
        )

    @property
    def least_rows(self) -> int:
        """What the panes need."""
        return 15 if {"update", "lanes"} & set(self.lesson_session.scene.show) else 14

    def claims_key(self, event: events.Key) -> bool:
        letter, kind = event.character or "", self.kind
        if kind == "number" and (
            event.key == "backspace" or (letter and letter in "0123456789.,-−+")
        ):
            self._typed = (
                self._typed[:-1] if event.key == "backspace" else (self._typed + letter)[:16]
            )
        elif kind == "choice" and letter in tuple("123456789"):
            if self.lesson_session.staged and int(letter) <= len(
                self.lesson_session.staged.choices
            ):
                self.answer(int(letter) - 1)
        elif kind == "move" and event.key in ACTION_NAMES:
            self.answer(ACTION_NAMES.index(event.key))
        elif self.lesson_session.is_open and not self.exploring and event.key == "enter":
            self.perform("check")
        elif self.lesson_session.page.question and not self.exploring and letter.isdigit():
            self.say("Digits are for answers here. Escape lists the lessons.")
        else:
            return False
        return True

    def answer(self, given: float) -> None:
        lesson_session = self.lesson_session
        assert lesson_session.staged and lesson_session.staged.key
        mark = lesson_session.staged.key.mark(given, self._typed)
        if mark.right:
            lesson_session.answered[lesson_session.index] = mark
            self.reopen()
        else:
            lesson_session.tried.add(lesson_session.index)
            self._typed, self._mistake = "", mark

    def action_check(self) -> None:
        if self.kind == "number" and self._typed:
            self.answer(ANY_NUMBER.read("the answer", self._typed))
        elif self.kind == "cell" and (cursor := getattr(self, "cursor", None)) is not None:
            self.answer(cursor)
        elif self.kind:
            raise BadInput("give an answer first, or press PageDown to see it.")

    def action_turn_page(self, pages: int) -> None:
        lesson_session = self.lesson_session
        if pages > 0 and lesson_session.is_open:
            if not self._has_shown_question and not self._staging.problem:
                return  # this key cannot mean "show the answer" to a question that nobody has seen
            lesson_session.answered[lesson_session.index] = Grade(False)
        elif not lesson_session.turn(pages):
            self.main.close_visit(f"That was the last page of {lesson_session.lesson.title}.")
            return
        self.reopen()

    def action_explore(self) -> None:
        self.exploring = True

    def action_close(self) -> None:
        if self.exploring:
            self.leave_for(self.reopen, [self])
        else:
            self.main.close_visit()
