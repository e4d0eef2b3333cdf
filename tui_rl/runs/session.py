"""One or more runs, side by side, and where the user is in them."""

from collections.abc import Sequence
from typing import NamedTuple

from tui_rl.agents.agent import Agent
from tui_rl.agents.specs import labels
from tui_rl.runs import search
from tui_rl.runs.clocks import BY_STEP, EXACT_TICKS, Clock, Place
from tui_rl.runs.conditions import Condition
from tui_rl.runs.jobs import Job, finish
from tui_rl.runs.moment import Moment
from tui_rl.runs.simulation import Simulation
from tui_rl.runs.timeline import Timeline
from tui_rl.td.learner import NEVER
from tui_rl.td.settings import SETTINGS
from tui_rl.world.model import World

MOST_LANES = 6


class Bookmark(NamedTuple):
    place: Place
    note: str


class Session:
    """Moving is a job. It changes nothing until it ends, so it can be dropped half way."""

    def __init__(
        self, lanes: Sequence[Timeline], seed: int, episodes: int, clock: Clock = BY_STEP
    ) -> None:
        self.lanes = tuple(lanes)
        self.seed = seed
        self.episodes = episodes
        self.clock = clock
        self.place = self.furthest = clock.origin
        self.moments: tuple[Moment, ...] = ()
        self.breakpoints: list[Condition] = []
        self.bookmarks: list[Bookmark] = []
        self._before_switch: dict[Bookmark, Bookmark] = {}  # each as it was on the other clock
        finish(self.go(self.place))

    @classmethod
    def of(
        cls, world: World, agents: Sequence[Agent], seed: int, episodes: int, clock: Clock = BY_STEP
    ) -> "Session":
        return cls([Simulation(world, agent, seed) for agent in agents], seed, episodes, clock)

    @property
    def world(self) -> World:
        return self.lanes[0].world

    @property
    def is_simulated(self) -> bool:
        """Can it be made again, and changed? A world that is estimated is part of a recording."""
        is_built_in = all(isinstance(lane, Simulation) for lane in self.lanes)
        return is_built_in and not self.world.is_estimated

    @property
    def names(self) -> list[str]:
        if len(self.lanes) == 1:
            return [self.lanes[0].name or self.moments[0].agent.title_in(self.world)]
        made = labels([lane.agent for lane in self.lanes], self.world)
        return [
            lane.name or label + _since(lane, moment)
            for label, lane, moment in zip(made, self.lanes, self.moments, strict=True)
        ]

    @property
    def finished(self) -> int:
        """How many episodes every lane has finished."""
        going = [
            moment
            for moment, lane in zip(self.moments, self.lanes, strict=True)
            if moment.step < lane.length
        ]
        return min(moment.returns.count for moment in going or self.moments)

    def go(self, place: Place, lanes: Sequence[Timeline] | None = None) -> Job[None]:
        """Move to `place`, in other `lanes` if the runs have changed."""
        lanes = lanes or self.lanes
        moments = []
        steps = yield from self.clock.steps(lanes, place)
        for lane, step in zip(lanes, steps, strict=True):
            if place.episode:
                yield from lane.locate_forks(step)
            moment = self._current_moment(lane, step)
            if moment is None:
                moment = yield from lane.moment(step)
            moments.append(moment)
        if tuple(lanes) != self.lanes:
            self._before_switch = {}
        self.lanes = tuple(lanes)
        self.moments = tuple(moments)
        self.place = place
        self.furthest = max(self.furthest, place)

    def _current_moment(self, lane: Timeline, step: int) -> Moment | None:
        """A lane that is already at that step, such as one that waits, needs no replay."""
        for current_lane, moment in zip(self.lanes, self.moments, strict=False):
            if current_lane is lane and moment.step == step:
                return moment
        return None

    def open_at(self, place: Place) -> Job[None]:
        """Goes to a place that was typed. A place past the end of its episode means that end."""
        if place.episode:
            end = yield from self.clock.end_of(self.lanes, place.episode)
            place = min(place, end)
        yield from self.go(place)

    def step(self, ticks: int, exactly: bool = False) -> Job[None]:
        """The episode clock rounds a long way to whole episodes, unless it is asked not to."""
        place = self.place
        most = EXACT_TICKS if exactly and place.episode else NEVER
        while ticks:
            part = max(-most, min(ticks, most))
            place = yield from self.clock.shift(self.lanes, place, part, NEVER)
            ticks -= part
        yield from self.go(place)

    def find(
        self, conditions: Sequence[Condition], direction: int, last_episode: int
    ) -> Job[search.Hit | None]:
        return search.search(
            self.lanes, self.clock, conditions, self.place, direction, last_episode
        )

    def to_step(self, step: int, lane: int = 0) -> Job[None]:
        """Goes to the place at which `lane` takes that step."""
        place = yield from self._place_of(step, lane, self.clock)
        yield from self.go(place)

    def switch_clock(self, clock: Clock, lane: int) -> Job[None]:
        """`lane` stays where it is, and each bookmark stays on that lane's step.

        Switching back puts each bookmark exactly where it was, whichever lane is chosen by then.
        """
        if clock is self.clock:
            return
        other = Session(self.lanes, self.seed, self.episodes, clock)
        place = yield from self._on_clock(self.place, lane, clock)
        yield from other.go(place)
        switched: dict[Bookmark, Bookmark] = {}
        while waiting := [mark for mark in self.bookmarks if mark not in switched]:
            for mark in waiting:  # the user can add more while this job runs
                if mark in self._before_switch:
                    switched[mark] = self._before_switch[mark]
                else:
                    place = yield from self._on_clock(mark.place, lane, clock)
                    switched[mark] = Bookmark(place, mark.note)
        self.clock = clock
        self.moments = other.moments
        self.place = other.place
        self.furthest = other.place
        self.bookmarks = sorted(switched[mark] for mark in self.bookmarks)
        self._before_switch = {new: old for old, new in switched.items()}

    def _on_clock(self, place: Place, lane: int, clock: Clock) -> Job[Place]:
        steps = yield from self.clock.steps(self.lanes, place)
        return (yield from self._place_of(steps[lane], lane, clock))

    def _place_of(self, step: int, lane: int, clock: Clock) -> Job[Place]:
        moment = yield from self.lanes[lane].moment(step)
        return clock.place_of(moment.record.row) if moment.record else clock.origin

    def to_episode(self, episode: int) -> Job[None]:
        """Goes to the last step of that episode."""
        end = yield from self.clock.end_of(self.lanes, max(0, episode))
        yield from self.go(end)

    def skip_episodes(self, count: int) -> Job[None]:
        """Goes to the `count`th end of an episode from here, ahead or behind."""
        target = self.finished + count
        if count < 0:
            latest_end = yield from self.clock.end_of(self.lanes, self.finished)
            if latest_end < self.place:  # From within an episode, that end is the first one back.
                target += 1
        yield from self.to_episode(target)

    def play(self, ticks: int) -> Job[str]:
        """Move on, or back. Returns why play must stop here, if it must."""
        last = self.episodes if ticks > 0 and self.finished < self.episodes else NEVER
        target = yield from self.clock.shift(self.lanes, self.place, ticks, last)
        stuck = target == self.place
        reason = yield from self.play_to(target)
        if reason:
            return reason
        if self.finished >= last:
            return f"Paused after {self.episodes:,} episodes. Space goes on."
        if stuck:
            return "This is the end of the recording." if ticks > 0 else "This is the beginning."
        return ""

    def play_to(self, target: Place) -> Job[str]:
        """Stops at the first breakpoint on the way, and returns its message."""
        if self.breakpoints and target != self.place:
            hit = yield from search.between(
                self.lanes, self.clock, self.breakpoints, self.place, target
            )
            if hit:
                return (yield from self._stop_at(hit))
        yield from self.go(target)
        return ""

    def to_hit(self, direction: int) -> Job[str]:
        """Forwards, it looks to the end of the planned episodes, or through as many again."""
        last = self.episodes if self.finished < self.episodes else self.finished + self.episodes
        hit = yield from self.find(self.breakpoints, direction, last if direction > 0 else NEVER)
        if hit:
            return (yield from self._stop_at(hit))
        last = min(last, max(lane.episodes for lane in self.lanes))
        end = f"the end of episode {last:,}" if direction > 0 else "the beginning"
        return f"No breakpoint hits between here and {end}."

    def _stop_at(self, hit: search.Hit) -> Job[str]:
        yield from self.go(hit.place)
        whose = f" in {self.names[hit.lane]}" if len(self.lanes) > 1 else ""
        return f"Breakpoint{whose}: {hit.condition}"


def _since(lane: Timeline, moment: Moment) -> str:
    """A lane keeps the name under which it earned its record. A fork adds what it changed."""
    if all(fork.step > moment.step for fork in lane.forks):
        return ""
    changed = [
        name for name, value in moment.agent.used.items() if value != lane.agent.values[name]
    ]
    words = [f"{SETTINGS[name].symbol} {moment.agent.written(name)}" for name in changed]
    return " ".join([" ▼", *words])
