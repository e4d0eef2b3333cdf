"""`tui-rl --version`"""

from argparse import Namespace
from importlib import metadata


def version(_: Namespace) -> None:
    print("tui-rl", metadata.version("tui-rl"))
