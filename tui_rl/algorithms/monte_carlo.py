"""First-visit Monte Carlo control (Sutton & Barto, section 5.4).

    G = R₁ + γR₂ + γ²R₃ + …, to the end of the episode
    Q(s,a) ← Q(s,a) + α [G - Q(s,a)], from each pair's first visit

It never reads a value, even when the step cap cuts an episode off. The book averages the returns,
which is α = 1/n.
"""

from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.td.algorithm import CHOOSE, MOVE, TARGET, UPDATE, Algorithm, Line
from tui_rl.td.environment import take_action
from tui_rl.td.learner import Learner
from tui_rl.td.log import note_rewards
from tui_rl.td.memory.window import (
    Window,
    clear_window,
    new_window,
    pop_newest,
    push,
    waiting,
)
from tui_rl.td.policy import choose_action
from tui_rl.td.updates import update


class Memory(NamedTuple):
    episode: Window
    occurrences: Array  # [state, action]: how often the pair is in `episode`


def new_memory(q: Array, max_steps: int) -> Memory:
    return Memory(new_window(max_steps), np.zeros(q.shape, np.int32))


def begin_episode(learner: Learner, memory: Memory) -> None:
    clear_window(memory.episode)


def step(learner: Learner, memory: Memory) -> None:
    state = learner.current.state
    action = choose_action(learner, state)
    reward, _, _ = take_action(learner, state, action)
    push(learner, memory.episode, state, action, reward)
    memory.occurrences[state, action] += 1
    if learner.current.episode_is_over:
        learn_from_episode(learner, memory)


def learn_from_episode(learner: Learner, memory: Memory) -> None:
    """Go back from the last step to the first."""
    total = 0.0
    for count in range(1, waiting(memory.episode) + 1):
        state, action, reward = pop_newest(memory.episode)
        total = reward + learner.settings.gamma * total
        memory.occurrences[state, action] -= 1
        if memory.occurrences[state, action] == 0:  # no earlier step has this pair
            note_rewards(learner.log, total, count, 0.0)
            update(learner, state, action, target=total)


ALGORITHM = Algorithm(
    name="monte-carlo",
    title="Monte Carlo",
    section="5.4",
    summary="learns from the real return, at the episode's end",
    pseudocode=(
        Line(CHOOSE, "A ← choose from Q(S,·)", "action"),
        Line(MOVE, "take A; observe R and S′", "move"),
        Line(TARGET, "at the end, for each first visit:"),
        Line(TARGET, "  G ← R₁ + γR₂ + γ²R₃ + …", "target"),
        Line(UPDATE, "  Q(s,a) += α [G - Q(s,a)]", "update"),
        Line(UPDATE, "S ← S′", "next state"),
    ),
    step=step,
    begin_episode=begin_episode,
    new_memory=new_memory,
    on_policy=True,
    nicknames=("mc",),
    series=5,
)
