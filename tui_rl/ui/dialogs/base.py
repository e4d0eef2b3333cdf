"""The frame that all dialogs share."""

from collections.abc import Iterable
from typing import TypeVar

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget

from tui_rl.text import printable

T = TypeVar("T")


class Dialog(ModalScreen[T | None]):
    """Dismissed with its answer, or with None by Escape."""

    BINDINGS = [("escape", "cancel")]
    DEFAULT_CSS = """
    Dialog { align: center middle; background: transparent; }
    Dialog > Vertical {
        width: 74; max-width: 100%; height: auto; max-height: 100%; padding: 0 1;
        background: $panel; border: round $primary;
        border-title-style: bold; border-subtitle-color: $text-muted;
    }
    Dialog Static { height: auto; }
    Dialog .note { color: $text-muted; }
    Dialog .problem { color: $error; }
    """
    KEYS = "enter accepts · esc cancels"

    def __init__(self, heading: str) -> None:
        super().__init__()
        self._heading = heading

    def contents(self) -> Iterable[Widget]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        frame = Vertical(*self.contents())
        frame.border_title = Content(printable(self._heading))
        frame.border_subtitle = Content(self.KEYS)
        yield frame

    def answer(self, answer: T | None) -> None:
        if self.is_active:  # a second quick key must not close the screen below
            self.dismiss(answer)

    def action_cancel(self) -> None:
        self.answer(None)
