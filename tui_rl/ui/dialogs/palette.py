"""The command palette. Textual's own searches in the background, and fails on quick keys."""

from collections.abc import Iterable, Sequence

from textual.binding import Binding
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, OptionList
from textual.widgets.option_list import Option

from tui_rl.ui.dialogs.base import Dialog
from tui_rl.ui.dialogs.glossary import Glossary

# The glossary has a key only in a lesson. Elsewhere the palette offers it, and opens it itself.
_GLOSSARY = Binding("", "whole_glossary", "Open the glossary", key_display="")


class Commands(Dialog[str]):
    """Its answer is an action."""

    BINDINGS = [("down", "move(1)"), ("up", "move(-1)")]
    DEFAULT_CSS = "Commands OptionList { height: 14; }"
    KEYS = "type to search · ↑↓ and enter · esc cancels"

    def __init__(self, commands: Sequence[Binding]) -> None:
        super().__init__("Commands")
        self._commands = list(commands)
        if not any(key.action == "glossary" for key in commands):
            self._commands.append(_GLOSSARY)
        self._found = OptionList()
        self._found.can_focus = False

    def contents(self) -> Iterable[Widget]:
        yield self.field()
        yield self._found

    def on_mount(self) -> None:
        self._search("")

    def _search(self, text: str) -> None:
        def fits(key: Binding) -> bool:
            about = f"{key.description} {key.group.description if key.group else ''}".lower()
            return all(word in about for word in text.lower().split())

        options = []
        for key in filter(fits, self._commands):
            label = Content.assemble((f"{key.key_display:>6}  ", "bold"), key.description)
            options.append(Option(label, key.action))
        self._found.set_options(options)
        self._found.highlighted = 0

    def on_input_changed(self, event: Input.Changed) -> None:
        self._search(event.value)

    def on_input_submitted(self) -> None:
        if option := self._found.highlighted_option:
            self._run(option.id)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._run(event.option.id)

    def _run(self, action: str | None) -> None:
        if action != _GLOSSARY.action:
            self.answer(action)
        elif self.is_active:
            self.answer(None)
            self.app.push_screen(Glossary())

    def action_move(self, change: int) -> None:
        self._found.highlighted = (self._found.highlighted or 0) + change
