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
    gc.set_threshold(1_000_000)  # a recording is many small objects that all stay
    warnings.simplefilter("ignore")
    sources = Sources(Path(request["root"]))
    words: set[str] = set().union(*sources.words.values())
    notes: list[str] = []
    process_setup.prepare(words, request["seed"])
    old_libraries.install(words, list(sources.texts.values()), notes)
    hooks = vars(builtins)[HOOKS] = Hooks(sources, request["replay"])
    if "check_step" in words:
        has_package = importlib.util.find_spec("tui_rl")
        package = importlib.import_module("tui_rl") if has_package else ModuleType("tui_rl")
        vars(sys.modules.setdefault("tui_rl", package))["check_step"] = hooks.check_step
    if request["crash"]:
        _, hooks.recorder.plain_after, steps = request["crash"]
        hooks.failures.last_step = 2 * steps + 1_000
        hooks.recorder.begin_afresh()
    sources.install()
    driver = Driver(hooks, request["target"])
    driver.run(request["function"])
    answer: Any = [each.identity for each in hooks.failures.all if not each.is_in_recorder]
    if not request["crash"]:
        answer = Verdicts(driver, request["rule"], request["replay"]).all()
        answer[-1]["notes"] += notes
    Path(request["answer"]).write_text(json.dumps(answer), "utf-8")
    os._exit(0)  # not waiting for threads that they may have started


if __name__ == "__main__":
    # Our folder must not hide their modules, so it is loaded as a package under a name of its own.
    sys.modules[PACKAGE] = ModuleType(PACKAGE)
    folder = str(Path(__file__).resolve().parent)
    sys.modules[PACKAGE].__path__ = [folder]
    sys.path[:] = [each for each in sys.path if each != folder]
    __package__ = PACKAGE
    main()
