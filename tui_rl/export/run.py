"""One run's Q table as a file, and the command line that reopens a moment."""

import os
import shlex
import subprocess
from pathlib import Path

import numpy as np

from tui_rl.errors import BadInput
from tui_rl.files import write_csv, writing
from tui_rl.runs.recipe import Recipe
from tui_rl.world.catalogue import load_world
from tui_rl.world.dynamics import Array
from tui_rl.world.model import ACTION_NAMES, World


def write_npy(path: Path, q: Array) -> None:
    with writing(path) as file:
        np.save(file, q)


def write_q_csv(path: Path, world: World, q: Array) -> None:
    rows = ((state, *world.place(state), *values) for state, values in enumerate(q.tolist()))
    write_csv(path, ("state", "row", "column", *ACTION_NAMES), rows)


def command_line(recipe: Recipe) -> str:
    (agent, forks), *others = recipe.runs
    if others and any(forks for _, forks in recipe.runs):
        raise BadInput("a race with forks does not fit a command line. Save it instead.")
    words = ["tui-rl", "race" if others else "watch", *(agent.spec for agent, _ in recipe.runs)]
    words += [*_world_options(recipe.world), "--seed", str(recipe.seed)]
    if recipe.episodes != recipe.world.defaults.episodes:
        words += ["--episodes", str(recipe.episodes)]
    for fork in forks:
        if fork.agent:
            settings = fork.agent.spec.partition(":")[2].removesuffix(",ties=first")
            ties = (
                f",ties={fork.agent.ties}"
                if "first" in (agent.ties, *(f.agent.ties for f in forks if f.agent))
                else ""
            )
            words += ["--fork", f"{fork.step}:{settings}{ties}"]
        if fork.move is not None:
            words += ["--fork", f"{fork.step}:{ACTION_NAMES[fork.move]}"]
    if others:
        words += ["--clock", recipe.clock.name]
    if recipe.place.episode:
        words += ["--at-episode", str(recipe.place.episode)]
    words += ["--step", str(recipe.place.step)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _world_options(world: World) -> list[str]:
    wind = world.wind.spec
    if not world.source or load_world(world.source, wind, world.max_steps) != world:
        raise BadInput(
            "this world is in no map file. Save the run instead: that carries its world."
        )
    stored = load_world(world.source)
    options = ["--world", world.source] + (["--wind", wind] if stored.wind != world.wind else [])
    return options + (
        ["--max-steps", str(world.max_steps)] if stored.max_steps != world.max_steps else []
    )
