"""`tui-rl trace`: steps as JSON Lines."""

import json
import math
import sys
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from tui_rl.arrays import Array
from tui_rl.cli.options import run_of
from tui_rl.td import engine
from tui_rl.td.inspection import DIVERGED
from tui_rl.td.log import KIND_NAMES, Log
from tui_rl.td.memory.two_tables import TwoTables
from tui_rl.td.storage import find

_LEADING = ("step", "episode", "state", "action", "reward", "next_state", "next_action")
_FLAGS = ("explored", "terminated", "truncated")
_TARGETS = {"sarsa": "sarsa_target", "max": "max_target", "expected": "expected_target"}
_UPDATE = ("state", "action", "old", "target", "new")
_WORTH_COMPILING = 5_000  # updates
_TRACE_UPDATES = 30  # roughly what traces add to a step when λ is 1


def trace(arguments: Namespace) -> None:
    run = run_of(arguments)
    if run.world.bare:
        print(f"The map is {run.world.caption}.", file=sys.stderr)
    after, settings = arguments.first - 1, run.agent.used
    updates_a_step = 1 + settings.get("planning", 0) + _TRACE_UPDATES * settings.get("lambda", 0)
    if (after + arguments.steps) * updates_a_step > _WORTH_COMPILING:
        unlogged, logged = engine.to_watch(run.agent.algorithm)
        engine.compile_now([unlogged, logged] if after else [logged])
    has_tables = find(run.checkpoints.spaced[0].storage.parts.memory, TwoTables) is not None
    for log in run.logs(after, after + arguments.steps):
        if isinstance(log, Log):
            sys.stdout.write("".join(_lines(log, has_tables)))


def _lines(log: Log, has_tables: bool) -> Iterator[str]:
    updates = defaultdict(list)
    for step, kind, table, *numbers in log.updates[["step", "kind", "table", *_UPDATE]].tolist():
        update = dict(zip(_UPDATE, numbers, strict=True), kind=KIND_NAMES[kind])
        if has_tables:
            update["table"] = table
        updates[step].append(update)
    diverged = _diverged_steps(log.updates, ("old", "target", "new"))
    diverged |= _diverged_steps(log.steps, tuple(_TARGETS.values()))
    for row in log.steps[[*_LEADING, *_FLAGS, *_TARGETS.values()]].tolist():
        line = dict(zip(_LEADING + _FLAGS, row, strict=False))
        if line["terminated"]:
            line["next_action"] = None
        line["targets"] = dict(zip(_TARGETS, row[-len(_TARGETS) :], strict=True))
        line["updates"] = updates.get(line["step"], [])
        if line["step"] in diverged:
            line["diverged"] = True
            for numbers in (line["targets"], *line["updates"]):
                _null_what_is_not_finite(numbers)
        yield json.dumps(line) + "\n"


def _diverged_steps(rows: Array, fields: tuple[str, ...]) -> set[int]:
    is_sound = np.all([np.abs(rows[field]) < DIVERGED for field in fields], axis=0)
    return set(rows["step"][~is_sound].tolist())


def _null_what_is_not_finite(numbers: dict[str, Any]) -> None:
    """JSON has no infinity and no NaN."""
    for name, value in numbers.items():
        if isinstance(value, float) and not math.isfinite(value):
            numbers[name] = None
