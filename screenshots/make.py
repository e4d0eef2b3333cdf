"""`python -m screenshots.make [NAME ...]` runs the real app in a pty and saves these pictures."""

import sys
import tempfile
from pathlib import Path

from screenshots.camera import photograph
from tests.support.terminal import Terminal

HERE = Path(__file__).parent

# name: size, command line, keys, and text that shows that the screen is ready
SHOTS = {
    "watch": ((120, 40), "--paused", [*">" * 30, *"p......."], "episode 3,001, step 7"),
}


def take(name):
    size, arguments, keys, ready = SHOTS[name]
    with (
        tempfile.TemporaryDirectory() as data,
        Terminal(*arguments.split(), size=size, TUI_RL_DATA=data) as terminal,
    ):
        terminal.await_text("quit")
        terminal.drain(2)
        for key in keys:
            terminal.send(key)
            terminal.drain(0.15)
        terminal.await_text(ready)
        terminal.drain(0.5)
        terminal.text()
        photograph(terminal.screen).save(HERE / f"{name}.png", optimize=True)


if __name__ == "__main__":
    for name in sys.argv[1:] or SHOTS:
        take(name)
