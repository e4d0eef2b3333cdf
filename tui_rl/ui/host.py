"""What a part, or a question to the user, needs from the screen that holds it."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

from textual.app import App
from textual.geometry import Region
from textual.screen import Screen

from tui_rl.paint.lines import Panel
from tui_rl.paint.palette import Palette
from tui_rl.ui.background import BackgroundTask
from tui_rl.ui.stage import Piece, Pointer

T = TypeVar("T")


class Pane(NamedTuple):
    """An area of a screen. It can be drawn in another region too, which is how it is enlarged."""

    name: str
    region: Region
    draw: Callable[[Region], Iterable[Piece] | Piece]
    can_enlarge: bool = True

    def pieces(self) -> Iterable[Piece]:
        drawn = self.draw(self.region)
        return [drawn] if isinstance(drawn, Piece) else drawn


class Host(Protocol):
    """`BaseScreen` implements this, and describes each member."""

    TAB: str
    message: str

    @property
    def app(self) -> App[Any]: ...

    @property
    def palette(self) -> Palette: ...

    @property
    def is_active(self) -> bool: ...

    @property
    def is_busy(self) -> bool: ...

    def say(self, message: str, problem: bool = False) -> None: ...

    def say_on_quitting(self, words: str) -> None: ...

    def ask(self, dialog: Screen[T | None], then: Callable[[T], object]) -> None: ...

    def perform(self, action: str) -> None: ...

    def draw(self) -> None: ...

    def redraw(self) -> None: ...

    def boxed(
        self, region: Region, panel: Panel, on_pointer: Callable[[Pointer], object] | None = None
    ) -> Piece: ...

    def background_task(self) -> BackgroundTask[Any]: ...

    def in_background(self, work: Callable[[], object], done: str) -> None: ...

    def close_visit(self, message: str = "") -> None: ...

    def open_map_files(self) -> list[Path]: ...
