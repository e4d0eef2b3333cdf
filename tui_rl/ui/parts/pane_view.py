"""Two other ways to see a screen's panes: one alone on the whole screen, or each explained."""

from collections.abc import Callable, Iterator, Mapping

from textual.geometry import Region

from tui_rl.paint.lines import Panel, fitted, wrapped
from tui_rl.ui.host import Host, Pane
from tui_rl.ui.keys import keys
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.parts.pane_guide import GUIDE
from tui_rl.ui.parts.part import Part
from tui_rl.ui.stage import Piece


class PaneView(Part):
    NAME = "panes"
    KEYS = keys(
        "Everywhere",
        ("exclamation_mark", "explain", "What is this? Explain panes"),
        ("asterisk", "enlarge", "Enlarge each pane in turn"),
    )

    def __init__(self, screen: Host) -> None:
        super().__init__(screen)
        self.enlarged = ""  # a pane's name
        self.is_explaining = False
        self.guide: Callable[[], Mapping[str, tuple[str, str]]] = lambda: GUIDE
        self._names: list[str] = []

    def hints(self) -> list[Hint]:
        return [("*", "enlarge", "enlarge")] if len(self._names) > 1 else []

    def leading_hints(self) -> list[Hint]:
        """The ways out of these views, which come first in the footer."""
        if self.is_explaining:
            return [("esc", "hide these notes", "escape")]
        if self.enlarged:
            return [("esc", "all panes", "escape"), ("*", "next pane", "enlarge")]
        return []

    def pieces(self, panes: list[Pane], body: Region) -> Iterator[Piece]:
        self._names = [pane.name for pane in panes if pane.can_enlarge]
        if self.enlarged in self._names:
            panes = [pane._replace(region=body) for pane in panes if pane.name == self.enlarged]
        else:
            self.enlarged = ""
        for pane in panes:
            if self.is_explaining and pane.name in GUIDE:
                yield from self._with_note(pane)
            else:
                yield from pane.pieces()

    def _with_note(self, pane: Pane) -> Iterator[Piece]:
        """The note covers as many of the pane's lower rows as it needs."""
        palette = self.screen.palette
        title, text = self.guide()[pane.name]
        if pane.region.height < 3:  # there is no room for a frame
            line = [palette.key(f" {title}. "), palette.text(text)]
            yield Piece(pane.region, [fitted(palette, line, pane.region.width)])
            return
        lines = wrapped([palette.text(text)], pane.region.width - 3)
        rows = min(len(lines) + 2, pane.region.height)
        _, note = pane.region.split_horizontal(-rows)
        for piece in pane.pieces():
            if piece.region.y < note.y:
                yield piece._replace(lines=piece.lines[: note.y - piece.region.y])
        panel = Panel(
            [[palette.text(" "), *line] for line in lines],
            [palette.key(title)],
            frame=palette.accent,
        )
        if len(lines) + 2 > rows:
            panel.footnote = [palette.dim("* shows the rest")]
        yield self.screen.boxed(note, panel)

    def escape(self) -> bool:
        if self.is_explaining:
            self.is_explaining = False
        elif self.enlarged:
            self.enlarged = ""
        else:
            return False
        return True

    def action_explain(self) -> None:
        self.is_explaining = not self.is_explaining

    def action_enlarge(self) -> None:
        """After the last pane comes the whole screen again."""
        cycle = ["", *self._names]
        self.enlarged = cycle[(cycle.index(self.enlarged) + 1) % len(cycle)]
