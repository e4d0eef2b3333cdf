"""What the list of lessons and the list of a homework's questions share."""

from collections.abc import Iterable, Iterator

from textual.geometry import Region

from tui_rl.paint.lines import Panel
from tui_rl.ui.keys import Keys, keys
from tui_rl.ui.screens.base import BaseScreen
from tui_rl.ui.stage import Piece

WIDEST = 90


def menu_keys(group: str, noun: str) -> Keys:
    """`noun` names what one entry is."""
    return keys(
        group,
        ("enter,pagedown,space", "begin", "Begin or resume it"),
        ("down,j", "choose(1)", f"Next {noun}"),
        ("up,k", "choose(-1)", f"Previous {noun}"),
    )


class MenuScreen(BaseScreen):
    """A list in the middle of the screen. Enter or a click opens one of its entries."""

    MAIN_ACTIONS = ("begin", "choose(1)", "choose(-1)")
    TAB = "Learn"

    def __init__(self) -> None:
        super().__init__()
        self.chosen = 0

    @property
    def entry_count(self) -> int:
        raise NotImplementedError

    def open_chosen(self) -> None:
        raise NotImplementedError

    def menu_width(self, body: Region) -> int:
        return min(body.width, WIDEST)

    def menu_pieces(
        self, body: Region, panel: Panel, shown: Iterable[int], rows_each: int = 1
    ) -> Iterator[Piece]:
        """The panel has one blank line, and then `rows_each` lines for each entry in `shown`."""
        width = self.menu_width(body)
        height = min(body.height, len(panel.lines) + 2)
        box = Region((body.width - width) // 2, body.y + (body.height - height) // 2, width, height)
        yield self.boxed(box, panel)
        for position, index in enumerate(shown):
            region = Region(box.x, box.y + 2 + position * rows_each, width, rows_each)
            yield self.button(region, f"begin({index})")

    def action_choose(self, change: int) -> None:
        self.chosen = (self.chosen + change) % self.entry_count

    def action_begin(self, index: int | None = None) -> None:
        if index is not None:
            self.chosen = index
        self.open_chosen()
