"""`python -m tests.benchmarks [NAME ...]` prints each figure beside its goal."""

import sys
from importlib import import_module

from tui_rl.td import engine

ALL = ("watch", "debugger", "study", "race", "check", "worlds", "lessons", "link")

engine.compile_now()
for name in sys.argv[1:] or ALL:
    print(name)
    import_module(f"tests.benchmarks.{name}").run()
