"""One agent learning, with every pane live."""

from collections.abc import Iterator
from functools import partial

from textual.geometry import Region

from tui_rl.agents.registry import DEFAULT
from tui_rl.paint.lines import Line, Panel, clipped, width_of
from tui_rl.runs.clocks import Place
from tui_rl.runs.moment import Moment, Returns
from tui_rl.runs.session import Session
from tui_rl.td.settings import SETTINGS
from tui_rl.ui.host import Pane
from tui_rl.ui.keys import keys
from tui_rl.ui.knobs import knob_line
from tui_rl.ui.layout import WatchLayout, inside
from tui_rl.ui.panes import (
    activity,
    exact_values,
    memory_layers,
    pseudocode,
    timeline,
    world_changes,
)
from tui_rl.ui.panes import scene as scenes
from tui_rl.ui.panes.rewards import episode_at, return_charts, with_figures
from tui_rl.ui.panes.update import update_panel
from tui_rl.ui.panes.values import cell_values, step_values
from tui_rl.ui.parts.driving import Driving
from tui_rl.ui.parts.exact import ExactLayer
from tui_rl.ui.parts.inside_step import InsideStep
from tui_rl.ui.parts.value_history import ValueHistory
from tui_rl.ui.screens.base import Setup
from tui_rl.ui.screens.session import SessionScreen
from tui_rl.ui.stage import Piece, Pointer
from tui_rl.ui.throttled import Throttled
from tui_rl.ui.views.choose import fit_view
from tui_rl.ui.views.grid_key import ramp_key

LEAST_WIDTH_WITH_CORNER = 56
LEAST_NAME_WIDTH = 14


class WatchScreen(SessionScreen):
    KEYS = keys("Layers", ("m", "layer('moves')", "All moves from a cell"))
    HINT_ORDER = (
        *("play", "step(1)", "step(-1)", "next_memory_layer", "speed(1)", "auto_pace", "enlarge"),
        *("episodes(1)", "pick_agent", "layer('paths')", "list_breakpoints", "why", "inside"),
        *("next_exact_layer", "pick_world", "type_settings", "drive"),
    )
    MAIN_ACTIONS = (
        *("play", "step(1)", "step(-1)", "speed(1)", "speed(-1)", "to_end"),
        *("pick_agent", "pick_world"),
    )
    TAB = "Watch"
    LEGEND = scenes.LEGEND + activity.LEGEND + memory_layers.LEGEND + timeline.LEGEND

    def __init__(self, session: Session, playing: bool = False, place: Place | None = None) -> None:
        super().__init__(session, playing, place)
        self.exact = ExactLayer(self.playback, self.overlay)
        self.inside_step = InsideStep(self.playback)
        self.history = ValueHistory(self.playback, self.cursor)
        self.add_parts(
            Driving(self.playback, self.settings), self.history, self.exact, self.inside_step
        )
        self._charts: Throttled[Panel] = Throttled()

    @classmethod
    def fresh(cls, setup: Setup) -> "WatchScreen":
        episodes = setup.world.defaults.episodes
        session = Session.of(setup.world, setup.agents([DEFAULT]), setup.seed, episodes)
        return cls(session).with_show()

    @property
    def moment(self) -> Moment:
        return self.session.moments[0]

    @property
    def phase(self) -> str:
        return self.inside_step.phase

    @property
    def shown_moment(self) -> Moment:
        if self.phase == pseudocode.phases_of(self.moment.agent)[-1]:
            return self.moment
        return pseudocode.part_way(self.moment, self.phase)

    @property
    def values_moment(self) -> Moment:
        """A step's values are those before its update, but only that says which table it is for."""
        shown = self.shown_moment
        return self.moment if shown.record else shown

    def panes(self, body: Region) -> Iterator[Pane]:
        layout = WatchLayout.of(body, self.moment.world)
        yield self.world_pane(layout.grid)
        if not self.history.is_open or not layout.history.overlaps(layout.values):
            yield Pane(
                "values", layout.values, partial(self.values_piece, has_cell_pane=bool(layout.cell))
            )
            if layout.cell:
                yield Pane(
                    "cell", layout.cell, lambda region: self.boxed(region, self.cell_panel(region))
                )
        if self.history.is_open:
            history = partial(self.history.history_piece, series=self.series)
            yield Pane("history", layout.history, history)
        else:
            yield Pane("chart", layout.rewards, self.rewards_piece)
        yield Pane("update", layout.update, self._update_pieces)

    def world_pane(self, region: Region) -> Pane:
        name = "world" if self.session.world.view == "grid" else "states"
        return Pane(name, region, self.grid_piece)

    def _update_pieces(self, region: Region) -> Iterator[Piece]:
        return self.time_travel.over_timeline(region, self.update_panel(region))

    @property
    def series(self) -> int:
        return self.moment.agent.algorithm.series

    def grid_piece(self, region: Region) -> Piece:
        palette, moment = self.palette, self.shown_moment
        width, height = inside(region)
        room = width - 2
        policy = moment.policy
        tags = []
        picture = None if self.overlay.exact else self.overlay.memory_picture(moment)
        scene = picture.scene if picture else scenes.learned(moment)
        title = self._agent_title(moment, room)
        if picture:
            title = [palette.bold(picture.title)]
            scene.quantity = picture.quantity
            if picture.warning:
                tags.append((picture.warning, "warn"))
        elif solution := self.exact.solution():
            scene = exact_values.exact_layer_scene(self.overlay.exact, moment, solution)
            title = exact_values.exact_layer_title(
                palette, self.overlay.exact, self.exact.question(), room
            )
            if self.overlay.exact != "error":
                policy = solution.policy
        elif self.overlay.exact:
            problem = self.exact.problem
            title = [palette.warn("No finite values") if problem else palette.dim("Solving…")]
        elif "visits" in self.overlay.overlays:
            scenes.add_visits(scene, moment)
        if scene.errors is None and scene.counts is None and scene.ramp == "high":
            scene.exact = self.overlay.true_values(moment)
        paths = self.overlay.lay_over(scene, moment, 0, policy, self.series, room, bool(picture))
        if "moves" in self.overlay.overlays:
            inspected = self.cursor.inspected
            scenes.add_moves(scene, moment.position if inspected is None else inspected)
        view = fit_view(moment.world, width, height, scene.focus)
        tags += world_changes.change_tags(self.session.world, moment.step)
        key = [] if view.has_scale else ramp_key(palette, scene, scene.quantity)
        panel = Panel(view.draw(palette, scene), title, [], paths, key)
        tag = scenes.event_tag(palette, moment, room, tags)
        if width >= LEAST_WIDTH_WITH_CORNER and width_of(title) + width_of(tag) + 4 <= room:
            panel.corner = tag
        elif paths and not moment.diverged:
            panel.footnote = tag
        elif not picture or tags or moment.diverged:  # otherwise a layer's key matters more
            panel.footer = tag
        return self.boxed(region, panel, partial(self.cursor.point_at_grid, view))

    def _agent_title(self, moment: Moment, width: int) -> Line:
        name = [self.palette.series(self.series, "bold")(self.session.names[0])]
        knobs = knob_line(self.palette, moment.agent, self.settings.knob, moment)
        for spare in _least_telling(moment):
            if width_of(name) + width_of(knobs) > width and spare != self.settings.knob:
                knobs = _without(knobs, SETTINGS[spare].symbol)
        name_width = max(LEAST_NAME_WIDTH, width - width_of(knobs))
        return clipped(clipped(name, name_width) + knobs, width)

    def values_piece(self, region: Region, has_cell_pane: bool = False) -> Piece:
        if not has_cell_pane and (self.cursor.inspected is not None or self.overlay.exact):
            return self.boxed(region, self.cell_panel(region))
        return self.boxed(region, step_values(self.palette, self.values_moment, *inside(region)))

    def cell_panel(self, region: Region) -> Panel:
        moment, solution = self.shown_moment, self.exact.solution()
        if self.cursor.inspected is not None:
            state = self.cursor.inspected
        elif moment.record and moment.record.row.terminated:  # there are no values at the goal
            state = moment.record.row.state
        else:
            state = moment.position
        width, height = inside(region)
        exact = solution.q if solution else None
        return cell_values(self.palette, moment, state, width, exact, height)

    def rewards_piece(self, region: Region) -> Piece:
        palette, returns, size = self.palette, self.moment.returns, inside(region)
        charts = self._charts.get(
            (palette, size, self.session.lanes, returns.count > 0, self.overlay.chart_scale),
            returns.count,
            bool(self.player.direction),
            partial(
                return_charts, palette, self.moment, self.series, self.overlay.chart_scale, *size
            ),
        )
        panel = with_figures(palette, charts, self.moment, *size)
        return self.boxed(region, panel, partial(self._point_at_rewards, returns, charts, region))

    def update_panel(self, region: Region) -> Panel:
        if self.inside_step.slow and self.moment.record:
            return pseudocode.pseudocode_panel(
                self.palette, self.moment, self.phase, *inside(region)
            )
        return update_panel(self.palette, self.moment, *inside(region))

    def _point_at_rewards(
        self, returns: Returns, charts: Panel, region: Region, pointer: Pointer
    ) -> None:
        episode = episode_at(returns, charts, inside(region), pointer.x - 1, pointer.y - 1)
        if episode and pointer.kind in ("press", "drag"):
            self.playback.scrub(self.session.to_episode(episode))


def _least_telling(moment: Moment) -> list[str]:
    """The settings that a narrow title can lose: those in the agent's name, and then defaults."""
    algorithm, defaults = moment.agent.algorithm, moment.world.defaults
    names = [name for name in algorithm.settings if f"{{{name}}}" in algorithm.title]
    if moment.agent.gamma == defaults.gamma:
        names.append("gamma")
    if moment.epsilon == moment.agent.epsilon == defaults.epsilon:
        names.append("epsilon")
    return names


def _without(knobs: Line, symbol: str) -> Line:
    """A line of knobs is a space and then a setting, for each setting."""
    kept: Line = []
    for space, setting in zip(knobs[::2], knobs[1::2], strict=True):
        if not setting.text.startswith(f"{symbol} "):
            kept += [space, setting]
    return kept
