"""The rules that `check` can tell apart."""

from typing import NamedTuple

SARSA, Q_LEARNING, EXPECTED_SARSA, N_STEP_SARSA = range(4)
NAMES = ("sarsa", "q-learning", "expected-sarsa", "n-step-sarsa")


class Rule(NamedTuple):
    name: str


RULES = dict(enumerate(map(Rule, NAMES)))


def find_rule(name: str) -> int:
    from tui_rl.agents.registry import find_algorithm
    from tui_rl.errors import unknown

    found = find_algorithm(name).name
    if found not in NAMES:
        raise unknown("rule", name, NAMES)
    return NAMES.index(found)
