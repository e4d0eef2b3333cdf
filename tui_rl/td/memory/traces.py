"""Eligibility traces z(s,a) (Sutton & Barto, chapter 12).

The book updates every pair at every step, but most have no trace. Only those that do are listed.
"""

from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.td.learner import Learner
from tui_rl.td.log import DIRECT, TRACE, note_cut
from tui_rl.td.memory.buffer import Buffer, new_buffer
from tui_rl.td.records import Index, Record
from tui_rl.td.settings import ACCUMULATING
from tui_rl.td.updates import learning_rate, note_update

SMALLEST_TRACE = 1e-6  # a trace below this is dropped


class Traced(Record):
    state: Index
    action: Index
    eligibility: float


class Traces(NamedTuple):
    pairs: Buffer  # Traced. The pair that was marked last is the first
    places: Array  # [state, action]: where it is in `pairs`, if it is there


def new_traces(q: Array) -> Traces:
    return Traces(new_buffer(Traced, q.size), np.zeros(q.shape, np.uint32))


def clear_traces(traces: Traces) -> None:
    """z ← 0"""
    traces.pairs.span.end = 0


def cut_traces(learner: Learner, traces: Traces) -> None:
    """z ← 0, in the middle of an episode."""
    clear_traces(traces)
    note_cut(learner.log)


def mark(learner: Learner, traces: Traces, state: int, action: int) -> None:
    """z(S,A) ← 1, or with accumulating traces z(S,A) ← z(S,A) + 1"""
    pairs, span = traces.pairs.items, traces.pairs.span
    place = traces.places[state, action]
    trace = 1.0
    # `places` is never cleared, so an entry counts only if the pair is really in that place.
    if place >= span.end or pairs[place].state != state or pairs[place].action != action:
        place = span.end
        span.end += 1
    elif learner.settings.traces == ACCUMULATING:
        trace += pairs[place].eligibility
    if place > 0:
        move(traces, 0, place)
    pairs[0].state, pairs[0].action, pairs[0].eligibility = state, action, trace
    traces.places[state, action] = 0


def update_all(learner: Learner, traces: Traces, error: float) -> None:
    """Q(s,a) ← Q(s,a) + α δ z(s,a), for every pair."""
    for place in range(traces.pairs.span.end):
        pair = traces.pairs.items[place]
        state, action, trace = pair.state, pair.action, pair.eligibility
        old = learner.q[state, action]
        alpha = learning_rate(learner, 0, state, action)
        new = old + alpha * error * trace
        numbers = (old, old + error, new, alpha, trace, new)
        kind = DIRECT if place == 0 else TRACE  # the first pair is the one that was just taken
        note_update(learner.log, learner, kind, 0, state, action, numbers)
        learner.q[state, action] = new


def fade(traces: Traces, factor: float) -> None:
    """z(s,a) ← factor × z(s,a), for every pair."""
    pairs, span = traces.pairs.items, traces.pairs.span
    for place in range(span.end - 1, -1, -1):
        pairs[place].eligibility *= factor
        if pairs[place].eligibility < SMALLEST_TRACE:
            span.end -= 1
            move(traces, span.end, place)


def move(traces: Traces, origin: int, place: int) -> None:
    pair = traces.pairs.items[origin]
    traces.places[pair.state, pair.action] = place
    traces.pairs.items[place] = pair
