"""The automatic pace: it moves a session on as time passes, and says what is happening."""

import math
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import NamedTuple

from tui_rl.runs import captions
from tui_rl.runs.captions import Highlight
from tui_rl.runs.clocks import Place
from tui_rl.runs.highlights import find_highlights
from tui_rl.runs.jobs import Job
from tui_rl.runs.script import HOLD_SECONDS, Part, position, script
from tui_rl.runs.session import Session

SECONDS = 40.0  # for a whole show
OPENING_SECONDS = 4.0
OPENING_RATE, RACE_OPENING_RATE = 1.25, 4.0  # steps a second
SHORTEST_SCRIPT_SECONDS = 14.0


class Cue(NamedTuple):
    place: Place
    caption: str = ""  # a race has none, since its screen gives the standings
    is_highlight: bool = False
    is_last: bool = False


class Show(ABC):
    """It begins wherever the session is."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.lanes = session.lanes
        self.clock = session.clock
        self.place = session.place  # where the show last left the session
        self.seconds = 0.0
        self.caption = ""
        self.is_at_highlight = False
        self.wants_paths = False
        self.is_over = False
        self.preparation: Job[None] | None = None  # work to do while the opening plays

    def is_for(self, session: Session) -> bool:
        has_same_runs = session.lanes == self.lanes and session.clock is self.clock
        return session is self.session and has_same_runs

    def prepare(self) -> None:
        """Does about a millisecond of the preparation."""
        if self.preparation:
            with suppress(StopIteration):
                next(self.preparation)

    def advance(self, seconds: float) -> Job[str]:
        """Returns why the show must stop here, if a breakpoint says that it must."""
        self.seconds += seconds
        cue = yield from self._cue(seconds)
        reason = ""
        if cue.place > self.session.place:
            reason = yield from self.session.play_to(cue.place)
        self.place = self.session.place
        self.caption = cue.caption
        self.is_over = cue.is_last
        self.is_at_highlight = cue.is_highlight
        return reason

    @abstractmethod
    def _cue(self, elapsed: float) -> Job[Cue]:
        """Where to be by now, and what to say there."""


def show_for(session: Session) -> Show:
    return RaceShow(session) if len(session.lanes) > 1 else WatchShow(session)


class WatchShow(Show):
    """Takes slow steps until the highlights have been found, and then follows their script."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._first_step = session.place.step
        self._opening_seconds = 0.0 if self._first_step else OPENING_SECONDS
        self._highlights: list[Highlight] = []
        self._parts: list[Part] = []
        self._script_began = 0.0
        self._held_seconds = 0.0
        self.caption = captions.SEARCHING if self._first_step else captions.OPENING
        self.preparation = self._find_highlights()

    def _find_highlights(self) -> Job[None]:
        self._highlights = yield from find_highlights(self.lanes[0], self.session.episodes)
        self.preparation = None

    def _cue(self, elapsed: float) -> Job[Cue]:
        step = self.session.place.step
        is_holding = 0 < self._held_seconds < HOLD_SECONDS
        if not self._highlights or self.seconds < self._opening_seconds or is_holding:
            return (yield from self._opening_cue(elapsed))
        if step > self._highlights[-1].step:
            return Cue(self.session.place, captions.PAST_THE_END, is_last=True)
        if not self._parts:
            seconds = max(SHORTEST_SCRIPT_SECONDS, SECONDS - self.seconds)
            *middle, end = self._highlights
            # If the opening stopped for the first fall, the show may still be at that step.
            untold = [each for each in middle if each.step > step or not self._held_seconds]
            self._parts = script([*untold, end], step, seconds)
            self._script_began = self.seconds
        part, due = position(self._parts, self.seconds - self._script_began)
        self.wants_paths |= part.is_about_route
        is_hold = part.first_step == part.last_step
        is_last = part is self._parts[-1]
        return Cue(Place(0, due), part.caption, is_highlight=is_hold, is_last=is_last)

    def _opening_cue(self, elapsed: float) -> Job[Cue]:
        """The script leaves out the steps that the opening took, so this stops for a fall."""
        moment = self.session.moments[0]
        row = moment.record.row if moment.record else None
        if row and row.fell and moment.falls == 1 and self._held_seconds < HOLD_SECONDS:
            self._held_seconds += elapsed
            return Cue(self.session.place, captions.first_fall(row).caption, is_highlight=True)
        due = self._first_step + math.ceil((self.seconds - self._held_seconds) * OPENING_RATE)
        step = yield from self.lanes[0].reach(due, self.session.episodes)
        has_opened = self._first_step or self._held_seconds
        return Cue(Place(0, step), captions.SEARCHING if has_opened else captions.OPENING)


class RaceShow(Show):
    """After a few slow steps, the number of episodes grows by the same factor in each second."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._episodes = float(session.finished)  # finished, and the share of the next one
        if session.place > session.clock.origin:
            share = math.log1p(session.finished) / math.log1p(session.episodes)
            self.seconds = OPENING_SECONDS + share * (SECONDS - OPENING_SECONDS)

    def _cue(self, elapsed: float) -> Job[Cue]:
        session, clock, last = self.session, self.clock, self.session.episodes
        if self.seconds < OPENING_SECONDS:
            ticks = math.ceil(self.seconds * RACE_OPENING_RATE)
            place = yield from clock.shift(self.lanes, clock.origin, ticks, last)
            return Cue(place)
        if self.seconds >= SECONDS or session.finished >= last:
            end = yield from clock.end_of(self.lanes, last)
            return Cue(end, is_last=True)
        so_far = 1 + max(self._episodes, session.finished)
        share = elapsed / (SECONDS - self.seconds + elapsed)
        self._episodes = so_far * ((1 + last) / so_far) ** share - 1
        finished, part = divmod(self._episodes, 1)
        end = yield from clock.end_of(self.lanes, int(finished) + 1)
        first_step = 0  # the episode clock counts steps within the episode
        if not end.episode:
            first_step = (yield from clock.end_of(self.lanes, int(finished))).step
        step = first_step + math.ceil(part * (end.step - first_step))
        if self._episodes - so_far > 1:  # too fast to follow, so the lanes are shown level
            step = end.step
        return Cue(Place(end.episode, step))
