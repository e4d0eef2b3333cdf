"""How several runs keep time together. One run alone goes by the step clock."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from tui_rl.runs.jobs import Job
from tui_rl.runs.timeline import Timeline
from tui_rl.td.learner import NEVER
from tui_rl.td.log import StepRow

Lanes = Sequence[Timeline]
EXACT_TICKS = 64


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
    """All set off together, and the first home waits for the rest."""

    name = "episode"
    origin = Place(1, 0)

    def steps(self, lanes: Lanes, place: Place) -> Job[list[int]]:
        return [before + taken for before, taken in (yield from _spans(lanes, place))]

    def shift(self, lanes: Lanes, place: Place, ticks: int, last_episode: int) -> Job[Place]:
        episode, step = place.episode, place.step + ticks
        if (
            abs(ticks) > EXACT_TICKS
        ):  # too fast to follow: leap whole episodes rather than count each
            taken = max((yield from self.steps(lanes, place)))
            leap = int(ticks / max(1, taken / episode))
            if episode > 1 and abs(leap) >= 2:
                return (yield from self.end_of(lanes, max(0, min(episode + leap, last_episode))))
        while step <= 0 and episode > 1:
            episode -= 1
            step += yield from _longest(lanes, Place(episode, NEVER // 2))
        while step > 0 and (longest := (yield from _longest(lanes, Place(episode, step)))) < step:
            if episode >= last_episode or longest == 0:
                return (yield from self.end_of(lanes, episode))
            episode, step = episode + 1, step - longest
        return Place(episode, max(0, step))

    def end_of(self, lanes: Lanes, episode: int) -> Job[Place]:
        episode = min(episode, max(lane.episodes for lane in lanes))
        if episode < 1:
            return self.origin
        return Place(episode, (yield from _longest(lanes, Place(episode, NEVER // 2))))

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
    return max(taken for _, taken in (yield from _spans(lanes, place)))


BY_STEP, BY_EPISODE = StepClock(), EpisodeClock()
CLOCKS = {clock.name: clock for clock in (BY_STEP, BY_EPISODE)}
