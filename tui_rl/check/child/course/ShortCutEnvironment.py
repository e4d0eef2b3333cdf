"""The course's interface to ShortCut, for submissions that bring no copy of their own."""

from typing import cast

import numpy as np

from tui_rl.world.catalogue import built_in
from tui_rl.world.grid import ACTIONS, GridWorld


class ShortcutEnvironment:
    world = "shortcut"

    def __init__(self, seed: int | None = None) -> None:
        self._world = cast(GridWorld, built_in(self.world))
        self._tables, self._random = self._world.transitions, np.random.default_rng(seed)
        self.r, self.c = self._world.height, self._world.width
        self.reset()

    def reset(self) -> int:
        """Returns which start was drawn, as the course's does: not the state."""
        start = int(self._random.integers(2))
        self.y, self.x = self._world.place(self._world.starts[start])
        self.starty, self.isdone = self.y, False
        return start

    def step(self, action: int) -> int:
        if self.isdone:
            raise ValueError("step() was called after the episode had ended")
        start = self.starty * self.c + 2
        moved = self._tables.move(start, self.state(), action, self._random.random())
        self.y, self.x = self._world.place(moved.next_state)
        self.isdone = moved.terminated
        return int(moved.reward)

    def state(self) -> int:
        return self.y * self.c + self.x

    def done(self) -> bool:
        return self.isdone

    def state_size(self) -> int:
        return self.r * self.c

    def action_size(self) -> int:
        return len(ACTIONS)

    def possible_actions(self) -> list[int]:
        return list(ACTIONS)

    def render(self) -> None:
        """Nobody is watching."""

    def render_greedy(self, q: object) -> None:
        """Nobody is watching."""


class WindyShortcutEnvironment(ShortcutEnvironment):
    world = "windy"
