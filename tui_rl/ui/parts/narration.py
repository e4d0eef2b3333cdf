"""A lesson's page: words under the live panes of a screen, which x reveals in full."""

from collections.abc import Callable, Iterator
from functools import partial

from textual import events
from textual.geometry import Region

from tui_rl.errors import BadInput
from tui_rl.lessons.lesson_session import LessonSession
from tui_rl.lessons.marking import Grade
from tui_rl.paint.lines import Line, Panel
from tui_rl.ui.background import BackgroundTask
from tui_rl.ui.host import Host, Pane
from tui_rl.ui.keys import Keys, keys
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.panes.narration import narration
from tui_rl.ui.parts.cursor import Cursor
from tui_rl.ui.parts.part import Part
from tui_rl.values import Range
from tui_rl.world.grid import ACTION_NAMES

ANY_NUMBER = Range(-(10**12), 10**12)
LEAST_ROWS = 7
# The parts whose keys work on a page. Running on would give away the answer to an open question.
PARTS_WHILE_ASKING = ("narration", "panes", "cursor")
PARTS_WHILE_READING = (*PARTS_WHILE_ASKING, "playback", "time travel")


class Narration(Part):
    NAME = "narration"
    KEYS = keys(
        "Lesson",
        ("pagedown,enter", "turn_page(1)", "Next page, or show the answer"),
        ("pageup", "turn_page(-1)", "Previous page"),
        ("x", "explore", "Explore with the whole debugger"),
    )

    def __init__(
        self,
        screen: Host,
        lesson_session: LessonSession,
        cursor: Cursor | None,
        scene_panes: Callable[[Region], Iterator[Pane]],
        reopen: Callable[[], None],
    ) -> None:
        """`reopen` replaces the screen with a new one for the lesson's current page."""
        super().__init__(screen)
        self.lesson_session = lesson_session
        self.exploring = False
        self.reopen = reopen
        self._scene_panes = scene_panes
        self._cursor = cursor
        self._typed = ""
        self._has_shown_question = False
        self._mistake: Grade | None = None
        self._staging: BackgroundTask[None] = screen.background_task()
        if cursor:
            cursor.on_click = self._cell_clicked

    def keys(self) -> Keys:
        return [] if self.exploring else self.KEYS

    def allows(self, name: str) -> bool:
        """Do the keys of the part with this name work now?"""
        if self.exploring:
            return True
        return name in (PARTS_WHILE_ASKING if self.lesson_session.is_open else PARTS_WHILE_READING)

    def _cell_clicked(self, state: int) -> None:
        if self.kind == "cell":
            self.answer(state)

    @property
    def kind(self) -> str:
        """Of the question that is waiting for an answer."""
        staged = self.lesson_session.staged
        return (
            staged.key.kind
            if staged and staged.key and self.lesson_session.is_open and not self.exploring
            else ""
        )

    def page_hints(self, usual: list[Hint]) -> list[Hint]:
        """`usual` holds the hints of the screen under the page."""
        if self.exploring:
            return [("esc", "back to the lesson", "escape"), *usual]
        answering = {"number": [("enter", "check", "check")], "cell": [("enter", "check", "check")]}
        return [
            *answering.get(self.kind, []),
            ("PgDn", "show answer" if self.lesson_session.is_open else "next", "turn_page(1)"),
            ("PgUp", "back", "turn_page(-1)"),
            ("x", "explore", "explore"),
            ("esc", "lessons", "escape"),
            ("*", "enlarge", "enlarge"),
            *(
                [hint for hint in usual if hint[2] in ("play", "step(1)")]
                if not self.lesson_session.is_open and self.lesson_session.scene.screen != "study"
                else []
            ),
        ]

    def page_panes(self, body: Region, usual: Callable[[Region], Iterator[Pane]]) -> Iterator[Pane]:
        palette, lesson_session = self.screen.palette, self.lesson_session
        if (index := lesson_session.unstaged()) is not None:
            self._staging.get(index, partial(lesson_session.stage, index))
        if self.exploring:
            yield from usual(body)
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
        yield from self._scene_panes(panes)
        corner = [palette.dim(f"{lesson_session.lesson.title} · {lesson_session.counter}")]
        if len(corner[0].text) + len(lesson_session.page.title) > body.width - 10:
            corner = [palette.dim(lesson_session.counter)]
        panel = Panel(lines, [palette.key(lesson_session.page.title)], corner, frame=palette.accent)
        yield Pane("lesson", words, partial(self.screen.boxed, panel=panel))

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
            self.screen.perform("check")
        elif self.lesson_session.page.question and not self.exploring and letter.isdigit():
            self.screen.say("Digits are for answers here. Press Escape to list the lessons.")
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
        elif self.kind == "cell" and self._cursor and self._cursor.state is not None:
            self.answer(self._cursor.state)
        elif self.kind:
            raise BadInput("give an answer first, or press PageDown to see it.")

    def action_turn_page(self, pages: int) -> None:
        lesson_session = self.lesson_session
        if pages > 0 and lesson_session.is_open:
            if not self._has_shown_question and not self._staging.problem:
                return  # this key cannot mean "show the answer" to a question that nobody has seen
            lesson_session.answered[lesson_session.index] = Grade(False)
        elif not lesson_session.turn(pages):
            self.screen.close_visit(f"That was the last page of {lesson_session.lesson.title}.")
            return
        self.reopen()

    def action_explore(self) -> None:
        self.exploring = True
