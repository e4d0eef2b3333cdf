"""The frame that all dialogs share."""

from collections.abc import Iterable
from typing import TypeVar

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input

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
    Dialog Input, Dialog Input:focus {
        border: none; height: 1; padding: 0 1; margin: 1 0 0 0; background: $background;
    }
    Dialog OptionList, Dialog OptionList:focus {
        border: none; padding: 0; margin: 1 0; max-height: 18; background: $panel;
        background-tint: transparent; text-wrap: nowrap; text-overflow: ellipsis;
    }
    Dialog .note { color: $text-muted; }
    Dialog .problem { color: $error; }
    """
    KEYS = "enter accepts · esc cancels"

    def __init__(self, heading: str) -> None:
        super().__init__()
        self._heading = heading

    def contents(self) -> Iterable[Widget]:
        raise NotImplementedError

    @staticmethod
    def field(text: str = "") -> Input:
        field = Input(printable(text), max_length=1000)
        field.cursor_blink = False  # so that a paused app draws nothing
        return field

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
