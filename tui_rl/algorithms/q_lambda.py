"""Watkins's Q(λ) (Sutton & Barto, section 12.10).

    δ = R + γ max Q(S′,·) - Q(S,A)
    Q(s,a) ← Q(s,a) + α δ z(s,a), for every pair

It learns the values of greedy play. What follows an action that is not greedy says nothing about
those, so such an action cuts the traces.
"""

from tui_rl.arrays import Array
from tui_rl.td.algorithm import CHOOSE, MOVE, TARGET, UPDATE, Algorithm, Line
from tui_rl.td.environment import take_action
from tui_rl.td.learner import Learner
from tui_rl.td.memory.traces import (
    Traces,
    clear_traces,
    cut_traces,
    fade,
    mark,
    new_traces,
    update_all,
)
from tui_rl.td.policy import choose_action
from tui_rl.td.values import best_value, is_greedy


def new_memory(q: Array, max_steps: int) -> Traces:
    return new_traces(q)


def begin_episode(learner: Learner, traces: Traces) -> None:
    clear_traces(traces)
    learner.current.action = choose_action(learner, learner.current.state)


def step(learner: Learner, traces: Traces) -> None:
    gamma, lambda_ = learner.settings.gamma, learner.settings.lambda_
    state, action = learner.current.state, learner.current.action
    reward, next_state, terminated = take_action(learner, state, action)
    next_action = choose_action(learner, next_state)
    stays_greedy = is_greedy(learner, next_state, next_action)
    future = 0.0 if terminated else best_value(learner, next_state)
    error = reward + gamma * future - learner.q[state, action]
    mark(learner, traces, state, action)
    update_all(learner, traces, error)
    if stays_greedy or learner.current.episode_is_over:
        fade(traces, gamma * lambda_)
    else:
        cut_traces(learner, traces)
    learner.current.action = next_action


ALGORITHM = Algorithm(
    name="q-lambda",
    title="Watkins's Q(λ)",
    section="12.10",
    summary="Q-learning with a trace, which an exploring move cuts",
    pseudocode=(
        Line(CHOOSE, "A is the A′ chosen before", "action"),
        Line(MOVE, "take A; observe R and S′", "move"),
        Line(TARGET, "A′ ← choose from Q(S′,·)", "next action"),
        Line(TARGET, "δ ← R + γ max Q(S′,·) - Q(S,A)", "error"),
        Line(UPDATE, "z(S,A) ← 1 (or += 1); Q += α δ z", "traced updates"),
        Line(UPDATE, "z ← γλ z if A′ is greedy, else 0", "fading"),
    ),
    step=step,
    begin_episode=begin_episode,
    new_memory=new_memory,
    settings=("lambda", "traces"),
    chooses_ahead=True,
    nicknames=("watkins", "watkins-q-lambda"),
    series=5,
)
