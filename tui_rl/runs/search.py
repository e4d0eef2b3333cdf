"""Finds the nearest step, ahead or behind, on which a condition holds."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.runs.clocks import Clock, Lanes, Place
from tui_rl.runs.conditions import Condition, pairs_needed
from tui_rl.runs.jobs import Job
from tui_rl.td.log import Log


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
        for log in lane.logs(max(0, first - (not forwards)), last, pairs_needed(conditions)):
            if not isinstance(log, Log):
                yield log
                continue
            found = [
                Hit(place, index, condition.text)
                for condition in conditions
                for row in _nearest(condition.hits(lane.world, log), forwards)
                if (place := clock.place_of(log.steps[row])) != here
                and (forwards or place >= there)
            ]
            hits += found
            yield int(log.steps[-1].step)
            if found and forwards:
                break
    return (min if forwards else max)(hits, key=lambda hit: hit.place, default=None)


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
        if hit := (yield from between(lanes, clock, conditions, here, there)):
            return hit
        here = there
    return None


def strides(lanes: Lanes) -> Iterator[int]:
    """Short at first, for a near hit. Then long, since each begins with a replay."""
    stride = 64
    while True:
        yield stride
        stride = min(4 * stride, max(2**18, 2 * lanes[0].checkpoints.spacing))


def _nearest(rows: Array, forwards: bool) -> Array:
    """Going back, the very last may be the step that we are on."""
    return rows[:1] if forwards else np.unique(rows)[-2:]
