"""The list of lessons."""

import secrets
from collections.abc import Iterator

from textual.geometry import Region

from tui_rl.lessons.lesson_session import LessonSession
from tui_rl.lessons.model import Lesson
from tui_rl.lessons.practice import Practice
from tui_rl.lessons.progress import progress_in
from tui_rl.lessons.reader import course
from tui_rl.paint.lines import Line, Panel, spread
from tui_rl.ui.host import Pane
from tui_rl.ui.keys import keys
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.screens.base import BaseScreen, Setup
from tui_rl.ui.screens.pages import page_for
from tui_rl.ui.stage import Piece
from tui_rl.world.catalogue import built_in


class LearnScreen(BaseScreen):
    KEYS = keys(
        "Lessons",
        ("enter,pagedown,space", "begin", "Begin or resume it"),
        ("down,j", "choose(1)", "Next lesson"),
        ("up,k", "choose(-1)", "Previous lesson"),
    )
    MAIN_ACTIONS = ("begin", "choose(1)", "choose(-1)")
    TAB = "Learn"

    def __init__(self, first: Lesson | None = None, practise: bool = False) -> None:
        """With `first` or `practise`, it goes straight there."""
        super().__init__()
        self.lessons = list(course())
        self.lessons += [first] if first and first not in self.lessons else []
        self.chosen = (
            len(self.lessons)
            if practise
            else self.lessons.index(first)
            if first
            else self._next_to_do()
        )
        self._straight_in = bool(first or practise)

    @classmethod
    def fresh(cls, setup: Setup) -> "LearnScreen":
        return cls()

    @property
    def setup(self) -> Setup:
        return Setup(built_in("shortcut"), 0)

    def hints(self) -> list[Hint]:
        return [("enter", "begin", "begin"), ("↑↓", "choose", "choose(1)")]

    def on_mount(self) -> None:
        if self._straight_in:
            self.action_begin()

    def visit_ended(self) -> None:
        if self.chosen < len(self.lessons) and progress_in(self.lessons[self.chosen]) == (0, True):
            self.chosen += 1

    def panes(self, body: Region) -> Iterator[Pane]:
        yield Pane("lessons", body, self._pieces)

    def _pieces(self, body: Region) -> Iterator[Piece]:
        palette, width = self.palette, min(body.width, 90)
        entries = [
            (f"{number}  {each.title}", each.about, self._progress(each))
            for number, each in enumerate(self.lessons, 1)
        ]
        entries.append(("∞  Practice", "Endless questions from real runs", []))
        pitch = 3 if body.height >= 3 * len(entries) + 3 else 2
        height = min(body.height, pitch * len(entries) + 3 + (pitch == 2))
        box = Region((body.width - width) // 2, body.y + (body.height - height) // 2, width, height)
        lines: list[Line] = [[]]
        for index, (title, about, progress) in enumerate(entries):
            pen = palette.key if index == self.chosen else palette.bold
            yield self.button(Region(box.x, box.y + 1 + len(lines), width, 2), f"begin({index})")
            heading = [pen(f" {'▸' if index == self.chosen else ' '} {title}")]
            lines += [
                spread(heading, progress, width - 4, palette.text),
                [palette.dim(f"      {about}")],
                [],
            ][:pitch]
        name = [palette.bold("On-policy and off-policy learning")]
        yield self.boxed(
            box,
            Panel(lines, name, footnote=[palette.dim("after Sutton & Barto, chapters 6 and 7")]),
        )

    def _progress(self, lesson: Lesson) -> Line:
        page, done = progress_in(lesson)
        if page:
            return [self.palette.accent(f"page {page + 1} of {len(lesson.pages)}")]
        return [
            self.palette.good("✓ done")
            if done
            else self.palette.faint(f"{len(lesson.pages)} pages")
        ]

    def _next_to_do(self) -> int:
        return next(
            (at for at, each in enumerate(self.lessons) if not progress_in(each).done),
            len(self.lessons),
        )

    def action_choose(self, change: int) -> None:
        self.chosen = (self.chosen + change) % (len(self.lessons) + 1)

    def action_begin(self, index: int | None = None) -> None:
        self.chosen = self.chosen if index is None else index
        practises = self.chosen == len(self.lessons)
        lesson_session = (
            Practice(secrets.randbelow(10**9))
            if practises
            else LessonSession(self.lessons[self.chosen])
        )
        self.app.push_screen(page_for(lesson_session))
