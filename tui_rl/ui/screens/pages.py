"""Lesson pages over the watch screen, the race and the study."""

from collections.abc import Iterator

from textual.geometry import Region

from tui_rl.lessons.figures import arrive, experiment_for, session_for
from tui_rl.lessons.lesson_session import LessonSession
from tui_rl.paint.lines import Panel
from tui_rl.td.algorithm import PLAN, UPDATE
from tui_rl.ui.layout import VALUES_HEIGHT, RaceLayout, values_height
from tui_rl.ui.panes.pseudocode import phases_of
from tui_rl.ui.panes.scene import LEGEND
from tui_rl.ui.screens.narrated import Narrated
from tui_rl.ui.screens.playing import PlayingScreen
from tui_rl.ui.screens.race import RaceScreen
from tui_rl.ui.screens.study import StudyScreen
from tui_rl.ui.screens.watch import WatchScreen
from tui_rl.ui.stage import Piece, Pointer
from tui_rl.ui.views.base import View


class PageScreen(Narrated):
    def reopen(self) -> None:
        self.app.switch_screen(page_for(self.lesson_session))


class PlayingPage(PageScreen, PlayingScreen):
    def __init__(self, lesson_session: LessonSession) -> None:
        scene = lesson_session.scene
        super().__init__(session_for(scene))
        self.narrate(lesson_session)
        self.overlays = set(scene.layers)
        self.player.do(arrive(self.session, scene))

    def point_at_grid(self, view: View, pointer: Pointer) -> None:
        super().point_at_grid(view, pointer)
        if pointer.kind == "press" and self.kind == "cell" and self.cursor is not None:
            self.answer(self.cursor)

    def action_close(self) -> None:
        if self.exploring and (self.player.busy_with or self.cursor is not None):
            self.action_escape()
        else:
            super().action_close()


class WatchPage(PlayingPage, WatchScreen):
    def __init__(self, lesson_session: LessonSession) -> None:
        super().__init__(lesson_session)
        exact = {"optimal": "optimal", "best": "best ε-greedy"}
        self.exact_layer = next(
            (exact[name] for name in lesson_session.scene.layers if name in exact), ""
        )
        self.exact_start = self.session.world.starts[-1]
        self.knob = ""

    @property
    def phase(self) -> str:
        """While a question is open, the grid must not show the update yet."""
        if self.lesson_session.is_open and not self.exploring:
            phases = phases_of(self.moment.agent)
            return [phase for phase in phases if phase not in (UPDATE, PLAN)][-1]
        return super().phase

    def scene_pieces(self, region: Region) -> Iterator[Piece]:
        show = self.lesson_session.scene.show
        side = [name for name in ("values", "rewards") if name in show]
        if "update" in show:
            rows = 8 if region.height < 24 else 10
            region, update = region.split_horizontal(-rows if len(show) > 1 else 0)
            yield self.boxed(update, self.update_panel(update))
        if "grid" in show:
            grid, region = region.split_vertical(
                max(38, region.width - 44) if side else region.width
            )
            yield self.grid_piece(grid)
        values_rows = values_height(self.session.world, region.height - VALUES_HEIGHT)
        if len(side) == 2 and region.height >= 2 * VALUES_HEIGHT:
            region, rewards = region.split_horizontal(values_rows)
            yield self.rewards_piece(rewards)
        elif side == ["values"] and region.height >= 2 * VALUES_HEIGHT:
            region, key = region.split_horizontal(values_rows)
            lines = [
                [self.palette.bold(f"{sign:>6}  "), self.palette.dim(meaning)]
                for sign, meaning in LEGEND[:6]
            ]
            yield self.boxed(key, Panel(lines, [self.palette.bold("On the grid")]))
        if side:
            yield self.values_piece(region) if side[0] == "values" else self.rewards_piece(region)


class RacePage(PlayingPage, RaceScreen):
    def scene_pieces(self, region: Region) -> Iterator[Piece]:
        show, lanes = self.lesson_session.scene.show, self.lanes
        if "board" in show:
            region, board = region.split_horizontal(-len(lanes) - 3 if len(show) > 1 else 0)
            yield self.boxed(board, self.board_panel(lanes, board.width - 2))
        if "lanes" in show or "chart" in show:
            at = RaceLayout.above_board(
                region,
                self.session.world,
                len(lanes),
                self.lane,
                "lanes" not in show,
                "chart" in show,
            )
            if self.lesson_session.is_open:  # the returns would give the answer away
                at = at._replace(spark_rows=0)
            yield from self.lane_pieces(lanes, at)
            if at.chart:
                yield self.boxed(at.chart, self.chart_panel(lanes, at.chart))


class StudyPage(PageScreen, StudyScreen):
    def __init__(self, lesson_session: LessonSession) -> None:
        super().__init__(experiment_for(lesson_session.scene))
        self.narrate(lesson_session)
        self.zoomed = "sweep" in lesson_session.scene.show

    def scene_pieces(self, region: Region) -> Iterator[Piece]:
        with_table = "table" in self.lesson_session.scene.show
        return self.study_pieces(region, with_caption=False, with_table=with_table)


def page_for(lesson_session: LessonSession) -> PageScreen:
    return {"watch": WatchPage, "race": RacePage, "study": StudyPage}[lesson_session.scene.screen](
        lesson_session
    )
