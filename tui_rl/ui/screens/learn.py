"""The list of lessons."""

import secrets
from collections.abc import Iterator
from typing import NamedTuple

from textual.geometry import Region

from tui_rl.lessons.lesson_session import LessonSession
from tui_rl.lessons.model import Lesson
from tui_rl.lessons.practice import Practice
from tui_rl.lessons.progress import progress_in
from tui_rl.lessons.reader import course
from tui_rl.paint.lines import Line, Panel, joined, spread
from tui_rl.text import plural
from tui_rl.ui.host import Pane
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.panes.rich_text import beside
from tui_rl.ui.screens.base import Setup
from tui_rl.ui.screens.menu import MenuScreen, menu_keys
from tui_rl.ui.screens.pages import page_for
from tui_rl.ui.stage import Piece
from tui_rl.ui.views.base import visible
from tui_rl.world.catalogue import built_in

INDENT = 7  # of the titles
FOOT_ROWS = 4  # the blank lines round a short list, and the description of the chosen lesson


class Entry(NamedTuple):
    number: str
    title: str
    about: str
    progress: Line


class LearnScreen(MenuScreen):
    KEYS = menu_keys("Lessons", "lesson")

    def __init__(self, first: Lesson | None = None, practise: bool = False) -> None:
        """With `first` or `practise`, it goes straight there."""
        super().__init__()
        self.lessons = list(course())
        if first and first not in self.lessons:
            self.lessons.append(first)
        if practise:
            self.chosen = len(self.lessons)
        elif first:
            self.chosen = self.lessons.index(first)
        else:
            self.chosen = self._next_to_do()
        self._straight_in = bool(first or practise)

    @classmethod
    def fresh(cls, setup: Setup) -> "LearnScreen":
        return cls()

    @property
    def entry_count(self) -> int:
        return len(self.lessons) + 1  # The entry after the lessons is Practice.

    @property
    def setup(self) -> Setup:
        return Setup(built_in("shortcut"), 0)

    def hints(self) -> list[Hint]:
        return [("enter", "begin", "begin"), ("↑↓", "choose", "choose(1)")]

    def on_mount(self) -> None:
        if self._straight_in:
            self.action_begin()

    def visit_ended(self) -> None:
        """After a lesson has been finished, the next one is chosen."""
        if self.chosen < len(self.lessons):
            progress = progress_in(self.lessons[self.chosen])
            if progress.done and not progress.page:
                self.chosen += 1

    def panes(self, body: Region) -> Iterator[Pane]:
        yield Pane("lessons", body, self._pieces)

    def _pieces(self, body: Region) -> Iterator[Piece]:
        """With too little room to describe every lesson, only the chosen one is described."""
        palette, entries = self.palette, self._entries()
        width = self.menu_width(body)
        describes_all = body.height >= 2 * len(entries) + 4
        if describes_all:
            shown = range(len(entries))
            rows_each = 3 if body.height >= 3 * len(entries) + 3 else 2
        else:
            shown = visible(len(entries), body.height - 2 - FOOT_ROWS, self.chosen)
            rows_each = 1
        lines: list[Line] = [[]]
        for index in shown:
            about = [palette.dim(f"{'':{INDENT}}{entries[index].about}")]
            heading = self._heading(entries[index], index == self.chosen, width - 2)
            lines += [heading, about, []][:rows_each]
        if rows_each < 3:
            lines.append([])
        if not describes_all:
            about = [palette.text(entries[self.chosen].about)]
            described = beside(palette, palette.text(" " * INDENT), about, width - 2)
            lines += [*described, []][:2]
        title = [palette.bold("A course in temporal-difference learning")]
        source = [palette.dim("after Sutton & Barto, chapters 6, 7, 8 and 12")]
        return self.menu_pieces(body, Panel(lines, title, footnote=source), shown, rows_each)

    def _entries(self) -> list[Entry]:
        entries = []
        for lesson in self.lessons:
            is_built_in = any(lesson is built_in_lesson for built_in_lesson in course())
            number = lesson.key.split("-")[0] if is_built_in else "+"
            entries.append(Entry(number, lesson.title, lesson.about, self._progress(lesson)))
        return [*entries, Entry("∞", "Practice", "Endless questions from real runs", [])]

    def _heading(self, entry: Entry, is_chosen: bool, width: int) -> Line:
        palette = self.palette
        pen = palette.key if is_chosen else palette.bold
        name = [pen(f" {'▸' if is_chosen else ' '} {entry.number:>2}  {entry.title}")]
        return spread(name, entry.progress, width - 2, palette.text)

    def _progress(self, lesson: Lesson) -> Line:
        palette, progress = self.palette, progress_in(lesson)
        notes = []
        if progress.page:
            notes.append([palette.accent(f"page {progress.page + 1} of {len(lesson.pages)}")])
        if progress.done:
            notes.append([palette.good("✓ done")])
        elif lesson.question_pages and (progress.page or progress.answered):
            answered = f"{len(progress.answered)} of {len(lesson.question_pages)} answered"
            notes.append([palette.accent(answered)])
        unopened = [palette.faint(plural(len(lesson.pages), "page"))]
        return joined(palette.faint(" · "), notes) or unopened

    def _next_to_do(self) -> int:
        """The first lesson that is under way, or else the first that is not done."""
        progresses = [progress_in(lesson) for lesson in self.lessons]
        to_do = [index for index, progress in enumerate(progresses) if not progress.done]
        under_way = [index for index in to_do if progresses[index].page]
        if under_way:
            return under_way[0]
        return to_do[0] if to_do else len(self.lessons)

    def open_chosen(self) -> None:
        lesson_session: LessonSession
        if self.chosen == len(self.lessons):
            lesson_session = Practice(secrets.randbelow(10**9))
        else:
            lesson_session = LessonSession(self.lessons[self.chosen])
        self.app.push_screen(page_for(lesson_session))
