"""`study` and `book`, and the `Study` that they return."""

import os
import sys
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from tui_rl.agents.registry import line_up_in
from tui_rl.agents.specs import read_agents
from tui_rl.api.conversions import as_lists
from tui_rl.export.study import point_table, titled_plot, write_figure, write_findings
from tui_rl.export.study_text import table_lines
from tui_rl.files import user_path
from tui_rl.notebook.tables import study_tables
from tui_rl.paint.palette import palette_for
from tui_rl.studies.book import book_study
from tui_rl.studies.experiment import EPISODE
from tui_rl.studies.findings import Findings, run_experiment
from tui_rl.studies.request import requested_experiment
from tui_rl.text import printable
from tui_rl.values import EPISODES, RUNS, SEED, THREADS, USUAL_RUNS
from tui_rl.world.catalogue import AnyWorld, load_world

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_TABLE_WIDTH = 120
_MOST_CURVES_SHOWN = 60


class Study(list[Any]):
    """An item for each curve. Against episode, those of `study` are Outcomes too."""

    def __init__(self, findings: Findings) -> None:
        super().__init__(findings.measured_outcomes if findings.outcomes else findings.lines)
        self._findings = findings
        self.title, self.caption = findings.experiment.title, findings.experiment.caption

    def save_plot(self, path: str | os.PathLike[str]) -> None:
        """As PNG, SVG or PDF."""
        write_figure(user_path(path), self._findings)

    def save_csv(self, path: str | os.PathLike[str]) -> None:
        write_findings(user_path(path), self._findings)

    def records(self) -> list[dict[str, object]]:
        """A dict for each point of each curve, not smoothed. `pandas.DataFrame` takes them."""
        columns, rows = point_table(self._findings)
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draws all of its curves in one panel."""
        from tui_rl.export.plot_figure import draw_plot_on
        from tui_rl.export.style import pyplot_axes

        axes = ax or pyplot_axes(8, 5)
        draw_plot_on(axes, titled_plot(self._findings))
        return axes

    def __repr__(self) -> str:
        """The table that the command line prints."""
        plot = titled_plot(self._findings)
        plain_palette = palette_for(depth=None, page=False)
        lines = table_lines(plain_palette, self._findings, _TABLE_WIDTH, _TABLE_WIDTH)
        texts = ["".join(segment.text for segment in line) for line in lines]
        text = "\n".join([f"{printable(plot.title)}: {plot.method}", *texts])
        # Windows gives pipes and files a code page that has no α or ●, and printing must not fail.
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        return text.encode(encoding, "replace").decode(encoding)

    def _ipython_display_(self) -> None:
        from tui_rl.export.plot_figure import plot_figure
        from tui_rl.notebook.display import show

        plot = titled_plot(self._findings)
        notes = [self.caption]
        if len(plot.series) > _MOST_CURVES_SHOWN:
            notes.append(
                f"The first {_MOST_CURVES_SHOWN} of {len(plot.series):,} curves are drawn."
            )
        figure = plot_figure(plot._replace(series=plot.series[:_MOST_CURVES_SHOWN]))
        show(figure, study_tables(self._findings), repr(self), notes)


def study(
    agents: str | Iterable[str] | None = None,
    world: AnyWorld = "shortcut",
    *,
    runs: int = USUAL_RUNS,
    episodes: int | None = None,
    seed: int = 0,
    measure: str | None = None,
    steps: int | None = None,
    x: str | None = None,
    smoothing: int = 1,
    threads: int | None = None,
    **settings: Any,
) -> Study:
    """Many runs of each combination of agent and settings. A setting may be a list."""
    loaded_world = load_world(world)
    if agents is None:
        agents = [algorithm.name for algorithm in line_up_in(loaded_world)]
    elif isinstance(agents, str):
        agents = [agents]
    combinations = read_agents(agents, loaded_world, as_lists(settings))
    experiment = requested_experiment(
        loaded_world,
        combinations,
        runs=RUNS.count("runs", runs),
        episodes=None if episodes is None else EPISODES.count("episodes", episodes),
        steps=None if steps is None else EPISODES.count("steps", steps),
        seed=SEED.count("seed", seed),
        measure=measure,
        x=x,
        smoothing=EPISODES.count("smoothing", smoothing),
    )
    if threads:
        threads = THREADS.count("threads", threads)
    with_outcomes = experiment.x == EPISODE and bool(combinations)
    return Study(run_experiment(experiment, with_outcomes, threads=threads))


def book(name: str, *, runs: int | None = None, seed: int = 0) -> Study:
    """One of the experiments that `tui-rl book` lists, such as "figure-8.2"."""
    experiment = replace(book_study(name), seed=SEED.count("seed", seed))
    if runs is not None:
        experiment = experiment.with_runs(RUNS.count("runs", runs))
    return Study(run_experiment(experiment))
