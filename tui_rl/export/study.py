"""A study as JSON, as CSV and as a plot."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tui_rl.agents.agent import Agent
from tui_rl.agents.specs import shared_settings
from tui_rl.errors import BadInput
from tui_rl.files import write_csv
from tui_rl.paint.study import entries
from tui_rl.slow_imports import load
from tui_rl.studies.outcome import Outcome, estimate
from tui_rl.td.settings import SETTINGS

PICTURES = (".png", ".svg", ".pdf")
_FIRST_COLUMNS = ("agent", "alpha", "gamma", "epsilon", "n", "ties")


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


def write_curves(path: Path, outcomes: Sequence[Outcome]) -> None:
    """Further settings get a column, at the end, if some agent has them."""
    notable = {name for outcome in outcomes for name in outcome.agent.notable}
    further = [name for name in SETTINGS if name in notable and name not in _FIRST_COLUMNS]

    def rows() -> Iterator[tuple[object, ...]]:
        for outcome in outcomes:
            settings = settings_of(outcome.agent)
            first, last = ([settings[name] for name in each] for each in (_FIRST_COLUMNS, further))
            figures = zip(outcome.mean_return.tolist(), outcome.margin.tolist(), strict=True)
            for episode, (mean, margin) in enumerate(figures, 1):
                yield *first, outcome.plan.runs, episode, mean, _finite(margin), *last

    write_csv(path, (*_FIRST_COLUMNS, "runs", "episode", "mean_return", "ci95", *further), rows())


def settings_of(agent: Agent) -> dict[str, object]:
    """Every setting, with None for those that it does not read."""
    found: dict[str, object] = {"agent": agent.name, **dict.fromkeys(SETTINGS)}
    for name in agent.used:
        value = getattr(agent, name)
        found[name] = {math.inf: "inf", "none": None}.get(value, value)
    return found


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def heading(outcomes: Sequence[Outcome]) -> str:
    """The world, and the settings that all the agents share."""
    agents = [outcome.agent for outcome in outcomes]
    shared = [
        f"{SETTINGS[name].symbol} {value}"
        for name, value in shared_settings(agents).items()
        if not any(f"{{{name}}}" in agent.algorithm.title for agent in agents)
    ]
    return ", ".join([outcomes[0].plan.world.caption, *shared])


def require_picture(path: Path) -> None:
    if path.suffix.lower() not in PICTURES:
        raise BadInput(f"a plot's file ends in {', '.join(PICTURES)}, and {path.name!r} does not.")


def write_plot(path: Path, outcomes: Sequence[Outcome]) -> None:
    require_picture(path)
    figures = load("tui_rl.export.figures")
    figures.save(figures.curves_figure(entries(outcomes), heading(outcomes)), path)
