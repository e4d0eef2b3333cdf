"""A long random walk, and ten minutes flat out. Run it by name: it takes a while."""

import asyncio
import os
import tempfile
import time

from tests.benchmarks.measure import LARGE, megabytes, settle, show
from tests.support.monkey import random_walk
from tests.support.terminal import Terminal


def memory_flat_out(minutes=10):
    with Terminal("--paused", "--episodes", 10**12, size=LARGE) as terminal:
        settle(terminal)
        terminal.send(*"+" * 7, "space")
        sizes = []
        for _ in range(minutes * 6):
            terminal.drain(10)
            terminal.output.clear()
            sizes.append(megabytes(terminal, "VmRSS"))
        show("flat out: memory after one minute", sizes[5], "MB")
        show(f"flat out: most memory in {minutes} minutes", max(sizes), "MB")
        show(f"flat out: memory after {minutes} minutes", sizes[-1], "MB")


def run():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TUI_RL_DATA"] = folder
        began = time.perf_counter()
        screens = asyncio.run(random_walk(20_000, seed=1, folder=folder))
        show(
            f"20,000 random events over {len(screens)} kinds of screen",
            time.perf_counter() - began,
            "s",
        )
    memory_flat_out()
