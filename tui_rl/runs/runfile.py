"""The file in which a run or a race is saved."""

from pathlib import Path
from typing import Any

import tomlkit

from tui_rl.agents.agent import Agent
from tui_rl.agents.registry import LINE_UP
from tui_rl.agents.specs import read_agent
from tui_rl.errors import BadInput
from tui_rl.files import read_text, write_text
from tui_rl.runs.clocks import BY_STEP, CLOCKS, Clock, Place
from tui_rl.runs.conditions import Condition
from tui_rl.runs.recipe import Recipe
from tui_rl.runs.session import MOST_LANES, Bookmark
from tui_rl.runs.timeline import Fork
from tui_rl.tables import Source, Table
from tui_rl.text import printable
from tui_rl.values import EPISODES, SEED, STEP
from tui_rl.world.map_writing import table_of, version_for
from tui_rl.world.mapfile import world_from
from tui_rl.world.model import World

VERSION = 2
MOST_BREAKPOINTS = 10_000
MOST_MEGABYTES = 32
_VERSION_1_SETTINGS = {"alpha", "gamma", "epsilon", "n", "ties"}
_KEYS = (
    "version",
    "seed",
    "episodes",
    "clock",
    "breakpoints",
    "position",
    "world",
    "run",
    "bookmark",
)


def save_run(path: Path, recipe: Recipe) -> None:
    write_text(path, run_text(recipe))


def load_run(path: Path) -> Recipe:
    return parse_run(Source(str(path), read_text(path, MOST_MEGABYTES)))


def run_text(recipe: Recipe) -> str:
    world = recipe.world
    runs = [
        {"agent": agent.spec_in(world), "fork": [_fork_table(fork, world) for fork in forks]}
        for agent, forks in recipe.runs
    ]
    table = {
        "version": _oldest_version(recipe),
        "seed": recipe.seed,
        "episodes": recipe.episodes,
        "clock": recipe.clock.name,
        "breakpoints": list(recipe.breakpoints),
        "bookmark": [_place_table(place) | {"note": note} for place, note in recipe.bookmarks],
        "run": runs,
        "world": table_of(recipe.world),
        "position": _place_table(recipe.place) | {"end": True},
    }
    return tomlkit.dumps(table)


def parse_run(source: Source) -> Recipe:
    table = Table.parse(source, "saved run", VERSION)
    if "map" in table.data or "transitions" in table.data:
        raise BadInput(f"{source.name} is a map, not a saved run. Open it with `tui-rl --world`.")
    if "end" not in table.table("position").data:  # written last
        raise BadInput(f"{source.name} is not a whole saved run: its end is missing.")
    world = world_from(table.only(*_KEYS).table("world"), must_reach_goal=False)
    clock = CLOCKS[table.choice("clock", CLOCKS)]
    runs = tuple(_run(run.only("agent", "fork"), world) for run in table.tables("run"))
    if not 1 <= len(runs) <= MOST_LANES:
        raise table.problem("run", f"a saved run has 1 to {MOST_LANES} [[run]] sections.")
    with table.at("breakpoints"):
        if len(table.texts("breakpoints")) > MOST_BREAKPOINTS:
            raise BadInput(f"a saved run has at most {MOST_BREAKPOINTS:,} breakpoints.")
        breakpoints = tuple(Condition(text).text for text in table.texts("breakpoints"))
    bookmarks = tuple(
        Bookmark(_place(mark, clock, "note"), printable(mark.text("note", "")))
        for mark in table.tables("bookmark")
    )
    seed, episodes = table.count("seed", SEED), table.count("episodes", EPISODES)
    place = _place(table.table("position"), clock, "end")
    return Recipe(world, seed, episodes, runs, clock, place, breakpoints, bookmarks)


def _oldest_version(recipe: Recipe) -> int:
    """A run that needs nothing new is written as version 1, so that older releases open it."""
    agents = [agent for agent, _ in recipe.runs]
    agents += [fork.agent for _, forks in recipe.runs for fork in forks if fork.agent]
    is_old = all(
        agent.algorithm in LINE_UP
        and set(agent.notable) <= _VERSION_1_SETTINGS
        and agent.alpha != "1/n"
        for agent in agents
    )
    return version_for(recipe.world) if is_old else VERSION


def _place_table(place: Place) -> dict[str, Any]:
    return place._asdict() if place.episode else {"step": place.step}


def _place(table: Table, clock: Clock, *others: str) -> Place:
    if clock is BY_STEP:
        return Place(0, table.only("step", *others).count("step", STEP))
    table.only("episode", "step", *others)
    return Place(table.count("episode", EPISODES), table.count("step", STEP))


def _fork_table(fork: Fork, world: World) -> dict[str, Any]:
    table: dict[str, Any] = {"step": fork.step}
    if fork.agent:
        table["agent"] = fork.agent.spec_in(world)
    if fork.move is not None:
        table["move"] = world.move_name(fork.move)
    return table


def _run(table: Table, world: World) -> tuple[Agent, tuple[Fork, ...]]:
    with table.at("agent"):
        agent = read_agent(table.text("agent"), world)
    forks: dict[int, Fork] = {}
    for fork in table.tables("fork"):
        step = fork.only("step", "agent", "move").count("step", STEP)
        with fork.at("agent"):
            changed = read_agent(fork.text("agent"), world) if "agent" in fork.data else None
        if step in forks:
            raise fork.problem("step", "a step has one fork at most.")
        if changed and (reason := agent.needs_restart_for(changed)):
            raise fork.problem("agent", f"a fork cannot make that change: {reason}.")
        with fork.at("move"):
            move = world.find_move(fork.text("move")) if "move" in fork.data else None
        forks[step] = Fork(step, changed, move)
    return agent, tuple(forks[step] for step in sorted(forks))
