"""The glossary: the terms of the current page first, then all the others, with a search."""

from collections.abc import Iterable, Sequence

from textual.containers import VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Static

from tui_rl.lessons.glossary import Entry, glossary, search
from tui_rl.ui.dialogs.base import Dialog


class Glossary(Dialog[None]):
    BINDINGS = [
        ("down", "scroll_lines(2)"),
        ("up", "scroll_lines(-2)"),
        ("pagedown", "scroll_pages(1)"),
        ("pageup", "scroll_pages(-1)"),
    ]
    DEFAULT_CSS = """
    Glossary > Vertical { width: 80; height: 90%; }
    Glossary Input, Glossary Input:focus { margin: 0 0 1 0; }
    Glossary VerticalScroll { height: 1fr; scrollbar-size-vertical: 1; }
    Glossary VerticalScroll > Static { padding-right: 1; }
    """
    KEYS = "type to search · ↑↓ scroll · esc closes"

    def __init__(self, on_this_page: Sequence[Entry] = ()) -> None:
        super().__init__("Glossary")
        self._on_this_page = on_this_page
        self._definitions = Static(self._listing(""))
        self._scroller = VerticalScroll(self._definitions, can_focus=False)

    def contents(self) -> Iterable[Widget]:
        field = self.field()
        field.placeholder = "Search for a word or a symbol"
        yield field
        yield self._scroller

    def _listing(self, typed: str) -> Content:
        if typed.strip():
            parts = [*map(_definition, search(typed))] or [Content("No term has those words.")]
        elif self._on_this_page:
            others = [entry for entry in glossary() if entry not in self._on_this_page]
            parts = [_heading("On this page"), *map(_definition, self._on_this_page)]
            parts += [_heading("Other terms"), *map(_definition, others)]
        else:
            parts = [*map(_definition, glossary())]
        return Content("\n\n").join(parts)

    def on_input_changed(self, event: Input.Changed) -> None:
        self._definitions.update(self._listing(event.value))
        self._scroller.scroll_home(animate=False)

    def action_scroll_lines(self, lines: int) -> None:
        self._scroller.scroll_relative(y=lines, animate=False)

    def action_scroll_pages(self, pages: int) -> None:
        self.action_scroll_lines(pages * (self._scroller.size.height - 1))


def _heading(words: str) -> Content:
    return Content.styled(f"── {words} ──", "$text-muted")


def _definition(entry: Entry) -> Content:
    return Content.assemble((entry.name, "bold $primary"), "  ", entry.means)
