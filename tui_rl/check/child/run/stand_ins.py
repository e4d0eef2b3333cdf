"""Stand-ins for windows, plots, progress bars, loggers, pools and the keyboard."""

from __future__ import annotations

import opcode
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_MOST_QUESTIONS = 12  # after that, a menu is going round in circles
_BARS = ("tqdm", "tqdm_notebook")
_ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor")


class Anything:
    """Stands in for a figure, a window or a logger, and accepts whatever is done to it."""

    _path = ""  # the dotted name by which it was reached

    def __init__(self, *_: Any, **__: Any) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return _reached_by(f"{self._path}.{name}")

    def __call__(self, *args: Any, **named: Any) -> Any:
        """A few calls have a result that their training depends on."""
        owner, _, name = self._path.rpartition(".")
        if name in _BARS:
            return Progress(*args, **named)
        if name in ("trange", "tnrange"):
            return Progress(range(*args))
        if name == "subplots":
            axes = _axes(*args, **named)
            return (Anything(), axes) if owner.endswith(("pyplot", "pylab")) else axes
        if self._path == "joblib.Parallel":
            return list
        if self._path == "joblib.delayed":
            return args[0]
        if self._path == "wandb.init":  # its settings are read back from the module or the run
            run, given = Anything(), named.get("config") or {}
            for holder in (run, sys.modules["wandb"]):
                vars(holder)["config"] = Config(given if isinstance(given, dict) else vars(given))
            return run
        return Anything()

    def __iter__(self) -> Iterator[Any]:
        """Gives as many items as the caller unpacks, as in `line, = plt.plot(x)`, or else two."""
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        return iter([Anything()] * (count if operation == opcode.opmap["UNPACK_SEQUENCE"] else 2))

    def __len__(self) -> int:
        return 2

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *_: Any) -> None:
        pass

    def __mro_entries__(self, _: Any) -> tuple[type, ...]:
        return (Anything,)

    def __format__(self, _: str) -> str:
        return ""

    def __index__(self) -> int:
        return 1

    def __array__(self, *_: Any, **__: Any) -> Any:
        return sys.modules["numpy"].zeros((1, 1, 3), "uint8")  # a picture of one pixel

    def _another(self, *_: Any, **__: Any) -> Any:
        return Anything()

    def _never(self, _: Any) -> bool:
        return False

    __getitem__ = __setitem__ = __array_ufunc__ = __array_function__ = _another
    __neg__ = __abs__ = __round__ = _another
    __lt__ = __le__ = __gt__ = __ge__ = _never


for _name in _ARITHMETIC:
    setattr(Anything, f"__{_name}__", Anything._another)
    setattr(Anything, f"__r{_name}__", Anything._another)


def is_stand_in(thing: object) -> bool:
    if isinstance(thing, ModuleType):
        return isinstance(vars(thing).get("__loader__"), StandInModules)
    return isinstance(thing, Anything)


def _reached_by(path: str) -> Anything:
    thing = Anything()
    thing._path = path
    return thing


def _axes(nrows: int = 1, ncols: int = 1, *_: Any, squeeze: bool = True, **__: Any) -> Any:
    import numpy as np  # Matplotlib would have imported it too

    axes = np.empty((nrows, ncols), object)
    for place in np.ndindex(nrows, ncols):
        axes[place] = Anything()
    return axes.squeeze()[()] if squeeze else axes


class Progress(Anything):
    def __init__(self, iterable: Any = (), *_: Any, **__: Any) -> None:
        self.iterable = iterable

    def __iter__(self) -> Iterator[Any]:
        return iter(self.iterable)

    def __len__(self) -> int:
        return len(self.iterable)

    def __bool__(self) -> bool:
        return True


class Config(dict):  # type: ignore[type-arg]  # Python 3.8 cannot subscript dict
    """wandb's settings, which are read back by key or as attributes."""

    def __init__(self, settings: dict[str, Any]) -> None:
        super().__init__(settings)
        self.__dict__ = self


class Serial(Anything):
    """A pool or an executor that does the work here and now, where it can be watched."""

    def map(self, function: Callable[..., Any], *items: Iterable[Any], **_: Any) -> list[Any]:
        return list(
            map(function, *(argument for argument in items if not isinstance(argument, int)))
        )

    def starmap(self, function: Callable[..., Any], items: Any, *_: Any, **__: Any) -> list[Any]:
        return [function(*argument) for argument in items]

    def submit(self, function: Callable[..., Any], /, *args: Any, **named: Any) -> Any:
        from concurrent.futures import Future  # it is slow to import, and seldom needed

        future: Any = Future()
        future.set_result(function(*args, **named))
        future.get = future.result
        return future

    def apply_async(self, func: Any, args: Any = (), kwds: Any = None, **_: Any) -> Any:
        return self.submit(func, *args, **(kwds or {}))

    def map_async(self, *args: Any, **named: Any) -> Any:
        return self.submit(self.map, *args, **named)

    def starmap_async(self, *args: Any, **named: Any) -> Any:
        return self.submit(self.starmap, *args, **named)

    imap = imap_unordered = map


class InPlace(Anything):
    """A process that runs when it is started."""

    def __init__(self, target: Any = None, args: Any = (), kwargs: Any = None, **_: Any) -> None:
        self.start = lambda: target(*args, **(kwargs or {}))


class StandInModules:
    """An import finder and loader for the named modules, and for everything inside them."""

    def __init__(self, names: Iterable[str]) -> None:
        self._prefixes = tuple(f"{name}." for name in names)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        loader: Any = self
        is_ours = f"{name}.".startswith(self._prefixes)
        return ModuleSpec(name, loader, is_package=True) if is_ours else None

    def create_module(self, _: ModuleSpec) -> None:
        pass

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(__getattr__=_reached_by(module.__name__).__getattr__, __version__="1.0")


class Keyboard:
    """Answers a script's questions. It is run again with each choice that it seems to offer."""

    choice, asked = "1", 0

    def __call__(self, prompt: object = "") -> str:
        self.asked += 1
        question = str(prompt).lower()
        if self.asked > _MOST_QUESTIONS:
            raise EOFError("there is no keyboard here")
        if "y/n" in question and self.choice.lower() not in ("y", "yes"):
            return "n"
        return "100" if re.search("how many|number of", question) else self.choice


keyboard = Keyboard()
