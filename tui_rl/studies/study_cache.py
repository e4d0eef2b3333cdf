"""Remembers the latest studies, so that screens and lessons share them."""

from collections.abc import Callable

from tui_rl.agents.agent import Agent
from tui_rl.studies.outcome import Outcome, Plan
from tui_rl.studies.study import programs_for, study
from tui_rl.td import engine

MOST = 120
_outcomes: dict[tuple[Plan, Agent], Outcome] = {}


def if_ready(plan: Plan, agent: Agent) -> Outcome | None:
    return _outcomes.get((plan, agent))


def outcome_of(
    plan: Plan, agent: Agent, progress: Callable[[float], object] = lambda share: None
) -> Outcome:
    """For a background thread."""
    global _outcomes
    if not (outcome := if_ready(plan, agent)):
        engine.compile_in_background(programs_for(plan, [agent]))
        (outcome,) = study(plan, [agent], progress)
        _ = outcome.greedy, outcome.margin  # here, rather than in the middle of a frame
        _outcomes = dict([*_outcomes.items(), ((plan, agent), outcome)][-MOST:])
    return outcome
