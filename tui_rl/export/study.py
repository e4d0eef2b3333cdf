"""A study as JSON, as CSV and as a plot."""

import math
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from tui_rl.agents.agent import Agent
from tui_rl.agents.specs import shared_settings
from tui_rl.arrays import Array
from tui_rl.errors import BadInput
from tui_rl.files import write_csv
from tui_rl.paint.study import entries
from tui_rl.slow_imports import load
from tui_rl.studies.experiment import Experiment
from tui_rl.studies.findings import Findings, MeasuredLine
from tui_rl.studies.measures import SUM_OF_REWARDS
from tui_rl.studies.outcome import Outcome, estimate
from tui_rl.studies.plot import Plot
from tui_rl.td.settings import SETTINGS
from tui_rl.world.model import World

PICTURES = (".png", ".svg", ".pdf")
_FIRST_COLUMNS = ("agent", "alpha", "gamma", "epsilon", "n", "ties")


def findings_as_json(findings: Findings) -> list[dict[str, Any]]:
    """An object for each line. The setting that is swept is null, since `x` holds its values."""
    experiment = findings.experiment
    objects = []
    for index, (entry, line) in enumerate(zip(experiment.entries, findings.lines, strict=True)):
        if findings.outcomes:
            found = as_json(findings.outcomes[index])
        else:
            found = settings_of(line.agent) | {"runs": line.runs, "seed": experiment.seed}
            found["steps_per_run" if experiment.is_by_step else "episodes"] = entry.length
        if experiment.is_sweep:
            found[experiment.x] = None
        found |= {"label": line.label, "measure": line.measure, "x_axis": experiment.x}
        x, y, errors = _points(experiment, line)
        objects.append(found | {"x": x, "y": y, "standard_error": errors})
    return objects


def _points(experiment: Experiment, line: MeasuredLine) -> tuple[list[Any], list[Any], list[Any]]:
    x = line.x.tolist()
    if experiment.is_sweep:
        x = [settings_of(agent)[experiment.x] for agent in line.agents]
    y = [_finite(value) for value in line.y.tolist()]
    errors = [_finite(error) for error in line.standard_error.tolist()]
    return x, y, errors


def write_findings(path: Path, findings: Findings) -> None:
    """Writes a row for each point of each line, not smoothed."""
    experiment = findings.experiment
    if findings.outcomes:
        has_other_measure = experiment.measure != SUM_OF_REWARDS
        write_curves(path, findings.outcomes, findings.lines if has_other_measure else ())
        return
    write_csv(path, *point_table(findings))


def point_table(findings: Findings) -> tuple[tuple[str, ...], Iterator[tuple[object, ...]]]:
    """Returns the names of the columns, and a row for each point of each line."""
    experiment = findings.experiment
    names = [*_FIRST_COLUMNS, *_further_columns([agent for _, agent in experiment.wanted])]

    def rows() -> Iterator[tuple[object, ...]]:
        for line in findings.lines:
            by_agent = [[settings_of(agent)[name] for name in names] for agent in line.agents]
            for index, point in enumerate(zip(*_points(experiment, line), strict=True)):
                settings = by_agent[index if experiment.is_sweep else 0]
                yield *settings, line.label, line.runs, line.measure, experiment.x, *point

    columns = ("label", "runs", "measure", "x_axis", "x", "y", "standard_error")
    return (*names, *columns), rows()


def _further_columns(agents: Sequence[Agent]) -> list[str]:
    """Further settings get a column if some agent has them."""
    notable = {name for agent in agents for name in agent.notable}
    return [name for name in SETTINGS if name in notable and name not in _FIRST_COLUMNS]


def as_json(outcome: Outcome) -> dict[str, Any]:
    plan, greedy = outcome.plan, outcome.greedy
    return {
        **settings_of(outcome.agent),
        "runs": plan.runs,
        "episodes": plan.episodes,
        "seed": plan.seed,
        "steps": outcome.steps,
        "overall": _estimate_as_json(outcome.overall),
        "early": _estimate_as_json(outcome.early),
        "late": _estimate_as_json(outcome.late),
        "falls": float(outcome.falls.mean()),
        "greedy_steps": [_finite(steps) for steps in greedy.steps.tolist()],
        "diverged": outcome.diverged,
        "greedy_success": greedy.success,
        "greedy_fails": greedy.failing,
        "greedy_gap": _finite(greedy.gap),
        "seeds": outcome.ranked_seeds,
        "mean_return": outcome.mean_return.tolist(),
    }


def _estimate_as_json(by_run: Array) -> dict[str, float | None]:
    found = estimate(by_run)
    return {
        "mean": _finite(found.mean),
        "standard_error": _finite(found.standard_error),
        "ci95": _finite(found.margin),
    }


def write_curves(
    path: Path, outcomes: Sequence[Outcome], lines: Sequence[MeasuredLine] = ()
) -> None:
    """`lines`, one for each outcome, add the columns of another measure."""
    further = _further_columns([outcome.agent for outcome in outcomes])

    def rows() -> Iterator[tuple[object, ...]]:
        for outcome, line in zip_longest(outcomes, lines):
            settings = settings_of(outcome.agent)
            first_settings = [settings[name] for name in _FIRST_COLUMNS]
            further_settings = [settings[name] for name in further]
            runs = outcome.plan.runs
            figures = zip(outcome.mean_return.tolist(), outcome.margin.tolist(), strict=True)
            measured = _by_episode(line) if line else {}
            for episode, (mean, margin) in enumerate(figures, 1):
                row = (*first_settings, runs, episode, mean, _finite(margin), *further_settings)
                if line:
                    y, error = measured.get(episode, (None, None))
                    row += (line.measure, y, error)
                yield row

    columns = [*_FIRST_COLUMNS, "runs", "episode", "mean_return", "ci95", *further]
    if lines:
        columns += ["measure", "y", "standard_error"]
    write_csv(path, columns, rows())


def _by_episode(line: MeasuredLine) -> dict[int, tuple[float | None, float | None]]:
    points = zip(line.x.tolist(), line.y.tolist(), line.standard_error.tolist(), strict=True)
    return {episode: (_finite(y), _finite(error)) for episode, y, error in points}


def settings_of(agent: Agent) -> dict[str, object]:
    """Every setting, with None for those that it does not read."""
    found: dict[str, object] = {"agent": agent.name, **dict.fromkeys(SETTINGS)}
    for name in agent.used:
        value = getattr(agent, name)
        if value == math.inf:
            found[name] = "inf"  # JSON has no infinity
        elif value != "none":
            found[name] = value
    return found


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def titled_plot(findings: Findings) -> Plot:
    """A study with no title of its own is named by its world and its settings."""
    experiment = findings.experiment
    title = experiment.title or heading(experiment.world, [agent for _, agent in experiment.wanted])
    plot = experiment.plot(findings.curves)._replace(title=title)
    if not findings.outcomes:
        return plot
    # Each curve has the colour and the shape of its row in the table.
    rows = zip(plot.series, entries(findings.outcomes), strict=True)
    return plot._replace(series=tuple(line._replace(style=row.series) for line, row in rows))


def write_figure(path: Path, findings: Findings) -> None:
    require_picture(path)
    load("tui_rl.export.figures").save_plot(titled_plot(findings), path)


def heading(world: World, agents: Sequence[Agent]) -> str:
    """The world, and the settings that all the agents share."""
    shared = [
        f"{SETTINGS[name].symbol} {value}"
        for name, value in shared_settings(agents).items()
        if not any(agent.algorithm.title_shows(name) for agent in agents)
    ]
    return ", ".join([world.caption, *shared])


def require_picture(path: Path) -> None:
    if path.suffix.lower() not in PICTURES:
        raise BadInput(f"a plot's file ends in {', '.join(PICTURES)}, and {path.name!r} does not.")
