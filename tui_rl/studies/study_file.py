"""Reads and writes study files. docs/studies.md describes the format."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tomlkit

from tui_rl.agents.agent import Agent
from tui_rl.agents.specs import MOST_AGENTS, read_agents
from tui_rl.errors import BadInput
from tui_rl.files import read_text
from tui_rl.studies.experiment import EPISODE, STEP, Entry, Experiment, entries_of, find_x
from tui_rl.studies.measures import find_measure, usual_measure
from tui_rl.studies.plot import COMPRESSED, LINEAR, LOGARITHMIC, Axes
from tui_rl.studies.study import usual_episodes
from tui_rl.tables import Source, Table
from tui_rl.text import printable
from tui_rl.values import EPISODES, RUNS, SEED, USUAL_RUNS, Range
from tui_rl.world.catalogue import file_of, load_world
from tui_rl.world.fences import unfenced
from tui_rl.world.map_writing import table_of
from tui_rl.world.mapfile import world_from
from tui_rl.world.model import World

VERSION = 1
LONGEST_TEXT = {"title": 200, "caption": 2_000, "label": 100}
_SIZE_KEYS = ("runs", "episodes", "steps")
_KEYS = (
    "version",
    "title",
    "caption",
    "world",
    "agents",
    *_SIZE_KEYS,
    "seed",
    "measure",
    "x",
    "smoothing",
    "axes",
    "group",
)
_AXIS_END = Range(-(10**15), 10**15)


def read_study(path: Path) -> Experiment:
    return parse_study(Source(str(path), read_text(path)), path.parent)


def parse_study(source: Source, folder: Path) -> Experiment:
    """A world's file is looked for in `folder`."""
    table = Table.parse(unfenced(source, "study"), "study file", VERSION).only(*_KEYS)
    world = _world(table, folder)
    groups = [group.only("agents", "label", *_SIZE_KEYS) for group in table.tables("group")]
    is_by_step = _is_by_step([table, *groups])
    with table.at("x"):
        x = find_x(table.text("x", ""), is_by_step)
    with table.at("measure"):
        typed = table.text("measure", "")
        measure = find_measure(typed, world) if typed else usual_measure(world)
    experiment = Experiment(
        world=world,
        entries=_entries(table, groups, world, x, is_by_step),
        measure=measure,
        x=x,
        is_by_step=is_by_step,
        seed=table.count("seed", SEED, 0),
        smoothing=table.count("smoothing", EPISODES, 1),
        axes=_axes(table.table("axes")),
        title=_words(table, "title"),
        caption=_words(table, "caption"),
    )
    with table.table("axes").at("x_scale"):
        experiment.check_axes()
    with table.at("runs"):
        experiment.check_size()
    return experiment


def _world(table: Table, folder: Path) -> World:
    if isinstance(table.data.get("world"), dict):
        return world_from(table.table("world"), "World")
    name = table.get("world", str, "a name or a file in quotes, or a [world] section")
    with table.at("world"):
        return load_world(name, folder=folder)


def _is_by_step(tables: list[Table]) -> bool:
    with_steps = [table for table in tables if "steps" in table.data]
    if with_steps and any("episodes" in table.data for table in tables):
        raise with_steps[0].problem("steps", "give `episodes` or `steps`, not both.")
    return bool(with_steps)


def _entries(
    table: Table, groups: list[Table], world: World, x: str, is_by_step: bool
) -> tuple[Entry, ...]:
    length_key = "steps" if is_by_step else "episodes"
    usual_runs = table.count("runs", RUNS, USUAL_RUNS)
    usual_length = table.count(length_key, EPISODES, 0 if is_by_step else usual_episodes(world))
    entries: list[Entry] = []
    if "agents" in table.data or not groups:
        groups = [table, *groups]  # the keys at the top of the file make a group too
    for group in groups:
        agents = _agents(group, world)
        runs = group.count("runs", RUNS, usual_runs)
        length = group.count(length_key, EPISODES, usual_length)
        if not length:
            raise group.problem("agents", "these agents need `steps`, as the others have.")
        with group.at("agents"):
            entries += entries_of(agents, world, x, runs, length, _words(group, "label"))
        if sum(len(entry.agents) for entry in entries) > MOST_AGENTS:
            raise group.problem("agents", f"a study has at most {MOST_AGENTS:,} settings.")
    algorithms = list(dict.fromkeys(entry.agents[0].name for entry in entries))
    return tuple(entry._replace(family=algorithms.index(entry.agents[0].name)) for entry in entries)


def _agents(table: Table, world: World) -> list[Agent]:
    given = table.get("agents", object, "")
    specs = [given] if isinstance(given, str) else table.texts("agents")
    if not 1 <= len(specs) <= MOST_AGENTS:
        wanted = f'name from 1 to {MOST_AGENTS:,} agents, such as ["sarsa", "q-learning"].'
        raise table.problem("agents", wanted)
    agents: list[Agent] = []
    for spec in specs:
        try:
            agents += read_agents([spec], world)
        except BadInput as problem:
            key_offset = table.locate("agents")
            offset = max(key_offset, table.source.text.find(spec, key_offset))
            raise table.source.problem(offset, problem) from None
        if len(agents) > MOST_AGENTS:
            raise table.problem("agents", f"a study has at most {MOST_AGENTS:,} settings.")
    return list(dict.fromkeys(agents))


def _axes(table: Table) -> Axes:
    table.only("x_scale", "y_scale", "x_range", "y_range")
    return Axes(
        x_scale=table.choice("x_scale", (LINEAR, LOGARITHMIC), LINEAR),
        y_scale=table.choice("y_scale", (LINEAR, COMPRESSED), LINEAR),
        x_range=_range(table, "x_range"),
        y_range=_range(table, "y_range"),
    )


def _range(table: Table, key: str) -> tuple[float, float] | None:
    if key not in table.data:
        return None
    wanted = "two numbers, the lower first, such as [0, 100]"
    with table.at(key):
        ends = [_AXIS_END.read(f"each end of {key}", end) for end in table.get(key, list, wanted)]
        if len(ends) != 2 or ends[0] >= ends[1]:
            raise BadInput(f"{key} must be {wanted}.")
    return ends[0], ends[1]


def _words(table: Table, key: str) -> str:
    """Reads a text as one line, since whatever shows it wraps it."""
    text = " ".join(table.text(key, "").split())
    if len(text) > LONGEST_TEXT[key]:
        raise table.problem(key, f"a {key} has at most {LONGEST_TEXT[key]:,} characters.")
    return printable(text)


def study_text(experiment: Experiment) -> str:
    """The file needs no other: any world but an unchanged, named one is written into it."""
    world = experiment.world
    entries = experiment.entries
    groups = [_group_keys(entry, experiment) for entry in entries]
    document: dict[str, Any] = {"version": VERSION}
    if experiment.title:
        document["title"] = experiment.title
    if experiment.caption:
        document["caption"] = experiment.caption
    document["world"] = world.source if _is_named(world) else table_of(world)
    document |= {"measure": experiment.measure.name, "x": experiment.x, "seed": experiment.seed}
    if experiment.x in (EPISODE, STEP):
        document["smoothing"] = experiment.smoothing
    is_one_size = len({(entry.runs, entry.length) for entry in entries}) == 1
    if is_one_size and not any(entry.label for entry in entries):
        agents = [agent for entry in entries for agent in entry.agents]
        document |= groups[0] | {"agents": _specs(agents, world)}
    else:
        document["group"] = groups
    axes = experiment.axes._asdict()
    changed_axes = {key: value for key, value in axes.items() if value not in (LINEAR, None)}
    if changed_axes:
        document["axes"] = changed_axes
    return tomlkit.dumps(document)


def _group_keys(entry: Entry, experiment: Experiment) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    if entry.label:
        keys["label"] = entry.label
    keys["agents"] = _specs(entry.agents, experiment.world)
    keys["runs"] = entry.runs
    length_key = "steps" if experiment.is_by_step else "episodes"
    keys[length_key] = entry.length
    return keys


def _specs(agents: Sequence[Agent], world: World) -> Any:
    specs = tomlkit.array()
    specs.extend(agent.spec_in(world) for agent in agents)
    return specs.multiline(len(specs) > 1)


def _is_named(world: World) -> bool:
    """Is it a built-in or Gymnasium world that has not been changed?"""
    return bool(world.source) and not file_of(world) and load_world(world.source) == world
