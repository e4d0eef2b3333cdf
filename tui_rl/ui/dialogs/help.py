"""Every key of the current screen, and what its symbols mean."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from rich.text import Text
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

from tui_rl.paint.palette import Palette
from tui_rl.ui.dialogs.base import Dialog

COLUMN = 37


class Help(Dialog[None]):
    BINDINGS = [("question_mark,q", "cancel")]
    DEFAULT_CSS = """
    Help > Vertical { width: auto; }
    Help VerticalScroll { width: auto; height: auto; max-height: 88vh; scrollbar-size-vertical: 1; }
    Help Static { width: auto; }
    """
    KEYS = "↑↓ scroll · esc closes"

    def __init__(
        self, palette: Palette, commands: Sequence[Binding], legend: Sequence[tuple[str, str]]
    ) -> None:
        super().__init__("Keys")
        self._key_style = f"bold {palette.colours['accent']}"
        self._groups: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for key in commands:
            group = key.group.description if key.group else ""
            self._groups[group].append((key.key_display or key.key, key.description))
        if legend:
            self._groups["Symbols"] = list(legend)

    def contents(self) -> Iterable[Widget]:
        count = max(1, min(4, (self.app.size.width - 5) // COLUMN))
        columns: list[list[Text]] = [[] for _ in range(count)]
        for group in sorted(self._groups, key=lambda name: name != "Play"):
            column = min(columns, key=len)
            column.append(Text(group, "bold"))
            for key, meaning in self._groups[group]:
                column.append(Text.assemble((f"{key:>5} ", self._key_style), meaning))
            column.append(Text())
        page = Text(no_wrap=True)
        for row in range(max(map(len, columns)) - 1):
            page.append("\n" if row > 0 else "")
            for column in columns:
                cell = column[row] if row < len(column) else Text()
                cell.truncate(COLUMN, overflow="ellipsis", pad=True)
                page.append(cell)
        yield VerticalScroll(Static(page))
