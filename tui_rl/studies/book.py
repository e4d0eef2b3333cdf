"""The experiments of Sutton & Barto that come with tui-rl. Each is an ordinary study file."""

from pathlib import Path

from tui_rl.errors import unknown
from tui_rl.studies.experiment import Experiment
from tui_rl.studies.study_file import read_study

_NAMES = (
    *("example-6.2", "example-6.5", "example-6.6", "figure-6.3", "figure-6.5"),
    *("figure-7.2", "figure-8.2", "figure-8.4", "figure-8.5", "figure-12.6"),
)
BOOK = {name: Path(__file__).parent / "book_files" / f"{name}.toml" for name in _NAMES}


def book_study(typed: str) -> Experiment:
    """By its name or, where only one has it, by its number: `figure-8.2`, `Figure 8.2` or `8.2`."""
    name = "-".join(typed.lower().replace("_", " ").split())
    found = [each for each in BOOK if name in (each, each.partition("-")[2])]
    if len(found) != 1:
        raise unknown("experiment", typed, found or BOOK)
    return read_study(BOOK[found[0]])
