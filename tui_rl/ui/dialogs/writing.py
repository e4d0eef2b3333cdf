"""Write a few sentences. Every change is passed on at once, so that leaving loses nothing."""

from collections.abc import Callable, Iterable

from textual.binding import Binding
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static, TextArea

from tui_rl.errors import BadInput
from tui_rl.text import printable, sentence
from tui_rl.ui.dialogs.base import Dialog


class Writing(Dialog[str]):
    BINDINGS = [Binding("enter", "finish", priority=True)]
    DEFAULT_CSS = """
    Writing TextArea, Writing TextArea:focus {
        border: none; height: 9; margin: 1 0 0 0; background: $background;
    }
    Writing .problem { min-height: 1; }
    """
    KEYS = "enter finishes"

    def __init__(self, question: str, text: str, keep: Callable[[str], None]) -> None:
        super().__init__("Your answer")
        self._question, self._text, self._keep = question, printable(text), keep

    def contents(self) -> Iterable[Widget]:
        field = TextArea(self._text, highlight_cursor_line=False)
        field.cursor_blink = False
        field.move_cursor(field.document.end)
        yield Static(Content(self._question))
        yield field
        yield Static(classes="problem")

    def on_text_area_changed(self, event: TextArea.Changed) -> None:
        self._keep_text()

    def action_finish(self) -> None:
        if self._keep_text():
            self.answer(self._text)

    def _keep_text(self) -> bool:
        """Returns whether that worked. If it did not, the dialog says why."""
        self._text = printable(self.query_one(TextArea).text)
        problem = ""
        try:
            self._keep(self._text)
        except BadInput as refusal:
            problem = sentence(printable(str(refusal)))
        self.query_one(".problem", Static).update(Content(problem))
        return not problem
