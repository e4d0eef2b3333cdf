"""A lesson's page: words under the live panes of a screen, which x reveals in full."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Protocol

from textual import events
from textual.geometry import Region
from textual.timer import Timer

from tui_rl.errors import BadInput
from tui_rl.lessons.glossary import entries_for
from tui_rl.lessons.lesson_session import LessonSession
from tui_rl.lessons.text import plain
from tui_rl.paint.lines import Line, Panel, width_of
from tui_rl.text import plural
from tui_rl.ui.background import BackgroundTask
from tui_rl.ui.dialogs.glossary import Glossary
from tui_rl.ui.dialogs.writing import Writing
from tui_rl.ui.host import Host, Pane
from tui_rl.ui.keys import Keys, keys
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.panes.narration import PageWords, page_words
from tui_rl.ui.parts.cursor import Cursor
from tui_rl.ui.parts.hand_driving import HandDriving
from tui_rl.ui.parts.page_scroll import PageScroll
from tui_rl.ui.parts.part import Part
from tui_rl.ui.stage import Piece, Pointer
from tui_rl.values import ANY_NUMBER
from tui_rl.world.grid import ACTION_NAMES

LONGEST_NUMBER = 16
LOOK_AHEAD_DELAY = 0.15  # seconds
WIDEST_TEXT = 100  # longer lines are hard to read
ROOMY_ROWS = 12  # from this height, the words have a blank line above them
PANES_SHARE = 0.55  # of the height, which the panes keep on a large screen
WORDS_SHARE = 0.27  # which the words keep, so that the panes seldom move from page to page
# The parts whose keys work on a page. Running on would give away the answer to an open question.
PARTS_WHILE_DRIVING = ("narration", "panes", HandDriving.NAME)
PARTS_WHILE_ASKING = ("narration", "panes", "cursor")
PARTS_WHILE_READING = (*PARTS_WHILE_ASKING, "playback", "time travel")


class PageScreen(Host, Protocol):
    """What the narration needs from the screen that it is on."""

    @property
    def least_rows(self) -> int:
        """The height that the scene's panes need."""

    def scene_panes(self, region: Region) -> Iterator[Pane]: ...

    def show_everything(self) -> None:
        """Stops hiding the parts that the page hides."""

    def open_current_page(self, scroll: PageScroll) -> None:
        """Replaces this screen with a new one for the lesson's current page."""


class Narration(Part):
    NAME = "narration"
    GLOSSARY_KEY = replace(
        keys("Lesson", ("ampersand", "glossary", "Open the glossary"))[0], key_display="&"
    )
    KEYS = [
        *keys(
            "Lesson",
            ("pagedown,enter", "turn_page(1)", "Read on, or show the answer"),
            ("pageup", "turn_page(-1)", "Scroll or turn back"),
            ("x", "explore", "Explore with the debugger"),
        ),
        GLOSSARY_KEY,
    ]

    def __init__(
        self, screen: PageScreen, lesson_session: LessonSession, cursor: Cursor | None
    ) -> None:
        super().__init__(screen)
        self.lesson_session = lesson_session
        self.exploring = False
        self.scroll = PageScroll()
        self._page_screen = screen
        self._cursor = cursor
        self._typed = ""
        self._has_shown_question = False
        self._staging: BackgroundTask[None] = screen.background_task()
        self._may_look_ahead = False
        self._look_ahead_timer: Timer | None = None
        if cursor:
            cursor.on_click = self._cell_clicked

    @property
    def hidden(self) -> tuple[str, ...]:
        """The parts of panes that are not shown now."""
        return () if self.exploring else self.lesson_session.scene.hide

    @property
    def is_driving(self) -> bool:
        return self.lesson_session.scene.drive and not self.exploring

    @property
    def kind(self) -> str:
        """The kind of the question that is waiting for an answer on the screen, if one is."""
        staged = self.lesson_session.staged
        if self.exploring or not self.lesson_session.is_open or not staged or not staged.key:
            return ""
        return staged.key.kind

    def reopen(self) -> None:
        """Shows this page afresh, scrolled as it is."""
        self._page_screen.open_current_page(self.scroll)

    # Keys.

    def keys(self) -> Keys:
        return [self.GLOSSARY_KEY] if self.exploring else self.KEYS

    def allows(self, name: str) -> bool:
        """Do the keys of the part with this name work now?"""
        if self.exploring:
            return name != HandDriving.NAME
        if self.is_driving:
            return name in PARTS_WHILE_DRIVING
        if self.lesson_session.holds_back:
            return name in PARTS_WHILE_ASKING
        return name in PARTS_WHILE_READING

    def page_hints(self, usual: list[Hint]) -> list[Hint]:
        """`usual` holds the hints of the screen under the page."""
        if self.exploring:
            return [("esc", "back to the lesson", "escape"), *usual]
        is_homework = self.lesson_session.IS_HOMEWORK
        if self.scroll.lines_below:
            onward = "read on"
        elif self.lesson_session.is_open and not is_homework:
            onward = "show answer"
        else:
            onward = "next"
        hints = [
            ("PgDn", onward, "turn_page(1)"),
            ("PgUp", "back", "turn_page(-1)"),
            ("esc", "all questions" if is_homework else "lessons", "escape"),
            ("*", "enlarge", "enlarge"),
        ]
        if self.lesson_session.can_explore:
            hints.insert(2, ("x", "explore", "explore"))
        if self.is_driving:
            hints.insert(0, ("←↑↓→", "move", ""))
        elif self.kind in ("number", "cell") and not self.scroll.lines_below:
            hints.insert(0, ("enter", "save" if is_homework else "check", "check"))
        elif self.kind == "text" and not self.scroll.lines_below:
            hints.insert(0, ("enter", "write", "check"))
        if self.allows("playback"):
            hints += [hint for hint in usual if hint[2] in ("play", "step(1)")]
        return hints

    def claims_key(self, event: events.Key) -> bool:
        if self.exploring:
            return False
        letter, kind = event.character or "", self.kind
        if event.key in ("escape", "q"):
            with suppress(BadInput):  # what is no number must not keep the learner here
                self._save_typed_homework()
        if kind == "number" and event.key == "backspace":
            self._type(self._typed[:-1])
        elif kind == "number" and letter in tuple("0123456789.,-−+"):
            self._type(self._typed + letter)
        elif kind == "choice" and letter in tuple("123456789"):
            self._choose(int(letter) - 1)
        elif kind == "move" and event.key in ACTION_NAMES:
            self._answer_with_move(ACTION_NAMES.index(event.key))
        elif self.lesson_session.is_open and event.key == "enter":
            self.screen.perform("check")
        elif self.lesson_session.page.question and letter.isdigit():
            self.screen.say("Digits are for answers here. Press Escape first to change screens.")
        else:
            return False
        return True

    # Answering.

    def _type(self, typed: str) -> None:
        self._typed = typed[:LONGEST_NUMBER]
        self.scroll.show_answer()

    def _choose(self, index: int) -> None:
        staged = self.lesson_session.staged
        if staged and index < len(staged.choices):
            self._submit(index)

    def _answer_with_move(self, action: int) -> None:
        """Until the question has been in view, an arrow key is a wish to scroll."""
        if self._has_shown_question:
            self._submit(action)
        else:
            self.scroll.by_lines(-1 if ACTION_NAMES[action] == "up" else 1)

    def _cell_clicked(self, state: int) -> None:
        if self.kind == "cell":
            self._submit(state)

    def episode_driven(self, earned: float) -> None:
        if self.kind == "drive":
            self._submit(earned)

    def _submit(self, given: float) -> None:
        self.lesson_session.submit(given, self._typed)
        self._typed = ""
        self.scroll.show_answer()
        if not self.lesson_session.is_open:
            self.reopen()

    def action_check(self) -> None:
        if self.kind == "number" and self._typed:
            self._submit(ANY_NUMBER.read("the answer", self._typed))
        elif self.kind == "cell" and self._cursor and self._cursor.state is not None:
            self._submit(self._cursor.state)
        else:
            has_scrolled = self.scroll.by_pages(1)
            if self.kind and not has_scrolled:
                self._go_on_without_answer()

    def _go_on_without_answer(self) -> None:
        if self.kind == "text":
            self._write()
        elif self.lesson_session.IS_HOMEWORK and self.lesson_session.own_answer:
            self.action_turn_page(1)
        else:
            onward = "go on" if self.lesson_session.IS_HOMEWORK else "see it"
            raise BadInput(f"give an answer first, or press PageDown to {onward}.")

    def _save_typed_homework(self) -> None:
        """A number that was typed but not entered must not be lost on leaving the page."""
        if self.lesson_session.IS_HOMEWORK and self._typed:
            self.action_check()

    def _write(self) -> None:
        def finished(text: str) -> None:
            if text.strip():
                self._typed = text
                self._submit(0)

        lesson_session = self.lesson_session
        assert lesson_session.staged
        question = plain(lesson_session.staged.ask)
        dialog = Writing(question, lesson_session.own_answer, lesson_session.keep_draft)
        self.screen.ask(dialog, finished)

    def action_turn_page(self, pages: int) -> None:
        lesson_session = self.lesson_session
        if self.scroll.by_pages(pages):
            return
        self._save_typed_homework()
        if pages > 0 and lesson_session.is_open and not lesson_session.IS_HOMEWORK:
            # The key cannot mean "show the answer" to a question that nobody has seen.
            if self._has_shown_question or self._staging.problem:
                lesson_session.reveal()
                self.scroll.show_answer()
                self.reopen()
        elif lesson_session.turn(pages):
            self._page_screen.open_current_page(PageScroll())
        else:
            self.screen.close_visit(lesson_session.closing_words)

    def action_explore(self) -> None:
        if not self.lesson_session.can_explore:
            raise BadInput("in homework the debugger is off on this page: it would show an answer.")
        self.exploring = True
        self._page_screen.show_everything()

    def action_glossary(self) -> None:
        page = self.lesson_session.page
        texts = [page.text]
        if page.question:
            texts.append(page.question.ask)
        if page.question and not self.lesson_session.is_open:
            texts.append(page.question.explain)
        self.screen.app.push_screen(Glossary(entries_for(texts)))

    # Drawing.

    def page_panes(self, body: Region, usual: Callable[[Region], Iterator[Pane]]) -> Iterator[Pane]:
        """`usual` gives the panes of the screen under the page."""
        self._stage_pages()
        if self.exploring:
            yield from usual(body)
            return
        panes_rows = max(self._page_screen.least_rows, round(body.height * PANES_SHARE))
        most_rows = body.height - panes_rows
        wanted_rows = len(self._words(body.width, most_rows).lines) + 2
        rows = min(most_rows, max(wanted_rows, round(body.height * WORDS_SHARE)))
        panes, words = body.split_horizontal(-rows)
        for pane in self._page_screen.scene_panes(panes):
            yield pane._replace(draw=partial(self._scene_pieces, pane))
        yield Pane("lesson", words, self._words_pieces)

    def _stage_pages(self) -> None:
        """Works out this page. The next one waits, so as not to slow this one's drawing."""
        index = self.lesson_session.unstaged()
        if index is None:
            return
        if index == self.lesson_session.index or self._may_look_ahead:
            self._staging.get(index, partial(self.lesson_session.stage, index))
        elif self._look_ahead_timer is None:
            self._look_ahead_timer = self.screen.app.set_timer(LOOK_AHEAD_DELAY, self._look_ahead)

    def _look_ahead(self) -> None:
        self._may_look_ahead = True
        if self.screen.is_active:
            self._stage_pages()

    def _scene_pieces(self, pane: Pane, region: Region) -> Iterator[Piece]:
        for piece in pane._replace(region=region).pieces():
            yield piece._replace(on_pointer=partial(self._point_at_scene, piece))

    def _point_at_scene(self, piece: Piece, pointer: Pointer) -> None:
        """The wheel usually steps a run, but an open question is about the step on show."""
        if pointer.kind.startswith("wheel") and not self.allows("playback"):
            self._point_at_words(pointer)
        elif piece.on_pointer:
            piece.on_pointer(pointer)

    def _words(self, width: int, height: int) -> PageWords:
        """The page's words, laid out for a pane of that size with its frame."""
        text_width = min(width - 3, WIDEST_TEXT)
        palette = self.screen.palette
        return page_words(palette, self.lesson_session, self._typed, text_width, height - 2)

    def _words_pieces(self, region: Region) -> Iterator[Piece]:
        palette, lesson_session = self.screen.palette, self.lesson_session
        words = self._words(*region.size)
        lines = self.scroll.view(words, region.height - 2)
        if lesson_session.staged and self.scroll.top + len(lines) > words.answer_line:
            self._has_shown_question = True
        title = [palette.key(lesson_session.page.title)]
        corner = [palette.dim(f"{lesson_session.lesson.title} · {lesson_session.counter}")]
        if width_of(title + corner) > region.width - 10:
            corner = [palette.dim(lesson_session.counter)]
        glossary = [palette.key("&"), palette.dim(" glossary")]
        margin = palette.text(" " * max(1, (region.width - 2 - WIDEST_TEXT) // 2))
        indented = [[margin, *line] for line in lines]
        if len(lines) + 4 <= region.height and region.height >= ROOMY_ROWS:
            indented.insert(0, [])
        panel = Panel(indented, title, corner, glossary, self._more_note(), palette.accent)
        yield self.screen.boxed(region, panel, self._point_at_words)
        button = Region(region.x + 3, region.bottom - 1, width_of(glossary), 1)
        yield Piece(button, [], self._point_at_glossary)

    def _more_note(self) -> Line:
        palette = self.screen.palette
        if self.scroll.lines_below:
            more = plural(self.scroll.lines_below, "more line")
            return [palette.block("page", "accent")(f" ▼ {more}: PgDn ")]
        if self.scroll.top:
            return [palette.dim(f"▲ {plural(self.scroll.top, 'line')} above: PgUp")]
        return []

    def _point_at_words(self, pointer: Pointer) -> None:
        if pointer.kind.startswith("wheel"):
            self.scroll.by_lines(1 if pointer.kind == "wheel down" else -1)
            self.screen.redraw()

    def _point_at_glossary(self, pointer: Pointer) -> None:
        if pointer.kind == "press":
            self.screen.perform("glossary")
