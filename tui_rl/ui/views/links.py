"""Where the actions of a small world lead, and whether its states lie in one line."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tui_rl.world.model import World


class ActionOutcome(NamedTuple):
    chance: float
    landing: int
    reward: float
    deviation: float


class Link(NamedTuple):
    """All the actions that lead from one state to the one beside it."""

    origin: int
    actions: tuple[int, ...]
    outcome: ActionOutcome


class Chain(NamedTuple):
    states: tuple[int, ...]  # from left to right
    links: tuple[Link, ...]  # between each state and the next


@lru_cache(maxsize=8)
def outcomes_of(world: World) -> list[list[list[ActionOutcome]]]:
    """Lists the outcomes by state, and then by action. An end has no actions."""
    table = world.transitions
    found: list[list[list[ActionOutcome]]] = [
        [[] for _ in range(count)] for count in table.action_counts * world.stands
    ]
    for place in np.argwhere((table.chance > 0) & world.stands[:, None]).tolist():
        columns = (table.chance, table.landing, table.reward, table.deviation)
        _, state, action = place
        found[state][action].append(ActionOutcome(*(column.item(*place) for column in columns)))
    return found


@lru_cache(maxsize=8)
def chain_of(world: World) -> Chain | None:
    """Returns None unless one arrow between each state and the next shows the whole world."""
    links: dict[frozenset[int], Link] = {}
    for state, actions in enumerate(outcomes_of(world)):
        for action, (outcome, *others) in enumerate(actions):
            pair = frozenset((state, outcome.landing))
            link = links.get(pair, Link(state, (), outcome))
            if others or len(pair) == 1 or link.outcome != outcome:
                return None
            links[pair] = link._replace(actions=(*link.actions, action))

    def neighbours(state: int) -> list[int]:
        return [other for pair in links if state in pair for other in pair - {state}]

    outermost = [state for state in range(world.state_count) if len(neighbours(state)) == 1]
    if not outermost or len(links) != world.state_count - 1:
        return None
    states = [outermost[0]]
    between = []
    while len(states) < world.state_count:
        onward = [state for state in neighbours(states[-1]) if state not in states]
        if len(onward) != 1:
            return None
        between.append(links[frozenset((states[-1], onward[0]))])
        states += onward
    return Chain(tuple(states), tuple(between))
