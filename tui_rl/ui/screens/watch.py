"""One agent learning, with every pane live."""

from collections.abc import Iterator
from functools import partial

from textual.geometry import Region

from tui_rl.paint.lines import Panel
from tui_rl.paint.palette import RULE_SERIES, series_role
from tui_rl.runs.moment import Moment
from tui_rl.runs.session import Session
from tui_rl.ui.keys import keys
from tui_rl.ui.knobs import knob_line
from tui_rl.ui.layout import WatchLayout, inside
from tui_rl.ui.panes import scene as scenes
from tui_rl.ui.panes.grid import Viewport, draw_grid
from tui_rl.ui.panes.rewards import rewards_panel
from tui_rl.ui.panes.update import update_panel
from tui_rl.ui.panes.values import cell_values, step_values
from tui_rl.ui.screens.base import Hint
from tui_rl.ui.screens.setting_up import SettingUpScreen
from tui_rl.ui.stage import Piece
from tui_rl.world.routes import routes


class WatchScreen(SettingUpScreen):
    BINDINGS = keys(
        "Layers",
        ("p", "layer('paths')", "Greedy path from each start"),
        ("v", "layer('visits')", "Visit counts"),
        ("m", "layer('moves')", "All moves from a cell"),
        ("number_sign", "layer('plain')", "Numbers in large cells"),
    )
    TAB = "Watch"
    LEGEND = scenes.LEGEND

    def __init__(self, session: Session, playing: bool = False) -> None:
        super().__init__(session, playing)
        self.overlays: set[str] = set()

    @property
    def moment(self) -> Moment:
        return self.session.moments[0]

    def hints(self) -> list[Hint]:
        return [
            ("space", "pause" if self.player.direction else "play", "play"),
            (".", "step", "step(1)"),
            ("e", "episode", "episodes(1)"),
            ("+/-", "speed", "speed(1)"),
            ("a", "agent", "pick_agent"),
            ("p", "paths", "layer('paths')"),
            ("w", "world", "pick_world"),
            ("s", "settings", "type_settings"),
            (">", "100 episodes", "episodes(100)"),
            ("r", "restart", "restart"),
        ]

    def pieces(self, body: Region) -> Iterator[Piece]:
        ink, moment = self.ink, self.moment
        at = WatchLayout.of(body, moment.world)
        yield self.grid_piece(at.grid)
        width = at.values.width - 2
        cell = moment.position if self.inspected is None else self.inspected
        if at.cell or self.inspected is None:
            yield self.boxed(at.values, step_values(ink, moment, width))
        if at.cell or self.inspected is not None:
            yield self.boxed(at.cell or at.values, cell_values(ink, moment, cell, width))
        series = RULE_SERIES[moment.agent.rule]
        yield self.boxed(at.rewards, rewards_panel(ink, moment, series, *inside(at.rewards)))
        yield self.boxed(at.update, update_panel(ink, moment, *inside(at.update)))

    def grid_piece(self, region: Region) -> Piece:
        ink, moment, (width, height) = self.ink, self.moment, inside(region)
        agent, scene = moment.agent, scenes.learned(moment)
        scene.numbers = "plain" not in self.overlays
        if "visits" in self.overlays:
            scenes.add_visits(scene, moment)
        key = scenes.ramp_key(ink, scene, "visits" if "visits" in self.overlays else "max Q")
        footer = key
        if "paths" in self.overlays:
            found = routes(moment.world, moment.policy)
            scenes.add_routes(scene, found, series_role(RULE_SERIES[agent.rule]))
            footer = scenes.route_caption(ink, moment.world, found, width - 2)
        scenes.add_agent(scene, moment)
        if "moves" in self.overlays:
            scenes.add_moves(scene, moment.position if self.inspected is None else self.inspected)
        if self.inspected is not None:
            scene.mark(self.inspected, cursor=True)
        view = Viewport.fit(
            moment.world, width, height, scene.focus if self.cursor is None else self.cursor
        )
        title = [
            ink.rule(agent.rule, "bold")(agent.title),
            *knob_line(ink, agent.settings, self.knob),
        ]
        tag = scenes.event_tag(ink, moment)
        panel = Panel(draw_grid(ink, scene, view), title, tag, footer, key * (footer is not key))
        if width < 56:
            panel.corner = []
            panel.footer, panel.footnote = (tag or footer, []) if footer is key else (footer, tag)
        return self.boxed(region, panel, partial(self.point_at_grid, view))

    def action_layer(self, name: str) -> None:
        self.overlays ^= {name}
