"""Sends changed cells straight to the terminal.

Textual repaints a row from a widget's left edge, on its next timer tick. Writing only the changed
segments, at once, takes a fraction of the time and of the bytes. This is the one file that uses
Textual's private names.
"""

from collections.abc import Iterable
from typing import Any

from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style
from textual.app import App
from textual.screen import Screen
from textual.strip import Strip

from tui_rl.paint.lines import text_width


class Link:
    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._codes: dict[int, tuple[Style | None, str]] = {}  # by id(): hashing a Style is slow

    def is_open(self, screen: Screen[Any]) -> bool:
        """Is this screen all that the terminal shows?"""
        return screen.is_active and not self._app._batch_count and not self._app.is_headless

    def write(self, changes: Iterable[tuple[int, list[tuple[int, Segment]]]]) -> None:
        output, current = [], None
        for y, segments in changes:
            cursor = -1
            for x, (text, style, _) in segments:
                if x != cursor:
                    output.append(f"\x1b[{y + 1};{x + 1}H")
                if style is not current:
                    output.append((self._codes.get(id(style)) or self._learn(style))[1])
                output.append(text)
                cursor, current = x + text_width(text), style
        if output and self._app._driver:
            frame = "".join(output) + "\x1b[0m"
            synchronised = self._app._sync_available
            self._app._driver.write(f"\x1b[?2026h{frame}\x1b[?2026l" if synchronised else frame)

    def _learn(self, style: Style | None) -> tuple[Style | None, str]:
        system = self._app.console._color_system or ColorSystem.STANDARD
        self._codes[id(style)] = style, f"\x1b[0;{Strip.render_ansi(style or Style(), system)}m"
        return self._codes[id(style)]
