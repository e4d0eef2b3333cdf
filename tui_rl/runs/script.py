"""The script of one agent's show: the step to be at, and the caption, at each second."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from tui_rl.runs import captions
from tui_rl.runs.captions import Highlight

APPROACH_STEPS, APPROACH_SECONDS = 3, 1.0  # the slow steps that lead up to a highlight
HOLD_SECONDS = 3.0  # long enough to read a caption
SHORTEST_FAST_SECONDS = 0.5
SLOWEST_FAST_RATE = 6  # steps a second
_OFFSET = 10  # This is added to the steps of a fast part, since nothing can grow from step 0.


class Part(NamedTuple):
    seconds: float
    first_step: int
    last_step: int
    caption: str
    is_fast: bool = False
    is_about_route: bool = False

    def step_at(self, seconds: float) -> int:
        """A fast part speeds up as it goes, since early steps change more than late ones."""
        share = min(1.0, seconds / self.seconds)
        if self.is_fast:
            growth = (self.last_step + _OFFSET) / (self.first_step + _OFFSET)
            return round((self.first_step + _OFFSET) * growth**share) - _OFFSET
        return self.first_step + math.ceil(share * (self.last_step - self.first_step))


def script(highlights: Sequence[Highlight], step: int, seconds: float) -> list[Part]:
    """Goes from `step` to the last highlight in `seconds`, and drops early ones if it must."""
    *middle, end = highlights
    seconds_a_stop = SHORTEST_FAST_SECONDS + APPROACH_SECONDS + HOLD_SECONDS
    most_stops = max(1, int(seconds / seconds_a_stop))
    stops = [highlight for highlight in middle if highlight.step >= step] + [end]
    stops = stops[-most_stops:]
    parts = []
    for stop in stops:
        is_near = stop.step - step <= 2 * APPROACH_STEPS
        slow_from = step if is_near else stop.step - APPROACH_STEPS
        if slow_from > step:
            parts.append(Part(0.0, step, slow_from, captions.SPED_UP, is_fast=True))
        if stop.step > slow_from:
            parts.append(Part(APPROACH_SECONDS, slow_from, stop.step, captions.SLOWED))
        step = stop.step
        hold = Part(HOLD_SECONDS, step, step, stop.caption, is_about_route=stop.is_about_route)
        parts.append(hold)
    spare = max(SHORTEST_FAST_SECONDS, seconds - sum(part.seconds for part in parts))
    total_weight = sum(_weight(part) for part in parts if part.is_fast)
    for index, part in enumerate(parts):
        if part.is_fast:
            longest = (part.last_step - part.first_step) / SLOWEST_FAST_RATE
            parts[index] = part._replace(seconds=min(longest, spare * _weight(part) / total_weight))
    return parts


def _weight(part: Part) -> float:
    return 1 + math.log((part.last_step + _OFFSET) / (part.first_step + _OFFSET))


def position(parts: Sequence[Part], seconds: float) -> tuple[Part, int]:
    """The part that is playing, and its step. The last part holds for ever."""
    for part in parts:
        if seconds < part.seconds:
            return part, part.step_at(seconds)
        seconds -= part.seconds
    return parts[-1], parts[-1].last_step
