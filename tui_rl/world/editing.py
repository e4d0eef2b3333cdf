"""Changes to a world. Each gives a new one, which may for now lack a start or a goal."""

import re
from dataclasses import asdict, replace
from typing import Any

from tui_rl.errors import BadInput, unknown
from tui_rl.text import setting
from tui_rl.values import EPISODES, MAX_STEPS, REWARD, SHARE, Range
from tui_rl.world.dynamics import stranded_starts
from tui_rl.world.model import FLOOR, GOAL, KINDS, LARGEST, MOST_STARTS, START, World

SIDE = Range(1, LARGEST, whole=True)


def painted(world: World, state: int, kind: str) -> World:
    (row, column), rows = world.place(state), list(world.rows)
    rows[row] = rows[row][:column] + kind + rows[row][column + 1 :]
    return replace(world, rows=tuple(rows))


def resized(world: World, size: str) -> World:
    """`size` is rows and columns, like 12x16. The top left corner stays."""
    if len(sides := re.findall(r"[^\sx×*,]+", size.lower())) != 2:
        raise BadInput("give rows and columns, like 12x16.")
    height, width = SIDE.count("rows", sides[0]), SIDE.count("columns", sides[1])
    rows = tuple(row[:width].ljust(width, FLOOR) for row in (*world.rows, *[""] * height)[:height])
    columns = world.wind.columns and (*world.wind.columns, *[0] * width)[:width]
    return replace(world, rows=rows, wind=replace(world.wind, columns=columns))


def numbers_of(world: World) -> str:
    numbers = asdict(world.rewards) | {"slip": world.slip, "epsilon": world.defaults.epsilon}
    return " ".join(f"{name}={setting(value)}" for name, value in numbers.items())


def with_numbers(world: World, text: str) -> World:
    """From text like `cliff=-50 slip=0.2`."""
    rewards, defaults = asdict(world.rewards), asdict(world.defaults)
    rest: dict[str, Any] = {"slip": world.slip, "max_steps": world.max_steps}
    ranges = {
        "max_steps": MAX_STEPS,
        "episodes": EPISODES,
        "study_episodes": EPISODES,
    } | dict.fromkeys(rewards, REWARD)
    for word in re.sub(r"\s*=\s*", "=", text.lower()).split():
        name, _, value = word.rstrip(",;").partition("=")
        group = next((group for group in (rewards, defaults, rest) if name in group), None)
        if group is None:
            raise unknown("setting", name, [*rewards, *rest, *defaults])
        group[name] = ranges.get(name, SHARE).read(name, value)
    return replace(
        world,
        rewards=replace(world.rewards, **rewards),
        defaults=replace(world.defaults, **defaults),
        bare=False,
        **rest,
    )


def require_playable(world: World) -> None:
    for letter in (START, GOAL):
        if letter not in world.cells:
            raise BadInput(f"the map has no {KINDS[letter]}. Paint one with {letter.lower()}.")
    if len(world.starts) > MOST_STARTS:
        raise BadInput(f"a map has at most {MOST_STARTS} starts.")
    for start in stranded_starts(world):
        raise BadInput(f"no goal can be reached from the start {world.label(start)}.")
