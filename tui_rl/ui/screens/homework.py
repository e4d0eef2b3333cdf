"""A homework's questions, with the answers so far and the file to hand in."""

from collections.abc import Iterator

from textual.geometry import Region

from tui_rl.lessons.homework.session import Homework
from tui_rl.paint.lines import Line, Panel, clipped, spread, wrapped
from tui_rl.text import printable
from tui_rl.ui.host import Pane
from tui_rl.ui.keys import keys
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.screens.base import BaseScreen, Setup
from tui_rl.ui.screens.pages import page_for
from tui_rl.ui.stage import Piece
from tui_rl.ui.views.base import visible

WIDEST = 90


class HomeworkScreen(BaseScreen):
    KEYS = keys(
        "Homework",
        ("enter,pagedown,space", "begin", "Begin or resume it"),
        ("down,j", "choose(1)", "Next question"),
        ("up,k", "choose(-1)", "Previous question"),
    )
    MAIN_ACTIONS = ("begin", "choose(1)", "choose(-1)")
    TAB = "Learn"

    def __init__(self, homework: Homework) -> None:
        super().__init__()
        self.homework = homework
        # Each row opens a page. The first row is the beginning, and the others are the questions.
        self._pages = [0, *homework.lesson.question_pages]
        self.chosen = self._first_unanswered() if homework.answered_count else 0

    @property
    def setup(self) -> Setup:
        return Setup(self.homework.lesson.pages[0].scene.world, 0)

    def hints(self) -> list[Hint]:
        return [("enter", "open", "begin"), ("↑↓", "choose", "choose(1)")]

    def on_mount(self) -> None:
        self.say_on_quitting(f"Your answers are saved. Hand in {self.homework.path}")

    def visit_ended(self) -> None:
        self.chosen = self._first_unanswered()

    def panes(self, body: Region) -> Iterator[Pane]:
        yield Pane("homework", body, self._pieces)

    def _pieces(self, body: Region) -> Iterator[Piece]:
        palette, homework = self.palette, self.homework
        width = min(body.width, WIDEST)
        notes = [[palette.text("   "), *line] for line in self._notes(width - 8)]
        shown = visible(len(self._pages), max(1, body.height - len(notes) - 5), self.chosen)
        lines: list[Line] = [[], *(self._row(row, width - 4) for row in shown), [], *notes, []]
        height = min(body.height, len(lines) + 2)
        box = Region((body.width - width) // 2, body.y + (body.height - height) // 2, width, height)
        title = [palette.bold(f"Homework: {homework.lesson.title}")]
        count = f"{homework.answered_count} of {len(self._pages) - 1} answered"
        footnote = [palette.dim(f"{homework.hand_in.student} · {count}")]
        yield self.boxed(box, Panel(lines, title, footnote=footnote))
        for place, row in enumerate(shown):
            yield self.button(Region(box.x, box.y + 2 + place, width, 1), f"begin({row})")

    def _row(self, row: int, width: int) -> Line:
        palette, index = self.palette, self._pages[row]
        pen, pointer = (palette.key, "▸") if row == self.chosen else (palette.bold, " ")
        if row == 0:
            return [pen(f" {pointer}     Read from the first page")]
        name = [pen(f" {pointer} {row:>2}  {self.homework.page_at(index).title}")]
        answer = self.homework.saved_answer_at(index)
        shown = [palette.accent(answer) if answer else palette.faint("not answered")]
        name = clipped(name, width * 3 // 5)
        return spread(name, clipped(shown, width * 2 // 5 - 2), width, palette.text)

    def _notes(self, width: int) -> list[Line]:
        palette = self.palette
        words = "Answers are saved at once, and can be changed. Hand in this file:"
        path = printable(str(self.homework.path))
        pieces = [path[start : start + width] for start in range(0, len(path), width)]
        return wrapped([palette.dim(words)], width) + [[palette.text(each)] for each in pieces]

    def _first_unanswered(self) -> int:
        for row, index in enumerate(self._pages):
            if row and not self.homework.saved_answer_at(index):
                return row
        return 0

    def action_choose(self, change: int) -> None:
        self.chosen = (self.chosen + change) % len(self._pages)

    def action_begin(self, row: int | None = None) -> None:
        if row is not None:
            self.chosen = row
        self.homework.index = self._pages[self.chosen]
        self.app.push_screen(page_for(self.homework))
