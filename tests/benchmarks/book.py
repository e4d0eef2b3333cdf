"""The book's figures, beside Shangtong Zhang's public reproduction of them."""

import subprocess
import sys

import tui_rl
from tests.benchmarks.measure import best_of, show
from tui_rl.studies.book import BOOK

# The runs that his scripts make, and the seconds that they take on one core of this machine.
REPRODUCTION = {
    "figure-6.5": (1000, 15),
    "example-6.6": (50, 20),
    "figure-7.2": (100, 139),
    "figure-8.2": (10, 20),
    "figure-8.4": (20, 29),
    "figure-8.5": (5, 58),
}


def run():
    for name, (runs, their_seconds) in REPRODUCTION.items():
        seconds = best_of(5, tui_rl.book, name, runs=runs)
        label = f"{name}, {runs:,} runs in {1000 * seconds:.0f} ms, against the reproduction"
        show(label, their_seconds / seconds, "times", "≥ 500")
    for name in BOOK:
        command = [sys.executable, "-m", "tui_rl", "book", name]
        seconds = best_of(2, subprocess.run, command, check=True, capture_output=True)
        show(f"tui-rl book {name}", seconds, "s", "≤ 10" if name == "figure-6.3" else "≤ 3")
