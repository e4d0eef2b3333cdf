"""Turns the shared options into a world and agents."""

from argparse import Namespace

from tui_rl.cli.arguments import SETTINGS
from tui_rl.world.catalogue import load_world
from tui_rl.world.model import World


def world_of(arguments: Namespace) -> World:
    return load_world(arguments.world, arguments.wind, arguments.max_steps)


def settings_of(arguments: Namespace) -> dict[str, list[object]]:
    lists = {name: getattr(arguments, name) for name in SETTINGS}
    return {name: given for name, given in lists.items() if given} | {"ties": [arguments.ties]}


def episodes_of(arguments: Namespace, world: World) -> int:
    return arguments.episodes or world.defaults.episodes
