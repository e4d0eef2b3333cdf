"""Turning every page of the course, through the real command in a pty."""

import re
import tempfile

from tests.benchmarks.measure import settle, show
from tests.support.terminal import Terminal
from tui_rl.lessons.reader import course


def run():
    delays = []
    with (
        tempfile.TemporaryDirectory() as data,
        Terminal("learn", size=(100, 30), TUI_RL_DATA=data) as terminal,
    ):
        settle(terminal)
        for lesson in course():
            for page in lesson.pages:
                terminal.send("pagedown")
                delays.append(terminal.await_bytes(re.escape(page.title)))
                terminal.drain(0.6)
                if page.question:
                    terminal.send("pagedown")
                    terminal.await_bytes("Answer: ")
                    terminal.drain(0.3)
            terminal.send("pagedown")
            terminal.await_bytes("last page")
    show(f"key to the next page, worst of {len(delays)}", 1000 * max(delays), "ms", "≤ 100")
