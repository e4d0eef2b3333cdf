"""A random walk from every screen, algorithm and world, and ten minutes flat out.

Run it by name: it takes a while.
"""

import asyncio
import os
import secrets
import tempfile
import time

from tests.benchmarks.measure import LARGE, megabytes, settle, show
from tests.support.monkey import random_walk, starting_points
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


def random_walks(events_each=100):
    """The seeds are new each time, so a failure says which one it had."""
    starts = [start for of_one_kind in starting_points().values() for start in of_one_kind]
    began, screens = time.perf_counter(), set()
    for start in starts:
        seed = secrets.randbelow(10**9)
        with tempfile.TemporaryDirectory() as folder:
            os.environ["TUI_RL_DATA"] = folder
            try:
                screens |= asyncio.run(random_walk(start, events_each, seed, folder))
            except Exception as problem:
                problem.add_note(f"The walk began at {start}, with seed {seed}.")
                raise
    title = f"{events_each * len(starts):,} random events over {len(screens)} kinds of screen"
    show(title, time.perf_counter() - began, "s")


def run():
    random_walks()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TUI_RL_DATA"] = folder
        memory_flat_out()
