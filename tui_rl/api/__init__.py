"""The names that `import tui_rl` offers. docs/python.md is their manual."""

from tui_rl.api.solving import Exact, solve
from tui_rl.api.studying import Study, book, study
from tui_rl.api.training import Run, train
from tui_rl.studies.outcome import Outcome
from tui_rl.world.catalogue import load_world

__all__ = ["Exact", "Outcome", "Run", "Study", "book", "load_world", "solve", "study", "train"]
