"""What is drawn over the values: paths, visits, the agent's memory and the cursor."""

from typing import NamedTuple

from tui_rl.arrays import Array
from tui_rl.errors import BadInput
from tui_rl.paint.lines import Line
from tui_rl.paint.palette import series_role
from tui_rl.runs.moment import Moment
from tui_rl.runs.player import FLAT_OUT
from tui_rl.runs.session import MOST_LANES
from tui_rl.studies.plot import COMPRESSED, LINEAR
from tui_rl.ui.background import BackgroundTask
from tui_rl.ui.keys import keys
from tui_rl.ui.panes import activity, memory_layers, world_changes
from tui_rl.ui.panes import scene as scenes
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.panes.memory_layers import MemoryLayer, Picture
from tui_rl.ui.parts.cursor import Cursor
from tui_rl.ui.parts.playback import Playback, SessionPart
from tui_rl.ui.views.scene import Scene
from tui_rl.world import solver
from tui_rl.world.model import World
from tui_rl.world.routes import Route, route_from, routes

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


class Layers(SessionPart):
    NAME = "layers"
    KEYS = keys(
        "Layers",
        ("p", "layer('paths')", "Greedy path from each start"),
        ("v", "layer('visits')", "Visit counts"),
        ("V", "next_memory_layer", "Model, bonus, queue, Q₁, Q₂"),
        ("number_sign", "layer('plain')", "Numbers in large cells"),
        ("Z", "switch_scale", "Linear or compressed scale"),
    )

    def __init__(self, playback: Playback, cursor: Cursor) -> None:
        super().__init__(playback)
        self.cursor = cursor
        self.overlays: set[str] = set()
        self.exact = ""  # the layer of exact values, which `ExactLayer` works out
        self.hidden: tuple[str, ...] = ()  # what a lesson's page leaves out of the picture
        self.chart_scale = LINEAR
        self._memory_layer: MemoryLayer | None = None
        self._routes: list[BackgroundTask[Paths]] = [
            self.screen.background_task() for _ in range(MOST_LANES)
        ]
        self._true_values: list[BackgroundTask[Array]] = [
            self.screen.background_task() for _ in range(MOST_LANES)
        ]

    def hints(self) -> list[Hint]:
        return [("p", "paths", "layer('paths')"), *self._memory_hints()]

    @property
    def memory_layer(self) -> MemoryLayer | None:
        """The layer that was chosen, for as long as some agent here has it."""
        chosen = self._memory_layer
        if chosen and any(chosen.is_offered(moment) for moment in self.session.moments):
            return chosen
        return None

    def memory_picture(self, moment: Moment) -> Picture | None:
        layer = self.memory_layer
        return layer.picture(moment) if layer and layer.is_offered(moment) else None

    def _memory_hints(self) -> list[Hint]:
        """The hint names what the key will show next."""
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
        found = self._paths(lane, moment, policy) if has_paths else None
        if found:
            if not shows_memory:
                scenes.add_routes(scene, found.routes, series_role(series))
            if moment.world.is_estimated:
                whose = "estimated"
            else:
                whose = "greedy" if policy is moment.policy else "exact"
            caption = scenes.route_caption(
                self.screen.palette, moment.world, found.routes, width, whose, found.starts
            )
        if not shows_memory:
            scenes.add_trail(scene, moment)
        scenes.add_agent(scene, moment)
        # At full speed the numbers could not be read, and they would slow the frames.
        is_flat_out = self.player.direction and self.player.speed == FLAT_OUT
        scene.numbers = "plain" not in self.overlays and not is_flat_out
        if self.cursor.inspected is not None:
            scene.mark(self.cursor.inspected, cursor=True)
        if self.cursor.state is not None:
            scene.focus = self.cursor.state
        scene.hide(self.hidden)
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
        """Each state's true value in a world with one action, once that has been worked out."""
        if moment.world.action_count > 1 or moment.world.is_estimated:
            return None
        question = (moment.world, moment.agent.gamma, 0.0, moment.world.starts[0])
        return self._true_values[lane].get(question, lambda: solver.solve(*question).values)

    def action_switch_scale(self) -> None:
        self.chart_scale = COMPRESSED if self.chart_scale == LINEAR else LINEAR
        self.screen.say(f"Charts are on a {self.chart_scale} scale. Press Z to switch back.")

    def action_layer(self, name: str) -> None:
        if name == "paths" and self.session.world.action_count == 1:
            raise BadInput("this world has one action, so there is no greedy path to show.")
        self.overlays ^= {name}
        if name == "visits":
            self._memory_layer = None

    def action_next_memory_layer(self) -> None:
        if not memory_layers.offered(*self.session.moments):
            raise BadInput(
                "this key needs an agent with a model or two tables. Press a to pick one."
            )
        self._memory_layer = self._next_memory_layer()
        self.exact = ""
        if self._memory_layer:
            self.overlays.discard("visits")
            self.screen.say(self._memory_layer.about)
