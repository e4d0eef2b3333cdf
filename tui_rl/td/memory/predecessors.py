"""For each state, the pairs that a model predicts to lead there, as a doubly linked list.

A pair is numbered state × actions + action.
"""

from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.td.records import unsigned

NONE = -1


class Predecessors(NamedTuple):
    first: Array  # [state]
    following: Array  # [pair]
    preceding: Array  # [pair]
    leads_to: Array  # [pair]: the state in whose list it is
    actions: int


def new_predecessors(q: Array) -> Predecessors:
    return Predecessors(
        first=np.full(len(q), NONE, np.int32),
        following=np.full(q.size, NONE, np.int32),
        preceding=np.full(q.size, NONE, np.int32),
        leads_to=np.full(q.size, NONE, np.int32),
        actions=q.shape[1],
    )


def link(lists: Predecessors, state: int, action: int, next_state: int) -> None:
    """The pair now leads to `next_state`, and no longer where it led before."""
    pair = state * lists.actions + action
    if lists.leads_to[pair] == next_state:
        return
    before, after = lists.preceding[pair], lists.following[pair]
    if before != NONE:
        lists.following[before] = after
    elif lists.leads_to[pair] != NONE:
        lists.first[lists.leads_to[pair]] = after
    if after != NONE:
        lists.preceding[after] = before
    head = lists.first[next_state]
    if head != NONE:
        lists.preceding[head] = pair
    lists.preceding[pair] = NONE
    lists.following[pair] = head
    lists.first[next_state] = pair
    lists.leads_to[pair] = next_state


def state_and_action(lists: Predecessors, pair: int) -> tuple[int, int]:
    """Unsigned numbers are quicker both to divide and to look up."""
    number, actions = unsigned(pair), unsigned(lists.actions)
    if actions == 4:  # the usual number, which needs only a shift
        return number >> unsigned(2), number & unsigned(3)
    return number // actions, number % actions
