"""Reads a request as JSON, checks the submission that it names, and writes the verdicts."""

import builtins
import gc
import json
import os
import sys
import warnings
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from tui_rl.check import hook
from tui_rl.check.child import confinement, environments, surroundings
from tui_rl.check.child.conclude import conclude
from tui_rl.check.child.driving import Driver
from tui_rl.check.child.guard import Guard
from tui_rl.check.child.recorder import Recorder
from tui_rl.check.child.rewrite import HOOKS
from tui_rl.check.child.session import EPISODES
from tui_rl.check.child.sources import Sources

REPLAY_EPISODES = 200


def main() -> None:
    request = json.loads(sys.argv[1])
    confinement.confine(request["scratch"])
    gc.set_threshold(100_000)  # a recording is many small objects that all stay
    warnings.simplefilter("ignore")
    sources = Sources(Path(request["root"]))
    recorder = Recorder(sources, REPLAY_EPISODES if request["replay"] else EPISODES)
    words = set().union(*map(sources.words, sources.trees))
    surroundings.prepare(words)
    if words & {"gym", "gymnasium", "observation_space"}:
        with suppress(ImportError):  # their own import will then say so, with its line
            environments.watch_gymnasium(recorder.watch_environment)
    guard = vars(builtins)[HOOKS] = Guard(recorder)
    hook.listener = recorder.hooked
    sources.install()
    driver = Driver(recorder, guard, request["target"])
    driver.run(request["function"])
    verdicts = conclude(driver, request["rule"], request["replay"])
    Path(request["answer"]).write_text(json.dumps([asdict(each) for each in verdicts]), "utf-8")
    os._exit(0)  # not waiting for threads that they may have started


if __name__ == "__main__":
    main()
