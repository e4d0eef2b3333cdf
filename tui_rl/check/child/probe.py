"""Measures how their policy chooses, once training has been recorded."""

import inspect
from statistics import mode
from typing import Any

from tui_rl.check.child.scopes import NUMBERS, attributes
from tui_rl.check.child.sources import Sources
from tui_rl.check.child.tables import Watched, set_row
from tui_rl.check.names import CHOOSERS, role_of
from tui_rl.check.rules import EXPECTED_SARSA
from tui_rl.check.trace import BEST, Choices, Trace


def probe_policy(agent: Any, trace: Trace, table: Watched, sources: Sources) -> Choices | None:
    """Ask for many actions from a row with one best value, and all the others tied."""
    choose = next(getattr(agent, name) for name in CHOOSERS if hasattr(agent, name))
    name = next(name for name in attributes(agent) if role_of(name) == "epsilon")
    if len(inspect.signature(choose).parameters) != 1:
        return None
    state, actions = trace.steps[-1].state, table.size[1]
    favourites = set()
    for best in (0, BEST):
        row = [-1.0 if action == best else -2.0 for action in range(actions)]
        set_row(table.fetch(), table.size, state, row)
        favourites.add(mode(int(choose(state)) for _ in range(80)))
    if len(favourites) == 1:  # it chooses from something else, such as a table of probabilities
        return None
    counts, epsilon = [0] * actions, 0.0
    draws = 16_000 if trace.rule in (EXPECTED_SARSA, None) else 3_000
    for _ in range(draws):
        epsilon += getattr(agent, name)
        counts[int(choose(state))] += 1
    return Choices(
        counts,
        epsilon / draws if _is_plain(agent, choose, name) else None,
        sources.place_of(choose),
    )


def _is_plain(agent: Any, choose: Any, epsilon: str) -> bool:
    """Is that attribute all that it reads, or might it be one end of a schedule?"""
    used = set(inspect.unwrap(choose).__code__.co_names)
    numbers = {name for name, value in attributes(agent).items() if isinstance(value, NUMBERS)}
    others = {name for name in used & numbers if role_of(name) not in ("n_actions", "n_states")}
    return others == {epsilon}
