"""The one widget on each screen. It shows placed lines, and repaints only what changed."""

from collections.abc import Callable, Iterable
from itertools import accumulate
from time import monotonic
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tui_rl.paint.lines import Line, widths_of
from tui_rl.paint.palette import Palette
from tui_rl.ui.terminal_writer import TerminalWriter

Row = dict[int, Segment]  # by the column where each begins
RETRY = 0.008  # seconds until rows that had to wait are offered again
STILL = 0.06  # seconds without a new frame


class Pointer(NamedTuple):
    kind: str  # "hover", "press", "drag", "wheel up" or "wheel down"
    x: int  # from the corner of the piece
    y: int


class Piece(NamedTuple):
    """Something placed on the stage. One with no lines is only a target for the mouse."""

    region: Region
    lines: list[Line]
    on_pointer: Callable[[Pointer], object] | None = None


class Stage(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Stage { width: 100%; height: 100%; }"

    def __init__(self, on_pointer_moved: Callable[[], None]) -> None:
        """`on_pointer_moved` is called before the piece under the mouse is told of the move."""
        super().__init__()
        self._rows: list[Row] = []
        self._shown: list[Row] = []  # what the terminal has been sent
        self._waited: list[int] = []  # how often each row has had to wait, since it was last sent
        self._writer: TerminalWriter | None = None
        self._retrying = False
        self._changed_at = 0.0
        self._pieces: list[Piece] = []
        self._held: Piece | None = None
        self._on_pointer_moved = on_pointer_moved

    @property
    def text(self) -> str:
        return "\n".join("".join(part.text for part in row.values()) for row in self._rows)

    def show(self, palette: Palette, pieces: Iterable[Piece], writer: TerminalWriter) -> None:
        self._pieces = list(pieces)
        width, height = self.app.size
        self._rows = _compose(palette, self._pieces, width, height)
        self._writer = writer
        self._changed_at = monotonic()
        self._send()

    def _send(self) -> None:
        """Sends as many changed rows as the link has room for. The rest follow when it has more."""
        writer, rows, shown = self._writer, self._rows, self._shown
        if (
            not writer
            or len(shown) != len(rows)
            or self.size != self.app.size
            or not writer.is_open(self.screen)
        ):
            self._shown = list(rows)
            self._waited = [0] * len(rows)
            self.refresh()
            return
        changed = [y for y, (old, new) in enumerate(zip(shown, rows, strict=True)) if old != new]
        room = writer.allowance(is_still=monotonic() > self._changed_at + STILL)
        changes = {}
        if room > 0:
            changes = {y: writer.encode(y, _changed_segments(shown[y], rows[y])) for y in changed}

        def sending_order(y: int) -> tuple[bool, float]:
            # The header and the footer answer keys. After them come small changes, and long waits.
            is_in_body = 0 < y < len(rows) - 1
            return is_in_body, len(changes[y]) / (1 + self._waited[y])

        sent = []
        for y in sorted(changes, key=sending_order):
            if room > 0:
                sent.append(y)
                shown[y] = rows[y]
                self._waited[y] = 0
                room -= len(changes[y])
            else:
                self._waited[y] += 1
        writer.write([changes[y] for y in sorted(sent)])
        if len(sent) < len(changed) and not self._retrying:
            self._retrying = True
            self.set_timer(RETRY, self._retry)

    def _retry(self) -> None:
        self._retrying = False
        self._send()

    def render_lines(self, crop: Region) -> list[Strip]:
        rows = (self._shown[y] if y < len(self._shown) else {} for y in crop.line_range)
        return [Strip(row.values()).crop_extend(crop.x, crop.right, Style()) for row in rows]

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._held = self._point("press", event)

    def on_mouse_up(self) -> None:
        self._held = None

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button and self._held:
            self._point("drag", event, self._held)
        else:
            self._on_pointer_moved()
            self._point("hover", event)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._point("wheel up", event)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._point("wheel down", event)

    def _point(
        self, kind: str, event: events.MouseEvent, held: Piece | None = None
    ) -> Piece | None:
        if held:
            topmost_first = [held]
        else:
            under = [piece for piece in self._pieces if piece.region.contains(event.x, event.y)]
            topmost_first = under[::-1]
        for piece in topmost_first:
            if piece.on_pointer:
                piece.on_pointer(Pointer(kind, event.x - piece.region.x, event.y - piece.region.y))
                return piece
        return None


def _changed_segments(old: Row, new: Row) -> list[tuple[int, Segment]]:
    return [(x, segment) for x, segment in new.items() if old.get(x) != segment]


def _compose(palette: Palette, pieces: list[Piece], width: int, height: int) -> list[Row]:
    rows: list[Row] = [{} for _ in range(height)]
    filled = [0] * height
    for region, lines, _ in sorted(pieces, key=lambda piece: piece.region.x):
        for y, line in zip(range(region.y, min(region.bottom, height)), lines, strict=False):
            row, x = rows[y], region.x
            if filled[y] < x:
                row[filled[y]] = palette.text(" " * (x - filled[y]))
            *columns, filled[y] = accumulate(widths_of(line), initial=x)
            row.update(zip(columns, line, strict=True))  # an empty segment gives way to the next
    for row, x in zip(rows, filled, strict=True):
        if x < width:
            row[x] = palette.text(" " * (width - x))
    return rows
