"""Paces a session: play, pause, speed, the automatic show, and long jobs done a slice at a time."""

from collections import deque
from collections.abc import Callable
from time import perf_counter
from typing import NamedTuple

from tui_rl.errors import BadInput
from tui_rl.runs.jobs import Job
from tui_rl.runs.session import Session
from tui_rl.runs.show import Show, show_for

FLAT_OUT = float("inf")
SPEEDS = (1, 2, 4, 8, 20, 60, 300, 2_000, 20_000, FLAT_OUT)  # steps a second
LONGEST_SHOW_TICK = 0.5  # seconds: after a stall, the show must not skip a caption
LONGEST_WAIT_FOR_COMPILER = 20.0  # seconds
PREPARING_SLICE = 0.004  # seconds in a frame
MOST_OVERDUE_SECONDS = 0.1  # After a longer stall, play does not try to catch up.
EARLY_TICK = 0.1  # A tick that is this near to due is taken now, so that frames stay even.
MOST_STRIDE_GROWTH = 8.0  # from one frame to the next
SLICE_TO_FILL, SLICE_TO_ALLOW = 0.9, 1.2  # shares of a slice that work aims at, and may run to
RATE_SECONDS = 0.5  # between measurements of the rate


class Task(NamedTuple):
    job: Job[str | None]  # returns a message for the user, or nothing
    label: str  # shown if it takes a while; empty for ordinary play


class Player:
    def __init__(self, session: Session, say: Callable[[str], None]) -> None:
        self.session = session
        self.show: Show | None = None  # while the pace is automatic
        self.is_filmed = False  # then the show is moved on from outside, a frame at a time
        self.is_compiling: Callable[[], bool] = lambda: False
        self._speed: float = 4
        self.direction = 0  # 1 forwards, -1 backwards, 0 paused
        self.slice = 0.008  # seconds of work in a frame: what drawing leaves free
        self.done = 0  # counts the finished tasks that left something new to draw
        self.progress = 0  # the step that the current task has got to
        self.rate = 0.0  # measured steps a second, all lanes together
        self.advance: Callable[[int], Job[str]] = lambda ticks: self.session.play(ticks)
        self._say = say
        self._tasks: deque[Task] = deque()
        self._owed = 0.0  # ticks that have fallen due
        self._show_owed = 0.0  # seconds that the show has yet to play
        self._stride = 1.0  # ticks that fit in one slice
        self._worked = 0.0
        self._measured_at = perf_counter()
        self._measured_steps = 0

    @property
    def speed(self) -> float:
        return self._speed

    @speed.setter
    def speed(self, speed: float) -> None:
        """Choosing a speed takes over from the show."""
        self._speed = speed
        self.show = None

    @property
    def active(self) -> bool:
        return bool(self.direction or self._tasks)

    @property
    def busy_with(self) -> str:
        return self._tasks[0].label if self._tasks else ""

    def play(self, direction: int) -> None:
        self.stop()
        self.direction = direction
        self._owed = 1.0
        if self.show and (direction < 0 or (direction > 0 and self.show.is_over)):
            self.show = None

    def load(self, session: Session) -> None:
        self.session = session
        self._check_show()

    def start_show(self) -> None:
        """The show begins wherever the session is."""
        self.stop()
        self.direction = 1
        self.show = show_for(self.session)

    def take_over(self) -> None:
        """Pauses, and ends the automatic pace."""
        self.direction = 0
        self.show = None

    def stop(self) -> None:
        self.direction = 0
        self._tasks.clear()

    def change_speed(self, notches: int) -> None:
        index = SPEEDS.index(self.speed) + notches
        self.speed = SPEEDS[max(0, min(index, len(SPEEDS) - 1))]

    def do(self, job: Job[str | None] | Job[None], label: str = "Seeking") -> None:
        """Queues a job behind those that the user has asked for. A quick one is done on return."""
        if self._tasks and not self._tasks[0].label:
            self._tasks.popleft()
        self._tasks.append(Task(job, label))
        self._work()

    def tick(self, elapsed: float) -> None:
        self._check_show()
        if self.show and self.direction:
            self._tick_show(self.show, elapsed)
        elif self.direction and not self._tasks:
            ticks = self._take_due_ticks(elapsed)
            if ticks:
                self._tasks.append(Task(self._play(ticks), ""))
        self._work()
        self._measure()

    def _take_due_ticks(self, elapsed: float) -> int:
        if self.speed == FLAT_OUT:
            self._owed = 0
            return int(self._stride)
        most_owed = max(1.0, self.speed * MOST_OVERDUE_SECONDS)
        self._owed = min(self._owed + self.speed * elapsed, most_owed)
        ticks = int(self._owed + EARLY_TICK)
        self._owed -= ticks
        return ticks

    def _check_show(self) -> None:
        """Another run needs a new show. If the user has moved within this one, they take over."""
        if not self.show or self._tasks:
            return
        if not self.show.is_for(self.session):
            if self.show.is_over and self.session.place == self.session.clock.origin:
                self.direction = 1  # it was the show that paused, and not the user
            self.show = show_for(self.session) if self.session.is_simulated else None
        elif self.show.place != self.session.place:
            self.show = None

    def _tick_show(self, show: Show, elapsed: float) -> None:
        self._show_owed = min(self._show_owed + elapsed, LONGEST_SHOW_TICK)
        if self._tasks:
            return
        # Preparing would slow the compiler down, and takes far less time once that is done.
        if not self.is_compiling() or show.seconds > LONGEST_WAIT_FOR_COMPILER:
            until = perf_counter() + PREPARING_SLICE
            while show.preparation and perf_counter() < until:
                show.prepare()
        self._tasks.append(Task(self.play_show(show, self._show_owed), ""))
        self._show_owed = 0.0

    def play_show(self, show: Show, seconds: float) -> Job[str]:
        before = (show.place, show.caption)
        reason = yield from show.advance(seconds)
        if reason:
            self.show = None
        if reason or show.is_over:
            self.direction = 0
        elif (show.place, show.caption) == before:
            self.done -= 1  # nothing has changed, so there is no frame to draw
        return reason

    def _play(self, ticks: int) -> Job[str]:
        self._worked = 0.0
        began = perf_counter()
        reason = yield from self.advance(ticks * self.direction)
        if self.speed == FLAT_OUT:
            spent = self._worked or perf_counter() - began
            fitted = ticks * min(MOST_STRIDE_GROWTH, SLICE_TO_FILL * self.slice / spent)
            lanes = self.session.lanes
            self._stride = max(fitted, lanes[0].stride.steps / len(lanes), 1.0)
        if reason:
            self.direction = 0
        return reason

    def _work(self) -> None:
        began = perf_counter()
        while self._tasks and perf_counter() - began < self.slice * SLICE_TO_ALLOW:
            try:
                self.progress = next(self._tasks[0].job)
            except StopIteration as end:
                self._tasks.popleft()
                self.done += 1
                if end.value:
                    self._say(end.value)
            except BadInput as problem:
                self.stop()
                self.done += 1
                self._say(str(problem))
        self._worked += perf_counter() - began
        self._check_show()

    def _measure(self) -> None:
        now = perf_counter()
        seconds = now - self._measured_at
        if seconds > RATE_SECONDS:
            steps = sum(moment.step for moment in self.session.moments)
            self.rate = abs(steps - self._measured_steps) / seconds
            self._measured_at = now
            self._measured_steps = steps
