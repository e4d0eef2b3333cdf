"""Gives a world that is a table of transitions the keys that tablefile.py reads."""

import csv
from io import StringIO
from typing import Any

import tomlkit

from tui_rl.text import setting
from tui_rl.world.table import TableWorld
from tui_rl.world.transition_text import COLUMNS


def table_keys(world: TableWorld) -> dict[str, Any]:
    names = [state.name for state in world.states]
    acting = [state.name for state in world.states if state.actions]
    ends = [state.name for state in world.states if not state.actions]
    keys: dict[str, Any] = {"view": world.drawn_as, "ends": _listed(ends)}
    if names != acting + ends:
        keys["states"] = _listed(names)
    keys["transitions"] = _block(_transition_text(world))
    starts = {state.name: state.start_chance for state in world.states if state.start_chance}
    is_uniform = set(starts.values()) == {1 / len(starts)}
    keys["start"] = _listed(list(starts)) if is_uniform else starts
    return keys


def _listed(names: list[str]) -> Any:
    """tomlkit parses a long list far sooner than it builds one item by item."""
    quoted = (tomlkit.string(name).as_string() for name in names)
    return tomlkit.value(f"[{', '.join(quoted)}]")


def _transition_text(world: TableWorld) -> str:
    lines = []
    for state in world.states:
        for action in state.actions:
            for outcome in action.transitions:
                landing = world.states[outcome.next_state]
                line = {
                    "state": state.name,
                    "action": action.name,
                    "next": landing.name,
                    "chance": setting(outcome.chance),
                    "reward": setting(outcome.reward),
                    "deviation": setting(outcome.deviation) if outcome.deviation else "",
                    "terminated": "yes" if outcome.terminated and landing.actions else "",
                    "falls": "yes" if outcome.falls else "",
                    "sign": action.sign,
                }
                lines.append(line)
    used = [column for column in COLUMNS if any(line[column] for line in lines)]
    text = StringIO()
    writer = csv.DictWriter(text, used, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(lines)
    return text.getvalue()


def _block(text: str) -> Any:
    """A string that keeps its lines, and begins on a line of its own."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return tomlkit.value(f'"""\n{escaped}"""')
