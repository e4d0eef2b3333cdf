"""The key under a grid: what its signs and its shading mean."""

from functools import lru_cache

import numpy as np

from tui_rl.paint.lines import Line, centred, packed
from tui_rl.paint.palette import SHADES, Palette
from tui_rl.text import fixed_within, squeezed
from tui_rl.ui.views.cell_styles import SOLID, TEXTURED
from tui_rl.ui.views.cells import TIE
from tui_rl.ui.views.scene import AGENT, Scene
from tui_rl.ui.views.small_numbers import never_zero
from tui_rl.world.grid import KINDS, GridWorld


@lru_cache(maxsize=32)
def sign_key(
    palette: Palette,
    world: GridWorld,
    has_agent: bool,
    has_arrows: bool,
    path: str,
    more: tuple[tuple[str, str], ...],
    width: int,
    glow: str = "trail",
) -> Line:
    """Lists as many signs as fit, the least obvious first. `path` is the path's colour, if any."""
    signs = [(palette.pen("agent", look="bold")(AGENT), "agent")] if has_agent else []
    if has_arrows:
        signs += [(palette.bold("→"), "best move"), (palette.dim(TIE), "tie")]
    if path:
        signs.append((palette.pen(path, look="bold")("▶"), "path"))
    signs += [(palette.bold(sign), meaning) for sign, meaning in more]
    for kind, (fill, colour, ground) in TEXTURED.items():
        if kind in world.cells:
            signs.append((palette.pen(colour, ground)(fill), KINDS[kind]))
    if has_agent and palette.blends:
        signs.append((palette.pen("text", palette.mix("page", "trail", 0.45))(" "), glow))
    for kind, colours in SOLID.items():
        if kind in world.cells:
            signs.append((palette.block(*colours)(kind), KINDS[kind]))
    entries = ([sign, palette.dim(f" {meaning}")] for sign, meaning in signs)
    rows = packed(entries, palette.dim("  "), width)
    return centred(palette, rows[0], width) if rows else []


def ramp_key(palette: Palette, scene: Scene, name: str) -> Line:
    """Shows the shading's colours, between the values at its two ends."""
    if not palette.blends or not scene.shows_values or not scene.known.any():
        return []
    largest = max(map(abs, scene.span))
    decimals = sum(largest < limit for limit in (100, 10, 1))  # one for each that it is under
    if scene.counts is not None:
        low, high = (squeezed(round(np.expm1(end)), 5) for end in scene.span)
    else:
        low, high = (never_zero(fixed_within(end, decimals, 7), end, 7) for end in scene.span)
    if scene.span[0] == scene.span[1]:
        return [palette.dim(f"{name} {low} in all")]
    return [palette.dim(f"{name} {low} "), *_swatches(palette, scene.ramp), palette.dim(f" {high}")]


@lru_cache(maxsize=8)
def _swatches(palette: Palette, ramp: str) -> Line:
    return [palette.pen("text", palette.shade(level, ramp))(" ") for level in range(1, SHADES, 4)]
