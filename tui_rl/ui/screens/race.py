"""Two to six agents side by side, with the same random numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from textual.geometry import Region

from tui_rl.agents.registry import line_up_in
from tui_rl.arrays import Array
from tui_rl.errors import BadInput
from tui_rl.paint.lines import Line, Panel, centred, first_fit, fitted
from tui_rl.paint.palette import series_for
from tui_rl.runs import race
from tui_rl.runs.clocks import BY_EPISODE, BY_STEP, Place
from tui_rl.runs.jobs import Job
from tui_rl.runs.other_seeds import RUNS, Spread, Trial
from tui_rl.runs.race_result import MOST_EPISODES_TO_REPEAT, Result
from tui_rl.runs.session import Session
from tui_rl.studies.measures import SUM_OF_REWARDS
from tui_rl.ui.background import BackgroundTask
from tui_rl.ui.host import Pane
from tui_rl.ui.keys import keys
from tui_rl.ui.knobs import knob_line
from tui_rl.ui.layout import NARROWEST_LANE, RaceLayout, inside
from tui_rl.ui.panes import activity, board, memory_layers, race_banner, race_chart, timeline
from tui_rl.ui.panes import scene as scenes
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.panes.lanes import Lane, sparklines, target_line
from tui_rl.ui.panes.memory_layers import Picture
from tui_rl.ui.parts.entrants import Entrants
from tui_rl.ui.race_finish import RaceFinish
from tui_rl.ui.screens.base import Setup
from tui_rl.ui.screens.session import SessionScreen
from tui_rl.ui.screens.watch import WatchScreen
from tui_rl.ui.seed_trials import SeedTrials
from tui_rl.ui.stage import Piece, Pointer
from tui_rl.ui.throttled import Throttled
from tui_rl.ui.views.base import View
from tui_rl.ui.views.choose import fit_view
from tui_rl.world import solver
from tui_rl.world.grid import GridWorld
from tui_rl.world.model import World

VIEWS = ("board", "chart", "sums")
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
        *(
            "play",
            "speed(1)",
            "next_memory_layer",
            "auto_pace",
            "enlarge",
            "next_view",
            "next_lane(1)",
            "open_lane",
        ),
        *("typical", "find_difference(False)", "episodes(1)", "step(1)", "step(-1)"),
        *("switch_clock", "add_entrant"),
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
        self.player.speed = 300
        self.overlay.overlays.add("paths")
        self.hold(Entrants(self.playback, self.settings, self._show_updates))
        self.view = "board"
        self.asking_typical = False
        self._quality: BackgroundTask[tuple[Session, list[race.Quality]]] = self.background_task()
        self._optimum: BackgroundTask[float] = self.background_task()
        self._trials = SeedTrials(self.background_task(), self.redraw)
        self._chart: Throttled[Panel] = Throttled()
        self._shows_result = False
        self._finish = RaceFinish(self.background_task, self.redraw)
        self._standings: Throttled[tuple[list[Lane], Place]] = Throttled(STANDINGS_SECONDS)

    @classmethod
    def fresh(cls, setup: Setup) -> "RaceScreen":
        world, agents = setup.world, setup.agents(line_up_in(setup.world))
        return cls(
            Session.of(world, agents, setup.seed, world.defaults.episodes, BY_EPISODE)
        ).with_show()

    @property
    def lanes(self) -> list[Lane]:
        series = series_for([agent.algorithm.series for agent in self.playback.agents])
        entrants = zip(self.session.moments, self.session.names, series, strict=True)
        return [
            Lane(*parts, chosen=index == self.playback.lane) for index, parts in enumerate(entrants)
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
            at = RaceLayout.above_board(
                top,
                self.session.world,
                len(lanes),
                self.playback.lane,
                wants_chart=self.view == "chart",
                may_chart=not result or top.height >= LEAST_ROWS_WITH_CHART,
            )
            yield from self.upper_panes(lanes, at)
        yield Pane("leaderboard", bottom, partial(self._board_pieces, lanes, result))

    def _result(self) -> Result | None:
        """The other views leave it out, so that the user can have the room back."""
        if self.player.direction or self.view != "board":
            self._finish.stop()
            return None
        return self._finish.result(self.session)

    def _result_panel(self, lanes: list[Lane], result: Result, region: Region) -> Panel:
        sentences = self._finish.sentences(result)
        lanes = _at_finish(lanes, result)
        return race_banner.result_panel(self.palette, lanes, sentences, inside(region))

    def _standings_piece(self, lanes: list[Lane], region: Region) -> Piece:
        ranked, world = self._steady(lanes)[0], self.session.world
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

    def upper_panes(self, lanes: list[Lane], at: RaceLayout) -> Iterator[Pane]:
        """The lanes and the chart, as far as the layout has them."""

        def draw_lanes(region: Region) -> Iterator[Piece]:
            if region == row:
                return self.lane_pieces(lanes, at)
            enlarged = RaceLayout.above_board(
                region, self.session.world, len(lanes), self.playback.lane, False, may_chart=False
            )
            if not at.spark_rows:
                enlarged = enlarged._replace(spark_rows=0)
            return self.lane_pieces(lanes, enlarged)

        if at.lanes:
            row = Region.from_union(list(at.lanes.values()))
            yield Pane("lanes", row, draw_lanes)
        if at.chart:
            yield Pane(
                "race chart",
                at.chart,
                lambda region: self.boxed(region, self.chart_panel(lanes, region)),
            )

    def _board_pieces(
        self, lanes: list[Lane], result: Result | None, region: Region
    ) -> Iterator[Piece]:
        panel = self.board_panel(lanes, region.width - 2, result)
        return self.time_travel.over_timeline(region, panel)

    def lane_pieces(self, lanes: list[Lane], at: RaceLayout) -> Iterator[Piece]:
        palette = self.palette
        width, height = next(iter(at.lanes.values())).size
        grids = [scenes.learned(lane.moment) for lane in lanes]
        if "disagree" in self.overlay.overlays:
            scenes.add_disagreement(grids)
        if "visits" in self.overlay.overlays:
            for scene, lane in zip(grids, lanes, strict=True):
                scenes.add_visits(scene, lane.moment)
        span = scenes.span_of(np.array([scene.span for scene in grids]))
        sparks = sparklines(palette, lanes, self.overlay.chart_scale, width, at.spark_rows)
        for index, region in at.lanes.items():
            lane, scene = lanes[index], grids[index]
            moment, scene.span = lane.moment, span
            if picture := self.overlay.memory_picture(moment):
                scene = picture.scene
            elif scene.counts is None:
                scene.exact = self.overlay.true_values(moment, index)
            paths = self.overlay.lay_over(
                scene, moment, index, moment.policy, lane.series, width, bool(picture)
            )
            view = fit_view(moment.world, width, at.grid_rows, scene.focus, numbered=False)
            row = moment.record and moment.record.row
            waits = bool(
                row
                and moment.episode_over
                and self.session.clock.place_of(row) < self.session.place
            )
            title = lane.tag(palette)
            if width >= 38 and lane.name == moment.agent.title_in(moment.world):
                title += knob_line(
                    palette, moment.agent, self.settings.knob if lane.chosen else "", moment
                )
            note = self._lane_note(lane, picture, width, waits)
            if self._shows_result and not picture and not moment.diverged:
                # The length of one last, exploring episode could seem to contradict the result.
                note = [] if at.captions else paths
            lines = [
                centred(
                    palette,
                    first_fit(width, title, lane.tag(palette), lane.tag(palette, width)),
                    width,
                ),
                *(view.draw(palette, scene) + [[]] * height)[: at.grid_rows],
                *([centred(palette, paths, width)] if at.captions else []),
                *sparks[index],
                centred(palette, note, width),
            ]
            on_pointer = partial(self._point_at_lane, index, view)
            yield Piece(region, [fitted(palette, line, width) for line in lines], on_pointer)

    def _lane_note(self, lane: Lane, picture: Picture | None, width: int, waits: bool) -> Line:
        """A lane's last line. It names the layer if the lane does not show its values."""
        palette = self.palette
        if lane.moment.diverged:
            return [palette.warn("diverged")]
        if not picture or not self.overlay.memory_layer:
            return target_line(palette, lane, width, waits)
        title, name = palette.bold(picture.title), palette.bold(self.overlay.memory_layer.name)
        if picture.warning:
            warning = palette.warn(f" {picture.warning}")
            return first_fit(width, [title, warning], [name, warning], [warning])
        return first_fit(width, [title], [name])

    def board_panel(self, lanes: list[Lane], width: int, result: Result | None = None) -> Panel:
        palette, place, state = self.palette, self.session.place, self.cursor.inspected
        has_room = width >= board.BOTH
        detail = None
        if state is not None:
            detail = board.cell_panel(
                palette, lanes, state, width - board.HALF if has_room else width
            )
        elif has_room or self.view == "sums":
            detail = board.sums_panel(palette, lanes, width - board.HALF if has_room else width)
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
        answer = self._quality.answer
        return answer[1] if answer and answer[0] is session else None

    def chart_panel(self, lanes: list[Lane], region: Region) -> Panel:
        palette, world = self.palette, lanes[self.playback.lane].moment.world
        optimum = None
        if lanes[0].moment.returns.measure == SUM_OF_REWARDS and not world.is_estimated:
            optimum = self._optimum.get(
                world, lambda: float(solver.best_sums(world) @ world.start_chances)
            )
        spreads, verdict = self._typical(lanes)
        panel = self._chart.get(
            (
                palette,
                region.size,
                self.session.lanes,
                optimum,
                bool(spreads),
                self.playback.lane,
                self.overlay.chart_scale,
            ),
            tuple(lane.moment.returns.count for lane in lanes),
            bool(self.player.direction),
            partial(
                race_chart.chart_panel,
                palette,
                lanes,
                optimum,
                spreads,
                self.overlay.chart_scale,
                *inside(region),
            ),
        )
        panel = replace(panel, footer=verdict)
        if spreads:
            panel.corner = [palette.dim("band: the middle 80% of seeds in lane ▸")]
        return panel

    def _typical(self, lanes: list[Lane]) -> tuple[list[Spread], Line]:
        session, palette = self.session, self.palette
        episodes = session.finished
        level = all(lane.moment.returns.count == episodes for lane in lanes)
        comparable = (
            level
            and 0 < episodes <= MOST_EPISODES_TO_REPEAT
            and not any(run.forks for run in session.lanes)
        )
        if not self.asking_typical or self.player.active or not comparable:
            self._trials.stop()
            self.asking_typical &= comparable or self.is_busy
            return [], []
        smoothing = race_chart.smoothing(lanes)
        spreads = self._trials.get(
            tuple(
                Trial(session.world, agent, session.seed, episodes, smoothing)
                for agent in self.playback.agents
            )
        )
        if not spreads:
            return [], [palette.key(f"Trying {RUNS} seeds… {self._trials.progress:.0%}")]
        typical = race.how_typical(spreads, lanes[0].moment.returns.measure.better)
        return spreads, race_chart.typical_line(palette, lanes, typical, episodes)

    def _point_at_lane(self, index: int, view: View, pointer: Pointer) -> None:
        if pointer.kind == "press":
            self.playback.lane = index
        self.cursor.point_at_grid(view, pointer._replace(x=pointer.x + 1))

    def on_unmount(self) -> None:
        self._finish.stop()
        self._trials.stop()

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
        if not self.session.is_simulated or any(run.forks for run in self.session.lanes):
            raise BadInput("only built-in agents with no forks can be tried on other seeds.")
        if not self.session.finished:
            raise BadInput("finish an episode first: e finishes one, and > a hundred.")
        self.player.stop()
        self.asking_typical = not self.asking_typical
        if self.asking_typical:  # the ranking compared must be the one on the board
            self.playback.do(self._to_common_episode())
        self.view = "chart" if self.asking_typical else "board"

    def _to_common_episode(self) -> Job[None]:
        session = self.session
        episodes = min(session.finished, MOST_EPISODES_TO_REPEAT)
        if session.clock is not BY_EPISODE:
            yield from session.switch_clock(BY_EPISODE, self.playback.lane)
        yield from session.to_episode(episodes)

    def action_open_lane(self) -> None:
        self.player.stop()
        race, step = self.session, self.session.moments[self.playback.lane].step
        alone = Session([race.lanes[self.playback.lane]], race.seed, race.episodes)
        alone.breakpoints = race.breakpoints
        screen = WatchScreen(alone, place=BY_STEP.origin._replace(step=step))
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
