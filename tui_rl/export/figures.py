"""Saves Matplotlib's figures. Import this only when a file is asked for."""

from pathlib import Path

from matplotlib.figure import Figure

from tui_rl.export.plot_figure import plot_figure
from tui_rl.files import writing
from tui_rl.studies.plot import Plot


def save_plot(plot: Plot, path: Path) -> None:
    save(plot_figure(plot), path)


def save(figure: Figure, path: Path) -> None:
    with writing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower())
