"""`tui-rl trace`: steps as JSON Lines."""

import json
import sys
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator

from tui_rl.cli.options import run_of
from tui_rl.td import engine
from tui_rl.td.log import Log

_LEADING = ("step", "episode", "state", "action", "reward", "next_state", "next_action")
_FLAGS = ("explored", "terminated", "truncated")
_TARGETS = ("sarsa_target", "max_target", "expected_target")
_UPDATE = ("state", "action", "old", "target", "new")


def trace(arguments: Namespace) -> None:
    run = run_of(arguments)
    if run.world.bare:
        print(f"Rewards: {run.world.reward_key}.", file=sys.stderr)
    after = arguments.first - 1
    engine.prepare_for(after + arguments.steps)
    for log in run.logs(after, after + arguments.steps):
        if isinstance(log, Log):
            sys.stdout.write("".join(_lines(log)))


def _lines(log: Log) -> Iterator[str]:
    updates = defaultdict(list)
    for step, *update in log.updates[["step", *_UPDATE]].tolist():
        updates[step].append(dict(zip(_UPDATE, update, strict=True)))
    for *plain, sarsa, best, expected in log.steps[[*_LEADING, *_FLAGS, *_TARGETS]].tolist():
        line = dict(zip(_LEADING + _FLAGS, plain, strict=True))
        if line["terminated"]:
            line["next_action"] = None
        line["targets"] = {"sarsa": sarsa, "max": best, "expected": expected}
        line["updates"] = updates.get(line["step"], [])
        yield json.dumps(line) + "\n"
