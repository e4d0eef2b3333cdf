"""Which lines of a lesson's page are in view."""

from tui_rl.paint.lines import Line
from tui_rl.ui.panes.narration import PageWords


class PageScroll:
    def __init__(self) -> None:
        self.top = 0  # the first line in view
        self._rows = 0
        self._last_top = 0
        self._wants_answer = False

    @property
    def lines_below(self) -> int:
        return self._last_top - self.top

    def view(self, words: PageWords, rows: int) -> list[Line]:
        """The lines to draw. Later scrolling goes by this page and this many rows."""
        self._rows = rows
        self._last_top = max(0, len(words.lines) - rows)
        if self._wants_answer:
            self.top = words.answer_line
            self._wants_answer = False
        self.top = min(self.top, self._last_top)
        return words.lines[self.top : self.top + rows]

    def show_answer(self) -> None:
        """The next view will hold the field, the feedback or the verdict."""
        self._wants_answer = True

    def by_lines(self, lines: int) -> bool:
        """Returns False if there is nothing more in that direction."""
        before = self.top
        self.top = max(0, min(self.top + lines, self._last_top))
        return self.top != before

    def by_pages(self, pages: int) -> bool:
        """One line stays in view, so that the reader keeps their place."""
        return self.by_lines(pages * max(1, self._rows - 1))
