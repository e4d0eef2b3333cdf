"""`python -m screenshots.make [NAME ...]` runs the real app in a pty and saves these pictures."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from rich.segment import Segment
from rich.style import Style

from tests.support.terminal import Terminal
from tui_rl.paint.camera import photograph

HERE = Path(__file__).parent

# name: size, command line, keys, and text that shows that the screen is ready
SHOTS = {
    "watch": ((120, 40), "--step 106541", "p", "step 106,541"),
    "watch-80x24": ((80, 24), "n-step-sarsa --step 30011", "", "step 30,011"),
    "watch-160x50": ((160, 50), "q-learning --world windy --step 400000", "t", "step 400,000"),
    "traces": ((100, 30), "sarsa-lambda --world dyna-maze --step 2396", "", "Update step 2,396"),
    "planning": (
        (100, 30),
        "dyna-q:planning=50 --world dyna-maze --step 2408",
        "",
        "Update step 2,408",
    ),
    "why": ((100, 30), "--step 206758", "y", "Why is"),
    "race": ((160, 50), "race --paused", ["end", *"......"], "of 100 seeds"),
    "race-80x24": ((80, 24), "race --at-episode 10000 --step 9", "", "-9.5"),
    "study": ((120, 36), "study --app --alpha 0.5", "", "ShortCut · 100 runs"),
    "lesson": (
        (100, 30),
        "learn 2",
        [*["pagedown"] * 2, *"2.5", "enter", "pagedown", *"-1", "enter"],
        "Not quite",
    ),
    "check": ((100, 30), "check --example --open", "", "not the textbook"),
    "edit": ((100, 30), "edit", [*["down"] * 5, *["right"] * 3, ".", "shift+down"], "not saved"),
    "book-6.2": ((100, 30), "book example-6.2 --app", "", "RMS error"),
    "book-6.6": ((100, 30), "book example-6.6 --app", "", "cut off"),
    "book-7.2": ((100, 30), "book figure-7.2 --app", ["down"] * 2 + ["right"] * 6, "cut off"),
    "book-8.4": ((100, 30), "book figure-8.4 --app", "", "reward so far"),
}
FIGURES = ("figure-6.3", "figure-6.5", "figure-8.2", "figure-12.6")  # as `--plot` writes them
ANIMATIONS = {"watch.gif": "watch", "race.gif": "race"}  # as `--record` writes them


def film(name):
    with tempfile.TemporaryDirectory() as data:
        command = [sys.executable, "-m", "tui_rl", ANIMATIONS[name], "--record", HERE / name]
        subprocess.run(command, check=True, env={**os.environ, "TUI_RL_DATA": data})


def segments(screen):
    """The lines of pyte's screen."""
    rows = (screen.buffer[y] for y in range(screen.lines))
    return [[segment(row[x]) for x in range(screen.columns)] for row in rows]


def segment(cell):
    front, back = (None if colour == "default" else f"#{colour}" for colour in (cell.fg, cell.bg))
    style = Style(
        color=front,
        bgcolor=back,
        bold=cell.bold,
        italic=cell.italics,
        underline=cell.underscore,
        reverse=cell.reverse,
    )
    return Segment(cell.data, style)


def take(name):
    size, arguments, keys, ready = SHOTS[name]
    with (
        tempfile.TemporaryDirectory() as data,
        Terminal(*arguments.split(), size=size, TUI_RL_DATA=data) as terminal,
    ):
        terminal.await_text("quit")
        terminal.drain(3)
        for key in keys:
            terminal.send(key)
            terminal.drain(0.15)
        terminal.await_text(ready)
        terminal.drain(0.5)
        terminal.text()
        photograph(segments(terminal.screen)).save(HERE / f"{name}.png", optimize=True)


def plot(name):
    command = [sys.executable, "-m", "tui_rl", "book", name, "--plot", HERE / f"{name}.png"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    for name in sys.argv[1:] or [*SHOTS, *FIGURES, *ANIMATIONS]:
        if name in ANIMATIONS:
            film(name)
        elif name in FIGURES:
            plot(name)
        else:
            take(name)
