"""The keys that matter most on the current screen, then the rest, and what its symbols mean."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from rich.text import Text
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

from tui_rl.paint.palette import Palette
from tui_rl.ui.dialogs.base import Dialog

COLUMN = 38
MAIN_GROUP = "Start here"
ALWAYS_MAIN = ("explain", "enlarge", "palette", "leave")


class Help(Dialog[None]):
    BINDINGS = [("question_mark,q", "cancel")]
    DEFAULT_CSS = """
    Help > Vertical { width: auto; }
    Help VerticalScroll { width: auto; height: auto; max-height: 88vh; scrollbar-size-vertical: 1; }
    Help Static { width: auto; }
    """
    KEYS = "↑↓ scroll · esc closes"

    def __init__(
        self,
        palette: Palette,
        commands: Sequence[Binding],
        main_actions: Sequence[str],
        legend: Sequence[tuple[str, str]],
    ) -> None:
        super().__init__("Keys")
        self._key_style = f"bold {palette.colours['accent']}"
        self._groups: dict[str, list[tuple[str, str]]] = defaultdict(list)
        by_action = {key.action: key for key in commands}
        main = [
            by_action[action] for action in (*main_actions, *ALWAYS_MAIN) if action in by_action
        ]
        self._main = [(key.key_display or key.key, key.description) for key in main]
        for key in commands:
            if key in main:
                continue
            group = key.group.description if key.group else ""
            self._groups[group].append((key.key_display or key.key, key.description))
        if legend:
            self._groups["Symbols"] = list(legend)

    def contents(self) -> Iterable[Widget]:
        count = max(1, min(4, (self.app.size.width - 4) // COLUMN))
        main = self._rows(self._main)
        height = math.ceil(len(main) / count)
        main_columns = [main[first : first + height] for first in range(0, len(main), height)]
        columns: list[list[Text]] = [[] for _ in range(count)]
        for group, keys in self._groups.items():
            column = min(columns, key=len)
            column += [Text(), Text(group, "bold"), *self._rows(keys)]
        lines = [Text(MAIN_GROUP, "bold"), *_side_by_side(main_columns), *_side_by_side(columns)]
        yield VerticalScroll(Static(Text("\n", no_wrap=True).join(lines)))

    def _rows(self, keys: Sequence[tuple[str, str]]) -> list[Text]:
        return [Text.assemble((f"{key:>6} ", self._key_style), meaning) for key, meaning in keys]


def _side_by_side(columns: list[list[Text]]) -> Iterable[Text]:
    for cells in zip_longest(*columns, fillvalue=Text()):
        for cell in cells:
            cell.truncate(COLUMN - 1, overflow="ellipsis", pad=True)
        yield Text(" ").join(cells)
