"""`tui-rl list`: every agent, and every built-in world."""

from argparse import Namespace

from rich.table import Table

from tui_rl.agents.registry import ALGORITHMS
from tui_rl.cli.output import console
from tui_rl.world.catalogue import BUILT_IN


def show(_: Namespace) -> None:
    agents = Table("agent", "section", "what it does", box=None, header_style="dim")
    for algorithm in ALGORITHMS:
        own = f" ({', '.join(algorithm.settings)})" if algorithm.settings else ""
        agents.add_row(algorithm.name, algorithm.section, algorithm.summary + own)
    worlds = Table("world", "", box=None, header_style="dim")
    for name, about in BUILT_IN.items():
        worlds.add_row(name, about)
    worlds.add_row("gym:ID", "a Gymnasium environment that has a table, such as gym:Taxi")
    console().print(agents, "", worlds)
