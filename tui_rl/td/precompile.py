"""Run by engine.py as a child process: compiles each MODULE:KIND given into the cache."""

import sys
from importlib import import_module

from tui_rl.td import engine

if __name__ == "__main__":
    for argument in sys.argv[1:]:
        module, kind = argument.split(":")
        engine.compile_now([engine.Program(import_module(module).ALGORITHM, kind)])
