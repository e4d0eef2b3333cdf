"""`python -m tests.benchmarks [NAME ...]` prints each figure beside its goal."""

import sys
from compileall import compile_dir
from importlib import import_module
from pathlib import Path

import tui_rl
from tui_rl.agents.registry import ALGORITHMS
from tui_rl.td import engine

ALL = (
    "watch",
    "debugger",
    "study",
    "book",
    "algorithms",
    "busy_steps",
    "race",
    "check",
    "worlds",
    "lessons",
    "notebook",
    "link",
)

compile_dir(Path(tui_rl.__file__).parent, quiet=1)  # as installing does
engine.compile_now(program for each in ALGORITHMS for program in engine.to_watch(each))
for name in sys.argv[1:] or ALL:
    print(name)
    import_module(f"tests.benchmarks.{name}").run()
