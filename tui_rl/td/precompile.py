"""Run by engine.py as a child process: compiles each MODULE:KIND given into the cache.

It prints a line when each is there.
"""

import gc
import sys
from importlib import import_module

from tui_rl.td import engine

if __name__ == "__main__":
    gc.disable()  # numba's many objects all stay, and this process is soon over
    for argument in sys.argv[1:]:
        module, kind = argument.split(":")
        engine.compile_now([engine.Program(import_module(module).ALGORITHM, kind)])
        print(argument, flush=True)
