"""For code whose steps `tui-rl check` cannot see by itself."""

from typing import Any


def check_step(
    q: Any,
    state: int,
    action: int,
    reward: float,
    next_state: int,
    terminated: bool,
    truncated: bool = False,
    *,
    rule: str,
    **settings: float,
) -> None:
    """Call it after each step, before the update. `settings` are alpha, gamma, epsilon and n.

    It does nothing. Inside `tui-rl check`, it is replaced by a function that records the step.
    """
