"""Choose one thing from a list."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from textwrap import fill
from typing import TypeVar

from textual import events
from textual.content import Content
from textual.widget import Widget
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from tui_rl.text import printable
from tui_rl.ui.dialogs.base import Dialog

T = TypeVar("T")


class Pick(Dialog[T]):
    KEYS = "↑↓ and enter, or a number · esc cancels"

    def __init__(
        self,
        heading: str,
        choices: Sequence[tuple[T, str, str]],
        highlighted: int = 0,
        numbered: Sequence[int] = range(9),
    ) -> None:
        """Each choice is its value, its name and a few words about it.

        `numbered` gives the indices of the choices that the keys 1 to 9, and then 0, pick.
        """
        super().__init__(heading)
        self._choices, self._highlighted = choices, highlighted
        self._digits = dict(zip(numbered[: len(choices)], "1234567890", strict=False))

    def contents(self) -> Iterable[Widget]:
        options = OptionList(*self._options())
        options.highlighted = options.get_option_index(str(self._highlighted))
        yield options

    def _options(self) -> Iterable[Option]:
        widest = max(len(name) for _, name, _ in self._choices)
        for index, (_, _, about) in enumerate(self._choices):
            yield self._option(index, widest, printable(about))

    def _option(self, index: int, name_width: int, about: str) -> Option:
        name = printable(self._choices[index][1]).ljust(name_width + 2)
        text = Content.assemble(f" {self._digits.get(index, ' ')}  ", (name, "bold"), about)
        return Option(text, id=str(index))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.answer(self._choices[int(event.option_id or 0)][0])

    def on_key(self, event: events.Key) -> None:
        for index, digit in self._digits.items():
            if event.key == digit:
                event.stop()
                self.answer(self._choices[index][0])


class GroupedPick(Pick[T]):
    """A list under headings, as wide as the smallest terminal."""

    DEFAULT_CSS = """
    GroupedPick > Vertical { width: 80; }
    GroupedPick OptionList, GroupedPick OptionList:focus { max-height: 22; margin: 0; }
    GroupedPick OptionList > .option-list--option-disabled { color: $primary; }
    """
    _WIDTH = 76

    def __init__(
        self,
        heading: str,
        choices: Sequence[tuple[T, str, str]],
        highlighted: int,
        numbered: Sequence[int],
        groups: Mapping[int, str],
    ) -> None:
        """`groups` gives each group's heading, by the index of its first choice."""
        super().__init__(heading, choices, highlighted, numbered)
        self._groups = groups

    def _options(self) -> Iterable[Option]:
        for first, end in pairwise([*self._groups, len(self._choices)]):
            yield Option(Content(self._groups[first]), disabled=True)
            widest = max(len(name) for _, name, _ in self._choices[first:end])
            indent = widest + 6
            for index in range(first, end):
                about = fill(printable(self._choices[index][2]), self._WIDTH - indent)
                yield self._option(index, widest, about.replace("\n", "\n" + " " * indent))


class LeaveQuestion(Pick[bool]):
    """Asks before work is lost. The app recognises it, so that it never asks twice at once."""
