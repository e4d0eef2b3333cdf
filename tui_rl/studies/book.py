"""The experiments of Sutton & Barto that come with tui-rl. Each is an ordinary study file."""

from pathlib import Path

from tui_rl.errors import unknown
from tui_rl.studies.experiment import Experiment
from tui_rl.studies.study_file import read_study

_NAMES = (
    "example-6.2",
    "example-6.5",
    "example-6.6",
    "figure-6.3",
    "figure-6.5",
    "figure-7.2",
    "figure-8.2",
    "figure-8.4",
    "figure-8.5",
    "figure-12.6",
)
BOOK = {name: Path(__file__).parent / "book_files" / f"{name}.toml" for name in _NAMES}


def book_study(typed: str) -> Experiment:
    """Takes `figure-8.2` or `Figure 8.2`, or `8.2` where only one experiment has that number."""
    wanted = "-".join(typed.lower().replace("_", " ").split())
    found = [name for name in BOOK if wanted in (name, name.partition("-")[2])]
    if len(found) != 1:
        raise unknown("experiment", typed, found or BOOK)
    return read_study(BOOK[found[0]])
