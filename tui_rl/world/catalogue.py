"""Finds a world by its name."""

import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path

from tui_rl.errors import unknown
from tui_rl.text import slug
from tui_rl.values import MAX_STEPS
from tui_rl.world.model import ACTION_NAMES, Defaults, Rewards, Wind, World

BUILT_IN = {
    "shortcut": "a short corridor between cliffs, or the long way round",
    "windy": "ShortCut, with gusts that push the agent down",
    "cliff": "Sutton & Barto's cliff walk",
    "tiny": "2×2: small enough to work by hand",
}


@cache
def built_in(name: str) -> World:
    table = tomllib.loads((Path(__file__).parent / "maps" / f"{name}.toml").read_text("utf-8"))
    wind = table.get("wind", {"direction": "down", "chance": 0.0})
    return World(
        table["name"],
        tuple(table["map"].split()),
        Rewards(**table["rewards"]),
        Wind(ACTION_NAMES.index(wind["direction"]), wind["chance"]),
        max_steps=table.get("max_steps", 100_000),
        defaults=Defaults(**table["defaults"]),
    )


def load_world(name: str, wind: str | None = None, max_steps: int | None = None) -> World:
    found = [known for known in BUILT_IN if slug(known) == slug(name)]
    if not found:
        raise unknown("world", name, BUILT_IN)
    world = built_in(found[0])
    if wind is not None:
        world = world.with_wind(wind)
    if max_steps is not None:
        world = replace(world, max_steps=MAX_STEPS.count("max_steps", max_steps))
    return world
