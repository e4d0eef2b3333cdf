"""The questions that several screens ask: which rule, which world, which settings."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tui_rl.files import user_path, write_text
from tui_rl.agents.agent import Agent
from tui_rl.td.rules import RULES
from tui_rl.agents.specs import with_settings
from tui_rl.ui.destinations import path_to_export
from tui_rl.ui.dialogs.pick import Pick
from tui_rl.ui.dialogs.prompt import Prompt
from tui_rl.ui.screens.base import BaseScreen
from tui_rl.world.catalogue import BUILT_IN, built_in
from tui_rl.world.grid_text import KEY
from tui_rl.world.mapfile import read_map
from tui_rl.world.model import World

Writer = Callable[[Path], None]

AGENTS_NOTE = (
    "Agents, with spaces between them. A setting can be a list:\n"
    "sarsa:alpha=0.1,0.5,0.9  n-step:n=2,10  q-learning"
)
SETTINGS_NOTE = (
    "alpha, gamma and epsilon run from 0 to 1. n is 1 or more, or inf.\n"
    "ties is random or first. What you leave out stays as it is."
)


def ask_rule(screen: BaseScreen, current: int, then: Callable[[int], object]) -> None:
    rules = [(rule, about.title, about.summary) for rule, about in RULES.items()]
    screen.ask(Pick("Agent", rules, list(RULES).index(current)), then)


def ask_world(screen: BaseScreen, current: World, then: Callable[[World], object]) -> None:
    def picked(name: str) -> None:
        if name == "file":
            screen.ask(Prompt("Map file", lambda text: read_map(user_path(text)), KEY), then)
        elif name == "wind":
            ask_wind(screen, current, then)
        else:
            then(built_in(name))

    worlds = [(name, name, about) for name, about in BUILT_IN.items()]
    more = [("file", "file…", "a map of your own"), ("wind", "wind…", "change this world's wind")]
    screen.ask(Pick("World", worlds + more), picked)


def ask_wind(screen: BaseScreen, current: World, then: Callable[[World], object]) -> None:
    note = "A direction and a chance, such as left:0.3, or none."
    screen.ask(Prompt("Wind", current.with_wind, note, current.wind.spec), then)


def ask_settings(screen: BaseScreen, agent: Agent, then: Callable[[Agent], object]) -> None:
    read = partial(with_settings, agent)
    now = agent.spec.partition(":")[2].replace(",", " ")
    screen.ask(Prompt(f"Settings of {agent.title}", read, SETTINGS_NOTE, now), then)


def confirm(
    screen: BaseScreen, question: str, no: str, yes: str, then: Callable[[], object]
) -> None:
    screen.ask(Pick(question, [(False, no, ""), (True, yes, "")]), lambda sure: sure and then())


def ask_to_write(
    screen: BaseScreen,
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


def ask_to_export(screen: BaseScreen, formats: dict[str, tuple[str, str, Writer]]) -> None:
    """`formats` gives each usual file name a title, a few words and a writer."""
    picture = partial(write_text, text=screen.app.export_screenshot())
    formats = formats | {"screen.svg": ("The screen, SVG", "as it is now", picture)}
    sources = {each.setup.world.source for each in screen.main.places}
    maps = [Path(source) for source in sources if source and source not in BUILT_IN]

    def picked(name: str) -> None:
        title, _, write = formats[name]
        read = partial(path_to_export, usual_name=name, inputs=maps)
        ask_to_write(screen, title, name, read, write, is_slow=True)

    rows = [(name, title, about) for name, (title, about, _) in formats.items()]
    screen.ask(Pick("Export", rows), picked)
