"""Remembers the latest studies, so that screens and lessons share them."""

from collections.abc import Callable

from tui_rl.runs.outcome import Outcome, Plan
from tui_rl.runs.study import study
from tui_rl.td import engine
from tui_rl.td.agent import Agent

MOST = 120
_outcomes: dict[tuple[Plan, str], Outcome] = {}


def if_ready(plan: Plan, agent: Agent) -> Outcome | None:
    return _outcomes.get((plan, agent.spec))


def outcome_of(
    plan: Plan, agent: Agent, progress: Callable[[float], object] = lambda share: None
) -> Outcome:
    """For a background thread."""
    global _outcomes
    if not (outcome := if_ready(plan, agent)):
        engine.compile_aside("learn_batch")
        (outcome,) = study(plan, [agent], progress)
        _ = outcome.greedy, outcome.margin  # here, rather than in the middle of a frame
        _outcomes = dict([*_outcomes.items(), ((plan, agent.spec), outcome)][-MOST:])
    return outcome
