"""Choose one thing from a list."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from textual import events
from textual.content import Content
from textual.widget import Widget
from textual.widgets import OptionList

from tui_rl.text import printable
from tui_rl.ui.dialogs.base import Dialog

T = TypeVar("T")


class Pick(Dialog[T]):
    KEYS = "↑↓ and enter, or a number · esc cancels"

    def __init__(self, heading: str, choices: Sequence[tuple[T, str, str]], at: int = 0) -> None:
        """Each choice is its value, its name and a few words about it."""
        super().__init__(heading)
        self._choices, self._at = choices, at

    def contents(self) -> Iterable[Widget]:
        widest = max(len(name) for _, name, _ in self._choices)
        options = OptionList(
            *(
                Content.assemble(
                    f" {number if number < 10 else ' '}  ",
                    (printable(name).ljust(widest + 2), "bold"),
                    printable(about),
                )
                for number, (_, name, about) in enumerate(self._choices, 1)
            )
        )
        options.highlighted = self._at
        yield options

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.answer(self._choices[event.option_index][0])

    def on_key(self, event: events.Key) -> None:
        if event.key in list("123456789")[: len(self._choices)]:
            event.stop()
            self.answer(self._choices[int(event.key) - 1][0])


class LeaveQuestion(Pick[bool]):
    """Asks before work is lost. The app recognises it, so that it never asks twice at once."""
