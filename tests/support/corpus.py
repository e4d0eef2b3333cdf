"""Writes students' submissions: a right agent in several styles, edited to order.

The labels are model-labelled: each is the edit that was made.
"""

from textwrap import indent

AGENT = """
class {name}:
    def __init__(self, n_actions, n_states, epsilon=0.1, alpha=0.3, gamma=1.0, {extra}env=None):
        self.Q = np.zeros((n_states, n_actions))
        self.epsilon, self.alpha, self.gamma, self.env = epsilon, alpha, gamma, env
        {keep}

    def select_action(self, state):
        row = list(self.Q[state])
        if random.random() < self.epsilon:
            return random.randrange(4)
        return random.choice([a for a in range(4) if row[a] == max(row)])

    def update(self, state, action, reward, next_state, next_action, done):
        row, eps = list(self.Q[next_state]), self.epsilon
        future = 0 if done else {future}
        old = self.Q[state][action]
        self.Q[state][action] = old + self.alpha * (reward + {discount} * future - old)
"""
ONE_STEP = """
for episode in range(n_episodes):
    env.reset()
    state = env.state()
    action = agent.select_action(state)
    while not env.done():
        reward = env.step(action)
        next_state = env.state()
        next_action = agent.select_action(next_state)
        agent.update(state, action, reward, next_state, next_action, env.done())
        state, action = next_state, next_action
    pass
"""
N_STEP = """
for episode in range(n_episodes):
    env.reset()
    state = env.state()
    waiting, action = [], agent.select_action(state)
    while not env.done():
        reward = env.step(action)
        next_state = env.state()
        next_action = agent.select_action(next_state)
        waiting.append((state, action, reward))
        while len(waiting) == agent.n or (waiting and env.done()):
            rewards = [r for _, _, r in waiting]
            total = sum(agent.gamma**k * r for k, r in enumerate(rewards))
            agent.update(waiting[0][0], waiting[0][1], total, next_state, next_action, env.done())
            waiting.pop(0)
        state, action = next_state, next_action
    pass
"""
EXPECTATION = "(1 - eps) * max(row) + eps * sum(row) / 4"
RULES = {
    "QLearning": "max(row)",
    "SARSA": "row[next_action]",
    "ExpectedSARSA": EXPECTATION,
    "nStepSARSA": "row[next_action]",
}
EXPLORE = "return random.randrange(4)"
OTHERS = "return random.choice([a for a in range(4) if a != row.index(max(row))])"
FIRST = (
    "return random.choice([a for a in range(4) if row[a] == max(row)])",
    "return row.index(max(row))",
)
ADVANCE = "state, action = next_state, next_action"
UPDATE = "agent.update(state, action, reward, next_state, next_action, env.done())"
RESET = ("env.reset()\n    state = env.state()", "state = env.reset()")
NO_MASK = ("0 if done else ", "")
CAP = ("while not env.done():", "for t in range(300):\n        if env.done(): break")
OPTIMISM = ("np.zeros((n_states, n_actions))", "np.full((n_states, n_actions), -3.0)")
BY_VALUE = (EXPLORE, "return row.index(random.choice(row))")
EVALUATION = """    env.reset()
    for _ in range(40):
        env.done() or env.step(int(np.argmax(agent.Q[env.state()])))"""
NO_FLUSH = (" or (waiting and env.done())", "")

# rule, edits
VARIANTS = [
    *((rule, []) for rule in RULES),
    ("QLearning", [(EXPLORE, OTHERS), FIRST, NO_MASK, ("self.gamma * ", "")]),
    ("QLearning", [(ADVANCE, "state, action = next_state, agent.select_action(next_state)"), CAP]),
    ("SARSA", [("    pass", "    agent.epsilon *= 0.9; agent.alpha *= 0.95"), OPTIMISM]),
    ("SARSA", [("    env.reset()\n", ""), ("    pass", "    env.reset()"), CAP]),
    (
        "ExpectedSARSA",
        [("env.reset()", "env = type(env)()"), ("    pass", "    agent.epsilon *= 0.9")],
    ),
    (
        "ExpectedSARSA",
        [(EXPLORE, OTHERS), FIRST, ("eps * sum(row) / 4", "eps * (sum(row) - max(row)) / 3")],
    ),
    (
        "ExpectedSARSA",
        [
            (
                EXPLORE,
                "return random.choice([a for a in range(4) if row[a] < max(row)] or range(4))",
            ),
            ("sum(row) / 4", "np.mean([q for q in row if q < max(row)] or row)"),
        ],
    ),
    ("nStepSARSA", [CAP, NO_MASK]),
    ("SARSA", [CAP, ("env.done())\n", "env.done() or t == 299)\n")]),  # a cap of its own is an end
    (
        "ExpectedSARSA",
        [
            ("if row[a] == max(row)", "if row[a] > max(row) - 1e-4"),
            ("eps) * max(row)", "eps) * np.mean([q for q in row if q > max(row) - 1e-4])"),
        ],
    ),
    (
        "SARSA",
        [
            ("< self.epsilon:", "< max(self.epsilon, 0.5 * 0.99**self.k):"),
            ("self.Q =", "self.k = 0; self.Q ="),
            ("    pass", "    agent.k += 1"),
        ],
    ),
    (
        "QLearning",
        [
            ("self.Q =", "self.N = np.zeros((144, 4)); self.Q ="),
            ("old = ", "self.N[state, action] += 1; old = "),
            ("self.alpha * (", "1 / self.N[state, action] * ("),
        ],
    ),
    ("nStepSARSA", [("    pass", EVALUATION)]),
    (
        "nStepSARSA",
        [
            ("self.n = n", "self.n = n\n        self.n -= 1"),
            ("**self.n", "**(self.n + 1)"),
            ("== agent.n", "> agent.n"),
        ],
    ),
    (
        "QLearning",  # with a counter that starts again in each episode
        [
            ("self.Q =", "self.N = np.zeros((144, 4)); self.Q ="),
            ("old = ", "self.N[state, action] += 1; old = "),
            ("    pass", "    agent.N.fill(0)"),
            ("= epsilon, alpha, gamma,", "= epsilon, np.float32(alpha), np.float32(gamma),"),
            ("np.zeros((n_states, n_actions))", "np.zeros((n_states, n_actions), np.float32)"),
        ],
    ),
    (
        "SARSA",  # a schedule under a name of its own
        [
            ("self.Q =", "self.pace = alpha; self.Q ="),
            ("self.alpha * (", "self.pace * ("),
            ("    pass", "    agent.pace = agent.alpha * 0.9 ** max(0, episode - 4)"),
        ],
    ),
    (
        "QLearning",
        [
            (
                "= old + self.alpha * (",
                "*= 1 - self.alpha\n        self.Q[state][action] += self.alpha * (old + ",
            )
        ],
    ),
    (
        "nStepSARSA",  # lags by one step
        [
            ("== agent.n or", "> agent.n or"),
            ("in waiting]", "in waiting[: agent.n]]"),
            (
                "total, next_state, next_action, env.done())",
                "total, *((*waiting[agent.n][:2], 0) if waiting[agent.n :] else (0, 0, 1)))",
            ),
        ],
    ),
]

# rule, edits, the kinds that must be reported
MISTAKES = [
    *((rule, [RESET], "reset-as-state") for rule in RULES),
    (
        "SARSA",
        [(ADVANCE, "state, action = next_state, agent.select_action(next_state)")],
        "resampled-action",
    ),
    ("QLearning", [(UPDATE, f"if env.done(): break\n        {UPDATE}")], "skips-goal-update"),
    ("SARSA", [("    pass", "    return")], "one-episode"),
    ("QLearning", [("    pass", "    agent.Q = [[0.0] * 4 for _ in range(144)]")], "table-reset"),
    ("QLearning", [("self.alpha * (", "0.125 * (")], "wrong-setting"),
    ("nStepSARSA", [("self.n = n", "self.n = 1")], "wrong-setting"),
    ("nStepSARSA", [("self.n = n", "self.n = n\n        self.n -= self.n > 1")], "window-length"),
    ("SARSA", [("row[next_action]", "row[2]")], "wrong-bootstrap-action"),
    (
        "nStepSARSA",
        [("total, next_state, next_action", "total, next_state, waiting[0][1]")],
        "same-action",
    ),
    ("nStepSARSA", [("waiting[0][0], waiting[0][1]", "*waiting[-1][:2]")], "updates-newest-pair"),
    (
        "nStepSARSA",
        [
            (
                "sum(agent.gamma**k * r for k, r in enumerate(rewards))",
                "agent.gamma ** (len(rewards) - 1) * rewards[-1]",
            )
        ],
        "sum-overwritten",
    ),
    ("nStepSARSA", [("self.gamma**self.n", "self.n * self.gamma**self.n")], "repeated-bootstrap"),
    (
        "nStepSARSA",
        [
            ("self.Q =", "self.earned = []; self.Q ="),
            ("waiting, action = [],", "t, waiting, action = 0, [],"),
            ("append((state, action, reward))", "append((state, action, t)); t += 1"),
            ("        next_state =", "        agent.earned.append(reward)\n        next_state ="),
            ("[r for _, _, r in waiting]", "[agent.earned[k] for _, _, k in waiting]"),
        ],
        "stale-rewards",
    ),
    (
        "QLearning",
        [("    env.reset()\n", ""), ("while not env.done():", "if not env.done():")],
        "steps-for-episodes",
    ),
    ("QLearning", [BY_VALUE], "explores-by-value"),
    ("SARSA", [("randrange(4)", "randrange(3)")], "explores-some-actions"),
    ("QLearning", [("else max(row)", "else np.argmax(row)")], "argmax-for-max"),
    ("SARSA", [("row[next_action]", "max(row)")], "max-target"),
    ("QLearning", [("else max(row)", "else row[next_action]")], "sarsa-target"),
    ("QLearning", [NO_MASK, OPTIMISM], "terminal-bootstrap"),
    ("SARSA", [("* future - old", "* future + old")], "wrong-operator"),
    ("QLearning", [(ADVANCE, "action = next_action")], "state-not-advanced"),
    ("QLearning", [("n_actions))", "n_actions), int)")], "integer-table"),
    ("QLearning", [("* future - old", "* future * 0.77 - 0.123 - old")], "wrong-setting"),
    ("SARSA", [("next_action = agent.select_action(next_state)", "pass")], "crash"),
    (
        "ExpectedSARSA",
        [("(1 - eps) * max(row)", "(1 - eps) * row[np.argmax(self.Q[state])]")],
        "greedy-from-wrong-state",
    ),
    (
        "ExpectedSARSA",
        [("(1 - eps) * max(row)", "(1 - eps) * max(row) * row.count(max(row))")],
        "tied-maxima",
    ),
    ("ExpectedSARSA", [(EXPECTATION, "row[self.select_action(next_state)]")], "sampled-target"),
    (
        "ExpectedSARSA",
        [("(1 - eps) * max(row)", "(1 - eps) * row[self.select_action(next_state)]")],
        "sampled-greedy",
    ),
    ("ExpectedSARSA", [("sum(row) / 4", "sum(row)")], "epsilon-each"),
    ("ExpectedSARSA", [(EXPLORE, OTHERS), FIRST], "policy-mismatch"),
    ("nStepSARSA", [NO_FLUSH], "no-flush"),
    (
        "nStepSARSA",
        [("next_action, env.done())", "next_action, len(waiting) <= agent.n)")],
        "no-bootstrap",
    ),
    ("nStepSARSA", [("in waiting]", "in waiting] + [reward]")], "extra-reward"),
    ("nStepSARSA", [("in waiting]", "in waiting[1:]]")], "missing-reward"),
    (
        "nStepSARSA",
        [
            ("append((state, action, reward))", "append((state, action, before)); before = reward"),
            ("waiting, action = [],", "before, waiting, action = 0, [],"),
        ],
        "shifted-rewards",
    ),
    (
        "nStepSARSA",
        [
            (
                "waiting.pop(0)",
                "again = env.done() and len(waiting) == agent.n and not again\n"
                "            again or waiting.pop(0)",
            ),
            ("waiting, action = [],", "again, waiting, action = 0, [],"),
        ],
        "updated-twice",
    ),
    (
        "nStepSARSA",
        [("waiting[0][1]", "agent.select_action(waiting[0][0])")],
        "wrong-action-updated",
    ),
    ("nStepSARSA", [("self.gamma**self.n", "self.gamma")], "gamma-power"),
    ("nStepSARSA", [("waiting[0][1]", "action")], "wrong-action-updated"),
    (
        "nStepSARSA",
        [
            ("self.Q =", "self.G = 0; self.Q ="),
            ("old = ", "self.G += reward + self.gamma**self.n * future; old = "),
            ("(reward + self.gamma**self.n * future - old)", "(self.G - old)"),
        ],
        "sum-not-reset",
    ),
    (
        "nStepSARSA",
        [
            NO_FLUSH,
            ("waiting, action = [],", "waiting, action = agent.kept,"),
            ("self.Q =", "self.kept = []; self.Q ="),
        ],
        "window-not-cleared",
    ),
    (
        "SARSA",
        [("np.zeros((n_states, n_actions))", "[[0.0] * n_actions] * n_states")],
        "shared-rows",
    ),
    (
        "nStepSARSA",
        [
            ("(waiting and env.done())", "(waiting and env.done() and t >= agent.n)"),
            ("        reward =", "        t += 1\n        reward ="),
            ("waiting, action = [],", "t, waiting, action = 0, [],"),
        ],
        "short-episodes",
    ),
    (
        "SARSA",
        [
            RESET,
            BY_VALUE,
            ("row[next_action]", "max(row)"),
            (UPDATE, f"if env.done(): break\n        {UPDATE}"),
        ],
        "reset-as-state explores-by-value max-target skips-goal-update",
    ),
    (
        "nStepSARSA",
        [RESET, NO_FLUSH, ("self.gamma**self.n", "self.gamma")],
        "reset-as-state no-flush gamma-power",
    ),
]

# How the loop is reached, and what everything is called.
STYLES = {
    "train": ("def train(self, env, n_episodes):\n    agent = self", []),
    "train with its own world": (
        "def train(self, n_episodes):\n    agent, env = self, ShortcutEnvironment()",
        [
            (".Q[", ".action_values["),
            (".Q =", ".action_values ="),
            ("next_state", "stateprime"),
            ("self.n", "self.td"),
            ("agent.n", "agent.td"),
            ("n=5", "td=5"),
            ("= n\n", "= td\n"),
        ],
    ),
    "experiment": ("", [(".Q[", ".q_table["), (".Q =", ".q_table ="), ("next_state", "newState")]),
    "experiment with lists": (
        "",
        [
            ("np.zeros((n_states, n_actions))", "[[0.0] * n_actions for _ in range(n_states)]"),
            (
                "self.epsilon, self",
                "self.seen = np.ones((n_states, n_actions))\n        self.epsilon, self",
            ),
            ("        old =", "        self.seen[state, action] += 1\n        old ="),
            ("alpha", "lr"),
        ],
    ),
}
HEAD = "import random\nimport numpy as np\nfrom ShortCutEnvironment import ShortcutEnvironment\n"
EXPERIMENT = """
import os, shutil
import matplotlib.pyplot as plt
from tqdm import tqdm
from ShortCutAgents import *
shutil.rmtree("../results", ignore_errors=True)
input("Press enter")
"""
REPEATS = """
for n in {windows}:
    curve = np.zeros(1000)
    for repetition in tqdm(range(100)):
        curve += run_{name}({name}(4, 144, {extra}), ShortcutEnvironment(), 1000)
    plt.plot(curve / 100)
    plt.savefig("curve.png")
"""


def write_submission(folder, style, classes):
    """`classes` holds each one's rule and edits. Returns their names."""
    (train, renames), names = STYLES[style], []
    agents, experiment = HEAD, EXPERIMENT
    for number, (rule, edits) in enumerate(classes):
        names.append(name := f"{rule}Agent{number}")
        deep = rule == "nStepSARSA"
        discount = "self.gamma**self.n" if deep else "self.gamma"
        code = AGENT.format(
            name=name,
            future=RULES[rule],
            discount=discount,
            extra="n=5, " * deep,
            keep="self.n = n" * deep,
        )
        code += "@@" + (N_STEP if deep else ONE_STEP)
        for old, new in edits:
            assert old in code, old
            code = code.replace(old, new)
        for old, new in renames:
            code = code.replace(old, new)
        agent, loop = code.split("@@")
        agents += agent
        if train:
            agents += indent(f"\n{train}{indent(loop, '    ')}", "    ")
        else:
            experiment += f"\ndef run_{name}(agent, env, n_episodes):{indent(loop, '    ')}"
            experiment += REPEATS.format(
                name=name, windows=[1, 5, 25] if deep else [1], extra="n=n" * deep
            )
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "ShortCutAgents.py").write_text(agents)
    if not train:
        (folder / "ShortCutExperiment.py").write_text(experiment)
    return names
