"""The questions that several screens ask: which algorithm, which world, which settings."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from textwrap import fill

from tui_rl.agents.agent import Agent
from tui_rl.agents.registry import ALGORITHMS, LINE_UP
from tui_rl.agents.specs import with_settings
from tui_rl.files import user_path, write_text
from tui_rl.td.algorithm import Algorithm
from tui_rl.td.settings import SETTINGS
from tui_rl.ui.destinations import path_to_export
from tui_rl.ui.dialogs.pick import GroupedPick, Pick
from tui_rl.ui.dialogs.prompt import Prompt
from tui_rl.ui.host import Host
from tui_rl.world.catalogue import BUILT_IN, built_in, load_world
from tui_rl.world.grid import GridWorld
from tui_rl.world.grid_text import KEY
from tui_rl.world.mapfile import read_map
from tui_rl.world.model import World

Writer = Callable[[Path], None]

AGENTS_NOTE = (
    "Agents, with spaces between them. A setting can be a list:\n"
    "sarsa:alpha=0.1,0.5,0.9  n-step:n=2,10  q-learning"
)
CHAPTERS = {
    5: "Monte Carlo methods",
    6: "Temporal-difference learning",
    7: "n-step bootstrapping",
    8: "Planning and learning",
    12: "Eligibility traces",
}


def ask_algorithm(
    screen: Host, current: Agent, world: World, then: Callable[[Algorithm], object]
) -> None:
    rows = []
    groups = {}
    for index, algorithm in enumerate(ALGORITHMS):
        title = current.with_algorithm(algorithm).title_in(world)
        rows.append((algorithm, title, algorithm.summary))
        if index == 0 or algorithm.chapter != ALGORITHMS[index - 1].chapter:
            groups[index] = f"Chapter {algorithm.chapter}  {CHAPTERS.get(algorithm.chapter, '')}"
    # The usual four have the first keys, wherever they come in the book.
    usual_first = dict.fromkeys([*LINE_UP, *ALGORITHMS])
    numbered = [ALGORITHMS.index(algorithm) for algorithm in usual_first]
    highlighted = ALGORITHMS.index(current.algorithm) if current.algorithm in ALGORITHMS else 0
    screen.ask(GroupedPick("Agent", rows, highlighted, numbered, groups), then)


def ask_world(screen: Host, current: World, then: Callable[[World], object]) -> None:
    def read_gym(text: str) -> World:
        return load_world(f"gym:{text.removeprefix('gym:')}")

    def picked(name: str) -> None:
        if name == "file":
            screen.ask(Prompt("Map file", lambda text: read_map(user_path(text)), KEY), then)
        elif name == "gym":
            note = "The ID of an environment with a transition table, such as CliffWalking-v1."
            screen.ask(Prompt("Gymnasium environment", read_gym, note, "gym:"), then)
        elif name == "wind":
            ask_wind(screen, current, then)
        else:
            then(built_in(name))

    rows = [(name, name, about) for name, about in BUILT_IN.items()]
    rows += [
        ("gym", "gym:ID…", "a Gymnasium environment, such as Taxi"),
        ("file", "file…", "a map of your own"),
        ("wind", "wind…", "change this world's wind"),
    ]
    # The keys 1 to 7 pick the first worlds, and 8, 9 and 0 pick the three other choices.
    names = [name for name, _, _ in rows]
    numbered = [*range(7), names.index("file"), names.index("wind"), names.index("gym")]
    screen.ask(Pick("World", rows, numbered=numbered), picked)


def ask_wind(screen: Host, current: World, then: Callable[[World], object]) -> None:
    note = "A direction and a chance, such as left:0.3, or none."
    now = current.wind.spec if isinstance(current, GridWorld) else ""
    screen.ask(Prompt("Wind", current.with_wind, note, now), then)


def ask_settings(screen: Host, agent: Agent, world: World, then: Callable[[Agent], object]) -> None:
    read = partial(with_settings, agent)
    now = agent.spec.partition(":")[2].replace(",", " ")
    prompt = Prompt(f"Settings of {agent.title_in(world)}", read, settings_note(agent), now)
    screen.ask(prompt, then)


def settings_note(agent: Agent) -> str:
    names = [name for name in SETTINGS if SETTINGS[name].for_all or name in agent.used]
    lines = [
        fill(f"{name:<14}{SETTINGS[name].meaning}", 70, subsequent_indent=" " * 14)
        for name in names
    ]
    return "\n".join([*lines, "What you leave out stays as it is."])


def confirm(screen: Host, question: str, no: str, yes: str, then: Callable[[], object]) -> None:
    def answered(is_sure: bool) -> None:
        if is_sure:
            then()

    screen.ask(Pick(question, [(False, no, ""), (True, yes, "")]), answered)


def ask_to_write(
    screen: Host,
    heading: str,
    name: str,
    read: Callable[[str], Path],
    write: Writer,
    is_slow: bool = False,
) -> None:
    """`read` turns the typed name into a path, or refuses it."""

    def written(path: Path) -> None:
        if is_slow:
            screen.say(f"Writing {path}…")
            screen.in_background(partial(write, path), f"Wrote {path}")
        else:
            write(path)
            screen.say(f"Wrote {path}")

    def named(path: Path) -> None:
        if os.path.lexists(path):
            replace = partial(written, path)
            confirm(screen, f"{path} exists", "Keep it", "Replace it", replace)
        else:
            written(path)

    screen.ask(Prompt(heading, read, "The name of the file.", name), named)


def ask_to_export(screen: Host, formats: dict[str, tuple[str, str, Writer]]) -> None:
    """`formats` gives each usual file name a title, a few words and a writer."""
    picture = partial(write_text, text=screen.app.export_screenshot())
    formats = formats | {"screen.svg": ("The screen, SVG", "as it is now", picture)}
    maps = screen.open_map_files()

    def picked(name: str) -> None:
        title, _, write = formats[name]
        read = partial(path_to_export, usual_name=name, inputs=maps)
        ask_to_write(screen, title, name, read, write, is_slow=True)

    rows = [(name, title, about) for name, (title, about, _) in formats.items()]
    screen.ask(Pick("Export", rows), picked)
