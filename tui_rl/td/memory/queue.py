"""Pairs that wait for an update, the largest change first (Sutton & Barto, section 8.4).

It is a binary heap that knows where each pair is, so a pair is never in it twice.
"""

from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.td.learner import Learner
from tui_rl.td.log import note_priority
from tui_rl.td.memory.buffer import Buffer, new_buffer
from tui_rl.td.records import Index, Record, unsigned

ABSENT = -1


class Queued(Record):
    state: Index
    action: Index
    priority: float


class Queue(NamedTuple):
    pairs: Buffer  # Queued
    places: Array  # [state, action]: where it is in `pairs`


def new_queue(q: Array) -> Queue:
    return Queue(new_buffer(Queued, q.size), np.full(q.shape, ABSENT, np.int32))


def is_empty(queue: Queue) -> bool:
    return queue.pairs.span.end == 0


def insert(queue: Queue, state: int, action: int, priority: float) -> None:
    """A pair that is already waiting keeps the higher of its two priorities."""
    pairs = queue.pairs.items
    place = int(queue.places[state, action])
    if place == ABSENT:
        place = queue.pairs.span.end
        queue.pairs.span.end += 1
    elif pairs[unsigned(place)].priority >= priority:
        return
    while place > 0:
        parent = (place - 1) >> 1
        if pairs[unsigned(parent)].priority >= priority:
            break
        move(queue, parent, place)
        place = parent
    pair = pairs[unsigned(place)]
    pair.state, pair.action, pair.priority = state, action, priority
    queue.places[state, action] = place


def pop_first(learner: Learner, queue: Queue) -> tuple[int, int]:
    pairs, span = queue.pairs.items, queue.pairs.span
    state, action = pairs[0].state, pairs[0].action
    note_priority(learner.log, pairs[0].priority)
    span.end -= 1
    last = span.end
    # The last pair fills the gap at the top, and moves down while a child has a higher priority.
    last_rank = rank(pairs[unsigned(last)])
    place, child = 0, 1
    while child < last:
        # The higher child is chosen without a branch, which the processor could not guess. The
        # second one may be the last pair itself: if that is the higher, the loop rightly ends.
        left, right = rank(pairs[unsigned(child)]), rank(pairs[unsigned(child + 1)])
        child += int(right > left)
        if max(left, right) <= last_rank:
            break
        move(queue, child, place)
        place, child = child, 2 * child + 1
    move(queue, last, place)
    queue.places[state, action] = ABSENT
    return state, action


def rank(pair: Queued) -> np.int64:
    """Reads the priority's bits as an integer, which keeps the order and compares quicker."""
    return np.float64(pair.priority).view(np.int64)


def move(queue: Queue, origin: int, place: int) -> None:
    pair = queue.pairs.items[unsigned(origin)]
    queue.places[pair.state, pair.action] = place
    queue.pairs.items[unsigned(place)] = pair
