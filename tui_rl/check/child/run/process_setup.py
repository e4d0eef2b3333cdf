"""Makes the child process quiet, serial, repeatable and bounded."""

from __future__ import annotations

import builtins
import os
import random
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import ModuleSpec
from typing import Any

from .stand_ins import Anything, InPlace, Serial, StandInModules, keyboard

MOST_MEMORY = 2 * 2**30  # bytes, so that several checks at once leave the machine usable
MOST_FILE = 64 * 2**20  # bytes, so that an endless log cannot fill the disk
_REPLACED = (
    *("matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "tkinter", "turtle", "pygame"),
    *("IPython", "ipywidgets", "google.colab", "pyvirtualdisplay", "imageio", "moviepy", "cv2"),
    *("wandb", "tensorboard", "tensorboardX", "torch.utils.tensorboard"),
    *("tqdm", "joblib", "webbrowser"),
)

_entropy = random.Random()
_seeds = {"check": 0, "numpy": 0}


def prepare(words: set[str], seed: int) -> None:
    """`words` are the names and the parts of imported modules that their files use."""
    replaced = list(_REPLACED)
    if "savgol_filter" in words and not words & {"lfilter", "convolve"}:
        replaced.append("scipy.signal")  # it is slow to import, and only smooths their plots
    if "fromarray" in words:
        replaced.append("PIL")  # it would be given frames that were never drawn
    sys.meta_path.insert(0, StandInModules(replaced))
    if "colab" in words:
        sys.meta_path.append(StandInModules(["google"]))  # last, so that a real one comes first
    vars(builtins).update(input=keyboard, print=lambda *_, **__: None)
    vars(builtins).update(display=Anything(), get_ipython=Anything())
    vars(time).update(sleep=lambda _: None)
    vars(os).update(system=lambda _: 0)  # nearly always to clear the screen
    after_import("multiprocessing", _run_processes_in_place)
    after_import("concurrent.futures", _run_executors_in_place)
    after_import("pandas", _never_plot)
    after_import("gymnasium", _never_render)
    after_import("gym", _never_render)
    _take_over_seeding(seed)
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # macOS honours only some limits
            resource.setrlimit(resource.RLIMIT_FSIZE, (MOST_FILE, MOST_FILE))
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))


def restart_randomness(run: int) -> None:
    """Seeds afresh, so that a run's luck does not depend on how long earlier runs took."""
    _entropy.seed(f"{_seeds['check']} {run}")
    random.seed()
    _seeds["numpy"] = _entropy.getrandbits(32)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(_seeds["numpy"])


def after_import(name: str, change: Callable[[Any], None]) -> None:
    """Changes an installed module once it is imported, so that none is imported for our sake."""
    if name in sys.modules:
        change(sys.modules[name])
    else:
        sys.meta_path.insert(0, _AfterImport(name, change))


class _AfterImport:
    def __init__(self, name: str, change: Callable[[Any], None]) -> None:
        self._name, self._change = name, change

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name != self._name:
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        spec: Any = next(filter(None, (finder.find_spec(name, path) for finder in later)), None)
        if spec and spec.has_location:  # a stand-in has no file, and needs no change
            execute = spec.loader.exec_module

            def execute_and_change(module: Any) -> None:
                execute(module)
                self._change(module)

            spec.loader.exec_module = execute_and_change
        return spec


def _take_over_seeding(seed: int) -> None:
    """Generators that would seed themselves from the system get a fixed sequence instead."""
    plain_seed = random.Random.seed

    def reseed(self: random.Random, a: Any = None, version: int = 2) -> None:
        plain_seed(self, _entropy.getrandbits(64) if a is None else a, version)

    def seed_numpy(module: Any) -> None:
        module.bit_generator.randbits = _entropy.getrandbits
        module.seed(_seeds["numpy"])

    random.Random.seed = reseed  # type: ignore[method-assign]
    vars(random).update(seed=random.seed.__self__.seed)  # type: ignore[attr-defined]
    _seeds["check"] = seed
    restart_randomness(0)
    after_import("numpy.random", seed_numpy)


def _run_processes_in_place(module: Any) -> None:
    vars(module).update(Pool=Serial, Process=InPlace, get_context=lambda *_: module)


def _run_executors_in_place(module: Any) -> None:
    vars(module).update(ProcessPoolExecutor=Serial, ThreadPoolExecutor=Serial)


def _never_plot(pandas: Any) -> None:
    for cls in (pandas.DataFrame, pandas.Series):
        cls.plot = cls.hist = Anything()


def _never_render(gym: Any) -> None:
    def replace_render(cls: Any, /, **_: Any) -> None:
        super(gym.Env, cls).__init_subclass__()
        if cls.__module__.startswith("gymnasium.envs."):
            cls.render = lambda self: Anything()  # render(mode=...) fails, as it does for them
        elif "render" in vars(cls):
            cls.render = Anything()

    def start(self: Any, env: Any, *_: Any, **__: Any) -> None:
        gym.Wrapper.__init__(self, env)

    gym.Env.__init_subclass__ = classmethod(replace_render)
    controls = ("start_video_recorder", "close_video_recorder", "start_recording", "stop_recording")
    members = {"__init__": start, **dict.fromkeys(controls, Anything())}
    for name in ("RecordVideo", "HumanRendering", "Monitor"):
        if hasattr(gym.wrappers, name):
            setattr(gym.wrappers, name, type(name, (gym.Wrapper,), members))
