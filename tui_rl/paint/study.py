"""A study's outcomes, each with the label and the colour that its table and its plot give it."""

from collections.abc import Sequence
from typing import NamedTuple

from tui_rl.agents.specs import labels
from tui_rl.paint.palette import series_for
from tui_rl.studies.outcome import Outcome


class Entry(NamedTuple):
    outcome: Outcome
    label: str
    series: int


def entries(outcomes: Sequence[Outcome]) -> list[Entry]:
    agents = [outcome.agent for outcome in outcomes]
    series = series_for([agent.algorithm.series for agent in agents])
    return list(map(Entry, outcomes, labels(agents, outcomes[0].plan.world), series))
