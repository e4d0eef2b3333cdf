"""What the benchmarks share. They read /proc, so they run on Linux."""

import random
import re
import time
from pathlib import Path

import numpy as np

LARGE = (160, 50)
FRAME_END = b"\x1b[0m"


def show(name, value, unit, goal=""):
    print(f"  {name:<62}{value:>10,.{0 if value >= 100 else 2}f} {unit:<10}{goal}", flush=True)


def timed(function, *arguments, **named):
    began = time.perf_counter()
    function(*arguments, **named)
    return time.perf_counter() - began


def best_of(count, function, *arguments, **named):
    return min(timed(function, *arguments, **named) for _ in range(count))


def settle(terminal):
    """Wait until the app has loaded the compiled loop and gone quiet."""
    if not terminal.output:
        terminal.await_bytes("quit")
    before = -1
    while cpu_seconds(terminal) - before > 0.02:
        before = cpu_seconds(terminal)
        terminal.drain(0.5)


def cpu_seconds(terminal):
    threads = Path(f"/proc/{terminal.process.pid}/task").glob("*/schedstat")
    return sum(int(path.read_text().split()[0]) for path in threads) / 1e9


def megabytes(terminal, field="VmHWM"):
    status = Path(f"/proc/{terminal.process.pid}/status").read_text()
    return int(re.search(rf"{field}:\s+(\d+)", status)[1]) / 1000


def frames_a_second(terminal, seconds=2):
    return terminal.drain(seconds).count(FRAME_END) / seconds


def key_to_paint(terminal, presses=40, key="v", marks=("visits 0 ", "best value [-0-9.]")):
    """95th percentile, in ms, from pressing a key to the arrival of the caption that it changes."""
    delays, pause = [], random.Random(0)
    for press in range(presses):
        terminal.drain(pause.uniform(0.03, 0.06))
        terminal.send(key)
        delays.append(terminal.await_bytes(marks[press % len(marks)]))
    return 1000 * np.percentile(delays, 95)


def shown_step(output):
    return int(re.findall(rb"[mH] step ([\d,]+)\x1b", output)[-1].replace(b",", b""))


def steps_a_second(terminal, seconds=2):
    before = shown_step(terminal.drain(0.5))
    return (shown_step(terminal.drain(seconds)) - before) / seconds
