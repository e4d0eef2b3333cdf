"""The loop of one run that can be watched."""

from typing import Any

from tui_rl.td.algorithm import Algorithm
from tui_rl.td.environment import start_episode
from tui_rl.td.learner import Learner
from tui_rl.td.loop import Loop, finish_episode
from tui_rl.td.scores import Scores, score_episode


def run_loop(algorithm: Algorithm) -> Loop:
    begin_episode, step = algorithm.begin_episode, algorithm.step

    def learn(learner: Learner, memory: Any, scores: Scores, steps: int, episodes: int) -> None:
        """Go on until the run has taken `steps` steps or finished `episodes` episodes."""
        current = learner.current
        while current.step < steps and current.episodes < episodes:
            if current.episode_is_over:
                start_episode(learner)
                begin_episode(learner, memory)
            step(learner, memory)
            if current.episode_is_over:
                score_episode(scores, learner)
                finish_episode(learner)

    return learn
