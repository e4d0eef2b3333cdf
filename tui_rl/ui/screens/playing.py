"""A screen that plays a session: the transport keys, the frame timer and the cell cursor."""

import asyncio
from time import perf_counter
from typing import NamedTuple

from tui_rl.arrays import Array
from tui_rl.errors import BadInput
from tui_rl.paint.lines import Line, first_fit
from tui_rl.paint.palette import series_role
from tui_rl.paint.scale import axis_number
from tui_rl.runs.clocks import Place
from tui_rl.runs.jobs import Job
from tui_rl.runs.moment import Moment
from tui_rl.runs.player import FLAT_OUT, Player
from tui_rl.runs.session import MOST_LANES, Session
from tui_rl.studies.plot import COMPRESSED, LINEAR
from tui_rl.text import plural
from tui_rl.ui import compiling
from tui_rl.ui.background import BackgroundTask
from tui_rl.ui.keys import keys
from tui_rl.ui.panes import activity, memory_layers, world_changes
from tui_rl.ui.panes import scene as scenes
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.panes.memory_layers import MemoryLayer, Picture
from tui_rl.ui.screens.base import BaseScreen, Setup
from tui_rl.ui.stage import Pointer
from tui_rl.ui.views.base import View
from tui_rl.ui.views.choose import beside
from tui_rl.ui.views.scene import Scene
from tui_rl.world import solver
from tui_rl.world.catalogue import built_in
from tui_rl.world.grid import GridWorld
from tui_rl.world.model import World
from tui_rl.world.routes import Route, route_from, routes

FRAME = 1 / 60
KEY_HOPS = 12  # turns of the event loop in which a key gets from the terminal to its drawing
MOST_PATHS = 8  # where a world that is not a map has more starts, only this episode's is followed


class Paths(NamedTuple):
    world: World
    starts: tuple[int, ...]
    routes: tuple[Route, ...]

    @classmethod
    def of(cls, world: World, policy: Array, starts: tuple[int, ...]) -> "Paths":
        if starts == world.starts:
            return cls(world, starts, routes(world, policy))
        return cls(world, starts, tuple(route_from(world, policy, start) for start in starts))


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
            ("V", "next_memory_layer", "Model, bonus, queue, Q₁, Q₂"),
            ("number_sign", "layer('plain')", "Numbers in large cells"),
        )
    )
    chart_scale = LINEAR

    def __init__(self, session: Session, playing: bool = False, place: Place | None = None) -> None:
        super().__init__()
        self.player = Player(session, self.say)
        self.cursor: int | None = None
        self.hovered: int | None = None
        self._wake = asyncio.Event()
        self.is_visit = False
        self.overlays: set[str] = set()
        self._memory_layer: MemoryLayer | None = None
        self._stage_shown = 0
        self._routes: list[BackgroundTask[Paths]] = [
            self.background_task() for _ in range(MOST_LANES)
        ]
        self._true_values: list[BackgroundTask[Array]] = [
            self.background_task() for _ in range(MOST_LANES)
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
        world = self.session.world
        if world.is_estimated:  # the other screens would solve it, or save it, as a real one
            world = built_in("shortcut")
        return Setup(world, self.session.seed, self.session.moments[0].agent)

    @property
    def is_busy(self) -> bool:
        return bool(self.player.busy_with) or super().is_busy

    @property
    def inspected(self) -> int | None:
        return self.cursor if self.hovered is None else self.hovered

    def load(self, session: Session) -> None:
        """Show another session in place of this one."""
        if _shape(session.world) != _shape(self.session.world):
            self.cursor = self.hovered = None
        if session.world is not self.session.world:
            self._introduce(session.world)
        self.player.session = session

    def _introduce(self, world: World) -> None:
        if isinstance(world, GridWorld) and world.bare:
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
        if self.session.is_simulated:
            self.main.compiler.request(lane.agent.algorithm for lane in self.session.lanes)
        self._announce_change()
        super().draw()
        if self.player.active:
            self._wake.set()

    def _announce_change(self) -> None:
        """At speed, the tag on the picture is gone before anyone can read it."""
        world, step = self.session.world, max(moment.step for moment in self.session.moments)
        number = world_changes.stage_number(world, step)
        if number > self._stage_shown and not self.message:
            self.say(f"The walls changed after step {world.stages[number].after:,}.")
        self._stage_shown = number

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

    @property
    def _is_compiling(self) -> bool:
        algorithms = (lane.agent.algorithm for lane in self.session.lanes)
        return self.session.is_simulated and not all(map(compiling.is_ready, algorithms))

    def status(self, width: int) -> Line:
        palette, player = self.palette, self.player
        if player.busy_with:
            pace = [palette.key(f"{player.busy_with}… "), palette.text(f"step {player.progress:,}")]
            return first_fit(width, [*pace, palette.dim(" · esc cancels")], pace)
        if player.speed != FLAT_OUT:
            speed = f"{plural(player.speed, 'step')}/s"
        elif self._is_compiling:
            speed = "flat out (compiling)"
        else:
            rate = f" {axis_number(float(f'{player.rate:.2g}'))}/s" if player.direction else ""
            speed = f"flat out{rate}"
        sign = {1: "▶", -1: "◀", 0: "paused ·"}[player.direction]
        pace = [(palette.good if player.direction else palette.dim)(f"{sign} {speed}")]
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
            *([("esc", "return", "escape")] if self.is_visit else []),
            ("space", "pause" if self.player.direction else "play", "play"),
            (".", "step", "step(1)"),
            (",", "back", "step(-1)"),
            ("e", "episode", "episodes(1)"),
            ("+/-", "speed", "speed(1)"),
        ]

    @property
    def memory_layer(self) -> MemoryLayer | None:
        """The one that was chosen, for as long as some agent here has it."""
        chosen = self._memory_layer
        return chosen if chosen and any(map(chosen.is_offered, self.session.moments)) else None

    def memory_picture(self, moment: Moment) -> Picture | None:
        layer = self.memory_layer
        return layer.picture(moment) if layer and layer.is_offered(moment) else None

    def memory_hints(self) -> list[Hint]:
        """It names what the key will show next."""
        if not memory_layers.offered(*self.session.moments):
            return []
        following = self._next_memory_layer()
        return [("V", following.name if following else "values", "next_memory_layer")]

    def _next_memory_layer(self) -> MemoryLayer | None:
        cycle = [None, *memory_layers.offered(*self.session.moments)]
        return cycle[(cycle.index(self.memory_layer) + 1) % len(cycle)]

    def lay_over(
        self,
        scene: Scene,
        moment: Moment,
        lane: int,
        policy: Array,
        series: int,
        width: int,
        shows_memory: bool = False,
    ) -> Line:
        """Add what is happening, the agent and the cursor to a scene. Returns the paths' caption.

        A layer of the agent's memory has marks of its own, which nothing but the agent covers.
        """
        caption: Line = []
        world_changes.add_changed_walls(scene, self.session.world, moment.step)
        has_paths = "paths" in self.overlays and moment.world.action_count > 1
        if not shows_memory and scene.counts is None:
            activity.add_activity(scene, moment)
        if has_paths and (found := self._paths(lane, moment, policy)):
            if not shows_memory:
                scenes.add_routes(scene, found.routes, series_role(series))
            whose = "greedy" if policy is moment.policy else "exact"
            whose = "estimated" if moment.world.is_estimated else whose
            caption = scenes.route_caption(
                self.palette, moment.world, found.routes, width, whose, found.starts
            )
        if not shows_memory:
            scenes.add_trail(scene, moment)
        scenes.add_agent(scene, moment)
        is_blur = self.player.direction and self.player.speed == FLAT_OUT  # unreadable, and slow
        scene.numbers = "plain" not in self.overlays and not is_blur
        if self.inspected is not None:
            scene.mark(self.inspected, cursor=True)
        if self.cursor is not None:
            scene.focus = self.cursor
        return caption

    def _paths(self, lane: int, moment: Moment, policy: Array) -> Paths | None:
        world = moment.world
        shows_all = world.view == "grid" or len(world.starts) <= MOST_PATHS
        starts = world.starts if shows_all else (moment.start,)
        if world.is_certain:
            return Paths.of(world, policy, starts)
        task = self._routes[lane]
        task.get((world, starts, policy.tobytes()), lambda: Paths.of(world, policy, starts))
        # While it works, the last answer is better than a flicker.
        last = task.answer
        return last if last and last.world is world and last.starts == starts else None

    def true_values(self, moment: Moment, lane: int = 0) -> Array | None:
        """[state], in a world with one action, once they have been worked out."""
        if moment.world.action_count > 1 or moment.world.is_estimated:
            return None
        question = (moment.world, moment.agent.gamma, 0.0, moment.world.starts[0])
        return self._true_values[lane].get(question, lambda: solver.solve(*question).values)

    def action_switch_scale(self) -> None:
        self.chart_scale = COMPRESSED if self.chart_scale == LINEAR else LINEAR
        self.say(f"Charts are on a {self.chart_scale} scale. Z switches back.")

    def action_layer(self, name: str) -> None:
        if name == "paths" and self.session.world.action_count == 1:
            raise BadInput("this world has one action, so there is no greedy path to show.")
        self.overlays ^= {name}
        if name == "visits":
            self._memory_layer = None

    def action_next_memory_layer(self) -> None:
        if not memory_layers.offered(*self.session.moments):
            raise BadInput("this key needs an agent with a model or two tables. a picks one.")
        self._memory_layer = self._next_memory_layer()
        if self._memory_layer:
            self.overlays.discard("visits")
            self.say(self._memory_layer.about)

    def pointer_moved(self) -> None:
        if self.hovered is not None:
            self.hovered = None
            self.redraw()

    def point_at_grid(self, view: View, pointer: Pointer) -> None:
        state = view.state_at(pointer.x - 1, pointer.y - 1)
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
        self.cursor, self.hovered = beside(self.session.world, here, action), None

    def action_escape(self) -> None:
        if self.player.busy_with:
            self.player.stop()
            self.say("Cancelled.")
        elif self.is_visit and self.cursor is None:
            self.leave_for(self.main.close_visit, [self])
        else:
            self.cursor = self.hovered = None


def _shape(world: World) -> object:
    """The cursor can stay where it is between two worlds of the same shape."""
    return world.rows if isinstance(world, GridWorld) else world
