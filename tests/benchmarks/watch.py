"""The watch screen, through the real command in a pty."""

import statistics
import tempfile
import time

from tests.benchmarks.measure import (
    LARGE,
    cpu_seconds,
    frames_a_second,
    key_to_paint,
    settle,
    show,
    steps_a_second,
)
from tests.support.terminal import Terminal

BARE = """
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self):
        yield Static("quit")
Bare().run()
"""


def first_frame(**how):
    with Terminal(**how) as terminal:
        terminal.await_bytes("quit")
        return time.perf_counter() - terminal.began


def cold_first_frame():
    with tempfile.TemporaryDirectory() as empty:
        return first_frame(TUI_RL_CACHE=empty)


def run():
    rounds = [
        (first_frame(python=("-c", BARE)), first_frame(), cold_first_frame()) for _ in range(5)
    ]
    bare, warm, cold = map(statistics.median, zip(*rounds, strict=True))
    show("first frame, after a bare Textual app's", warm - bare, "s", "≤ 0.3")
    show("the same with nothing compiled yet", cold - bare, "s", "≤ 0.3")

    with Terminal(size=LARGE) as terminal:
        terminal.await_bytes("quit")
        show("key to paint while numba loads", key_to_paint(terminal, 20), "ms", "≤ 35")

    with Terminal("--paused", "--episodes", 10**9, size=LARGE) as terminal:
        settle(terminal)
        before = cpu_seconds(terminal)
        show("paused: bytes written in 3 s", len(terminal.drain(3)), "bytes", "0")
        show("paused: CPU", (cpu_seconds(terminal) - before) / 3 * 100, "%", "< 1")
        terminal.send("space")
        for presses, speed in ((0, "4/s"), (3, "60/s"), (2, "2,000/s"), (2, "flat out")):
            terminal.send(*"+" * presses)
            terminal.drain(0.3)
            if presses:
                show(f"160×50 at {speed}: frames", frames_a_second(terminal), "a second", "60")
            show(f"160×50 at {speed}: key to paint", key_to_paint(terminal), "ms", "≤ 35")
        show("160×50 flat out: steps", steps_a_second(terminal) / 1e6, "million/s", "≥ 20")

    with Terminal("--paused", size=LARGE) as terminal:
        settle(terminal)
        terminal.send(*"+" * 7, "space")
        show("10,000 episodes flat out", 1000 * terminal.await_bytes("Paused after"), "ms")
