"""Makes the child process quiet, serial, repeatable and bounded."""

import builtins
import concurrent.futures
import importlib.abc
import importlib.util
import multiprocessing
import os
import sys
import time
from contextlib import suppress
from typing import Any

import numpy as np

from tui_rl.check.child import seeding
from tui_rl.check.child.stand_ins import (
    InPlace,
    Serial,
    StandInModules,
    keyboard,
)

MOST_MEMORY = 2 * 2**30
MOST_FILE = 64 * 2**20
_SHOWY = {"matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "tkinter", "turtle", "pygame"}
_SHOWY |= {"IPython", "tqdm", "joblib", "webbrowser"}


def prepare(words: set[str]) -> None:
    """`words` are the names that their files use."""
    only_smooths = "savgol_filter" in words and not words & {"lfilter", "convolve"}
    sys.meta_path.insert(0, StandInModules(_SHOWY | ({"scipy.signal"} if only_smooths else set())))
    if {"scipy", "rand"} <= words:  # old copies of the course's environment import it, unused
        vars(importlib.import_module("scipy")).setdefault("rand", np.random.rand)
    replacements: dict[Any, dict[str, Any]] = {
        multiprocessing: {
            "Pool": Serial,
            "Process": InPlace,
            "get_context": lambda *_: multiprocessing,
        },
        concurrent.futures: {"ProcessPoolExecutor": Serial, "ThreadPoolExecutor": Serial},
        time: {"sleep": lambda _: None},
        builtins: {"input": keyboard, "print": lambda *_, **__: None},
        os: {"system": lambda _: 0},  # nearly always to clear the screen
    }
    for module, names in replacements.items():
        vars(module).update(names)
    seeding.take_over()
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # macOS honours only some limits
            resource.setrlimit(resource.RLIMIT_FSIZE, (MOST_FILE, MOST_FILE))
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
