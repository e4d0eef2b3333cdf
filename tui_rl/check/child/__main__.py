"""Reads a request as JSON, checks the submission that it names, and writes the answer.

It is started as a plain script, by a Python that may know nothing of tui-rl.
"""

from __future__ import annotations

import builtins
import gc
import importlib.util
import json
import os
import sys
import warnings
from pathlib import Path
from types import ModuleType
from typing import Any

PACKAGE = "_tui_rl_check"
COLLECT_EVERY = 1_000_000  # objects. A recording is many small ones that all stay
# An untraced run may have other luck, so it gets more steps to reach the same crash.
CRASH_FACTOR = 2
CRASH_MARGIN = 1_000


def main() -> None:
    from . import confinement
    from .explain.verdicts import Verdicts
    from .run import old_libraries, process_setup
    from .run.driving import Driver
    from .run.hooks import Hooks
    from .run.rewriting import HOOKS
    from .run.sources import Sources

    request = json.loads(sys.argv[1])
    confinement.confine(request["scratch"])
    gc.set_threshold(COLLECT_EVERY)
    warnings.simplefilter("ignore")
    sources = Sources(Path(request["root"]))
    words: set[str] = set().union(*sources.words.values())
    notes: list[str] = []
    process_setup.prepare(words, request["seed"])
    old_libraries.install(words, list(sources.texts.values()), notes)
    hooks = Hooks(sources, request["replay"])
    vars(builtins)[HOOKS] = hooks
    if "check_step" in words:
        has_package = importlib.util.find_spec("tui_rl")
        package = importlib.import_module("tui_rl") if has_package else ModuleType("tui_rl")
        vars(sys.modules.setdefault("tui_rl", package))["check_step"] = hooks.check_step
    crash = request["crash"]  # to be seen again, with no tracing
    if crash:
        hooks.recorder.plain_after = crash["cuts"]
        hooks.failures.last_step = CRASH_FACTOR * crash["steps"] + CRASH_MARGIN
        hooks.recorder.begin_afresh()
    sources.install()
    driver = Driver(hooks, request["target"])
    driver.run(request["function"])
    answer: list[Any]
    if crash:
        answer = [failure.identity for failure in hooks.failures.all if not failure.is_in_recorder]
    else:
        answer = Verdicts(driver, request["rule"], request["replay"]).all()
        answer[-1]["notes"] += notes
    Path(request["answer"]).write_text(json.dumps(answer), "utf-8")
    os._exit(0)  # not waiting for threads that they may have started


if __name__ == "__main__":
    # Our folder must not hide their modules, so it is loaded as a package under a name of its own.
    sys.modules[PACKAGE] = ModuleType(PACKAGE)
    folder = str(Path(__file__).resolve().parent)
    sys.modules[PACKAGE].__path__ = [folder]
    sys.path[:] = [entry for entry in sys.path if entry != folder]
    __package__ = PACKAGE
    main()
