"""Lesson pages: the watch screen, the race or the study, with narration as one more part."""

from collections.abc import Iterator
from functools import partial

from textual.geometry import Region

from tui_rl.lessons.figures import arrive, experiment_for, session_for
from tui_rl.lessons.lesson_session import LessonSession
from tui_rl.paint.lines import Panel
from tui_rl.td.algorithm import PLAN, UPDATE
from tui_rl.ui.host import Pane
from tui_rl.ui.layout import VALUES_HEIGHT, RaceLayout, values_height
from tui_rl.ui.panes.pseudocode import phases_of
from tui_rl.ui.panes.scene import LEGEND
from tui_rl.ui.parts.cursor import Cursor
from tui_rl.ui.parts.narration import Narration
from tui_rl.ui.screens.race import RaceScreen
from tui_rl.ui.screens.study import StudyScreen
from tui_rl.ui.screens.watch import WatchScreen


class WatchPage(WatchScreen):
    TAB = "Learn"

    def __init__(self, lesson_session: LessonSession) -> None:
        super().__init__(session_for(lesson_session.scene))
        self.lesson_session = lesson_session
        _narrate(self, self.cursor)
        _set_scene(self)
        exact = {"optimal": "optimal", "best": "best ε-greedy"}
        self.overlay.exact = next(
            (exact[name] for name in lesson_session.scene.layers if name in exact), ""
        )
        self.exact.start = self.session.world.starts[-1]
        self.settings.knob = ""

    @property
    def phase(self) -> str:
        """While a question is open, the grid must not show the update yet."""
        if self.lesson_session.is_open and self.narration and not self.narration.exploring:
            phases = phases_of(self.moment.agent)
            return [phase for phase in phases if phase not in (UPDATE, PLAN)][-1]
        return super().phase

    def scene_panes(self, region: Region) -> Iterator[Pane]:
        show = self.lesson_session.scene.show
        side = [name for name in ("values", "rewards") if name in show]
        if "update" in show:
            rows = 8 if region.height < 24 else 10
            region, update = region.split_horizontal(-rows if len(show) > 1 else 0)
            yield Pane("update", update, lambda area: self.boxed(area, self.update_panel(area)))
        if "grid" in show:
            grid, region = region.split_vertical(
                max(38, region.width - 44) if side else region.width
            )
            yield self.world_pane(grid)
        values_rows = values_height(self.session.world, region.height - VALUES_HEIGHT)
        if len(side) == 2 and region.height >= 2 * VALUES_HEIGHT:
            region, rewards = region.split_horizontal(values_rows)
            yield Pane("chart", rewards, self.rewards_piece)
        elif side == ["values"] and region.height >= 2 * VALUES_HEIGHT:
            region, key = region.split_horizontal(values_rows)
            lines = [
                [self.palette.bold(f"{sign:>6}  "), self.palette.dim(meaning)]
                for sign, meaning in LEGEND[:6]
            ]
            panel = Panel(lines, [self.palette.bold("On the grid")])
            yield Pane("symbols", key, partial(self.boxed, panel=panel))
        if "values" in side:
            yield Pane("values", region, self.values_piece)
        elif side:
            yield Pane("chart", region, self.rewards_piece)


class RacePage(RaceScreen):
    TAB = "Learn"

    def __init__(self, lesson_session: LessonSession) -> None:
        super().__init__(session_for(lesson_session.scene))
        self.lesson_session = lesson_session
        _narrate(self, self.cursor)
        _set_scene(self)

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
            at = RaceLayout.above_board(
                region,
                self.session.world,
                len(lanes),
                self.playback.lane,
                "lanes" not in show,
                "chart" in show,
            )
            if self.lesson_session.is_open:  # the returns would give the answer away
                at = at._replace(spark_rows=0)
            yield from self.upper_panes(lanes, at)


class StudyPage(StudyScreen):
    TAB = "Learn"

    def __init__(self, lesson_session: LessonSession) -> None:
        super().__init__(experiment_for(lesson_session.scene))
        self.lesson_session = lesson_session
        _narrate(self, cursor=None)
        self.figure.zoomed = "sweep" in lesson_session.scene.show

    def scene_panes(self, region: Region) -> Iterator[Pane]:
        with_table = "table" in self.lesson_session.scene.show
        return self.figure.panes(region, with_caption=False, with_table=with_table)


def page_for(lesson_session: LessonSession) -> WatchPage | RacePage | StudyPage:
    if lesson_session.scene.screen == "watch":
        return WatchPage(lesson_session)
    if lesson_session.scene.screen == "race":
        return RacePage(lesson_session)
    return StudyPage(lesson_session)


def _narrate(page: WatchPage | RacePage | StudyPage, cursor: Cursor | None) -> None:
    def reopen() -> None:
        page.app.switch_screen(page_for(page.lesson_session))

    page.narration = Narration(page, page.lesson_session, cursor, page.scene_panes, reopen)
    page.parts.insert(0, page.narration)
    page.MAIN_ACTIONS = ("turn_page(1)", "turn_page(-1)", "explore", *page.MAIN_ACTIONS[:5])


def _set_scene(page: WatchPage | RacePage) -> None:
    scene = page.lesson_session.scene
    page.overlay.overlays = set(scene.layers)
    page.player.do(arrive(page.session, scene))
