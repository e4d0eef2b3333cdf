"""For code that `tui-rl check` cannot follow by itself."""

from collections.abc import Callable
from typing import Any

listener: Callable[..., None] | None = None  # set only inside `tui-rl check`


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

    Outside `tui-rl check` it does nothing.
    """
    if listener:
        listener(q, (state, action, reward, next_state, terminated, truncated), rule, settings)
