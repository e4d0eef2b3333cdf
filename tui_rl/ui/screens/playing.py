"""A screen that plays a session: the transport keys, the frame timer and the cell cursor."""

import asyncio
from time import perf_counter

from tui_rl.paint.lines import Line, first_fit
from tui_rl.paint.palette import series_role
from tui_rl.paint.scale import axis_number
from tui_rl.runs.clocks import Place
from tui_rl.runs.jobs import Job
from tui_rl.runs.moment import Moment
from tui_rl.runs.player import FLAT_OUT, Player
from tui_rl.runs.session import MOST_LANES, Session
from tui_rl.td import engine
from tui_rl.text import plural
from tui_rl.ui.aside import Aside
from tui_rl.ui.keys import keys
from tui_rl.ui.panes import scene as scenes
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.panes.grid import Scene, Viewport
from tui_rl.ui.screens.base import BaseScreen, Setup
from tui_rl.ui.stage import Pointer
from tui_rl.world.dynamics import Array
from tui_rl.world.model import World
from tui_rl.world.routes import Route, routes

FRAME = 1 / 60
KEY_HOPS = 12  # turns of the event loop in which a key gets from the terminal to its drawing


class PlayingScreen(BaseScreen):
    BINDINGS = (
        keys(
            "Play",
            ("space", "play", "Play or pause"),
            ("full_stop", "step(1)", "One step"),
            ("e", "episodes(1)", "Finish this episode"),
            ("greater_than_sign", "episodes(100)", "100 episodes on"),
            ("end", "to_end", "To the last episode"),
            ("plus,equals_sign", "speed(1)", "Faster"),
            ("minus,underscore", "speed(-1)", "Slower"),
            ("escape", "escape", "Cancel, or go back"),
        )
        + keys(
            "Cursor (also h j k l, mouse)",
            ("up,k", "cursor(0)", "Cursor up"),
            ("down,j", "cursor(1)", "Cursor down"),
            ("left,h", "cursor(2)", "Cursor left"),
            ("right,l", "cursor(3)", "Cursor right"),
        )
        + keys(
            "Layers",
            ("p", "layer('paths')", "Greedy path from each start"),
            ("v", "layer('visits')", "Visit counts"),
            ("number_sign", "layer('plain')", "Numbers in large cells"),
        )
    )

    def __init__(self, session: Session, playing: bool = False, place: Place | None = None) -> None:
        super().__init__()
        self.player = Player(session, self.say)
        self.cursor: int | None = None
        self.hovered: int | None = None
        self._wake = asyncio.Event()
        self.is_visit = False
        self.overlays: set[str] = set()
        self._routes: list[Aside[tuple[World, tuple[Route, ...]]]] = [
            self.aside() for _ in range(MOST_LANES)
        ]
        if playing:
            self.player.play(1)
        if place:
            self.player.do(session.open_at(place))

    @property
    def session(self) -> Session:
        return self.player.session

    @property
    def setup(self) -> Setup:
        return Setup(self.session.world, self.session.seed, self.session.moments[0].agent)

    @property
    def is_busy(self) -> bool:
        return bool(self.player.busy_with) or super().is_busy

    @property
    def inspected(self) -> int | None:
        return self.cursor if self.hovered is None else self.hovered

    def load(self, session: Session) -> None:
        """Show another session in place of this one."""
        if session.world.rows != self.session.world.rows:
            self.cursor = self.hovered = None
        if session.world is not self.session.world:
            self._introduce(session.world)
        self.player.session = session

    def _introduce(self, world: World) -> None:
        if world.bare:
            self.say(f"This map sets no rewards, so they are: {world.reward_key}.")

    def do(self, job: Job[str | None] | Job[None], label: str = "Seeking") -> None:
        self.player.do(job, label)
        self.redraw()

    def pause_and_do(self, job: Job[str | None] | Job[None], label: str = "Seeking") -> None:
        self.player.direction = 0
        self.do(job, label)

    def on_mount(self) -> None:
        self._introduce(self.session.world)
        self.run_worker(self._frames())

    def draw(self) -> None:
        super().draw()
        if self.player.active:
            self._wake.set()

    async def _frames(self) -> None:
        """Sleeps for good while nothing moves, so that a paused app costs nothing."""
        while True:
            await self._wake.wait()
            self._wake.clear()
            last = due = drawing = perf_counter()
            while self.player.active and self.is_active:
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
                    self.draw()
                    free = max(0.0065, 0.92 * FRAME - (perf_counter() - drawing))
                    self.player.slice += 0.2 * (free - self.player.slice)

    def status(self, width: int) -> Line:
        ink, player = self.ink, self.player
        if player.busy_with:
            pace = [ink.key(f"{player.busy_with}… "), ink.text(f"step {player.progress:,}")]
            return first_fit(width, [*pace, ink.dim(" · esc cancels")], pace)
        if player.speed != FLAT_OUT:
            speed = f"{plural(player.speed, 'step')}/s"
        elif not engine.is_compiled():
            speed = "flat out (compiling)"
        else:
            rate = f" {axis_number(float(f'{player.rate:.2g}'))}/s" if player.direction else ""
            speed = f"flat out{rate}"
        sign = {1: "▶", -1: "◀", 0: "paused ·"}[player.direction]
        pace = [(ink.good if player.direction else ink.dim)(f"{sign} {speed}")]
        world = self.session.world
        name = ink.text(f"{world.name} · ")
        seed = ink.dim(f"seed {self.session.seed} · " if self.session.is_simulated else "")
        wind = ink.text(f"wind {world.wind.sign} · " if world.wind.chance else "")
        sign_only = [pace[0]._replace(text=pace[0].text.replace("paused · ", "‖ "))]
        return first_fit(
            width,
            [name, wind, seed, *pace],
            [name, wind, seed, *sign_only],
            [wind if wind.text else name, seed, *sign_only],
            [seed, *sign_only],
            pace,
        )

    def hints(self) -> list[Hint]:
        return [
            *([("esc", "return", "escape")] if self.is_visit else []),
            ("space", "pause" if self.player.direction else "play", "play"),
            (".", "step", "step(1)"),
            (",", "back", "step(-1)"),
            ("e", "episode", "episodes(1)"),
            ("+/-", "speed", "speed(1)"),
        ]

    def lay_over(
        self, scene: Scene, moment: Moment, lane: int, policy: Array, series: int, width: int
    ) -> Line:
        """Add the paths, the agent and the cursor to a lane's scene. Returns the paths' caption."""
        caption: Line = []
        if "paths" in self.overlays and (found := self._paths(lane, moment.world, policy)):
            scenes.add_routes(scene, found, series_role(series))
            whose = "greedy" if policy is moment.policy else "exact"
            caption = scenes.route_caption(self.ink, moment.world, found, width, whose)
        scenes.add_agent(scene, moment)
        is_blur = self.player.direction and self.player.speed == FLAT_OUT  # unreadable, and slow
        scene.numbers = "plain" not in self.overlays and not is_blur
        if self.inspected is not None:
            scene.mark(self.inspected, cursor=True)
        if self.cursor is not None:
            scene.focus = self.cursor
        return caption

    def _paths(self, lane: int, world: World, policy: Array) -> tuple[Route, ...]:
        if world.is_certain:
            return routes(world, policy)
        aside = self._routes[lane]
        aside.get((world, policy.tobytes()), lambda: (world, routes(world, policy)))
        # While it works, the last answer is better than a flicker.
        return aside.answer[1] if aside.answer and aside.answer[0] is world else ()

    def action_layer(self, name: str) -> None:
        self.overlays ^= {name}

    def pointer_moved(self) -> None:
        if self.hovered is not None:
            self.hovered = None
            self.redraw()

    def point_at_grid(self, view: Viewport, pointer: Pointer) -> None:
        state = view.state_at(self.session.world, pointer.x - 1, pointer.y - 1)
        if pointer.kind == "hover":
            self.hovered = state
        elif pointer.kind.startswith("wheel"):
            self.action_step(1 if pointer.kind == "wheel down" else -1)
        elif state is not None:
            self.cursor = None if pointer.kind == "press" and state == self.cursor else state
        self.redraw()

    def action_play(self) -> None:
        self.player.play(0 if self.player.active else 1)

    def action_step(self, ticks: int) -> None:
        self.pause_and_do(self.session.step(ticks))

    def action_episodes(self, count: int) -> None:
        self.pause_and_do(self.session.skip_episodes(count))

    def action_to_end(self) -> None:
        self.pause_and_do(self.session.to_episode(self.session.episodes))

    def action_speed(self, notches: int) -> None:
        self.player.change_speed(notches)

    def action_cursor(self, action: int) -> None:
        here = self.session.moments[0].position if self.cursor is None else self.cursor
        self.cursor, self.hovered = self.session.world.beside(here, action), None

    def action_escape(self) -> None:
        if self.player.busy_with:
            self.player.stop()
            self.say("Cancelled.")
        elif self.is_visit and self.cursor is None:
            self.leave_for(self.main.close_visit, [self])
        else:
            self.cursor = self.hovered = None
