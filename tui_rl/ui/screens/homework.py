"""A homework's questions, with the answers so far and the file to hand in."""

from collections.abc import Iterator

from textual.geometry import Region

from tui_rl.lessons.homework.session import Homework
from tui_rl.paint.lines import Line, Panel, clipped, spread, wrapped
from tui_rl.text import printable
from tui_rl.ui.host import Pane
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.screens.base import Setup
from tui_rl.ui.screens.menu import MenuScreen, menu_keys
from tui_rl.ui.screens.pages import page_for
from tui_rl.ui.stage import Piece
from tui_rl.ui.views.base import visible


class HomeworkScreen(MenuScreen):
    KEYS = menu_keys("Homework", "question")

    def __init__(self, homework: Homework) -> None:
        super().__init__()
        self.homework = homework
        # Each row opens a page. The first row is the beginning, and the others are the questions.
        self._pages = [0, *homework.lesson.question_pages]
        self.chosen = self._first_unanswered() if homework.answered_count else 0

    @property
    def entry_count(self) -> int:
        return len(self._pages)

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
        width = self.menu_width(body)
        notes = [[palette.text("   "), *line] for line in self._notes(width - 8)]
        shown = visible(len(self._pages), max(1, body.height - len(notes) - 5), self.chosen)
        lines: list[Line] = [[], *(self._row(row, width - 4) for row in shown), [], *notes, []]
        title = [palette.bold(f"Homework: {homework.lesson.title}")]
        count = f"{homework.answered_count} of {len(self._pages) - 1} answered"
        footnote = [palette.dim(f"{homework.hand_in.student} · {count}")]
        return self.menu_pieces(body, Panel(lines, title, footnote=footnote), shown)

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
        rows = [path[start : start + width] for start in range(0, len(path), width)]
        return wrapped([palette.dim(words)], width) + [[palette.text(row)] for row in rows]

    def _first_unanswered(self) -> int:
        for row, index in enumerate(self._pages):
            if row and not self.homework.saved_answer_at(index):
                return row
        return 0

    def open_chosen(self) -> None:
        self.homework.index = self._pages[self.chosen]
        self.app.push_screen(page_for(self.homework))
