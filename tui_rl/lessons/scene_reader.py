"""Reads the scene keys of a lesson's page, which say what its panes show."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tui_rl.agents.specs import read_agents
from tui_rl.errors import unknown
from tui_rl.files import user_path
from tui_rl.lessons.model import HIDEABLE, LAYERS, PANES, LessonScene
from tui_rl.runs.conditions import Condition
from tui_rl.runs.session import MOST_LANES
from tui_rl.studies.book import book_study
from tui_rl.studies.study_file import read_study
from tui_rl.tables import Table
from tui_rl.text import slug
from tui_rl.values import SEED, Range
from tui_rl.world.catalogue import BUILT_IN, load_world
from tui_rl.world.grid import GridWorld
from tui_rl.world.gym_worlds import is_gym_name
from tui_rl.world.mapfile import world_from
from tui_rl.world.model import World

_EPISODE = Range(0, 20_000, whole=True)
_STEP = Range(0, 1_000_000, whole=True)
_MOMENT_KEYS = ("episode", "step", "until")
_RUN_KEYS = ("world", "wind", "agents", "seed", *_MOMENT_KEYS, "show", "layers", "drive")
SCENE_KEYS = (*_RUN_KEYS, "study", "hide")
VERSION_2_KEYS = ("hide", "drive")
_AGENT_COUNTS = {"watch": (1, 1), "race": (2, MOST_LANES), "study": (1, MOST_LANES)}


def read_scene(table: Table, before: LessonScene, folder: Path) -> LessonScene:
    """What the table leaves out stays as it was `before`."""
    if "study" in table.data:
        scene = _study_scene(table, folder)
    elif not before.study:
        scene = _run_scene(table, before, folder)
    elif any(key in table.data for key in _RUN_KEYS):
        # A run that follows a study keeps only the study's world, first agent and seed.
        scene = _run_scene(table, LessonScene(before.world, before.agents[:1], before.seed), folder)
    else:
        scene = before
    return replace(scene, hide=_names(table, "hide", "part", HIDEABLE, before.hide))


def _run_scene(table: Table, before: LessonScene, folder: Path) -> LessonScene:
    given = table.data
    world = _world(table, folder) if "world" in given else before.world
    if "wind" in given:
        with table.at("wind"):
            world = world.with_wind(table.text("wind"))
    agents = tuple(agent.moved(before.world, world) for agent in before.agents)
    if "agents" in given:
        with table.at("agents"):
            agents = tuple(read_agents(table.texts("agents"), world, strict=False))
    every_pane = [pane for panes in PANES.values() for pane in panes]
    scene = replace(
        before,
        world=world,
        agents=agents,
        seed=table.count("seed", SEED, before.seed),
        show=_names(table, "show", "pane", every_pane, before.show),
        layers=_names(table, "layers", "layer", LAYERS, before.layers),
        drive=table.get("drive", bool, "true or false", before.drive),
    )
    if any(key in given for key in _MOMENT_KEYS):
        with table.at("until"):
            until = Condition(table.text("until")) if "until" in given else None
        episode = table.count("episode", _EPISODE, 0)
        step = table.count("step", _STEP, 0)
        scene = replace(scene, episode=episode, step=step, until=until)
    _require_showable(table, scene)
    return scene


def _names(
    table: Table, key: str, what: str, valid: Sequence[str], before: tuple[str, ...]
) -> tuple[str, ...]:
    if key not in table.data:
        return before
    names = tuple(name.lower() for name in table.texts(key))
    for name in names:
        if name not in valid:
            raise table.problem(key, unknown(what, name, valid))
    return names


def _require_showable(table: Table, scene: LessonScene) -> None:
    if not scene.show or not set(scene.show) <= set(PANES[scene.screen]):
        groups = "; ".join(", ".join(panes) for panes in PANES.values())
        raise table.problem("show", f"show panes from one of these groups: {groups}.")
    least, most = _AGENT_COUNTS[scene.screen]
    if not least <= len(scene.agents) <= most:
        wanted = "one agent" if most == 1 else f"{least} to {most} agents"
        panes = ", ".join(scene.show)
        raise table.problem("agents", f"the panes {panes} take {wanted}, not {len(scene.agents)}.")
    if scene.screen == "study" and not scene.episode:
        raise table.problem("show", "a study needs `episode`: how many episodes to learn for.")
    if scene.drive and not (isinstance(scene.world, GridWorld) and "grid" in scene.show):
        key = "drive" if "drive" in table.data else "title"
        raise table.problem(
            key, "driving needs a map, with the grid on show. `drive = false` ends the driving."
        )


def _study_scene(table: Table, folder: Path) -> LessonScene:
    for key in _RUN_KEYS:
        if key in table.data:
            raise table.problem(key, f"`study` gives the whole scene, so leave out `{key}`.")
    name = table.text("study")
    with table.at("study"):
        is_file = name.lower().endswith(".toml") or os.path.isfile(folder / name)
        study = read_study(folder / user_path(name)) if is_file else book_study(name)
    agents = tuple(entry.agents[0] for entry in study.entries)
    return LessonScene(study.world, agents, study.seed, show=("curves",), study=study)


def _world(table: Table, folder: Path) -> World:
    if isinstance(table.data["world"], dict):
        return world_from(table.table("world"), "This world")
    name = table.text("world")
    with table.at("world"):
        is_file = slug(name) not in map(slug, BUILT_IN) and "." in name and not is_gym_name(name)
        return load_world(folder / name if is_file else name)
