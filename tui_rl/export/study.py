"""A study as JSON, as CSV and as a plot."""

import math
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from tui_rl.agents.agent import Agent
from tui_rl.agents.specs import shared_settings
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
    experiment, objects = findings.experiment, []
    for index, (entry, line) in enumerate(zip(experiment.entries, findings.lines, strict=True)):
        found = settings_of(line.agent) | {"runs": line.runs, "seed": experiment.seed}
        found["steps_per_run" if experiment.is_by_step else "episodes"] = entry.length
        if findings.outcomes:
            found = as_json(findings.outcomes[index])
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
    y, errors = (list(map(_finite, each.tolist())) for each in (line.y, line.standard_error))
    return x, y, errors


def write_findings(path: Path, findings: Findings) -> None:
    """A row for each point of each line, not smoothed."""
    experiment = findings.experiment
    if findings.outcomes:
        has_other_measure = experiment.measure != SUM_OF_REWARDS
        write_curves(path, findings.outcomes, findings.lines if has_other_measure else ())
        return
    write_csv(path, *point_table(findings))


def point_table(findings: Findings) -> tuple[tuple[str, ...], Iterator[tuple[object, ...]]]:
    """The names of the columns, and a row for each point of each line."""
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
    spans = {"overall": outcome.overall, "early": outcome.early, "late": outcome.late}
    return {
        **settings_of(outcome.agent),
        "runs": plan.runs,
        "episodes": plan.episodes,
        "seed": plan.seed,
        "steps": outcome.steps,
        **{
            name: dict(
                zip(("mean", "standard_error", "ci95"), map(_finite, estimate(by_run)), strict=True)
            )
            for name, by_run in spans.items()
        },
        "falls": float(outcome.falls.mean()),
        "greedy_steps": [_finite(steps) for steps in greedy.steps.tolist()],
        "diverged": outcome.diverged,
        "greedy_success": greedy.success,
        "greedy_fails": greedy.failing,
        "greedy_gap": _finite(greedy.gap),
        "seeds": outcome.ranked_seeds,
        "mean_return": outcome.mean_return.tolist(),
    }


def write_curves(
    path: Path, outcomes: Sequence[Outcome], lines: Sequence[MeasuredLine] = ()
) -> None:
    """`lines`, one for each outcome, add the columns of another measure."""
    further = _further_columns([outcome.agent for outcome in outcomes])

    def rows() -> Iterator[tuple[object, ...]]:
        for outcome, line in zip_longest(outcomes, lines):
            settings = settings_of(outcome.agent)
            first, last = ([settings[name] for name in each] for each in (_FIRST_COLUMNS, further))
            figures = zip(outcome.mean_return.tolist(), outcome.margin.tolist(), strict=True)
            measured = _by_episode(line) if line else {}
            for episode, (mean, margin) in enumerate(figures, 1):
                other = (line.measure, *measured.get(episode, (None, None))) if line else ()
                yield *first, outcome.plan.runs, episode, mean, _finite(margin), *last, *other

    columns = (*_FIRST_COLUMNS, "runs", "episode", "mean_return", "ci95", *further)
    write_csv(path, columns + (("measure", "y", "standard_error") if lines else ()), rows())


def _by_episode(line: MeasuredLine) -> dict[int, tuple[float | None, float | None]]:
    points = zip(line.x.tolist(), line.y.tolist(), line.standard_error.tolist(), strict=True)
    return {episode: (_finite(y), _finite(error)) for episode, y, error in points}


def settings_of(agent: Agent) -> dict[str, object]:
    """Every setting, with None for those that it does not read."""
    found: dict[str, object] = {"agent": agent.name, **dict.fromkeys(SETTINGS)}
    for name in agent.used:
        value = getattr(agent, name)
        found[name] = {math.inf: "inf", "none": None}.get(value, value)
    return found


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def titled_plot(findings: Findings) -> Plot:
    """A study with no title of its own is named by its world and its settings."""
    experiment = findings.experiment
    title = experiment.title or heading(experiment.world, [each for _, each in experiment.wanted])
    plot = experiment.plot(findings.curves)._replace(title=title)
    if not findings.outcomes:
        return plot
    # Each curve has the colour and the shape of its row in the table.
    rows = zip(plot.series, entries(findings.outcomes), strict=True)
    return plot._replace(series=tuple(each._replace(style=row.series) for each, row in rows))


def write_figure(path: Path, findings: Findings) -> None:
    require_picture(path)
    load("tui_rl.export.figures").save_plot(titled_plot(findings), path)


def heading(world: World, agents: Sequence[Agent]) -> str:
    """The world, and the settings that all the agents share."""
    shared = [
        f"{SETTINGS[name].symbol} {value}"
        for name, value in shared_settings(agents).items()
        if not any(f"{{{name}}}" in agent.algorithm.title for agent in agents)
    ]
    return ", ".join([world.caption, *shared])


def require_picture(path: Path) -> None:
    if path.suffix.lower() not in PICTURES:
        raise BadInput(f"a plot's file ends in {', '.join(PICTURES)}, and {path.name!r} does not.")
