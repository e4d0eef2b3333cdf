"""Pairs that wait for an update, the largest change first (Sutton & Barto, section 8.4).

It is a binary heap that knows where each pair is, so a pair is never in it twice.
"""

from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.td.learner import Learner
from tui_rl.td.log import note_priority
from tui_rl.td.memory.buffer import Buffer, new_buffer
from tui_rl.td.records import Index, Record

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
    pairs, place = queue.pairs.items, int(queue.places[state, action])
    if place == ABSENT:
        place = queue.pairs.span.end
        queue.pairs.span.end += 1
    elif pairs[place].priority >= priority:
        return
    while place > 0 and pairs[(place - 1) // 2].priority < priority:
        parent = pairs[(place - 1) // 2]
        put(queue, place, parent.state, parent.action, parent.priority)
        place = (place - 1) // 2
    put(queue, place, state, action, priority)


def pop_first(learner: Learner, queue: Queue) -> tuple[int, int]:
    pairs, span = queue.pairs.items, queue.pairs.span
    state, action = pairs[0].state, pairs[0].action
    note_priority(learner.log, pairs[0].priority)
    span.end -= 1
    last, place = pairs[span.end], 0
    while 2 * place + 1 < span.end:
        child = 2 * place + 1
        if child + 1 < span.end and pairs[child + 1].priority > pairs[child].priority:
            child += 1
        if pairs[child].priority <= last.priority:
            break
        put(queue, place, pairs[child].state, pairs[child].action, pairs[child].priority)
        place = child
    put(queue, place, last.state, last.action, last.priority)
    queue.places[state, action] = ABSENT
    return state, action


def put(queue: Queue, place: int, state: int, action: int, priority: float) -> None:
    pair = queue.pairs.items[place]
    pair.state, pair.action, pair.priority = state, action, priority
    queue.places[state, action] = place
