"""How several runs keep time together. One run alone goes by the step clock."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from tui_rl.runs.jobs import Job
from tui_rl.runs.timeline import Timeline
from tui_rl.td.learner import NEVER
from tui_rl.td.log import StepRow

Lanes = Sequence[Timeline]
EXACT_TICKS = 64  # The episode clock may round a longer shift to whole episodes.
_LAST_STEP = NEVER // 2  # This is past any episode's end, and a step count can be added to it.


class Place(NamedTuple):
    """A time on a clock. Places of one clock compare in order."""

    episode: int  # 0 on the step clock
    step: int  # counted within `episode`, or within the whole run


class Clock(ABC):
    name: str
    origin: Place

    @abstractmethod
    def steps(self, lanes: Lanes, place: Place) -> Job[list[int]]:
        """How many steps each lane has taken at `place`."""

    @abstractmethod
    def shift(self, lanes: Lanes, place: Place, ticks: int, last_episode: int) -> Job[Place]:
        """`ticks` later or earlier, but not past the end of `last_episode`."""

    @abstractmethod
    def end_of(self, lanes: Lanes, episode: int) -> Job[Place]:
        """When the slowest lane finishes `episode`."""

    @abstractmethod
    def place_of(self, row: StepRow) -> Place:
        """When a lane takes this step."""


class StepClock(Clock):
    """Equal experience: every lane takes one step a tick."""

    name = "step"
    origin = Place(0, 0)

    def steps(self, lanes: Lanes, place: Place) -> Job[list[int]]:
        yield place.step
        return [min(place.step, lane.length) for lane in lanes]

    def shift(self, lanes: Lanes, place: Place, ticks: int, last_episode: int) -> Job[Place]:
        furthest = 0
        for lane in lanes:
            furthest = max(furthest, (yield from lane.reach(place.step + ticks, last_episode)))
        return Place(0, max(0, furthest))

    def end_of(self, lanes: Lanes, episode: int) -> Job[Place]:
        return self.shift(lanes, self.origin, NEVER, episode)

    def place_of(self, row: StepRow) -> Place:
        return Place(0, int(row.step))


class EpisodeClock(Clock):
    """All lanes start each episode together, and a lane that finishes waits for the rest."""

    name = "episode"
    origin = Place(1, 0)

    def steps(self, lanes: Lanes, place: Place) -> Job[list[int]]:
        spans = yield from _spans(lanes, place)
        return [before + taken for before, taken in spans]

    def shift(self, lanes: Lanes, place: Place, ticks: int, last_episode: int) -> Job[Place]:
        episode, step = place.episode, place.step + ticks
        if abs(ticks) > EXACT_TICKS:
            # Nobody can follow this speed, so whole episodes are skipped without counting steps.
            steps = yield from self.steps(lanes, place)
            mean_length = max(1, max(steps) / episode)
            skipped = int(ticks / mean_length)
            if episode > 1 and abs(skipped) >= 2:
                target = max(0, min(episode + skipped, last_episode))
                return (yield from self.end_of(lanes, target))
        while step <= 0 and episode > 1:
            episode -= 1
            step += yield from _longest(lanes, Place(episode, _LAST_STEP))
        while step > 0:
            longest = yield from _longest(lanes, Place(episode, step))
            if longest >= step:
                break
            if episode >= last_episode or longest == 0:
                return (yield from self.end_of(lanes, episode))
            episode += 1
            step -= longest
        return Place(episode, max(0, step))

    def end_of(self, lanes: Lanes, episode: int) -> Job[Place]:
        episode = min(episode, max(lane.episodes for lane in lanes))
        if episode < 1:
            return self.origin
        length = yield from _longest(lanes, Place(episode, _LAST_STEP))
        return Place(episode, length)

    def place_of(self, row: StepRow) -> Place:
        return Place(int(row.episode), int(row.episode_step))


def _spans(lanes: Lanes, place: Place) -> Job[list[tuple[int, int]]]:
    """For each lane: its steps before this episode, and its steps in it so far."""
    spans = []
    for lane in lanes:
        before = yield from lane.reach(episode=place.episode - 1)
        now = yield from lane.reach(before + place.step, place.episode)
        spans.append((before, now - before))
    return spans


def _longest(lanes: Lanes, place: Place) -> Job[int]:
    """The most steps that any lane has taken in this episode so far."""
    spans = yield from _spans(lanes, place)
    return max(taken for _, taken in spans)


BY_STEP, BY_EPISODE = StepClock(), EpisodeClock()
CLOCKS = {clock.name: clock for clock in (BY_STEP, BY_EPISODE)}
