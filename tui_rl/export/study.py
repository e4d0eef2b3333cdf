"""A study as JSON, as CSV and as a plot."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tui_rl.errors import BadInput
from tui_rl.files import write_csv
from tui_rl.paint.study import entries
from tui_rl.runs.outcome import Outcome, estimate
from tui_rl.slow_imports import load
from tui_rl.td.agent import SYMBOLS
from tui_rl.text import setting

PICTURES = (".png", ".svg", ".pdf")
_SETTINGS = ("agent", "alpha", "gamma", "epsilon", "n", "ties")


def as_json(outcome: Outcome) -> dict[str, Any]:
    plan, greedy = outcome.plan, outcome.greedy
    spans = {"overall": outcome.overall, "early": outcome.early, "late": outcome.late}
    return {
        **dict(zip(_SETTINGS, _settings(outcome), strict=True)),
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
        "greedy_success": greedy.success,
        "greedy_fails": greedy.failing,
        "greedy_gap": _finite(greedy.gap),
        "seeds": outcome.ranked_seeds,
        "mean_return": outcome.mean_return.tolist(),
    }


def write_curves(path: Path, outcomes: Sequence[Outcome]) -> None:
    rows = (
        (*settings, outcome.plan.runs, episode, mean, _finite(margin))
        for outcome, settings in zip(outcomes, map(_settings, outcomes), strict=True)
        for episode, (mean, margin) in enumerate(
            zip(outcome.mean_return.tolist(), outcome.margin.tolist(), strict=True), 1
        )
    )
    write_csv(path, (*_SETTINGS, "runs", "episode", "mean_return", "ci95"), rows)


def _settings(outcome: Outcome) -> tuple[object, ...]:
    agent, n = outcome.agent, outcome.agent.settings.get("n")
    return (
        agent.name,
        agent.alpha,
        agent.gamma,
        agent.epsilon,
        "inf" if n == math.inf else n,
        agent.ties,
    )


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def heading(outcomes: Sequence[Outcome]) -> str:
    """The world, and the settings that all the agents share."""
    values = {
        name: {getattr(each.agent, name) for each in outcomes}
        for name in ("alpha", "gamma", "epsilon")
    }
    shared = [
        f"{SYMBOLS[name]} {setting(*found)}" for name, found in values.items() if len(found) == 1
    ]
    return ", ".join([outcomes[0].plan.world.caption, *shared])


def require_picture(path: Path) -> None:
    if path.suffix.lower() not in PICTURES:
        raise BadInput(f"a plot's file ends in {', '.join(PICTURES)}, and {path.name!r} does not.")


def write_plot(path: Path, outcomes: Sequence[Outcome]) -> None:
    require_picture(path)
    figures = load("tui_rl.export.figures")
    figures.save(figures.curves_figure(entries(outcomes), heading(outcomes)), path)
