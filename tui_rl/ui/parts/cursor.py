"""The cursor on a state, and the state under the mouse."""

from collections.abc import Callable

from tui_rl.runs.session import Session
from tui_rl.ui.keys import keys
from tui_rl.ui.parts.playback import Playback, SessionPart
from tui_rl.ui.stage import Pointer
from tui_rl.ui.views.base import View
from tui_rl.ui.views.choose import beside
from tui_rl.world.grid import GridWorld
from tui_rl.world.model import World


class Cursor(SessionPart):
    NAME = "cursor"
    KEYS = keys(
        "Cursor (also h j k l, mouse)",
        ("up,k", "cursor(0)", "Cursor up"),
        ("down,j", "cursor(1)", "Cursor down"),
        ("left,h", "cursor(2)", "Cursor left"),
        ("right,l", "cursor(3)", "Cursor right"),
    )

    def __init__(self, playback: Playback) -> None:
        super().__init__(playback)
        self.state: int | None = None
        self.hovered: int | None = None
        self.on_click: Callable[[int], None] | None = None
        playback.before_load.append(self._forget_other_shape)

    def _forget_other_shape(self, session: Session) -> None:
        if _shape(session.world) != _shape(self.session.world):
            self.state = self.hovered = None

    def escape(self) -> bool:
        had_cursor = self.state is not None
        self.state = self.hovered = None
        return had_cursor

    @property
    def inspected(self) -> int | None:
        return self.state if self.hovered is None else self.hovered

    def pointer_moved(self) -> None:
        if self.hovered is not None:
            self.hovered = None
            self.screen.redraw()

    def point_at_grid(self, view: View, pointer: Pointer) -> None:
        state = view.state_at(pointer.x - 1, pointer.y - 1)
        if pointer.kind == "hover":
            self.hovered = state
        elif pointer.kind.startswith("wheel"):
            self.playback.action_step(1 if pointer.kind == "wheel down" else -1)
        elif state is not None and pointer.kind == "drag":
            self.state = state
        elif state == self.state:  # A second click on the cursor removes it.
            self.state = None
        elif state is not None:
            self.state = state
            if self.on_click:
                self.on_click(state)
        self.screen.redraw()

    def action_cursor(self, action: int) -> None:
        here = self.session.moments[0].position if self.state is None else self.state
        self.state = beside(self.session.world, here, action)
        self.hovered = None


def direction_of(key: str) -> int | None:
    """The direction in which that key moves the cursor, if it does."""
    for direction, binding in enumerate(Cursor.KEYS):
        if key in binding.key.split(","):
            return direction
    return None


def _shape(world: World) -> object:
    """The cursor can stay where it is between two worlds of the same shape."""
    return world.rows if isinstance(world, GridWorld) else world
