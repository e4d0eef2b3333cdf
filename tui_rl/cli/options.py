"""Turns the shared options into a world and agents."""

from argparse import Namespace

from tui_rl.agents.agent import Agent
from tui_rl.agents.registry import line_up_in
from tui_rl.agents.specs import read_agent, read_agents
from tui_rl.runs.forks import with_typed_forks
from tui_rl.runs.simulation import Simulation
from tui_rl.td.settings import SETTINGS
from tui_rl.world.catalogue import load_world
from tui_rl.world.model import World


def world_of(arguments: Namespace) -> World:
    return load_world(arguments.world, arguments.wind, arguments.max_steps)


def settings_of(arguments: Namespace) -> dict[str, list[object]]:
    lists = {name: getattr(arguments, name) for name in SETTINGS}
    return {name: given for name, given in lists.items() if given}


def episodes_of(arguments: Namespace, world: World) -> int:
    return arguments.episodes or world.defaults.episodes


def run_of(arguments: Namespace) -> Simulation:
    world = world_of(arguments)
    agent = read_agent(arguments.agent, world, settings_of(arguments))
    return with_typed_forks(Simulation(world, agent, arguments.seed), arguments.fork)


def agents_of(arguments: Namespace, world: World) -> list[Agent]:
    specs = arguments.agents or [algorithm.name for algorithm in line_up_in(world)]
    return read_agents(specs, world, settings_of(arguments))
