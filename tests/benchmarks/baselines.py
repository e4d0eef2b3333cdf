"""Q-learning as courses teach it, and with a library, in steps a second."""

import time

import gymnasium
import numpy as np

from tui_rl import load_world

ROWS = load_world("shortcut").rows


class Environment:
    def reset(self):
        self.start = (2, 2) if np.random.random() < 0.5 else (9, 2)
        self.row, self.column = self.start
        return self.row * 12 + self.column

    def step(self, action):
        down, across = ((-1, 0), (1, 0), (0, -1), (0, 1))[action]
        self.row = min(11, max(0, self.row + down))
        self.column = min(11, max(0, self.column + across))
        cell = ROWS[self.row][self.column]
        if cell == "C":
            self.row, self.column = self.start
        return self.row * 12 + self.column, -100 if cell == "C" else -1, cell == "G"


def numpy_loop(episodes=1000):
    environment, q, steps, began = Environment(), np.zeros((144, 4)), 0, time.perf_counter()
    for _ in range(episodes):
        state, done = environment.reset(), False
        while not done:
            action = np.random.randint(4) if np.random.random() < 0.1 else np.argmax(q[state])
            next_state, reward, done = environment.step(action)
            q[state, action] += 0.1 * (reward + np.max(q[next_state]) - q[state, action])
            state, steps = next_state, steps + 1
    return steps / (time.perf_counter() - began)


def table_rl_on_gymnasium(steps=30_000):
    import table_rl

    environment = gymnasium.make("CliffWalking-v1")
    agent = table_rl.learners.QLearning(
        48,
        4,
        table_rl.step_size_schedulers.ConstantStepSize(0.5),
        table_rl.explorers.ConstantEpsilonGreedy(0.1, 4),
        discount=1.0,
    )
    (state, _), began = environment.reset(), time.perf_counter()
    for _ in range(steps):
        state, reward, terminated, truncated, _ = environment.step(agent.act(state, True))
        agent.observe(state, reward, terminated, truncated, True)
        if terminated or truncated:
            state, _ = environment.reset()
    return steps / (time.perf_counter() - began)
