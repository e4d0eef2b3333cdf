"""The update rules. Every target is R + γ × a bootstrap, and only the bootstrap differs."""

from typing import NamedTuple

from tui_rl.td.policy import best_value, expected_value
from tui_rl.world.dynamics import Array

SARSA, Q_LEARNING, EXPECTED_SARSA, N_STEP_SARSA = range(4)


def bootstrap(rule: int, next_values: Array, next_action: int, epsilon: float) -> float:
    """What the rule takes S′ to be worth, given Q(S′,·)."""
    if rule == Q_LEARNING:
        return best_value(next_values)
    if rule == EXPECTED_SARSA:
        return expected_value(next_values, epsilon)
    return next_values[next_action]


def commits_early(rule: int) -> bool:
    """Does the rule choose A′ before its update, and then stand by it?"""
    return (rule == SARSA) | (rule == N_STEP_SARSA)


class Rule(NamedTuple):
    name: str
    title: str
    formula: str  # of the bootstrap
    on_policy: bool  # heads for the best ε-greedy policy rather than the optimal one
    summary: str


RULES = {
    SARSA: Rule("sarsa", "SARSA", "Q(S′,A′)", True, "reads the action really taken next"),
    Q_LEARNING: Rule("q-learning", "Q-learning", "max Q(S′,·)", False, "reads the best action"),
    EXPECTED_SARSA: Rule(
        "expected-sarsa", "Expected SARSA", "Σ π Q(S′,·)", True, "averages over its own policy"
    ),
    N_STEP_SARSA: Rule("n-step-sarsa", "n-step SARSA", "Q(S′,A′)", True, "waits for n rewards"),
}
