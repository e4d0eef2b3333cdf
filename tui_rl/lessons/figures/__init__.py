"""The figures that a lesson can quote or ask for. Each is measured on the scene's own runs."""

from tui_rl.lessons.figures.reading import Reading
from tui_rl.lessons.figures.scenes import arrive, experiment_for, session_for
from tui_rl.lessons.figures.vocabulary import FIGURES

__all__ = ["FIGURES", "Reading", "arrive", "experiment_for", "session_for"]
