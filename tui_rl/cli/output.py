"""Printed output."""

from rich.console import Console

from tui_rl.world.model import World


def console(stderr: bool = False) -> Console:
    """Reads no markup, so users' names stay as they wrote them."""
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def describe_world(world: World) -> str:
    return f"{world.name} ({world.reward_key})" if world.bare else world.name
