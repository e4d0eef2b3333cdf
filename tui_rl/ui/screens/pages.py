"""Lesson pages: the watch screen, the race or the study, with narration as one more part."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from textual.geometry import Region

from tui_rl.lessons.figures import arrive, experiment_for, session_for
from tui_rl.lessons.lesson_session import LessonSession
from tui_rl.lessons.text import plain
from tui_rl.paint.lines import Line, Panel, centred, clipped, first_fit, fitted
from tui_rl.runs.moment import Moment
from tui_rl.runs.race_result import Result
from tui_rl.td.algorithm import PLAN, UPDATE
from tui_rl.ui.host import Pane
from tui_rl.ui.knobs import knob_line
from tui_rl.ui.layout import VALUES_HEIGHT, RaceLayout, inside, values_height
from tui_rl.ui.panes import scene as scenes
from tui_rl.ui.panes.hand_drive import add_drive, drive_panel
from tui_rl.ui.panes.lanes import Lane
from tui_rl.ui.panes.pseudocode import phases_of
from tui_rl.ui.panes.update import update_panel
from tui_rl.ui.panes.values import cell_values, step_values
from tui_rl.ui.parts.cursor import Cursor
from tui_rl.ui.parts.hand_driving import HandDriving
from tui_rl.ui.parts.narration import Narration
from tui_rl.ui.parts.page_scroll import PageScroll
from tui_rl.ui.parts.pane_guide import GUIDE, GUIDE_WITHOUT_SYMBOLS
from tui_rl.ui.screens.base import BaseScreen
from tui_rl.ui.screens.page_names import UNNAMED_SERIES, names_to_show, relabelled, unless_settings
from tui_rl.ui.screens.race import RaceScreen
from tui_rl.ui.screens.session import SessionScreen
from tui_rl.ui.screens.study import StudyScreen
from tui_rl.ui.screens.watch import WatchScreen
from tui_rl.ui.stage import Piece, Pointer
from tui_rl.ui.views.choose import fit_view
from tui_rl.world.grid import GridWorld

USUAL_ROWS = 14  # that a scene's panes need
SMALL_MAP_ROWS = 11
UPDATE_ROWS = 8
DRIVE_ROWS = 9
SIDE_WIDTH, DRIVE_WIDTH, LEAST_GRID_WIDTH = 44, 34, 38
EXACT_LAYERS = {"optimal": "optimal", "best": "best ε-greedy"}  # by their names in a lesson file


class LessonPage(BaseScreen):
    """What the three kinds of page share."""

    TAB = "Learn"
    narration: Narration
    lesson_session: LessonSession

    def narrate(self, lesson_session: LessonSession, cursor: Cursor | None) -> None:
        self.lesson_session = lesson_session
        self.narration = Narration(self, lesson_session, cursor)
        self.parts.insert(0, self.narration)
        self.pane_view.guide = lambda: GUIDE_WITHOUT_SYMBOLS if "symbols" in self.hidden else GUIDE
        own_actions = ("turn_page(1)", "turn_page(-1)", "explore", "glossary")
        self.MAIN_ACTIONS = (*own_actions, *self.MAIN_ACTIONS[:4])

    @property
    def hidden(self) -> tuple[str, ...]:
        return self.narration.hidden

    @property
    def least_rows(self) -> int:
        return USUAL_ROWS

    def scene_panes(self, region: Region) -> Iterator[Pane]:
        raise NotImplementedError

    def show_everything(self) -> None:
        raise NotImplementedError

    def open_current_page(self, scroll: PageScroll) -> None:
        page = page_for(self.lesson_session)
        page.narration.scroll = scroll
        self.app.switch_screen(page)

    def banner(self, width: int) -> Line:
        """While the learner explores, the open question stays in view."""
        staged = self.lesson_session.staged
        if self.narration.exploring and self.lesson_session.is_open and staged:
            return fitted(self.palette, [self.palette.key(f" {plain(staged.ask)}")], width)
        return super().banner(width)


class RunPage(LessonPage, SessionScreen):
    """A page that shows one run, or a race."""

    def set_scene(self) -> None:
        scene = self.lesson_session.scene
        self.overlay.overlays = set(scene.layers)
        self.overlay.hidden = scene.hide
        self.player.do(arrive(self.session, scene))

    def show_everything(self) -> None:
        self.overlay.hidden = ()

    def status(self, width: int) -> Line:
        is_plain = "symbols" in self.hidden and not self.player.active
        if is_plain or self.narration.is_driving:
            return clipped([self.palette.text(self.session.world.name)], width)
        return super().status(width)


class WatchPage(RunPage, WatchScreen):
    def __init__(self, lesson_session: LessonSession) -> None:
        super().__init__(session_for(lesson_session.scene))
        self.narrate(lesson_session, self.cursor)
        self.parts.insert(1, HandDriving(self, lesson_session, self.narration.episode_driven))
        exact = [name for name in lesson_session.scene.layers if name in EXACT_LAYERS]
        if exact:
            self.overlay.exact = EXACT_LAYERS[exact[0]]
        self.exact.start = self.session.world.starts[-1]
        self.settings.knob = ""
        self.set_scene()

    @property
    def phase(self) -> str:
        """While a question is open, the grid must not show the update yet."""
        if self.lesson_session.holds_back and not self.narration.exploring:
            phases = phases_of(self.moment.agent)
            return [phase for phase in phases if phase not in (UPDATE, PLAN)][-1]
        return super().phase

    @property
    def series(self) -> int:
        return UNNAMED_SERIES[0] if "algorithm" in self.hidden else super().series

    @property
    def least_rows(self) -> int:
        scene = self.lesson_session.scene
        if "update" in scene.show and not scene.drive:
            return UPDATE_ROWS + (VALUES_HEIGHT if len(scene.show) > 1 else 2)
        if isinstance(scene.world, GridWorld):
            # A map of a few rows needs three lines for each, and five for its frame and labels.
            return min(USUAL_ROWS, max(SMALL_MAP_ROWS, 3 * scene.world.height + 5))
        return USUAL_ROWS

    def scene_panes(self, region: Region) -> Iterator[Pane]:
        if self.narration.is_driving:
            grid, side = region.split_vertical(-max(DRIVE_WIDTH, region.width // 4))
            yield Pane("world", grid, self._driven_grid_piece)
            yield Pane("drive", side, self._drive_piece)
            return
        show = self.lesson_session.scene.show
        side_names = [name for name in ("values", "rewards") if name in show]
        if "update" in show:
            rows = UPDATE_ROWS if region.height < 24 else UPDATE_ROWS + 2
            region, update = region.split_horizontal(-rows if len(show) > 1 else 0)
            yield Pane("update", update, lambda area: self.boxed(area, self.update_panel(area)))
        if "grid" in show:
            grid_width = max(LEAST_GRID_WIDTH, region.width - SIDE_WIDTH)
            grid, region = region.split_vertical(grid_width if side_names else region.width)
            yield self.world_pane(grid)
        if len(side_names) == 2 and region.height >= 2 * VALUES_HEIGHT:
            values_rows = values_height(self.session.world, region.height - VALUES_HEIGHT)
            region, rewards = region.split_horizontal(values_rows)
            yield Pane("chart", rewards, self.rewards_piece)
        if "values" in side_names:
            yield Pane("values", region, self.values_piece)
        elif side_names:
            yield Pane("chart", region, self.rewards_piece)

    def _driven_grid_piece(self, region: Region) -> Piece:
        drive = self.lesson_session.hand_drive
        scene = replace(scenes.learned(self.moment), world=drive.world)
        scene.hide(self.hidden)
        add_drive(scene, drive)
        view = fit_view(drive.world, *inside(region), scene.focus)
        title = [self.palette.bold("You are the agent")]
        return self.boxed(region, Panel(view.draw(self.palette, scene), title))

    def _drive_piece(self, region: Region) -> Piece:
        drive = self.lesson_session.hand_drive
        panel = drive_panel(self.palette, drive, region.width - 2)
        return self.boxed(region, _lowered(panel, region, usual_rows=DRIVE_ROWS))

    def _agent_title(self, moment: Moment, width: int) -> Line:
        if "algorithm" not in self.hidden and "symbols" not in self.hidden:
            return super()._agent_title(moment, width)
        name = "The agent" if "algorithm" in self.hidden else self.session.names[0]
        title = [self.palette.series(self.series, "bold")(name)]
        if "symbols" not in self.hidden:
            title += knob_line(self.palette, moment.agent, "", moment)
        return clipped(title, width)

    def values_piece(self, region: Region, has_cell_pane: bool = False) -> Piece:
        if self.narration.exploring or self.overlay.exact:
            return super().values_piece(region, has_cell_pane)
        moment, state, (width, height) = self.shown_moment, self.cursor.inspected, inside(region)
        if state is None:
            panel = step_values(self.palette, self.values_moment, width, height, self.hidden)
        else:
            panel = cell_values(self.palette, moment, state, width, None, height, self.hidden)
        return self.boxed(region, _lowered(panel, region, usual_rows=len(panel.lines)))

    def update_panel(self, region: Region) -> Panel:
        if not self.hidden:
            return super().update_panel(region)
        return update_panel(self.palette, self.moment, *inside(region), self.hidden)


class RacePage(RunPage, RaceScreen):
    def __init__(self, lesson_session: LessonSession) -> None:
        super().__init__(session_for(lesson_session.scene))
        self.narrate(lesson_session, self.cursor)
        self.set_scene()

    @property
    def least_rows(self) -> int:
        return USUAL_ROWS + 1 if "lanes" in self.lesson_session.scene.show else USUAL_ROWS

    @property
    def lanes(self) -> list[Lane]:
        lanes = super().lanes
        titles = [lane.moment.agent.title_in(lane.moment.world) for lane in lanes]
        names = names_to_show([lane.name for lane in lanes], titles, self.hidden)
        lanes = [lane._replace(name=name) for lane, name in zip(lanes, names, strict=True)]
        if "algorithm" in self.hidden:
            return [lane._replace(series=UNNAMED_SERIES[index]) for index, lane in enumerate(lanes)]
        return lanes

    def scene_panes(self, region: Region) -> Iterator[Pane]:
        show, lanes = self.lesson_session.scene.show, self.lanes
        if "board" in show:
            region, board = region.split_horizontal(-len(lanes) - 3 if len(show) > 1 else 0)
            yield Pane(
                "leaderboard",
                board,
                lambda area: self.boxed(area, self.board_panel(lanes, area.width - 2)),
            )
        if "lanes" in show or "chart" in show:
            layout = RaceLayout.above_board(
                region,
                self.session.world,
                len(lanes),
                self.playback.lane,
                wants_chart="lanes" not in show,
                may_chart="chart" in show,
            )
            if self.lesson_session.holds_back:  # the returns would give the answer away
                layout = layout._replace(spark_rows=0)
            yield from self.upper_panes(lanes, layout)

    def lane_pieces(self, lanes: list[Lane], layout: RaceLayout) -> Iterator[Piece]:
        palette = self.palette
        for index, piece in zip(layout.lanes, super().lane_pieces(lanes, layout), strict=True):
            if "symbols" in self.hidden:  # a wide lane's first line also gives its settings
                lane, width = lanes[index], piece.region.width
                name = first_fit(width, lane.tag(palette), lane.tag(palette, width))
                piece.lines[0] = fitted(palette, centred(palette, name, width), width)
            yield piece

    def board_panel(self, lanes: list[Lane], width: int, result: Result | None = None) -> Panel:
        panel = super().board_panel(lanes, width, result)
        if "symbols" in self.hidden:
            panel.title = [part for part in panel.title if "γ" not in part.text]
        return panel


class StudyPage(LessonPage, StudyScreen):
    def __init__(self, lesson_session: LessonSession) -> None:
        scene = lesson_session.scene
        self._experiment = experiment_for(scene)
        super().__init__(relabelled(self._experiment, scene.hide))
        self.narrate(lesson_session, cursor=None)
        self.figure.zoomed = "sweep" in scene.show

    def show_everything(self) -> None:
        self.figure.show(self._experiment)

    def scene_panes(self, region: Region) -> Iterator[Pane]:
        with_table = "table" in self.lesson_session.scene.show
        return self.figure.panes(region, with_caption=False, with_table=with_table)

    def boxed(
        self, region: Region, panel: Panel, on_pointer: Callable[[Pointer], object] | None = None
    ) -> Piece:
        """A study gives its settings in the frames of its charts, where they can be hidden."""
        if "symbols" in self.hidden and panel.frame is None:  # the words have their own frame
            panel = replace(
                panel, title=unless_settings(panel.title), footer=unless_settings(panel.footer)
            )
        return super().boxed(region, panel, on_pointer)


def page_for(lesson_session: LessonSession) -> LessonPage:
    if lesson_session.scene.screen == "watch":
        return WatchPage(lesson_session)
    if lesson_session.scene.screen == "race":
        return RacePage(lesson_session)
    return StudyPage(lesson_session)


def _lowered(panel: Panel, region: Region, usual_rows: int) -> Panel:
    """In a tall pane, the lines go in the middle, level with the grid beside them."""
    spare = region.height - 2 - usual_rows
    blank: list[Line] = [[]] * max(0, spare // 2)
    return replace(panel, lines=blank + panel.lines)
