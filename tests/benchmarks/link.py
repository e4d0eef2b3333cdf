"""Keys over a link that carries 100 kB a second."""

import time

import numpy as np

from tests.benchmarks.measure import LARGE, settle, show
from tests.support.terminal import Terminal

RATE = 100_000


class SlowTerminal(Terminal):
    is_slow = False

    def read(self, timeout, most=1 << 20):
        before = len(self.output)
        super().read(timeout, 500 if self.is_slow else most)
        if self.is_slow:
            time.sleep((len(self.output) - before) / RATE)


def run():
    for size in ((80, 24), LARGE):
        with SlowTerminal("--paused", "--episodes", 10**9, size=size) as terminal:
            settle(terminal)
            terminal.is_slow = True
            terminal.send(*"+" * 7, "space")
            terminal.drain(3)
            delays = []
            for press in range(60):
                terminal.drain(0.25)
                terminal.send("+" if press % 2 else "-")
                delays.append(terminal.await_bytes("flat out" if press % 2 else "20,000 steps"))
            name = "{}×{} flat out: key to paint".format(*size)
            show(name, 1000 * np.percentile(delays, 95), "ms", "≤ 200")
            show("  the worst of 60", 1000 * max(delays), "ms")
