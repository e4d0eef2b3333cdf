"""Plays a session: the transport keys, the frame timer and the status in the header."""

import asyncio
from collections.abc import Callable
from time import perf_counter

from tui_rl.agents.agent import Agent
from tui_rl.paint.lines import Line, first_fit
from tui_rl.paint.scale import axis_number
from tui_rl.runs.jobs import Job
from tui_rl.runs.moment import Moment
from tui_rl.runs.player import FLAT_OUT, Player
from tui_rl.runs.session import Session
from tui_rl.text import plural
from tui_rl.ui import compiling
from tui_rl.ui.host import Host
from tui_rl.ui.keys import keys
from tui_rl.ui.panes import world_changes
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.parts.part import Part
from tui_rl.world.grid import GridWorld
from tui_rl.world.model import World

FRAME = 1 / 60
KEY_HOPS = 12  # turns of the event loop in which a key gets from the terminal to its drawing
SHORTEST_SLEEP = 0.0005  # seconds
PROGRESS_PERIOD = 0.1  # seconds between frames in which only a job's progress has changed
SHORTEST_SLICE = 0.0065  # seconds of work in a frame, however long the drawing takes
BUSY_SHARE = 0.92  # of a frame, which working and drawing may fill together
JOB_SHARE = 0.8  # of a frame, which a job may fill while nothing is drawn
SLICE_SMOOTHING = 0.2  # the weight of the latest frame in the length of a slice


class Playback(Part):
    NAME = "playback"
    KEYS = keys(
        "Play",
        ("space", "play", "Play or pause"),
        ("full_stop", "step(1)", "One step"),
        ("e", "episodes(1)", "Finish this episode"),
        ("greater_than_sign", "episodes(100)", "100 episodes on"),
        ("end", "to_end", "To the last episode"),
        ("plus,equals_sign", "speed(1)", "Faster"),
        ("minus,underscore", "speed(-1)", "Slower"),
    )

    def __init__(self, screen: Host, session: Session) -> None:
        super().__init__(screen)
        self.player = Player(session, screen.say)
        self.lane = 0  # the chosen one, which the keys of other parts change
        # Slow mode replaces this, so that a key takes one phase of a step.
        self.step_job: Callable[[int], Job[str] | Job[None]] = self._whole_steps
        self.before_load: list[Callable[[Session], None]] = []
        self._wake = asyncio.Event()
        self._stage_shown = 0
        self._is_drawing_frames = False
        self._needs_frame = False

    @property
    def session(self) -> Session:
        return self.player.session

    @property
    def moment(self) -> Moment:
        """The moment of the chosen lane."""
        return self.session.moments[self.lane]

    @property
    def agents(self) -> list[Agent]:
        return [moment.agent for moment in self.session.moments]

    def _whole_steps(self, ticks: int) -> Job[None]:
        return self.session.step(ticks)

    def load(self, session: Session) -> None:
        """Show another session in place of this one."""
        for listener in self.before_load:
            listener(session)
        if session.world is not self.session.world:
            self.introduce(session.world)
        self.player.load(session)
        self.lane = min(self.lane, len(session.lanes) - 1)

    def introduce(self, world: World) -> None:
        if isinstance(world, GridWorld) and world.bare:
            self.screen.say(f"This map sets no rewards, so they are: {world.reward_key}.")

    def do(self, job: Job[str | None] | Job[None], label: str = "Seeking") -> None:
        self.player.do(job, label)
        self.screen.redraw()

    def pause_and_do(self, job: Job[str | None] | Job[None], label: str = "Seeking") -> None:
        self.player.take_over()
        self.do(job, label)

    def scrub(self, job: Job[None]) -> None:
        """While dragging, only the latest position matters."""
        self.player.stop()
        self.do(job)

    def draw_with_next_frame(self) -> None:
        """A draw between two frames would take time from the run, and nobody would see it."""
        if self._is_drawing_frames:
            self._needs_frame = True
        else:
            self.screen.redraw()

    def wake(self) -> None:
        if self.player.active:
            self._wake.set()

    def announce_change(self) -> None:
        """At speed, the tag on the picture is gone before anyone can read it."""
        world = self.session.world
        step = max(moment.step for moment in self.session.moments)
        number = world_changes.stage_number(world, step)
        if number > self._stage_shown and not self.screen.message:
            self.screen.say(f"The walls changed after step {world.stages[number].after:,}.")
        self._stage_shown = number

    async def run_frames(self) -> None:
        """Sleeps for good while nothing moves, so that a paused app costs nothing."""
        while True:
            await self._wake.wait()
            self._wake.clear()
            self._is_drawing_frames = True
            await self._play_frames()
            self._is_drawing_frames = False
            if self._needs_frame:
                self._needs_frame = False
                self.screen.redraw()

    async def _play_frames(self) -> None:
        player = self.player
        ticked_at = due = drawn_at = perf_counter()
        while player.active and self.screen.is_active:
            due = max(due + FRAME, perf_counter() - FRAME)
            await asyncio.sleep(max(SHORTEST_SLEEP, due - perf_counter()))
            for _ in range(KEY_HOPS):
                await asyncio.sleep(0)
            now = perf_counter()
            done_before = player.done
            player.tick(now - ticked_at)
            ticked_at = now
            has_news = player.done != done_before or self._needs_frame
            self._needs_frame = False
            if not has_news and player.busy_with and now < drawn_at + PROGRESS_PERIOD:
                player.slice = JOB_SHARE * FRAME
            elif has_news or player.busy_with:
                drawn_at = perf_counter()
                self.screen.draw()
                drawing_seconds = perf_counter() - drawn_at
                free = max(SHORTEST_SLICE, BUSY_SHARE * FRAME - drawing_seconds)
                player.slice += SLICE_SMOOTHING * (free - player.slice)

    @property
    def _is_compiling(self) -> bool:
        algorithms = (lane.agent.algorithm for lane in self.session.lanes)
        return self.session.is_simulated and not all(map(compiling.is_ready, algorithms))

    @property
    def _direction(self) -> int:
        return 1 if self.player.is_filmed else self.player.direction

    def status(self, width: int) -> Line:
        palette, player = self.screen.palette, self.player
        if player.busy_with:
            pace = [palette.key(f"{player.busy_with}… "), palette.text(f"step {player.progress:,}")]
            return first_fit(width, [*pace, palette.dim(" · esc cancels")], pace)
        speed = self._speed_text()
        if self._direction:
            sign = "▶" if self._direction > 0 else "◀"
            pace = short_pace = [palette.good(f"{sign} {speed}")]
        else:
            pace = [palette.dim(f"paused · {speed}")]
            short_pace = [palette.dim(f"‖ {speed}")]
        name = palette.text(f"{self.session.world.name} · ")
        seed = palette.dim(f"seed {self.session.seed} · " if self.session.is_simulated else "")
        conditions = palette.text(self._conditions_text())
        return first_fit(
            width,
            [name, conditions, seed, *pace],
            [name, conditions, seed, *short_pace],
            [conditions if conditions.text else name, seed, *short_pace],
            [seed, *short_pace],
            pace,
        )

    def _speed_text(self) -> str:
        player = self.player
        if player.show:
            return "auto"
        if player.speed != FLAT_OUT:
            return f"{plural(player.speed, 'step')}/s"
        if self._is_compiling:
            return "flat out (compiling)"
        if not player.direction:
            return "flat out"
        rounded_rate = float(f"{player.rate:.2g}")
        return f"flat out {axis_number(rounded_rate)}/s"

    def _conditions_text(self) -> str:
        """Says which map is in force, if the world has several, and what wind blows."""
        world = self.session.world
        text = ""
        if len(world.stages) > 1:
            text += f"map {self._stage_shown + 1} of {len(world.stages)} · "
        if isinstance(world, GridWorld) and world.wind.chance:
            text += f"wind {world.wind.sign} · "
        return text

    def hints(self) -> list[Hint]:
        return [
            ("space", "pause" if self._direction else "play", "play"),
            (".", "step", "step(1)"),
            ("e", "episode", "episodes(1)"),
            ("+/-", "speed", "speed(1)"),
        ]

    def escape(self) -> bool:
        if not self.player.busy_with:
            return False
        self.player.stop()
        self.screen.say("That was cancelled.")
        return True

    def action_play(self) -> None:
        self.player.play(0 if self.player.active else 1)

    def action_step(self, ticks: int) -> None:
        self.pause_and_do(self.step_job(ticks))

    def action_episodes(self, count: int) -> None:
        self.pause_and_do(self.session.skip_episodes(count))

    def action_to_end(self) -> None:
        self.pause_and_do(self.session.to_episode(self.session.episodes))

    def action_speed(self, notches: int) -> None:
        self.player.change_speed(notches)


class SessionPart(Part):
    """A part that works on the session that is being played."""

    def __init__(self, playback: Playback) -> None:
        super().__init__(playback.screen)
        self.playback = playback
        self.player = playback.player

    @property
    def session(self) -> Session:
        return self.player.session
