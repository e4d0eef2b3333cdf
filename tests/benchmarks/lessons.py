"""Turning every page of the course in a pty, and marking a class's homework."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.measure import settle, show, timed
from tests.support.homework import hand_in
from tests.support.terminal import Terminal
from tui_rl.lessons.reader import course


def read_to_the_end(terminal):
    """Scrolls through the page and shows its answer, so that the next PageDown turns it."""
    while True:
        terminal.drain(0.3)
        terminal.send("tab")  # any key clears a message from the footer
        terminal.drain(0.05)
        if "PgDn next" in terminal.await_text("PgDn "):
            return
        terminal.send("pagedown")


def marking():
    seconds = {}
    for lesson in course():
        with tempfile.TemporaryDirectory() as folder:
            for number in range(150):
                hand_in(lesson, f"s{number}", Path(folder), is_checked=False)
            command = [sys.executable, "-m", "tui_rl", "mark", lesson.key, folder]
            seconds[lesson.key] = timed(subprocess.run, command, capture_output=True, check=True)
    slowest = max(seconds, key=seconds.get)
    show(f"marking 150 hand-ins, slowest lesson ({slowest})", seconds[slowest], "s", "< 30")


def run():
    marking()
    delays = []
    for lesson in course():
        with (
            tempfile.TemporaryDirectory() as data,
            Terminal("learn", lesson.key, size=(100, 30), TUI_RL_DATA=data) as terminal,
        ):
            settle(terminal)
            for page in lesson.pages[1:]:
                read_to_the_end(terminal)
                terminal.send("pagedown")
                delays.append(terminal.await_bytes(re.escape(page.title)))
    show(f"key to the next page, worst of {len(delays)}", 1000 * max(delays), "ms", "≤ 100")
