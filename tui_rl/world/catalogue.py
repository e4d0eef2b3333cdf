"""Finds a world by its name or its file."""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path

from tui_rl.errors import BadInput, unknown
from tui_rl.files import user_path
from tui_rl.text import slug
from tui_rl.values import MAX_STEPS
from tui_rl.world.mapfile import read_map
from tui_rl.world.model import World

BUILT_IN = {
    "shortcut": "a short corridor between cliffs, or the long way round",
    "windy": "ShortCut, with gusts that push the agent down",
    "cliff": "Sutton & Barto's cliff walk",
    "tiny": "2×2: small enough to work by hand",
    "frozen-lake": "Gymnasium's slippery 4×4 lake",
    "frozen-lake-8x8": "the same, larger",
    "windy-gridworld": "Sutton & Barto's crosswind",
}


@cache
def built_in(name: str) -> World:
    return replace(read_map(Path(__file__).parent / "maps" / f"{name}.toml"), source=name)


def load_world(
    world: str | os.PathLike[str] | World, wind: str | None = None, max_steps: int | None = None
) -> World:
    """A built-in world by name, or a map file, with its wind or step cap changed if asked."""
    found = world if isinstance(world, World) else _find(os.fspath(world))
    if wind is not None:
        found = found.with_wind(wind)
    if max_steps is not None:
        found = replace(found, max_steps=MAX_STEPS.count("max_steps", max_steps))
    return found


def _find(name: str) -> World:
    is_path = any(sign in name for sign in "./\\")
    for known in BUILT_IN:
        if slug(known) == slug(name).removesuffix("4x4") and not is_path:
            return built_in(known)
    if is_path or os.path.exists(name):
        return read_map(user_path(name))
    raise BadInput(f"{unknown('world', name, BUILT_IN)} Or give a map file.")
