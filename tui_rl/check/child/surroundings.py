"""Makes the child process quiet, serial, repeatable and bounded."""

import builtins
import concurrent.futures
import importlib.abc
import importlib.util
import multiprocessing
import os
import random
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import numpy as np

MOST_MEMORY = 2 * 2**30
MOST_FILE = 64 * 2**20
_SHOWY = {"matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "tkinter", "turtle", "pygame"}
_SHOWY |= {"IPython", "tqdm", "joblib", "webbrowser"}


class Anything:
    """Stands in for a figure, a window or a progress bar, and accepts whatever is done to it."""

    def __init__(self, *arguments: Any, **named: Any) -> None:
        self._items = named.get("iterable", arguments[0] if arguments else None)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return Anything()

    def __iter__(self) -> Iterator[Any]:
        return iter((Anything(), Anything()) if self._items is None else self._items)

    def __call__(self, *_: Any, **__: Any) -> Any:
        return Anything()

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_: Any) -> None:
        pass

    def __mro_entries__(self, _: Any) -> tuple[type, ...]:
        return (Anything,)

    __getitem__ = __setitem__ = __call__


class Serial(Anything):
    """A pool or an executor that does the work here and now, where it can be watched."""

    def map(self, function: Callable[..., Any], *items: Iterable[Any], **_: Any) -> list[Any]:
        return list(map(function, *(each for each in items if not isinstance(each, int))))

    def starmap(
        self, function: Callable[..., Any], items: Iterable[Any], *_: Any, **__: Any
    ) -> list[Any]:
        return [function(*each) for each in items]

    def submit(self, function: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
        future: Any = concurrent.futures.Future()
        future.set_result(function(*arguments, **named))
        future.get = future.result
        return future

    def apply_async(
        self, function: Callable[..., Any], args: Any = (), kwds: Any = None, **_: Any
    ) -> Any:
        return self.submit(function, *args, **(kwds or {}))

    imap = imap_unordered = map_async = map
    starmap_async = starmap


class InPlace(Anything):
    """A process that runs when it is started."""

    def __init__(self, target: Any = None, args: Any = (), kwargs: Any = None, **_: Any) -> None:
        self.start = lambda: target(*args, **(kwargs or {}))


class _StandIns(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, names: set[str]) -> None:
        self._names = names

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        is_ours = name in self._names or name.split(".")[0] in self._names
        return ModuleSpec(name, self, is_package=True) if is_ours else None

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(
            __getattr__=Anything().__getattr__,
            subplots=_subplots,
            tqdm=Anything,
            trange=lambda *ends, **_: Anything(range(*ends)),
            Parallel=lambda *_, **__: list,
            delayed=lambda function: function,
        )


def _subplots(nrows: int = 1, ncols: int = 1, *_: Any, **__: Any) -> tuple[Any, Any]:
    axes = np.empty((nrows, ncols), object)
    axes.fill(Anything())
    return Anything(), axes.squeeze()[()]


class Keyboard:
    """Answers a script's questions. It is run again with each choice that it seems to offer."""

    choice, asked = "1", 0

    def __call__(self, prompt: object = "") -> str:
        self.asked += 1
        question = str(prompt).lower()
        if self.asked > 12:
            raise EOFError("there is no keyboard here")
        if "y/n" in question and self.choice.lower() not in ("y", "yes"):
            return "n"
        return "100" if re.search("how many|number of", question) else self.choice


keyboard = Keyboard()


def prepare(words: set[str]) -> None:
    """`words` are the names that their files use."""
    only_smooths = "savgol_filter" in words and not words & {"lfilter", "convolve"}
    sys.meta_path.insert(0, _StandIns(_SHOWY | ({"scipy.signal"} if only_smooths else set())))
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
    _seed_everything()
    with suppress(ImportError, ValueError, OSError):  # Windows has no such limits, macOS only some
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (MOST_FILE, MOST_FILE))
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))


def _seed_everything() -> None:
    """Generators that would seed themselves from the system get a fixed sequence instead."""
    entropy, seed = random.Random(0), random.Random.seed

    def reseed(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, entropy.getrandbits(64) if a is None else a, version)

    random.Random.seed = reseed  # type: ignore[method-assign]
    vars(random).update(seed=random.seed.__self__.seed)  # type: ignore[attr-defined]
    vars(np.random.bit_generator).update(randbits=entropy.getrandbits)
    random.seed()
    np.random.seed(0)
