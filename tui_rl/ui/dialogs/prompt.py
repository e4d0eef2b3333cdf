"""Type something. A mistake is explained in place, and what was typed is kept."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Static

from tui_rl.errors import BadInput
from tui_rl.text import printable
from tui_rl.ui.dialogs.base import Dialog

T = TypeVar("T")


class Prompt(Dialog[T]):
    DEFAULT_CSS = "Prompt .problem { min-height: 1; padding: 0 1; }"

    def __init__(self, heading: str, read: Callable[[str], T], note: str, text: str = "") -> None:
        super().__init__(heading)
        self._read, self._note, self._text = read, note, text

    def contents(self) -> Iterable[Widget]:
        yield self.field(self._text)
        yield Static(classes="problem")
        yield Static(Content(self._note), classes="note")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        try:
            self.answer(self._read(event.value.strip()))
        except BadInput as problem:
            lines = "\n".join(map(printable, str(problem).split("\n")))
            self.query_one(".problem", Static).update(Content(lines))
