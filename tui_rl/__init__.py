"""See how temporal-difference learning works: `train` an agent, run a `study`, `solve` a world."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tui_rl.check.hook import check_step
from tui_rl.errors import BadInput

if TYPE_CHECKING:
    from tui_rl.api.solving import Exact, solve
    from tui_rl.api.studying import Study, book, study
    from tui_rl.api.training import Run, train
    from tui_rl.studies.outcome import Outcome
    from tui_rl.world.catalogue import load_world

__all__ = [
    "BadInput",
    "Exact",
    "Outcome",
    "Run",
    "Study",
    "book",
    "check_step",
    "load_world",
    "solve",
    "study",
    "train",
]


def __getattr__(name: str) -> Any:
    """Loads NumPy on first use, so that `tui-rl --help` need not."""
    if name not in __all__:
        raise AttributeError(f"module 'tui_rl' has no attribute {name!r}")
    return getattr(import_module("tui_rl.api"), name)


def load_ipython_extension(shell: Any) -> None:
    """IPython calls this for `%load_ext tui_rl`, which adds `%%check`."""
    from tui_rl.notebook.magic import register

    register(shell)


def __dir__() -> list[str]:
    return __all__
