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
        self.step_job: Callable[[int], Job[str] | Job[None]] = lambda ticks: self.session.step(
            ticks
        )
        self.before_load: list[Callable[[Session], None]] = []
        self._wake = asyncio.Event()
        self._stage_shown = 0

    @property
    def session(self) -> Session:
        return self.player.session

    @property
    def moment(self) -> Moment:
        """The chosen lane's."""
        return self.session.moments[self.lane]

    @property
    def agents(self) -> list[Agent]:
        return [moment.agent for moment in self.session.moments]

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

    def wake(self) -> None:
        if self.player.active:
            self._wake.set()

    def announce_change(self) -> None:
        """At speed, the tag on the picture is gone before anyone can read it."""
        world, step = self.session.world, max(moment.step for moment in self.session.moments)
        number = world_changes.stage_number(world, step)
        if number > self._stage_shown and not self.screen.message:
            self.screen.say(f"The walls changed after step {world.stages[number].after:,}.")
        self._stage_shown = number

    async def run_frames(self) -> None:
        """Sleeps for good while nothing moves, so that a paused app costs nothing."""
        while True:
            await self._wake.wait()
            self._wake.clear()
            last = due = drawing = perf_counter()
            while self.player.active and self.screen.is_active:
                due = max(due + FRAME, perf_counter() - FRAME)
                await asyncio.sleep(max(0.0005, due - perf_counter()))
                for _ in range(KEY_HOPS):
                    await asyncio.sleep(0)
                now, done = perf_counter(), self.player.done
                self.player.tick(now - last)
                last = now
                if self.player.done == done and self.player.busy_with and now < drawing + 0.1:
                    self.player.slice = 0.8 * FRAME  # only the progress changes: draw it seldom
                elif self.player.done != done or self.player.busy_with:
                    drawing = perf_counter()
                    self.screen.draw()
                    free = max(0.0065, 0.92 * FRAME - (perf_counter() - drawing))
                    self.player.slice += 0.2 * (free - self.player.slice)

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
        if player.show:
            speed = "auto"
        elif player.speed != FLAT_OUT:
            speed = f"{plural(player.speed, 'step')}/s"
        elif self._is_compiling:
            speed = "flat out (compiling)"
        else:
            rate = f" {axis_number(float(f'{player.rate:.2g}'))}/s" if player.direction else ""
            speed = f"flat out{rate}"
        sign = {1: "▶", -1: "◀", 0: "paused ·"}[self._direction]
        pace = [(palette.good if self._direction else palette.dim)(f"{sign} {speed}")]
        world = self.session.world
        name = palette.text(f"{world.name} · ")
        seed = palette.dim(f"seed {self.session.seed} · " if self.session.is_simulated else "")
        weather = f"map {self._stage_shown + 1} of {len(world.stages)} · "
        weather = weather if len(world.stages) > 1 else ""
        if isinstance(world, GridWorld) and world.wind.chance:
            weather += f"wind {world.wind.sign} · "
        conditions = palette.text(weather)
        sign_only = [pace[0]._replace(text=pace[0].text.replace("paused · ", "‖ "))]
        return first_fit(
            width,
            [name, conditions, seed, *pace],
            [name, conditions, seed, *sign_only],
            [conditions if weather else name, seed, *sign_only],
            [seed, *sign_only],
            pace,
        )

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
