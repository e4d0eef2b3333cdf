"""What every view of a world offers."""

from abc import ABC, abstractmethod

from tui_rl.paint.lines import Line
from tui_rl.paint.palette import Palette
from tui_rl.ui.views.scene import Scene


class View(ABC):
    """A world fitted into a width and a height. Positions count from the top left of that room."""

    has_scale = False  # it draws the key to its own shading

    @abstractmethod
    def draw(self, palette: Palette, scene: Scene) -> list[Line]: ...

    @abstractmethod
    def state_at(self, x: int, y: int) -> int | None:
        """Returns the state that is drawn there, if any."""


def visible(total: int, room: int, focus: int) -> range:
    """Scrolls by half a view at a time, so that the picture holds still between jumps."""
    if total <= room:
        return range(total)
    half = max(1, room // 2)
    first = min(max(0, (focus - half // 2) // half * half), total - room)
    return range(first, first + room)
