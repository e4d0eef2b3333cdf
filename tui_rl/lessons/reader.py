"""Reads lesson files. docs/lessons.md describes the format."""

import os
import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from tui_rl.agents.specs import read_agents
from tui_rl.errors import BadInput, unknown
from tui_rl.files import read_text, user_path
from tui_rl.lessons.figures import FIGURES
from tui_rl.lessons.model import (
    KINDS,
    LAYERS,
    PANES,
    Blank,
    Lesson,
    LessonScene,
    Option,
    Page,
    Question,
    Text,
)
from tui_rl.runs.conditions import Condition
from tui_rl.runs.expressions import Expression
from tui_rl.runs.session import MOST_LANES
from tui_rl.studies.book import book_study
from tui_rl.studies.study_file import read_study
from tui_rl.tables import Source, Table
from tui_rl.text import printable, slug
from tui_rl.values import REWARD, SEED, Range
from tui_rl.world.catalogue import BUILT_IN, built_in, load_world
from tui_rl.world.gym_worlds import is_gym_name
from tui_rl.world.mapfile import world_from
from tui_rl.world.model import World

VERSION = 1
FOLDER = Path(__file__).parent / "course"
MOST_PAGES, LONGEST_TEXT = 200, 700
_EPISODE, _STEP = Range(0, 20_000, whole=True), Range(0, 1_000_000, whole=True)
_RUN_KEYS = ("world", "wind", "agents", "seed", "episode", "step", "until", "show", "layers")
_SCENE = (*_RUN_KEYS, "study")


@cache
def course() -> tuple[Lesson, ...]:
    return tuple(read_lesson(path, key=path.stem) for path in sorted(FOLDER.glob("[0-9]*.toml")))


def find_lesson(name: str) -> Lesson:
    """A built-in one by its number or name, or a file."""
    for lesson in course():
        if slug(name) in map(slug, (lesson.key, *lesson.key.split("-", 1))) and "." not in name:
            return lesson
    if any(sign in name for sign in "./\\") or user_path(name).exists():
        return read_lesson(user_path(name))
    raise BadInput(f"{unknown('lesson', name, [each.key for each in course()])} Or give a file.")


def read_lesson(path: Path, key: str = "") -> Lesson:
    table = Table.parse(Source(str(path), read_text(path)), "lesson", VERSION)
    tables = table.only("version", "title", "about", "page").tables("page")
    if not 1 <= len(tables) <= MOST_PAGES:
        raise table.problem("page", f"a lesson has 1 to {MOST_PAGES} [[page]] sections.")
    world = built_in("shortcut")
    scene, pages = LessonScene(world, tuple(read_agents(["sarsa"], world))), []
    for page in tables:
        page.only("title", "text", "question", "claims", *_SCENE)
        scene = _scene(page, scene, path.parent)
        question = (
            _question(page.table("question"), scene, path.parent)
            if "question" in page.data
            else None
        )
        with page.at("claims"):
            claims = tuple(Expression(text, FIGURES, is_test=True) for text in page.texts("claims"))
        place = str(page.problem("title", "")).removesuffix(": ")
        pages.append(
            Page(printable(page.text("title")), _text(page, "text"), scene, question, claims, place)
        )
        scene = question.then if question else scene
    title, about = (
        printable(table.text(name, default))
        for name, default in (("title", path.stem), ("about", ""))
    )
    return Lesson(key or str(path.resolve()), title, about, tuple(pages))


def _scene(table: Table, before: LessonScene, folder: Path) -> LessonScene:
    """What is left out stays as it was."""
    given, changes = table.data, dict[str, Any]()
    if "study" in given:
        return _study_scene(table, folder)
    if before.study and not given.keys() & set(_RUN_KEYS):
        return before
    if before.study:
        before = LessonScene(before.world, before.agents[:1], before.seed)
    world = _world(table, folder) if "world" in given else before.world
    if "wind" in given:
        with table.at("wind"):
            world = world.with_wind(table.text("wind"))
    agents = tuple(agent.moved(before.world, world) for agent in before.agents)
    if "agents" in given:
        with table.at("agents"):
            agents = tuple(read_agents(table.texts("agents"), world, strict=False))
    if given.keys() & {"episode", "step", "until"}:
        with table.at("until"):
            changes["until"] = Condition(table.text("until")) if "until" in given else None
        changes |= {
            "episode": table.count("episode", _EPISODE, 0),
            "step": table.count("step", _STEP, 0),
        }
    for key, valid in (("show", sum(PANES.values(), ())), ("layers", LAYERS)):
        if key in given:
            changes[key] = tuple(name.lower() for name in table.texts(key))
            for name in set(changes[key]) - set(valid):
                raise table.problem(
                    key, unknown(key.rstrip("s").replace("show", "pane"), name, valid)
                )
    scene = replace(
        before, world=world, agents=agents, seed=table.count("seed", SEED, before.seed), **changes
    )
    if not scene.show or not set(scene.show) <= set(PANES[scene.screen]):
        groups = "; ".join(", ".join(panes) for panes in PANES.values())
        raise table.problem("show", f"show panes from one of these groups: {groups}.")
    least, most = {"watch": (1, 1), "race": (2, MOST_LANES), "study": (1, MOST_LANES)}[scene.screen]
    if not least <= len(agents) <= most:
        wanted = "one agent" if most == 1 else f"{least} to {most} agents"
        raise table.problem(
            "agents", f"the panes {', '.join(scene.show)} take {wanted}, not {len(agents)}."
        )
    if scene.screen == "study" and not scene.episode:
        raise table.problem("show", "a study needs `episode`: how many episodes to learn for.")
    return scene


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


def _question(table: Table, scene: LessonScene, folder: Path) -> Question:
    table.only("ask", "kind", "answer", "within", "choice", "wrong", "hint", "explain", "then")
    kind = table.choice("kind", KINDS, "choice" if "choice" in table.data else "number")
    then = (
        _scene(table.table("then").only(*_SCENE), scene, folder) if "then" in table.data else scene
    )
    if kind == "choice":
        options = [
            Option(
                _expression(each.only("text", "when", "feedback"), "when", True),
                _text(each, "text"),
                _text(each, "feedback", ""),
            )
            for each in table.tables("choice")
        ]
        if not 2 <= len(options) <= 6:
            raise table.problem("choice", "a question has 2 to 6 choices.")
    else:
        options = [
            Option(
                _expression(each.only("value", "feedback"), "value"), (), _text(each, "feedback")
            )
            for each in table.tables("wrong")
        ]
    if kind in ("cell", "move") and not {"grid", "lanes"} & set(scene.show):
        raise table.problem("kind", f"a {kind} question needs the grid or the lanes on show.")
    return Question(
        kind,
        _text(table, "ask"),
        None if kind == "choice" else _expression(table, "answer"),
        abs(table.number("within", REWARD)) if "within" in table.data else None,
        tuple(options),
        _text(table, "hint", ""),
        _text(table, "explain", ""),
        then,
    )


def _expression(table: Table, key: str, is_test: bool = False) -> Expression:
    with table.at(key):
        return Expression(str(table.get(key, object, "")), FIGURES, is_test)


def _text(table: Table, key: str, *default: str) -> Text:
    text = printable(" ".join(table.text(key, *default).split()))
    parts: list[str | Blank] = []
    with table.at(key):
        if len(text) > LONGEST_TEXT:
            raise BadInput(f"{key} has at most {LONGEST_TEXT} characters. Start another page.")
        for index, part in enumerate(re.split(r"(\{\{|\}\}|\{[^{}]*\})", text)):
            if part in ("{{", "}}"):
                parts.append(part[0])
            elif index % 2:
                typed, _, form = part[1:-1].partition(":")
                if not re.fullmatch(r"|cell|move|\d", form := form.strip()):
                    raise BadInput(
                        f"after the colon comes cell, move or a number of decimals, not {form!r}."
                    )
                parts.append(Blank(Expression(typed, FIGURES), form))
            elif "{" in part or "}" in part:
                raise BadInput("a brace has no partner. Write {{ or }} for the brace itself.")
            else:
                parts.append(part)
    return tuple(parts)
