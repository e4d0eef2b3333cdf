"""SARSA(λ) (Sutton & Barto, section 12.7).

    δ = R + γ Q(S′,A′) - Q(S,A)
    Q(s,a) ← Q(s,a) + α δ z(s,a), for every pair

The trace z says how lately a pair was taken, so one step's surprise reaches all the steps that led
to it. With λ = 0 this is SARSA, and with one action TD(λ) (section 12.2).
"""

from tui_rl.arrays import Array
from tui_rl.td.algorithm import CHOOSE, MOVE, TARGET, UPDATE, Algorithm, Line
from tui_rl.td.environment import take_action
from tui_rl.td.learner import Learner
from tui_rl.td.memory.traces import Traces, clear_traces, fade, mark, new_traces, update_all
from tui_rl.td.policy import choose_action
from tui_rl.td.values import action_value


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
    future = 0.0 if terminated else action_value(learner, next_state, next_action)
    error = reward + gamma * future - learner.q[state, action]
    mark(learner, traces, state, action)
    update_all(learner, traces, error)
    fade(traces, gamma * lambda_)
    learner.current.action = next_action


ALGORITHM = Algorithm(
    name="sarsa-lambda",
    title="SARSA(λ)",
    section="12.7",
    summary="passes each surprise back along a fading trace",
    pseudocode=(
        Line(CHOOSE, "A is the A′ chosen before", "action"),
        Line(MOVE, "take A; observe R and S′", "move"),
        Line(TARGET, "A′ ← choose from Q(S′,·)", "next action"),
        Line(TARGET, "δ ← R + γ Q(S′,A′) - Q(S,A)", "error"),
        Line(UPDATE, "z(S,A) ← 1 (or += 1); Q += α δ z", "traced updates"),
        Line(UPDATE, "z ← γλ z; S ← S′; A ← A′", "fading"),
    ),
    step=step,
    begin_episode=begin_episode,
    new_memory=new_memory,
    settings=("lambda", "traces"),
    on_policy=True,
    chooses_ahead=True,
    nicknames=("td-lambda",),
    state_value_title="TD(λ)",
)
