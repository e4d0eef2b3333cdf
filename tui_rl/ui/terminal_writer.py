"""Sends changed cells straight to the terminal, no faster than it takes them.

Textual repaints a row from a widget's left edge, on its next timer tick. Writing only the changed
segments, at once, takes a fraction of the time and of the bytes. This is the one file that uses
Textual's private names. If a release of Textual drops one, the writer stays closed, and the stage
leaves the painting to Textual.
"""

import select
import sys
from collections.abc import Iterable
from functools import cached_property
from operator import attrgetter
from time import monotonic
from typing import Any

from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style
from textual.app import App
from textual.screen import Screen
from textual.strip import Strip

from tui_rl.paint.lines import text_width
from tui_rl.ui.pacing import Pacer

TRICKLE = 2_000  # bytes
STDERR = 2  # the file descriptor on which Textual draws
BEGIN_FRAME, END_FRAME = b"\x1b[?2026h", b"\x1b[?2026l"  # The terminal shows a frame all at once.
NEEDED_OF_THE_APP = ("_batch_count", "_driver", "_sync_available", "console._color_system")


class TerminalWriter:
    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._pacer = Pacer(monotonic())
        self._codes: dict[int, tuple[Style | None, str]] = {}  # by id(): hashing a Style is slow

    @cached_property
    def _is_supported(self) -> bool:
        try:
            attrgetter(*NEEDED_OF_THE_APP)(self._app)
            self._queued()
            self._cache_code(None)
        except AttributeError:
            return False
        return True

    def is_open(self, screen: Screen[Any]) -> bool:
        """Can the writer be used, and is this screen all that the terminal shows?"""
        if not self._is_supported:
            return False
        return screen.is_active and not self._app._batch_count and not self._app.is_headless

    def allowance(self, is_still: bool) -> float:
        """How many bytes may be sent now. A still picture goes as fast as it is taken."""
        is_full = self._is_full() or self._queued() > 1
        room = self._pacer.allowance(monotonic(), is_full)
        return max(room, TRICKLE) if is_still and not is_full else room

    def encode(self, y: int, segments: Iterable[tuple[int, Segment]]) -> bytes:
        output = []
        current_style = None
        cursor = -1
        for x, (text, style, _) in segments:
            if x != cursor:
                output.append(f"\x1b[{y + 1};{x + 1}H")
            if style is not current_style:
                _, code = self._codes.get(id(style)) or self._cache_code(style)
                output.append(code)
                current_style = style
            output.append(text)
            cursor = x + text_width(text)
        return "".join(output).encode()

    def write(self, rows: list[bytes]) -> None:
        if rows and self._app._driver:
            frame = b"".join(rows) + b"\x1b[0m"
            self._pacer.sent(monotonic(), len(frame))
            if self._app._sync_available:
                frame = BEGIN_FRAME + frame + END_FRAME
            self._app._driver.write(frame.decode())

    def _queued(self) -> int:
        writer = getattr(self._app._driver, "_writer_thread", None)
        return writer._queue.qsize() if writer else 0

    def _is_full(self) -> bool:
        if sys.platform == "win32":  # There, select takes only sockets.
            return False
        _, writable, _ = select.select([], [STDERR], [], 0)
        return not writable

    def _cache_code(self, style: Style | None) -> tuple[Style | None, str]:
        """The style is kept with its escape code, so that no other object can take its id."""
        system = self._app.console._color_system or ColorSystem.STANDARD
        self._codes[id(style)] = style, f"\x1b[0;{Strip.render_ansi(style or Style(), system)}m"
        return self._codes[id(style)]
