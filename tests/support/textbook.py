"""Plain, slow versions of the algorithms, written from the book and sharing no code with the app.

Each replays a run's recorded transitions. Where the book makes a random choice, it takes the
recorded one, and checks that the book allows it.
"""

import math
from collections import Counter

import numpy as np
from pytest import approx


class Textbook:
    def __init__(self, world, agent):
        self.agent, self.alpha, self.epsilon = agent, agent.alpha, agent.epsilon
        self.q = [
            np.full(count, 0.0 if is_end else float(agent.initial))
            for count, is_end in zip(world.transitions.action_counts, world.is_end, strict=True)
        ]
        self.update_counts, self.made = Counter(), []

    def replay(self, steps, updates):
        """The (step, state, action, old, target, new) of every update."""
        for row in steps:
            self.row = row
            self.step(row, updates[updates["step"] == row.step])
            if row.terminated or row.truncated:
                self.end_episode()
        return self.made

    def end_episode(self):
        agent = self.agent
        self.epsilon = max(agent.epsilon_min, self.epsilon * agent.epsilon_decay)
        if agent.alpha != "1/n":
            self.alpha = max(agent.alpha_min, self.alpha * agent.alpha_decay)

    def move(self, table, state, action, target, trace=1):
        self.update_counts[id(table), state, action] += 1
        count = self.update_counts[id(table), state, action]
        alpha = 1 / count if self.alpha == "1/n" else self.alpha
        old = table[state][action]
        table[state][action] += alpha * trace * (target - old)
        self.made.append((self.row.step, state, action, old, target, table[state][action]))

    def max_target(self, reward, next_state, terminated):
        return reward + (0 if terminated else self.agent.gamma * self.q[next_state].max())

    def check_choice(self, row):
        values = self.q[row.state]
        assert row.explored or values[row.action] == approx(values.max())


class ExpectedSarsa(Textbook):
    def step(self, row, recorded):
        self.check_choice(row)
        values = self.q[row.next_state]
        if self.agent.temperature == "none":
            greedy = values == values.max()
            policy = self.epsilon / len(values) + (1 - self.epsilon) * greedy / greedy.sum()
        else:
            weights = np.exp((values - values.max()) / self.agent.temperature)
            policy = weights / weights.sum()
        future = 0 if row.terminated else policy @ values
        self.move(self.q, row.state, row.action, row.reward + self.agent.gamma * future)


class MonteCarlo(Textbook):
    def step(self, row, recorded):
        self.check_choice(row)
        if row.episode_step == 1:
            self.pairs, self.rewards = [], []
        self.pairs.append((row.state, row.action))
        self.rewards.append(row.reward)
        if row.terminated or row.truncated:
            for time, pair in reversed(list(enumerate(self.pairs))):
                if pair not in self.pairs[:time]:
                    later = enumerate(self.rewards[time:])
                    self.move(self.q, *pair, sum(self.agent.gamma**k * r for k, r in later))


class DoubleQ(Textbook):
    def __init__(self, world, agent):
        super().__init__(world, agent)
        self.tables = [[values.copy() for values in self.q] for _ in range(2)]

    def step(self, row, recorded):
        self.check_choice(row)
        (made,) = recorded
        chooser, valuer = self.tables[made.table], self.tables[1 - made.table]
        future = 0
        if not row.terminated:
            values = chooser[row.next_state]
            assert values[made.read_action] == approx(values.max())
            future = valuer[row.next_state][made.read_action]
        self.move(chooser, row.state, row.action, row.reward + self.agent.gamma * future)
        self.q[row.state] = (chooser[row.state] + valuer[row.state]) / 2


class SarsaLambda(Textbook):
    def step(self, row, recorded):
        if row.episode_step == 1:
            self.traces = {}
        else:
            assert row.action == self.next_action
        self.next_action = row.next_action
        target, keeps_traces = (row.reward, True) if row.terminated else self.look_ahead(row)
        error = target - self.q[row.state][row.action]
        earlier = self.traces.get((row.state, row.action), 0)
        self.traces[row.state, row.action] = 1 + earlier * (self.agent.traces == "accumulating")
        for (state, action), trace in self.traces.items():
            self.move(self.q, state, action, self.q[state][action] + error, trace)
        factor = self.agent.gamma * self.agent.lambda_ * keeps_traces
        faded = {pair: trace * factor for pair, trace in self.traces.items()}
        self.traces = {pair: trace for pair, trace in faded.items() if trace >= 1e-6}

    def look_ahead(self, row):
        return row.reward + self.agent.gamma * self.q[row.next_state][row.next_action], True


class QLambda(SarsaLambda):
    def look_ahead(self, row):
        values = self.q[row.next_state]
        is_greedy = values[row.next_action] == values.max()
        if values[row.next_action] == approx(values.max(), abs=1e-12, rel=1e-12):
            # Rounding may make or break a tie, so only an exact tie at the first value is certain.
            is_greedy = (values == self.agent.initial).all() or not row.traces_cut
        return self.max_target(row.reward, row.next_state, False), is_greedy


class Planner(Textbook):
    def __init__(self, world, agent):
        super().__init__(world, agent)
        self.model, self.last_tried, self.queue = {}, {}, {}

    def remember(self, row):
        self.check_choice(row)
        self.model[row.state, row.action] = row.reward, row.next_state, row.terminated
        self.last_tried[row.state, row.action] = row.step


class DynaQ(Planner):
    def step(self, row, recorded):
        self.remember(row)
        target = self.max_target(row.reward, row.next_state, row.terminated)
        self.move(self.q, row.state, row.action, target)
        assert len(recorded) == 1 + self.agent.planning
        for pair in recorded[1:][["state", "action"]].tolist():
            self.move(self.q, *pair, self.max_target(*self.predict(pair)))

    def predict(self, pair):
        return self.model[pair]


class DynaQPlus(DynaQ):
    def predict(self, pair):
        assert pair[0] in {state for state, _ in self.model}
        reward, next_state, terminated = self.model.get(pair, (0, pair[0], False))
        bonus = self.agent.kappa * math.sqrt(self.row.step - self.last_tried.get(pair, 0))
        return reward + bonus, next_state, terminated


class PrioritizedSweeping(Planner):
    def step(self, row, recorded):
        self.remember(row)
        self.consider((row.state, row.action))
        for state, action, priority in recorded[["state", "action", "priority"]].tolist():
            assert priority == approx(max(self.queue.values()))
            assert priority == approx(self.queue.pop((state, action)))
            self.move(self.q, state, action, self.max_target(*self.model[state, action]))
            for pair, (_, next_state, _) in self.model.items():
                if next_state == state:
                    self.consider(pair)
        planning = self.agent.planning
        assert len(recorded) == planning or (len(recorded) < planning and not self.queue)

    def consider(self, pair):
        priority = abs(self.max_target(*self.model[pair]) - self.q[pair[0]][pair[1]])
        if priority > self.agent.theta:
            self.queue[pair] = max(priority, self.queue.get(pair, 0))


TEXTBOOKS = {
    "expected-sarsa": ExpectedSarsa,
    "monte-carlo": MonteCarlo,
    "double-q-learning": DoubleQ,
    "sarsa-lambda": SarsaLambda,
    "q-lambda": QLambda,
    "dyna-q": DynaQ,
    "dyna-q-plus": DynaQPlus,
    "prioritized-sweeping": PrioritizedSweeping,
}
