"""Two agents for `tui-rl check --example`. One of them has a mistake that raises no error."""

from typing import Any

import numpy as np


class Agent:
    def __init__(self, n_states: int, n_actions: int, alpha: float, gamma: float, epsilon: float):
        self.Q = np.zeros((n_states, n_actions))
        self.alpha, self.gamma, self.epsilon = alpha, gamma, epsilon

    def select_action(self, state: int) -> int:
        if np.random.random() < self.epsilon:
            return np.random.randint(len(self.Q[state]))
        return int(np.argmax(self.Q[state]))


class QLearningAgent(Agent):
    def train(self, env: Any, n_episodes: int) -> None:
        for _ in range(n_episodes):
            env.reset()
            while not env.done():
                state = env.state()
                action = self.select_action(state)
                reward = env.step(action)
                target = reward + self.gamma * np.max(self.Q[env.state()])
                self.Q[state, action] += self.alpha * (target - self.Q[state, action])


class SARSAAgent(Agent):
    def train(self, env: Any, n_episodes: int) -> None:
        for _ in range(n_episodes):
            env.reset()
            state = env.state()
            action = self.select_action(state)
            while not env.done():
                reward = env.step(action)
                next_state = env.state()
                next_action = self.select_action(next_state)
                target = reward + self.gamma * np.max(self.Q[next_state])
                self.Q[state, action] += self.alpha * (target - self.Q[state, action])
                state, action = next_state, next_action
