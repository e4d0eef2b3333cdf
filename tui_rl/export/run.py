"""One run's Q table as a file, and the command line that reopens a moment."""

import os
import shlex
import subprocess
from pathlib import Path

import numpy as np

from tui_rl.agents.agent import Agent
from tui_rl.arrays import Array
from tui_rl.errors import BadInput
from tui_rl.files import write_csv, writing
from tui_rl.runs.recipe import Recipe
from tui_rl.world.catalogue import load_world
from tui_rl.world.grid import ACTION_NAMES, GridWorld
from tui_rl.world.model import World


def write_npy(path: Path, q: Array) -> None:
    with writing(path) as file:
        np.save(file, np.where(q == -np.inf, np.nan, q))


def write_q_csv(path: Path, world: World, q: Array) -> None:
    """Writes a row for each state. An action that a state does not have is left empty."""
    if isinstance(world, GridWorld):
        cells = ((state, *world.place(state), *values) for state, values in enumerate(q.tolist()))
        write_csv(path, ("state", "row", "column", *ACTION_NAMES), cells)
        return
    states = np.flatnonzero(world.stands).tolist()
    names = list(dict.fromkeys(name for state in states for name in world.action_names(state)))

    def row(state: int) -> tuple[object, ...]:
        values = dict(zip(world.action_names(state), q[state].tolist(), strict=False))
        return state, world.label(state), *map(values.get, names)

    write_csv(path, ("state", "name", *names), map(row, states))


def command_line(recipe: Recipe) -> str:
    (agent, forks), *others = recipe.runs
    is_race = bool(others)
    if is_race and any(run_forks for _, run_forks in recipe.runs):
        raise BadInput("a race with forks does not fit a command line. Save it instead.")
    words = ["tui-rl", "race" if is_race else "watch"]
    words += [run_agent.spec_in(recipe.world) for run_agent, _ in recipe.runs]
    words += [*_world_options(recipe.world), "--seed", str(recipe.seed)]
    if recipe.episodes != recipe.world.defaults.episodes:
        words += ["--episodes", str(recipe.episodes)]
    for fork in forks:
        if fork.agent:
            words += ["--fork", f"{fork.step}:{_changed_settings(agent, fork.agent)}"]
            agent = fork.agent
        if fork.move is not None:
            words += ["--fork", f"{fork.step}:{recipe.world.move_name(fork.move)}"]
    if is_race:
        words += ["--clock", recipe.clock.name]
    if recipe.place.episode:
        words += ["--at-episode", str(recipe.place.episode)]
    words += ["--step", str(recipe.place.step)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _changed_settings(before: Agent, after: Agent) -> str:
    names = [name for name, value in after.used.items() if value != before.values[name]]
    if not names:
        names = ["alpha"]  # a fork must name some setting, and every agent has this one
    return ",".join(f"{name}={after.written(name)}" for name in names)


def _world_options(world: World) -> list[str]:
    wind = world.wind.spec if isinstance(world, GridWorld) else None
    if not world.source or load_world(world.source, wind, world.max_steps) != world:
        raise BadInput("this world is in no file. Save the run instead: that carries its world.")
    stored = load_world(world.source)
    options = ["--world", world.source]
    if wind and stored.with_wind(wind) != stored:
        options += ["--wind", wind]
    if stored.max_steps != world.max_steps:
        options += ["--max-steps", str(world.max_steps)]
    return options
