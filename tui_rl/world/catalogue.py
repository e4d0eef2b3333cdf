"""Finds a world by its name or its file, or makes it from a map that is given in place."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TypeAlias

from tui_rl.errors import BadInput, unknown
from tui_rl.files import user_path
from tui_rl.text import slug
from tui_rl.values import MAX_STEPS
from tui_rl.world.gym_worlds import gym_world, is_gym_name
from tui_rl.world.inline_maps import is_map_text, world_from_rows, world_from_text
from tui_rl.world.mapfile import read_map
from tui_rl.world.model import World

AnyWorld: TypeAlias = str | os.PathLike[str] | World | Iterable[Iterable[object]]

_LONGEST_PATH = 4_096

BUILT_IN = {
    "shortcut": "a short corridor between cliffs, or the long way round",
    "windy": "ShortCut, with gusts that push the agent down",
    "cliff": "Sutton & Barto's cliff walk",
    "tiny": "2×2: small enough to work by hand",
    "frozen-lake": "Gymnasium's slippery 4×4 lake",
    "frozen-lake-8x8": "the same, larger",
    "windy-gridworld": "Sutton & Barto's crosswind",
    "random-walk": "five states in a row, with values to predict",
    "random-walk-19": "the same, with nineteen states",
    "max-bias": "noisy rewards make the worse action look better",
    "dyna-maze": "a small maze, where planning pays",
    "blocking-maze": "the way through moves after step 1,000",
    "shortcut-maze": "a shorter way opens after step 3,000",
}


@cache
def built_in(name: str) -> World:
    return replace(read_map(Path(__file__).parent / "maps" / f"{name}.toml"), source=name)


def load_world(
    world: AnyWorld,
    wind: str | None = None,
    max_steps: int | None = None,
    folder: Path = Path(),
) -> World:
    """Loads a built-in world by name, a file, `gym:ID`, or a map as text or as a list of rows.

    `wind` and `max_steps` replace the world's own. A relative path begins at `folder`.
    """
    if isinstance(world, World):
        found = world
    elif isinstance(world, str) and is_map_text(world) and not os.path.exists(folder / world):
        found = world_from_text(world)
    elif isinstance(world, str | os.PathLike):
        found = _find(os.fspath(world), folder)
    else:
        found = world_from_rows(world)
    if wind is not None:
        found = found.with_wind(wind)
    if max_steps is not None:
        found = replace(found, max_steps=MAX_STEPS.count("max_steps", max_steps))
    return found


def file_of(world: World) -> Path | None:
    """The user's file from which a world was read, if there is one."""
    if not world.source or world.source in BUILT_IN or is_gym_name(world.source):
        return None
    return Path(world.source)


def _find(name: str, folder: Path) -> World:
    if len(name) > _LONGEST_PATH:
        raise BadInput(f"{name[:30]!r}… is too long for a world's name or path, and is not a map.")
    if is_gym_name(name):
        return gym_world(name)
    is_path = any(sign in name for sign in "./\\")
    for known in BUILT_IN:
        if slug(known) == slug(name).removesuffix("4x4") and not is_path:
            return built_in(known)
    if is_path or os.path.exists(folder / name):
        return read_map(folder / user_path(name))
    raise BadInput(f"{unknown('world', name, BUILT_IN)} Or give a map file, or gym:ID.")
