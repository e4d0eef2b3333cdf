"""What a view shows: values for each state, and the marks that are laid over them."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.paint.palette import SHADES, Palette
from tui_rl.world.model import World


class Mark(NamedTuple):
    """What is laid over a state for now."""

    tint: str = ""  # a colour role
    strength: float = 0.0  # 1 is solid
    glyph: str = ""  # in place of the arrow
    before: str = ""  # beside the arrow
    after: str = ""
    written: int | None = None  # the action whose value has just changed
    cursor: bool = False
    path: str = ""  # the colour of a path's line
    sides: int = 0  # the sides of the cell that the line crosses, as bits by action
    heading: str = ""  # the line's arrowhead, where the path makes a move


AGENT = "●"
PLAIN = Mark()
changed = lru_cache(maxsize=1024)(Mark._replace)


@lru_cache(maxsize=8)
def _ground_colours(palette: Palette, ramp: str) -> list[str]:
    """Lists the colours by level. The last is for a state that is not known."""
    return [*(palette.shade(level, ramp) for level in range(SHADES)), "page"]


@dataclass
class Scene:
    """Arrays are by state."""

    world: World
    q: Array  # gives the arrows and the numbers
    known: Array  # False where there is nothing to show
    shading: Array
    span: tuple[float, float]  # the ends of the ramp
    focus: int  # kept in view
    ramp: str = "high"
    quantity: str = "best value"  # what the shading shows
    numbers: bool = True  # where there is room for them
    errors: Array | None = None  # written in place of q
    best: Array | None = None  # written in place of max q
    counts: Array | None = None  # written in place of the arrows
    marks: dict[int, Mark] = field(default_factory=dict)
    exact: Array | None = None  # the true values, which a row draws beside the estimates
    signs: tuple[tuple[str, str], ...] = ()  # more entries for the key, each with its meaning
    glow: str = "trail"  # what the key calls the tint behind the agent
    path: str = ""  # the colour of the paths, if they are drawn
    shows_values: bool = True  # in any form: as numbers, as shading or as bars
    shows_arrows: bool = True

    def hide(self, hidden: Collection[str]) -> None:
        """Leaves out what a lesson's page hides."""
        if "numbers" in hidden:
            self.shows_values = self.numbers = False
        if "arrows" in hidden:
            self.shows_arrows = False

    def mark(self, state: int, **changes: object) -> None:
        self.marks[state] = changed(self.marks.get(state, PLAIN), **changes)

    def grounds(self, palette: Palette, states: Array) -> list[str]:
        """Returns each state's background on the ramp, or the page's where it is not known."""
        known = self.known[states] & self.shows_values
        low, high = self.span
        with np.errstate(invalid="ignore"):
            share = (self.shading[states] - low) / (high - low) if high > low else known / 2
        levels = np.rint(np.fmin(np.fmax(share, 0), 1) * (SHADES - 1))  # fmax turns NaN into 0
        colours = _ground_colours(palette, self.ramp)
        return [colours[level] for level in np.where(known, levels, SHADES).astype(int).tolist()]

    def action_numbers(self, states: Array) -> Array:
        """[state, action]: the number to write for each action."""
        return self.q[states] if self.errors is None else self.errors[states]

    def state_numbers(self, states: Array) -> Array:
        """[state]: the number to write where there is room for only one."""
        return self.q[states].max(axis=1) if self.best is None else self.best[states]

    def greedy(self, states: Array) -> Array:
        """[state, action]: is it one of the best? None is, in a state that is not known."""
        q = self.q[states]
        return (q == q.max(axis=1, keepdims=True)) & self.known[states, None] & self.shows_arrows
