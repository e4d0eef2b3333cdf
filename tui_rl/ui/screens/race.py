"""Two to six agents side by side, with the same random numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from textual.geometry import Region

from tui_rl.agents.registry import line_up_in
from tui_rl.arrays import Array
from tui_rl.paint.lines import Panel, fitted
from tui_rl.paint.palette import series_for
from tui_rl.runs import race
from tui_rl.runs.clocks import BY_EPISODE, Place
from tui_rl.runs.race_result import Result
from tui_rl.runs.session import Session
from tui_rl.ui.background import BackgroundTask
from tui_rl.ui.host import Pane
from tui_rl.ui.keys import keys
from tui_rl.ui.layout import NARROWEST_LANE, RaceLayout, inside
from tui_rl.ui.panes import activity, board, memory_layers, race_banner, timeline
from tui_rl.ui.panes import scene as scenes
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.panes.lanes import Lane
from tui_rl.ui.parts.entrants import Entrants
from tui_rl.ui.parts.race_curves import RaceCurves
from tui_rl.ui.parts.race_lanes import RaceLanes
from tui_rl.ui.race_finish import RaceFinish
from tui_rl.ui.screens.base import Setup
from tui_rl.ui.screens.session import SessionScreen
from tui_rl.ui.screens.watch import WatchScreen
from tui_rl.ui.stage import Piece
from tui_rl.ui.throttled import Throttled
from tui_rl.world.grid import GridWorld
from tui_rl.world.model import World

VIEWS = ("board", "chart", "sums")
FIRST_SPEED = 300  # steps a second
STANDINGS_SECONDS = 0.5  # during play, figures that changed more often could not be read
LEAST_LANE_ROWS = 6  # the result takes the lanes' place if it would leave them fewer
LEAST_ROWS_WITH_CHART = 17  # under the result, fewer would leave the chart no room for its axis


class RaceScreen(SessionScreen):
    KEYS = keys(
        "Compare",
        ("semicolon", "next_view", "Show the next view"),
        ("T", "typical", "Is this seed typical?"),
        ("enter", "open_lane", "Watch the chosen lane alone"),
        ("ctrl+d", "disagree", "Where the policies disagree"),
    )
    HINT_ORDER = (
        *("play", "speed(1)", "next_memory_layer", "auto_pace", "enlarge", "next_view"),
        *("next_lane(1)", "open_lane", "typical", "find_difference(False)", "episodes(1)"),
        *("step(1)", "step(-1)", "switch_clock", "add_entrant"),
    )
    MAIN_ACTIONS = (
        *("play", "speed(1)", "speed(-1)", "to_end", "next_lane(1)", "open_lane"),
        *("add_entrant", "pick_world"),
    )
    TAB = "Race"
    LEGEND = (
        *scenes.LEGEND,
        *activity.LEGEND,
        *memory_layers.LEGEND,
        *timeline.LEGEND,
        ("★", "The leader"),
        ("≠", "Greedy policies disagree"),
    )

    def __init__(self, session: Session, playing: bool = False, place: Place | None = None) -> None:
        super().__init__(session, playing, place)
        self.player.speed = FIRST_SPEED
        self.overlay.overlays.add("paths")
        self.race_lanes = RaceLanes(self.playback, self.overlay, self.settings)
        self.curves = RaceCurves(self.playback, self.overlay)
        entrants = Entrants(self.playback, self.settings, self._show_updates)
        self.add_parts(entrants, self.race_lanes, self.curves)
        self.view = "board"
        self._quality: BackgroundTask[tuple[Session, list[race.Quality]]] = self.background_task()
        self._shows_result = False
        self._finish = RaceFinish(self.background_task, self.redraw)
        self._standings: Throttled[tuple[list[Lane], Place]] = Throttled(STANDINGS_SECONDS)

    @classmethod
    def fresh(cls, setup: Setup) -> "RaceScreen":
        world, agents = setup.world, setup.agents(line_up_in(setup.world))
        session = Session.of(world, agents, setup.seed, world.defaults.episodes, BY_EPISODE)
        return cls(session).with_show()

    @property
    def lanes(self) -> list[Lane]:
        series = series_for([agent.algorithm.series for agent in self.playback.agents])
        entrants = zip(self.session.moments, self.session.names, series, strict=True)
        return [
            Lane(moment, name, colour, chosen=index == self.playback.lane)
            for index, (moment, name, colour) in enumerate(entrants)
        ]

    def hints(self) -> list[Hint]:
        return [
            (";", "chart" if self.view == "board" else "view", "next_view"),
            ("enter", "open", "open_lane"),
            ("T", "typical?", "typical"),
        ]

    def panes(self, body: Region) -> Iterator[Pane]:
        lanes, result = self.lanes, self._result()
        self._shows_result = result is not None
        top, bottom = body.split_horizontal(-len(lanes) - 3)
        if result:
            rows = len(self._result_panel(lanes, result, top).lines) + 2
            if top.height - rows < LEAST_LANE_ROWS:
                rows = top.height
            banner, top = top.split_horizontal(rows)
            yield Pane(
                "result",
                banner,
                lambda region: self.boxed(region, self._result_panel(lanes, result, region)),
            )
        else:
            banner, top = top.split_horizontal(1)
            yield Pane(
                "standings", banner, partial(self._standings_piece, lanes), can_enlarge=False
            )
        if top.height:
            layout = RaceLayout.above_board(
                top,
                self.session.world,
                len(lanes),
                self.playback.lane,
                wants_chart=self.view == "chart",
                may_chart=not result or top.height >= LEAST_ROWS_WITH_CHART,
            )
            yield from self.upper_panes(lanes, layout)
        yield Pane("leaderboard", bottom, partial(self._board_pieces, lanes, result))

    def _result(self) -> Result | None:
        """Only the board's view has the result, so that the user can have the room back."""
        if self.player.direction or self.view != "board":
            self._finish.stop()
            return None
        return self._finish.result(self.session)

    def _result_panel(self, lanes: list[Lane], result: Result, region: Region) -> Panel:
        sentences = self._finish.sentences(result)
        lanes = _at_finish(lanes, result)
        return race_banner.result_panel(self.palette, lanes, sentences, inside(region))

    def _standings_piece(self, lanes: list[Lane], region: Region) -> Piece:
        ranked, _ = self._steady(lanes)
        world = self.session.world
        has_standings = all(lane.moment.returns.count for lane in ranked)
        if isinstance(world, GridWorld) and not has_standings:
            line = race_banner.lanes_key(self.palette, world, region.width)
        else:
            line = race_banner.standings_line(self.palette, ranked, region.width)
        return Piece(region, [fitted(self.palette, line, region.width)])

    def _steady(self, lanes: list[Lane]) -> tuple[list[Lane], Place]:
        """The lanes and the place that the standings show. During play they lag a little."""
        session = self.session
        return self._standings.get(
            (session.lanes, session.clock, self.playback.lane),
            session.place,
            bool(self.player.direction),
            lambda: (lanes, session.place),
        )

    def upper_panes(self, lanes: list[Lane], layout: RaceLayout) -> Iterator[Pane]:
        """The lanes and the chart, as far as the layout has them."""

        def draw_lanes(region: Region) -> Iterator[Piece]:
            if region == row:
                return self.lane_pieces(lanes, layout)
            enlarged = RaceLayout.above_board(
                region,
                self.session.world,
                len(lanes),
                self.playback.lane,
                wants_chart=False,
                may_chart=False,
            )
            if not layout.spark_rows:
                enlarged = enlarged._replace(spark_rows=0)
            return self.lane_pieces(lanes, enlarged)

        if layout.lanes:
            row = Region.from_union(list(layout.lanes.values()))
            yield Pane("lanes", row, draw_lanes)
        if layout.chart:
            yield Pane(
                "race chart",
                layout.chart,
                lambda region: self.boxed(region, self.curves.panel(lanes, region)),
            )

    def _board_pieces(
        self, lanes: list[Lane], result: Result | None, region: Region
    ) -> Iterator[Piece]:
        panel = self.board_panel(lanes, region.width - 2, result)
        return self.time_travel.over_timeline(region, panel)

    def lane_pieces(self, lanes: list[Lane], layout: RaceLayout) -> Iterator[Piece]:
        return self.race_lanes.pieces(lanes, layout, self._shows_result)

    def board_panel(self, lanes: list[Lane], width: int, result: Result | None = None) -> Panel:
        palette, place, state = self.palette, self.session.place, self.cursor.inspected
        has_room = width >= board.BOTH
        detail_width = width - board.HALF if has_room else width
        detail = None
        if state is not None:
            detail = board.cell_panel(palette, lanes, state, detail_width)
        elif has_room or self.view == "sums":
            detail = board.sums_panel(palette, lanes, detail_width)
        if detail and not has_room:
            return replace(detail, corner=[palette.dim(_clock_text(place))])
        gamma = race.common_gamma(self.session.world, self.playback.agents)
        routes: Sequence[race.Quality] | None
        if result:  # on the step clock some lanes are further on, and must not contradict it
            ranked, routes = _at_finish(lanes, result), result.routes
            clock = f"episode {result.finish.episodes:,}"
        else:
            ranked, place = self._steady(lanes)
            # The routes do not lag, since they must agree with the paths that the lanes draw.
            routes, clock = self._qualities(lanes), _clock_text(place)
        panel = board.leaderboard_panel(palette, ranked, routes, gamma, clock, width, detail)
        if len(lanes) > (width + 2) // NARROWEST_LANE:
            panel.corner = [palette.dim("} shows the next lane")]
        return panel

    def _qualities(self, lanes: list[Lane]) -> list[race.Quality] | None:
        session = self.session
        if session.place == session.clock.origin:
            return None
        policies = np.array([lane.moment.policy for lane in lanes])
        gamma = race.common_gamma(session.world, self.playback.agents)
        stages = tuple(lane.moment.world for lane in lanes)
        self._quality.get(
            (session, gamma, stages, policies.tobytes()),
            lambda: (session, _qualities_in(stages, policies, gamma)),
        )
        if not self._quality.answer:
            return None
        judged_session, qualities = self._quality.answer
        return qualities if judged_session is session else None

    def on_unmount(self) -> None:
        self._finish.stop()
        self.curves.stop()

    def _show_updates(self) -> None:
        self.view = "sums"
        self.cursor.state = None

    def action_disagree(self) -> None:
        self.overlay.action_layer("disagree")
        if "disagree" in self.overlay.overlays:
            if self._shows_result:  # on a small screen it covers the cells that were asked for
                self.view = "sums"
            self.say(
                "Lit cells have no action that is greedy in every lane. ctrl+d turns this off."
            )

    def action_next_view(self) -> None:
        self.view = VIEWS[(VIEWS.index(self.view) + 1) % len(VIEWS)]

    def action_typical(self) -> None:
        self.curves.toggle_typical()
        self.view = "chart" if self.curves.asking_typical else "board"

    def action_open_lane(self) -> None:
        self.player.stop()
        session = self.session
        alone = Session([session.lanes[self.playback.lane]], session.seed, session.episodes)
        alone.breakpoints = session.breakpoints
        screen = WatchScreen(alone, place=Place(0, self.playback.moment.step))
        screen.overlay.overlays = set(self.overlay.overlays)
        self.main.visit(screen)


def _clock_text(place: Place) -> str:
    return f"episode {place.episode:,}" if place.episode else f"step {place.step:,}"


def _at_finish(lanes: list[Lane], result: Result) -> list[Lane]:
    pairs = zip(lanes, result.finish.moments, strict=True)
    return [lane._replace(moment=moment) for lane, moment in pairs]


def _qualities_in(stages: tuple[World, ...], policies: Array, gamma: float) -> list[race.Quality]:
    """Each lane's policy is judged in the stage of the world that the lane has come to."""
    found = {stage: race.qualities(stage, policies, gamma) for stage in set(stages)}
    return [found[stage][lane] for lane, stage in enumerate(stages)]
