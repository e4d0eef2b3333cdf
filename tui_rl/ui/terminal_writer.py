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
NEEDED_OF_THE_APP = ("_batch_count", "_driver", "_sync_available", "console._color_system")


class TerminalWriter:
    def __init__(self, app: App[Any]) -> None:
        self._app, self._pacer = app, Pacer(monotonic())
        self._codes: dict[int, tuple[Style | None, str]] = {}  # by id(): hashing a Style is slow

    @cached_property
    def _is_supported(self) -> bool:
        try:
            attrgetter(*NEEDED_OF_THE_APP)(self._app)
            self._queued()
            self._learn(None)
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
        output, current, cursor = [], None, -1
        for x, (text, style, _) in segments:
            if x != cursor:
                output.append(f"\x1b[{y + 1};{x + 1}H")
            if style is not current:
                output.append((self._codes.get(id(style)) or self._learn(style))[1])
            output.append(text)
            cursor, current = x + text_width(text), style
        return "".join(output).encode()

    def write(self, rows: list[bytes]) -> None:
        if rows and self._app._driver:
            frame = b"".join(rows) + b"\x1b[0m"
            self._pacer.sent(monotonic(), len(frame))
            synchronised = b"\x1b[?2026h%b\x1b[?2026l" if self._app._sync_available else b"%b"
            self._app._driver.write((synchronised % frame).decode())

    def _queued(self) -> int:
        writer = getattr(self._app._driver, "_writer_thread", None)
        return writer._queue.qsize() if writer else 0

    def _is_full(self) -> bool:
        return sys.platform != "win32" and not select.select([], [2], [], 0)[1]

    def _learn(self, style: Style | None) -> tuple[Style | None, str]:
        system = self._app.console._color_system or ColorSystem.STANDARD
        self._codes[id(style)] = style, f"\x1b[0;{Strip.render_ansi(style or Style(), system)}m"
        return self._codes[id(style)]
