"""Each algorithm as a course would write it with NumPy, to compare speeds with."""

import heapq
import time
from collections import defaultdict

import numpy as np

from tests.benchmarks.baselines import Environment

ALPHA, EPSILON, LAMBDA, PLANNING, KAPPA, THETA = 0.1, 0.1, 0.9, 5, 0.001, 0.0001
MAX_STEPS = 1000


def choose(values):
    return np.random.randint(4) if np.random.random() < EPSILON else np.argmax(values)


class Agent:
    def __init__(self):
        self.q = np.zeros((144, 4))

    def begin_episode(self):
        pass

    def act(self, state):
        return choose(self.q[state])


class MonteCarlo(Agent):
    def begin_episode(self):
        self.episode = []

    def learn(self, state, action, reward, next_state, is_over):
        self.episode.append((state, action, reward))
        if is_over:
            total, returns = 0, {}
            for state, action, reward in reversed(self.episode):
                returns[state, action] = total = total + reward
            for pair, total in returns.items():
                self.q[pair] += ALPHA * (total - self.q[pair])


class DoubleQ(Agent):
    def __init__(self):
        self.tables = np.zeros((144, 4)), np.zeros((144, 4))

    def act(self, state):
        return choose(self.tables[0][state] + self.tables[1][state])

    def learn(self, state, action, reward, next_state, is_over):
        one, other = self.tables if np.random.random() < 0.5 else self.tables[::-1]
        target = reward + other[next_state, np.argmax(one[next_state])]
        one[state, action] += ALPHA * (target - one[state, action])


class SarsaLambda(Agent):
    def begin_episode(self):
        self.traces, self.next_action = np.zeros((144, 4)), None

    def act(self, state):
        return choose(self.q[state]) if self.next_action is None else self.next_action

    def learn(self, state, action, reward, next_state, is_over):
        self.next_action = choose(self.q[next_state])
        future, fading = self.look_ahead(self.q[next_state])
        self.traces[state, action] = 1
        self.q += ALPHA * (reward + future - self.q[state, action]) * self.traces
        self.traces *= fading

    def look_ahead(self, values):
        return values[self.next_action], LAMBDA


class QLambda(SarsaLambda):
    def look_ahead(self, values):
        best = np.max(values)
        return best, LAMBDA if values[self.next_action] == best else 0


class DynaQ(Agent):
    def __init__(self):
        super().__init__()
        self.model, self.step = defaultdict(dict), 0

    def update(self, state, action, reward, next_state):
        target = reward + np.max(self.q[next_state])
        self.q[state, action] += ALPHA * (target - self.q[state, action])

    def learn(self, state, action, reward, next_state, is_over):
        self.step += 1
        self.update(state, action, reward, next_state)
        self.model[state][action] = reward, next_state, self.step
        states = list(self.model)
        for _ in range(PLANNING):
            self.plan(states[np.random.randint(len(states))])

    def plan(self, state):
        actions = list(self.model[state])
        action = actions[np.random.randint(len(actions))]
        self.update(state, action, *self.model[state][action][:2])


class DynaQPlus(DynaQ):
    def plan(self, state):
        action = np.random.randint(4)
        reward, next_state, tried = self.model[state].get(action, (0, state, 0))
        self.update(state, action, reward + KAPPA * np.sqrt(self.step - tried), next_state)


class PrioritizedSweeping(DynaQ):
    def __init__(self):
        super().__init__()
        self.predecessors, self.heap, self.queued = defaultdict(set), [], {}

    def learn(self, state, action, reward, next_state, is_over):
        self.model[state][action] = reward, next_state
        self.predecessors[next_state].add((state, action))
        self.consider(state, action)
        planned = 0
        while self.heap and planned < PLANNING:
            _, state, action = heapq.heappop(self.heap)
            if self.queued.pop((state, action), None):
                planned += 1
                self.update(state, action, *self.model[state][action])
                for pair in self.predecessors[state]:
                    self.consider(*pair)

    def consider(self, state, action):
        reward, next_state = self.model[state][action]
        priority = abs(reward + np.max(self.q[next_state]) - self.q[state, action])
        if priority > self.queued.get((state, action), THETA):
            self.queued[state, action] = priority
            heapq.heappush(self.heap, (-priority, state, action))


AGENTS = {
    "monte-carlo": MonteCarlo,
    "double-q-learning": DoubleQ,
    "sarsa-lambda": SarsaLambda,
    "q-lambda": QLambda,
    "dyna-q": DynaQ,
    "dyna-q-plus": DynaQPlus,
    "prioritized-sweeping": PrioritizedSweeping,
}


def steps_a_second(name, episodes):
    """In ShortCut, by the processor's time."""
    environment, agent, steps, began = Environment(), AGENTS[name](), 0, time.process_time()
    for _ in range(episodes):
        state = environment.reset()
        agent.begin_episode()
        for count in range(1, MAX_STEPS + 1):
            action = agent.act(state)
            next_state, reward, done = environment.step(action)
            agent.learn(state, action, reward, next_state, done or count == MAX_STEPS)
            state, steps = next_state, steps + 1
            if done:
                break
    return steps / (time.process_time() - began)
