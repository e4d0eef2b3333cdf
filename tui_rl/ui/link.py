"""Sends changed cells straight to the terminal, no faster than it takes them.

Textual repaints a row from a widget's left edge, on its next timer tick. Writing only the changed
segments, at once, takes a fraction of the time and of the bytes. This is the one file that uses
Textual's private names.
"""

import math
import select
import sys
from collections.abc import Iterable
from time import monotonic
from typing import Any

from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style
from textual.app import App
from textual.screen import Screen
from textual.strip import Strip

from tui_rl.paint.lines import text_width

SLOWEST = 40_000  # bytes a second
STALL = 0.04  # seconds
BURST = 0.04  # seconds' worth that may be sent at once


class Link:
    """Whatever waits in the link delays the answer to a key. So when the link fills up, output is
    halved, and then creeps up again: slowly near the rate that failed, and fast after that."""

    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._codes: dict[int, tuple[Style | None, str]] = {}  # by id(): hashing a Style is slow
        self._safe_rate, self._filled_at = float("inf"), 0.0
        self._recent = 0.0  # bytes sent in about the last second
        self._credit, self._checked_at, self._sent_at = 0.0, monotonic(), 0.0

    def is_open(self, screen: Screen[Any]) -> bool:
        """Is this screen all that the terminal shows?"""
        return screen.is_active and not self._app._batch_count and not self._app.is_headless

    def allowance(self) -> float:
        """How many bytes may be sent now."""
        now = monotonic()
        elapsed, self._checked_at = now - self._checked_at, now
        self._recent *= math.exp(-elapsed)
        rate = self._safe_rate * (1 + ((now - self._filled_at) / 12) ** 3)
        if self._is_full() or self._queued() > 1:
            # Even a fast terminal falls behind for a moment. Only a stall means a slow link.
            if now - self._sent_at > STALL and now - self._filled_at > 0.5:
                self._safe_rate, self._filled_at = max(SLOWEST, min(rate, self._recent) / 2), now
            self._credit = 0
        else:
            self._credit = min(self._credit + rate * max(elapsed, 1e-6), rate * BURST)
        return self._credit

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
            self._credit, self._recent = self._credit - len(frame), self._recent + len(frame)
            self._sent_at = monotonic()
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
