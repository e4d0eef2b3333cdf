"""The commands that open the app."""

import sys
from argparse import Namespace

from tui_rl.cli.options import episodes_of, settings_of, world_of
from tui_rl.errors import BadInput
from tui_rl.runs.session import Session
from tui_rl.td.specs import read_agent


def watch(arguments: Namespace) -> int:
    world = world_of(arguments)
    agent = read_agent(arguments.agent, world, settings_of(arguments))
    session = Session.of(world, [agent], arguments.seed, episodes_of(arguments, world))
    require_terminal()
    from tui_rl.ui.app import launch
    from tui_rl.ui.screens.watch import WatchScreen

    return launch(WatchScreen(session, playing=not arguments.paused))


def require_terminal() -> None:
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        raise BadInput(
            "the app needs a terminal, and its input or output is not one. "
            "To print steps instead, try `tui-rl trace --steps 10`."
        )
