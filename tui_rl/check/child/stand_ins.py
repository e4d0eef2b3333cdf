"""Stand-ins for windows, plots, pools and the keyboard."""

import concurrent.futures
import importlib.abc
import importlib.util
import re
from collections.abc import Callable, Iterable, Iterator
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import numpy as np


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


class StandInModules(importlib.abc.MetaPathFinder, importlib.abc.Loader):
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
