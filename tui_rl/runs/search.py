"""Finds the nearest step, ahead or behind, on which a condition holds."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.runs.clocks import Clock, Lanes, Place
from tui_rl.runs.conditions import Condition, pairs_needed
from tui_rl.runs.jobs import Job
from tui_rl.td.log import Log

FIRST_STRIDE, LONG_STRIDE = 64, 2**18  # steps


class Hit(NamedTuple):
    place: Place
    lane: int
    condition: str


def between(
    lanes: Lanes, clock: Clock, conditions: Sequence[Condition], here: Place, there: Place
) -> Job[Hit | None]:
    """The hit nearest to `here`, leaving out `here` itself and taking in `there`."""
    forwards = there > here
    firsts = yield from clock.steps(lanes, min(here, there))
    lasts = yield from clock.steps(lanes, max(here, there))
    hits = []
    for index, (lane, first, last) in enumerate(zip(lanes, firsts, lasts, strict=True)):
        # Going back, the step at `there` counts, so the log must begin one step sooner.
        after = first if forwards else max(0, first - 1)
        for log in lane.logs(after, last, pairs_needed(conditions)):
            if not isinstance(log, Log):
                yield log
                continue
            found = []
            for condition in conditions:
                for row in _nearest(condition.hits(lane.world, log), forwards):
                    place = clock.place_of(log.steps[row])
                    if place != here and (forwards or place >= there):
                        found.append(Hit(place, index, condition.text))
            hits += found
            yield int(log.steps[-1].step)
            if found and forwards:
                break
    if forwards:
        return min(hits, key=lambda hit: hit.place, default=None)
    return max(hits, key=lambda hit: hit.place, default=None)


def search(
    lanes: Lanes,
    clock: Clock,
    conditions: Sequence[Condition],
    here: Place,
    direction: int,
    last_episode: int,
) -> Job[Hit | None]:
    for stride in strides(lanes):
        there = yield from clock.shift(lanes, here, direction * stride, last_episode)
        if there == here:
            break
        hit = yield from between(lanes, clock, conditions, here, there)
        if hit:
            return hit
        here = there
    return None


def strides(lanes: Lanes) -> Iterator[int]:
    """Strides start short, for a near hit. They then grow, since each begins with a replay."""
    stride = FIRST_STRIDE
    while True:
        yield stride
        longest = max(LONG_STRIDE, 2 * lanes[0].checkpoints.spacing)
        stride = min(4 * stride, longest)


def _nearest(rows: Array, forwards: bool) -> Array:
    """Going back, the very last may be the step that we are on."""
    return rows[:1] if forwards else np.unique(rows)[-2:]
