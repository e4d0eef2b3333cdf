"""The whole ShortCut course study: figures, their data, and a page that gathers them."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import numpy as np
from matplotlib.axes import Axes

from tui_rl.agents.agent import Agent
from tui_rl.agents.registry import LINE_UP
from tui_rl.agents.specs import read_agent, read_agents
from tui_rl.export import figures
from tui_rl.export.learning_curve import learning_curve
from tui_rl.export.plot_figure import draw_plot_on
from tui_rl.export.report_folder import prepare, publish
from tui_rl.export.run import write_q_csv
from tui_rl.export.run_figure import draw_runs_on
from tui_rl.export.study import heading, titled_plot, write_curves, write_figure
from tui_rl.export.style import new_figure
from tui_rl.export.value_figure import draw_values
from tui_rl.export.value_picture import learned_picture
from tui_rl.files import write_csv, write_text
from tui_rl.paint import study_table as tables
from tui_rl.paint.study import entries
from tui_rl.runs.training import Training
from tui_rl.studies.findings import Findings, run_experiment
from tui_rl.studies.outcome import Outcome, Plan
from tui_rl.studies.smoothing import centred_mean
from tui_rl.studies.study_file import read_study
from tui_rl.td.storage import Parts
from tui_rl.text import fixed
from tui_rl.world.catalogue import built_in
from tui_rl.world.grid import GridWorld

_STUDY_FILES = Path(__file__).parent / "report_files"
COURSE = ("q-learning", "sarsa", "expected-sarsa", "n-step-sarsa")  # each has a study file
LONG_RUN = 10_000
_TINY_SMOOTHING = 20
_TINY_LAST_EPISODES = 50
# Shares of the report's time, for the progress bar.
_SHARE_PER_STUDY = 0.05
_SHARE_PER_FIGURE = 0.12
PAGE = "report.md"
HEADING = "# Temporal-difference learning in ShortCut\n\nMade by `tui-rl report`."
_STEMS = (*(algorithm.name for algorithm in LINE_UP), "best", "windy", "tiny")


def write_report(folder: Path, runs: int, seed: int, progress: Callable[[float], object]) -> Path:
    names = [PAGE]
    for stem in _STEMS:
        names += [f"{stem}.png", f"{stem}.csv"]
    prepare(folder, names)
    # An interrupted report must leave the folder as it was, so it is drafted elsewhere.
    with TemporaryDirectory(prefix="tui-rl-report-") as drafts:
        _draft(Path(drafts), runs, seed, progress)
        publish(Path(drafts), folder)
    return folder / PAGE


def _draft(folder: Path, runs: int, seed: int, progress: Callable[[float], object]) -> None:
    families = []
    for name in COURSE:
        families.append(_run_study_file(name, runs, seed))
        progress(_SHARE_PER_STUDY * len(families))
    outcomes = [outcome for family in families for outcome in family.outcomes]
    sections = [_introduction(outcomes[0].plan), _results_section(outcomes)]
    for done, family in enumerate(families, 1):
        sections.append(_algorithm_section(folder, family))
        progress(_SHARE_PER_STUDY * len(families) + _SHARE_PER_FIGURE * done)
    sections += [
        _best_section(folder, families),
        _windy_section(folder, seed),
        _tiny_section(folder, runs, seed),
    ]
    write_text(folder / PAGE, "\n\n".join(sections) + "\n")


def _run_study_file(name: str, runs: int, seed: int) -> Findings:
    experiment = read_study(_STUDY_FILES / f"{name}.toml")
    return run_experiment(replace(experiment, seed=seed).with_runs(runs), with_outcomes=True)


def _introduction(plan: Plan) -> str:
    return (
        f"{HEADING} Each setting has {plan.runs:,} runs of {plan.episodes:,} episodes, with seeds "
        f"from {plan.seed}, γ 1 and ε 0.1. Q starts at 0 and ties are broken at random. Policies "
        f"are those of seed {plan.seed} at α 0.1. The world was designed by Daniël Pelt and "
        "Thomas Moerland."
    )


def _results_section(outcomes: list[Outcome]) -> str:
    rows = [[label, *tables.cells(outcome)] for outcome, label, _ in entries(outcomes)]
    key = " ".join(f"**{term}**: {meaning}." for term, meaning in tables.TABLE_KEY)
    return (
        f"## Results\n\n{_markdown(['setting', *tables.headings(outcomes[0].plan)], rows)}\n\n{key}"
    )


def _algorithm_section(folder: Path, family: Findings) -> str:
    plan = family.outcomes[0].plan
    algorithm = family.outcomes[0].agent.algorithm
    world = _grid("shortcut")
    agent = read_agent(algorithm.name, world)
    figure = new_figure(14, 5.4)
    left, right = figure.subplots(1, 2, width_ratios=(3, 2))
    draw_plot_on(left, titled_plot(family))
    q = _train_and_draw(right, world, agent, plan.seed, LONG_RUN).q
    figures.save(figure, folder / f"{algorithm.name}.png")
    write_curves(folder / f"{algorithm.name}.csv", family.outcomes)
    write_q_csv(folder / f"{algorithm.name}-q.csv", world, q)
    return _section(
        algorithm.title.format(n="n"),
        algorithm.name,
        f"{algorithm.name}.csv",
        f"{algorithm.name}-q.csv",
    )


def _best_section(folder: Path, families: list[Findings]) -> str:
    chosen, curves, outcomes = [], [], []
    for index, family in enumerate(families):
        best = int(np.argmax([outcome.overall.mean() for outcome in family.outcomes]))
        chosen.append(family.experiment.entries[best]._replace(family=index))
        curves.append(family.curves[best])
        outcomes.append(family.outcomes[best])
    title = "The best setting of each agent, by mean sum of rewards over all episodes"
    experiment = replace(families[0].experiment, entries=tuple(chosen), title=title)
    write_figure(folder / "best.png", Findings(experiment, curves, outcomes))
    write_curves(folder / "best.csv", outcomes)
    return _section("The best setting of each agent", "best", "best.csv")


def _windy_section(folder: Path, seed: int) -> str:
    world = _grid("windy")
    agents = read_agents(["q-learning", "sarsa"], world)
    figure = new_figure(12, 5.6)
    names = []
    for axes, agent in zip(figure.subplots(1, 2), agents, strict=True):
        q = _train_and_draw(axes, world, agent, seed, LONG_RUN).q
        names.append(f"windy-{agent.name}-q.csv")
        write_q_csv(folder / names[-1], world, q)
    figures.save(figure, folder / "windy.png")
    note = "Path lengths are exact expectations. The cells picked out are those crossed most often."
    return f"{_section('Wind', 'windy', *names)} {note}"


def _tiny_section(folder: Path, runs: int, seed: int) -> str:
    world = _grid("tiny")
    figure = new_figure(14, 4)
    curve_axes, *grid_axes = figure.subplots(1, 3, width_ratios=(5, 2, 2))
    outcomes = _run_study_file("tiny", runs, seed).outcomes
    episodes = outcomes[0].plan.episodes
    csv_columns = {"episode": np.arange(1, episodes + 1)}
    names = ["tiny.csv"]
    curves = []
    table_rows = []
    for axes, outcome in zip(grid_axes, outcomes, strict=True):
        agent = outcome.agent
        run = _train_and_draw(axes, world, agent, seed, episodes)
        returns = run.scores.buckets["total"]
        curves.append(learning_curve(world, agent, seed, returns, _TINY_SMOOTHING))
        csv_columns[agent.name] = returns
        csv_columns[f"{agent.name}_mean_of_{_TINY_SMOOTHING}"] = centred_mean(
            returns, _TINY_SMOOTHING
        )
        names.append(f"tiny-{agent.name}-q.csv")
        write_q_csv(folder / names[-1], world, run.q)
        means = (
            returns.mean(),
            returns[-_TINY_LAST_EPISODES:].mean(),
            outcome.overall.mean(),
            outcome.mean_return[-_TINY_LAST_EPISODES:].mean(),
        )
        table_rows.append([agent.title_in(world), *(fixed(mean, 4) for mean in means)])
    draw_runs_on(curve_axes, curves, heading(world, [outcome.agent for outcome in outcomes]))
    figures.save(figure, folder / "tiny.png")
    csv_rows = zip(*(column.tolist() for column in csv_columns.values()), strict=True)
    write_csv(folder / "tiny.csv", list(csv_columns), csv_rows)
    headings = ["mean sum of rewards"]
    for source in (f"seed {seed}", f"{runs:,} runs"):
        headings += [f"{source}, all", f"{source}, last {_TINY_LAST_EPISODES}"]
    table = _markdown(headings, table_rows)
    return f"{_section('The 2×2 world', 'tiny', *names)}\n\n{table}"


def _train_and_draw(axes: Axes, world: GridWorld, agent: Agent, seed: int, episodes: int) -> Parts:
    run = Training(world, agent, seed, episodes).until(episodes)
    draw_values(axes, learned_picture(world, agent, run.q, run.visits, episodes))
    return run


def _grid(name: str) -> GridWorld:
    return cast(GridWorld, built_in(name))


def _section(title: str, stem: str, *data: str) -> str:
    links = ", ".join(f"[{name}]({name})" for name in data)
    return f"## {title}\n\n![{title}]({stem}.png)\n\nData: {links}."


def _markdown(headings: list[str], rows: list[list[str]]) -> str:
    alignments = ["---", *["--:"] * (len(headings) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, alignments, *rows))
