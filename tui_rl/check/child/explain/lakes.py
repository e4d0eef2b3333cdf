"""Says what success rate is possible on a slippery FrozenLake, where right code often fails too.

The app's own solver cannot be used, since this runs in a Python that may not have tui-rl.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..compare.judge import Judged

EXAMPLE_EPSILON = 0.1  # stands in where their ε changes, or was not seen
MOST_STATE_STEPS = 30_000  # states times the step limit. A larger lake would delay the verdict


def success_to_expect(judged: Judged) -> list[str]:
    """Returns a note, or none if the environment is no slippery lake with a step limit."""
    environment = judged.reading.environment
    lake: Any = getattr(environment, "unwrapped", None)
    if type(lake).__name__ != "FrozenLakeEnv" or not hasattr(lake, "initial_state_distrib"):
        return []
    limit = _step_limit(environment)
    is_slippery = any(len(outcomes) > 1 for row in lake.P.values() for outcomes in row.values())
    if not is_slippery or not limit or limit * len(lake.P) > MOST_STATE_STEPS:
        return []
    epsilons = set(judged.epsilons.values())
    epsilon = epsilons.pop() if len(epsilons) == 1 else EXAMPLE_EPSILON
    note = (
        "This lake is slippery. At best, an agent reaches the goal within the limit of "
        f"{limit:,} steps in {_best_success(lake, limit, 0):.0%} of its episodes."
    )
    if 0 < epsilon < 1:
        note += (
            f" One that explores with ε {epsilon:.3g} manages at most "
            f"{_best_success(lake, limit, epsilon):.0%}, so test yours after training, with ε 0."
        )
    return [note]


def _step_limit(environment: Any) -> int | None:
    """Returns the least limit of the wrappers round the lake."""
    limits = []
    while environment is not None:
        attributes = getattr(environment, "__dict__", {})
        limits.append(attributes.get("_max_episode_steps"))
        environment = attributes.get("env")
    return min(filter(None, limits), default=None)


def _best_success(lake: Any, steps: int, epsilon: float) -> float:
    """Returns the highest chance of reaching a goal in so many steps, by backward induction."""
    # A goal or a hole leads only to itself, so its chance stays at 1 or 0.
    success = [float(letter == b"G") for row in lake.desc.tolist() for letter in row]
    for _ in range(steps):
        later, success = success, []
        for state in range(len(later)):
            by_action = [
                sum(float(chance) * later[following] for chance, following, *_ in outcomes)
                for outcomes in lake.P[state].values()
            ]
            at_random = sum(by_action) / len(by_action)
            success.append((1 - epsilon) * max(by_action) + epsilon * at_random)
    return float(sum(share * each for share, each in zip(lake.initial_state_distrib, success)))
