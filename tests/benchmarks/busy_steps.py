"""Frames, keys and seeking where a step makes many updates, through the real command in a pty."""

import random

from tests.benchmarks.measure import LARGE, frames_a_second, key_to_paint, settle, show
from tests.support.terminal import Terminal

STEPS = 1_000_000


def run():
    choose = random.Random(1)
    for agent in ("sarsa-lambda", "dyna-q:planning=50"):
        with Terminal(agent, "--step", STEPS, "--episodes", 10**7, size=LARGE) as terminal:
            terminal.await_bytes(f"[mH] step {STEPS:,}")
            settle(terminal)
            backs = []
            for _ in range(20):
                terminal.drain(0.03)
                terminal.send(",")
                backs.append(terminal.await_bytes("[mH] step [0-9]"))
            show(f"{agent}: step back to paint, worst of 20", 1000 * max(backs), "ms", "≤ 16.7")
            seeks = []
            for _ in range(6):
                terminal.send("g")
                terminal.await_bytes("enter accepts")
                terminal.send(str(step := choose.randrange(STEPS)))
                terminal.drain(0.2)
                terminal.send("enter")
                seeks.append(terminal.await_bytes(f"[mH] step {step:,}"))
            show(f"{agent}: go to a step, worst of 6", 1000 * max(seeks), "ms", "≤ 50")
            terminal.send("space")
            for presses, speed in ((3, "60/s"), (4, "flat out")):
                terminal.send(*"+" * presses)
                terminal.drain(0.3)
                show(f"{agent} at {speed}: frames", frames_a_second(terminal), "a second", "60")
                show(f"{agent} at {speed}: key to paint", key_to_paint(terminal, 20), "ms", "≤ 35")
