"""A study's outcomes, each with the label and the colour that its table and its plot give it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tui_rl.agents.specs import labels
from tui_rl.paint.palette import series_for
from tui_rl.studies.outcome import Outcome, Plan
from tui_rl.studies.plot import Plot, Series
from tui_rl.text import plural


class Entry(NamedTuple):
    outcome: Outcome
    label: str
    series: int


def entries(outcomes: Sequence[Outcome]) -> list[Entry]:
    agents = [outcome.agent for outcome in outcomes]
    series = series_for([agent.algorithm.series for agent in agents])
    return list(map(Entry, outcomes, labels(agents, outcomes[0].plan.world), series))


def method(plan: Plan) -> str:
    smoothing = f"smoothed over {plan.smoothing}" if plan.smoothing > 1 else "not smoothed"
    return f"{plural(plan.runs, 'run')}, {smoothing}" + (
        ", ± standard error" if plan.runs > 1 else ""
    )


def outcomes_plot(shown: Sequence[Entry], title: str) -> Plot:
    """The sum of rewards by episode, with a band of one standard error either way."""
    plan = shown[0].outcome.plan
    episodes = np.arange(1, plan.episodes + 1)
    names = [entry.outcome.agent.name for entry in shown]
    series = []
    for outcome, label, style in shown:
        mean, error = outcome.smoothed, outcome.smoothed_error
        family = names.index(outcome.agent.name)
        series.append(
            Series(label, episodes, mean, mean - error, mean + error, family=family, style=style)
        )
    return Plot(tuple(series), "episode", "sum of rewards", title=title, method=method(plan))
