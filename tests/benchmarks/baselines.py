"""Q-learning in the styles that learners write it in, and with a library, in steps a second."""

import random
import time

import gymnasium
import numpy as np

from tui_rl import load_world

ROWS = load_world("shortcut").rows
STARTS = (2 * 12 + 2, 9 * 12 + 2)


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


def with_numpy_functions(episodes):
    """An environment object, np.random, np.argmax and np.max. Each loop returns its steps."""
    environment, q, steps = Environment(), np.zeros((144, 4)), 0
    for _ in range(episodes):
        state, done = environment.reset(), False
        while not done:
            action = np.random.randint(4) if np.random.random() < 0.1 else np.argmax(q[state])
            next_state, reward, done = environment.step(action)
            q[state, action] += 0.1 * (reward + np.max(q[next_state]) - q[state, action])
            state, steps = next_state, steps + 1
    return steps


def with_random_ties(episodes):
    """It draws among the best actions, as tui-rl does."""
    environment, q, steps = Environment(), np.zeros((144, 4)), 0
    for _ in range(episodes):
        state, done = environment.reset(), False
        while not done:
            if np.random.rand() < 0.1:
                action = np.random.choice(4)
            else:
                action = np.random.choice(np.flatnonzero(q[state] == np.max(q[state])))
            next_state, reward, done = environment.step(action)
            q[state, action] += 0.1 * (reward + np.max(q[next_state]) - q[state, action])
            state, steps = next_state, steps + 1
    return steps


class Agent:
    def __init__(self):
        self.q, self.generator = np.zeros((144, 4)), np.random.default_rng()

    def select_action(self, state):
        if self.generator.random() < 0.1:
            return self.generator.integers(4)
        return self.q[state].argmax()

    def update(self, state, action, reward, next_state):
        self.q[state, action] += 0.1 * (reward + self.q[next_state].max() - self.q[state, action])


def with_an_agent_class(episodes):
    """A Generator, and the arrays' own methods."""
    environment, agent, steps = Environment(), Agent(), 0
    for _ in range(episodes):
        state, done = environment.reset(), False
        while not done:
            action = agent.select_action(state)
            next_state, reward, done = environment.step(action)
            agent.update(state, action, reward, next_state)
            state, steps = next_state, steps + 1
    return steps


def transition_table():
    """[state][action]: the next state, or None after a fall; the reward; done."""
    environment, table = Environment(), []
    environment.start = (0, 0)
    for state in range(144):
        table.append([])
        for action in range(4):
            environment.row, environment.column = divmod(state, 12)
            next_state, reward, done = environment.step(action)
            table[state].append((None if reward == -100 else next_state, reward, done))
    return table


def tuned_by_hand(episodes):
    """A table of transitions, the `random` module, and the quickest ways to read a row of Q."""
    table, q, steps = transition_table(), np.zeros((144, 4)), 0
    for _ in range(episodes):
        state = start = random.choice(STARTS)
        done = False
        while not done:
            action = random.randrange(4) if random.random() < 0.1 else q[state].argmax()
            next_state, reward, done = table[state][action]
            if next_state is None:
                next_state = start
            q[state, action] += 0.1 * (reward + max(q[next_state]) - q[state, action])
            state, steps = next_state, steps + 1
    return steps


def with_lists(episodes):
    """No NumPy at all, which is quicker for rows of four numbers."""
    environment, q, steps = Environment(), [[0.0] * 4 for _ in range(144)], 0
    for _ in range(episodes):
        state, done = environment.reset(), False
        while not done:
            row = q[state]
            action = random.randrange(4) if random.random() < 0.1 else row.index(max(row))
            next_state, reward, done = environment.step(action)
            row[action] += 0.1 * (reward + max(q[next_state]) - row[action])
            state, steps = next_state, steps + 1
    return steps


NUMPY_LOOPS = {
    "random ties, by np.random.choice": with_random_ties,
    "np.argmax and np.max": with_numpy_functions,
    "an agent class, with array methods": with_an_agent_class,
    "tuned by hand, with a transition table": tuned_by_hand,
}


def steps_a_second(loop, episodes=1000):
    """By the processor's time, so that other work on the machine cannot flatter tui-rl."""
    began = time.process_time()
    return loop(episodes) / (time.process_time() - began)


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
