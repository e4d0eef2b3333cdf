"""Prioritized sweeping (Sutton & Barto, section 8.4).

Planning goes where it matters. Pairs wait in a queue, ordered by how much their value would change.
When one is updated, the pairs that lead to its state may need an update too, so they are queued.
A real step changes no value by itself: it only joins the queue.
"""

from typing import NamedTuple

from tui_rl.arrays import Array
from tui_rl.td.algorithm import CHOOSE, MOVE, PLAN, TARGET, Algorithm, Line
from tui_rl.td.environment import take_action
from tui_rl.td.learner import Learner
from tui_rl.td.memory.model import (
    Model,
    new_model,
    predict,
    remember,
)
from tui_rl.td.memory.predecessors import (
    NONE,
    Predecessors,
    link,
    new_predecessors,
    state_and_action,
)
from tui_rl.td.memory.queue import Queue, insert, is_empty, new_queue, pop_first
from tui_rl.td.policy import choose_action
from tui_rl.td.updates import planning_update
from tui_rl.td.values import best_value


class Memory(NamedTuple):
    model: Model
    predecessors: Predecessors
    queue: Queue


def new_memory(q: Array, max_steps: int) -> Memory:
    return Memory(new_model(q), new_predecessors(q), new_queue(q))


def step(learner: Learner, memory: Memory) -> None:
    state = learner.current.state
    action = choose_action(learner, state)
    reward, next_state, terminated = take_action(learner, state, action)
    remember(learner, memory.model, state, action, reward, next_state, terminated)
    link(memory.predecessors, state, action, next_state)
    queue_if_worthwhile(learner, memory, state, action)
    for _ in range(int(learner.settings.planning)):
        if is_empty(memory.queue):
            break
        plan(learner, memory)


def plan(learner: Learner, memory: Memory) -> None:
    state, action = pop_first(learner, memory.queue)
    planning_update(learner, state, action, predicted_target(learner, memory, state, action))
    pair = memory.predecessors.first[state]
    while pair != NONE:  # for each pair that is predicted to lead to this state
        earlier_state, earlier_action = state_and_action(memory.predecessors, pair)
        queue_if_worthwhile(learner, memory, earlier_state, earlier_action)
        pair = memory.predecessors.following[pair]


def queue_if_worthwhile(learner: Learner, memory: Memory, state: int, action: int) -> None:
    priority = abs(predicted_target(learner, memory, state, action) - learner.q[state, action])
    if priority > learner.settings.theta:
        insert(memory.queue, state, action, priority)


def predicted_target(learner: Learner, memory: Memory, state: int, action: int) -> float:
    reward, next_state, terminated = predict(learner, memory.model, state, action)
    future = 0.0 if terminated else best_value(learner, next_state)
    return reward + learner.settings.gamma * future


ALGORITHM = Algorithm(
    name="prioritized-sweeping",
    title="Prioritized sweeping",
    section="8.4",
    summary="plans first where values would change most",
    pseudocode=(
        Line(CHOOSE, "A ← choose from Q(S,·)", "action"),
        Line(MOVE, "take A; Model(S,A) ← R, S′", "move"),
        Line(TARGET, "queue S,A if its change P > θ", "priority"),
        Line(PLAN, "repeat: s, a ← first in the queue", "planning"),
        Line(PLAN, "  Q(s,a) += α [r + γ max Q(s′,·) - Q]", "planning update"),
        Line(PLAN, "  queue the pairs that lead to s", "queue"),
    ),
    step=step,
    new_memory=new_memory,
    settings=("planning", "theta"),
    nicknames=("sweeping", "prioritised-sweeping"),
    series=3,
)
