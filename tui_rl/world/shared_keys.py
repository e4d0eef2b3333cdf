"""Reads the parts that map files and table files have in common."""

from dataclasses import asdict, replace
from typing import Any

from tui_rl.errors import BadInput
from tui_rl.tables import Source, Table
from tui_rl.text import printable
from tui_rl.values import EPISODES, REWARD, SHARE
from tui_rl.world.model import Defaults
from tui_rl.world.pasted import Problem

_LONGEST_WORLD_NAME = 60
SHARED_KEYS = ("version", "name", "max_steps", "defaults")
DEFAULT_RANGES = {
    "alpha": SHARE,
    "gamma": SHARE,
    "epsilon": SHARE,
    "episodes": EPISODES,
    "study_episodes": EPISODES,
    "initial": REWARD,
}


def world_name(given: str) -> str:
    return printable(given)[:_LONGEST_WORLD_NAME]


def read_defaults(table: Table, otherwise: Defaults) -> Defaults:
    section = table.table("defaults").only(*asdict(otherwise))
    given: dict[str, Any] = {}
    for key in section.data:
        if key == "measure":
            given[key] = section.text(key)
        else:
            given[key] = section.number(key, DEFAULT_RANGES[key])
    return replace(otherwise, **given)


def problem_within(table: Table, key: str, text: str) -> Problem:
    """Makes a function that reports a mistake at a place in `text`, which is the value of `key`."""

    def problem(offset: int, message: str) -> BadInput:
        text_offset = table.source.text.find(text, table.locate(key))
        if text_offset >= 0:
            return table.source.problem(text_offset + offset, message)
        # The file spells the text differently, as with escapes or a list of rows.
        return table.problem(key, Source(f"in the {key}", text).problem(offset, message))

    return problem
