"""Four lanes at 160×50, through the real command in a pty."""

from tests.benchmarks.measure import LARGE, frames_a_second, key_to_paint, settle, show
from tests.support.terminal import Terminal


def run():
    with Terminal("race", "--paused", "--episodes", 10**9, size=LARGE) as terminal:
        settle(terminal)
        terminal.send(">")
        terminal.drain(1.0)  # Space would pause a jump that is still under way
        terminal.send("space")
        for presses, speed in ((0, "300/s"), (2, "20,000/s"), (1, "flat out")):
            terminal.send(*"+" * presses)
            terminal.drain(0.5)
            show(f"at {speed}: frames", frames_a_second(terminal), "a second", "60")
            # Only changed cells are written, so an underline means that the choice has moved.
            delay = key_to_paint(terminal, key="tab", marks=(";4;[^m]*m",))
            show(f"at {speed}: key to paint", delay, "ms", "≤ 35")
    with Terminal("race", "--paused", size=LARGE) as terminal:
        settle(terminal)
        terminal.send(*"+++", "space")
        show("10,000 episodes flat out", terminal.await_bytes("Paused after"), "s", "< 1")
