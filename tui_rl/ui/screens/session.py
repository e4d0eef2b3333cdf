"""The parts that the watch screen and the race share."""

from typing import TYPE_CHECKING, Self

from tui_rl.paint.lines import Line
from tui_rl.runs.clocks import Place
from tui_rl.runs.session import Session
from tui_rl.ui.parts.auto_pace import AutoPace
from tui_rl.ui.parts.bookmarks import Bookmarks
from tui_rl.ui.parts.breakpoints import Breakpoints
from tui_rl.ui.parts.cursor import Cursor
from tui_rl.ui.parts.layers import Layers
from tui_rl.ui.parts.part import Part
from tui_rl.ui.parts.playback import Playback
from tui_rl.ui.parts.saving import Saving
from tui_rl.ui.parts.settings import Settings
from tui_rl.ui.parts.time_travel import TimeTravel
from tui_rl.ui.screens.base import BaseScreen, Setup
from tui_rl.world.catalogue import built_in

if TYPE_CHECKING:
    from tui_rl.runs.recovery import Work


class SessionScreen(BaseScreen):
    def __init__(self, session: Session, playing: bool = False, place: Place | None = None) -> None:
        super().__init__()
        self.playback = Playback(self, session)
        self.player = self.playback.player
        if playing:
            self.player.play(1)
        if place:
            self.player.do(session.open_at(place))
        self.cursor = Cursor(self.playback)
        self.overlay = Layers(self.playback, self.cursor)  # Textual uses the name `layers`
        self.auto_pace = AutoPace(self.playback, self.overlay)
        self.time_travel = TimeTravel(self.playback)
        self.settings = Settings(self.playback)
        self.saving = Saving(self.playback, self.settings)

    def add_parts(self, *own: Part) -> None:
        """Escape cancels a job first, then closes the screen's `own` parts, then the cursor."""
        self.parts += [
            self.playback,
            self.auto_pace,
            self.time_travel,
            *own,
            self.cursor,
            self.overlay,
            Breakpoints(self.playback, self.cursor),
            self.settings,
            Bookmarks(self.playback, self.settings),
            self.saving,
        ]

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
    def unsaved(self) -> str:
        return self.saving.unsaved

    def work_to_recover(self) -> "Work | None":
        return self.saving.work_to_recover()

    def status(self, width: int) -> Line:
        return self.playback.status(width)

    def banner(self, width: int) -> Line:
        return self.auto_pace.caption(width)

    def with_show(self) -> Self:
        """Makes the screen open playing at the automatic pace."""
        self.player.start_show()
        return self

    def on_mount(self) -> None:
        compiler = self.main.compiler
        self.player.is_compiling = lambda: compiler.is_busy
        self.playback.introduce(self.session.world)
        self.run_worker(self.playback.run_frames())

    def show_background_result(self) -> None:
        self.playback.draw_with_next_frame()

    def draw(self) -> None:
        if self.session.is_simulated:
            self.main.compiler.request(lane.agent.algorithm for lane in self.session.lanes)
        self.playback.announce_change()
        self.auto_pace.show_paths_when_due()
        super().draw()
        self.playback.wake()
