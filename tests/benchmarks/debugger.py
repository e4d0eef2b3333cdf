"""Seeking and searching in a run of 100 million steps, through the real command in a pty."""

import random
import time

from tests.benchmarks.measure import LARGE, key_to_paint, megabytes, settle, show
from tests.support.terminal import Terminal

STEPS = 100_000_000


def typed(terminal, key, text):
    """Opens a prompt and fills it in, short of accepting it."""
    terminal.send(key)
    terminal.await_bytes("enter accepts")
    terminal.send(text)
    terminal.drain(0.3)


def run():
    choose = random.Random(1)
    with Terminal("--step", STEPS, "--episodes", 7_000_000, size=LARGE) as terminal:
        terminal.await_bytes(f"[mH] step {STEPS:,}")
        settle(terminal)
        seeks, backs = [], []
        for _ in range(12):
            terminal.send(f"\x1b[<0;{(x := choose.randrange(6, 130))};49M\x1b[<0;{x};49m")
            seeks.append(terminal.await_bytes("[mH] step [0-9]"))
            for _ in range(15):
                terminal.drain(0.03)
                terminal.send(",")
                backs.append(terminal.await_bytes("[mH] step [0-9]"))
        show("click on the timeline to paint, worst of 12", 1000 * max(seeks), "ms", "≤ 50")
        show("step back to paint, worst of 180", 1000 * max(backs), "ms", "≤ 16.7")

        typed(terminal, "/", f"abs(td_error) > 900 or step == 1 or step == {STEPS}")
        terminal.send("enter")
        terminal.await_bytes("stops at this")
        terminal.send("n")
        terminal.await_bytes("Breakpoint:")
        for key, way in (("N", "backwards"), ("n", "forwards")):
            terminal.send(key)
            began = time.perf_counter()
            delay = key_to_paint(terminal, 20)
            terminal.await_bytes("Breakpoint:")
            show(f"search {way}", STEPS / (time.perf_counter() - began) / 1e6, "million/s", "≥ 10")
            show("  key to paint meanwhile", delay, "ms", "≤ 35")
        show("peak memory", megabytes(terminal), "MB", "< 400")
