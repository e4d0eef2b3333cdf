"""The course's interface to ShortCut, for submissions that bring no copy of their own.

The rules are in a file that the parent process writes: see tui_rl/check/course_worlds.py.
"""

from __future__ import annotations

import json
import os
import random
from pathlib import Path

_WORLDS = json.loads(Path(os.environ["TUI_RL_COURSE_WORLDS"]).read_bytes())


class ShortcutEnvironment:
    world = "shortcut"

    def __init__(self, seed: int | None = None) -> None:
        self._random = random.Random(None if seed is None else int(seed))
        self.r: int = _WORLDS[self.world]["height"]
        self.c: int = _WORLDS[self.world]["width"]
        self.reset()

    def reset(self) -> int:
        """Returns which start was drawn, as the course's does: not the state."""
        starts = _WORLDS[self.world]["starts"]
        start = self._random.randrange(len(starts))
        self._start = starts[start]
        self.y, self.x = divmod(int(self._start), self.c)
        self.starty, self.isdone = self.y, False
        return start

    def step(self, action: int) -> int:
        if self.isdone:
            raise ValueError("step() was called after the episode had ended")
        by_action = _WORLDS[self.world]["outcomes"][self.state()]
        if action not in range(len(by_action)):
            last = len(by_action) - 1
            raise ValueError(f"an action is a whole number from 0 to {last}, not {action!r}")
        outcomes = by_action[int(action)]
        draw = self._random.random()
        for outcome in outcomes:
            draw -= outcome["chance"]
            if draw < 0:
                break
        self.y, self.x = divmod(self._start if outcome["restarts"] else outcome["landing"], self.c)
        self.isdone = outcome["terminated"]
        return int(outcome["reward"])

    def state(self) -> int:
        return self.y * self.c + self.x

    def done(self) -> bool:
        return self.isdone

    def state_size(self) -> int:
        return self.r * self.c

    def action_size(self) -> int:
        return len(_WORLDS[self.world]["outcomes"][0])

    def possible_actions(self) -> list[int]:
        return list(range(self.action_size()))

    def render(self) -> None:
        """Nobody is watching."""

    def render_greedy(self, q: object) -> None:
        """Nobody is watching."""


class WindyShortcutEnvironment(ShortcutEnvironment):
    world = "windy"
