"""What every screen has: a stage, a header, a footer for keys and messages, and help."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from textual import events
from textual.actions import parse as parse_action
from textual.app import ComposeResult
from textual.binding import Binding
from textual.geometry import Region
from textual.screen import Screen

from tui_rl.agents.agent import Agent
from tui_rl.errors import BadInput
from tui_rl.paint.lines import Line, Panel, clipped, spread, width_of
from tui_rl.paint.palette import Palette
from tui_rl.td.algorithm import Algorithm
from tui_rl.text import printable, sentence
from tui_rl.ui import themes
from tui_rl.ui.background import BackgroundTask
from tui_rl.ui.keys import keys
from tui_rl.ui.panes import bars
from tui_rl.ui.panes.bars import TABS, Bar, Hint
from tui_rl.ui.stage import Piece, Pointer, Stage
from tui_rl.world.model import World

if TYPE_CHECKING:
    from tui_rl.runs.recovery import Work
    from tui_rl.ui.app import TuiRL

T = TypeVar("T")

SMALLEST = (80, 24)


class Setup(NamedTuple):
    """What a screen that is opened for the first time takes over from the one before."""

    world: World
    seed: int
    like: Agent | None = None

    def agents(self, algorithms: Iterable[Algorithm]) -> list[Agent]:
        if self.like:
            return [self.like.with_algorithm(algorithm) for algorithm in algorithms]
        return [Agent.with_world_defaults(algorithm, self.world) for algorithm in algorithms]


class BaseScreen(Screen[None], inherit_bindings=False):
    BINDINGS = keys(
        "Everywhere",
        *((str(key), f"tab('{tab}')", f"{tab} screen") for key, tab in enumerate(TABS, 1)),
        ("question_mark", "help", "Show all keys"),
        ("colon,ctrl+p", "palette", "Search all commands"),
        ("t", "switch_theme", "Light or dark theme"),
        ("q", "leave", "Quit"),
    )
    TAB = ""
    LEGEND: tuple[tuple[str, str], ...] = ()

    def __init__(self) -> None:
        super().__init__()
        self.stage = Stage(self.pointer_moved)
        self.message = ""
        self._message_is_problem = False
        self._stale = False
        self._background_tasks: list[BackgroundTask[Any]] = []

    # What a screen supplies.

    @property
    def setup(self) -> Setup:
        raise NotImplementedError

    def pieces(self, body: Region) -> Iterator[Piece]:
        raise NotImplementedError

    def status(self, width: int) -> Line:
        return []

    def hints(self) -> list[Hint]:
        """The most useful first: those that do not fit are left out."""
        return []

    def pointer_moved(self) -> None:
        pass

    def claims_key(self, event: events.Key) -> bool:
        """Take a key as text rather than as a command."""
        return False

    def visit_ended(self) -> None:
        pass

    @property
    def is_busy(self) -> bool:
        """Is something that the user asked for still being worked out?"""
        return any(task.busy for task in self._background_tasks)

    @property
    def unsaved(self) -> str:
        """What quitting now would lose, if anything."""
        return ""

    def work_to_recover(self) -> "Work | None":
        """That same work, to be kept if the app is ended from outside."""
        return None

    # What a screen can use.

    @property
    def main(self) -> "TuiRL":
        return cast("TuiRL", self.app)

    @property
    def palette(self) -> Palette:
        return self.main.palette

    def say(self, message: str, problem: bool = False) -> None:
        """Show a line in the footer until the next key."""
        self.message, self._message_is_problem = printable(message), problem
        self.redraw()

    def background_task(self) -> BackgroundTask[Any]:
        def ready(problem: str) -> None:
            if problem:
                self.complain(problem)
            self.redraw()

        made: BackgroundTask[Any] = BackgroundTask(ready)
        self._background_tasks.append(made)
        return made

    def in_background(self, work: Callable[[], object], done: str) -> None:
        """For writing a file. Quitting waits for it."""

        def ready(problem: str) -> None:
            self.say(sentence(problem) or done, bool(problem))
            self.call_later(task.get, done, work)  # raises here, if the work had a bug

        task: BackgroundTask[object] = BackgroundTask(ready, daemon=False)
        self._background_tasks.append(task)
        task.get(done, work)

    def complain(self, problem: object) -> None:
        self.say(sentence(str(problem)), problem=True)

    def ask(self, dialog: Screen[T | None], then: Callable[[T], object]) -> None:
        """Open a dialog, and pass on its answer unless it was cancelled."""

        def answered(answer: T | None) -> None:
            try:
                if answer is not None:
                    then(answer)
            except BadInput as problem:
                self.complain(problem)
            self.redraw()

        self.app.push_screen(dialog, answered)

    def boxed(
        self, region: Region, panel: Panel, on_pointer: Callable[[Pointer], object] | None = None
    ) -> Piece:
        return Piece(region, panel.framed(self.palette, *region.size), on_pointer)

    def button(self, region: Region, action: str) -> Piece:
        def pressed(pointer: Pointer) -> None:
            if pointer.kind == "press":
                self.perform(action)

        return Piece(region, [], pressed)

    def bar(self, x: int, y: int, bar: Bar) -> Iterator[Piece]:
        yield Piece(Region(x, y, width_of(bar.line), 1), [bar.line] if bar.line else [])
        for column, width, action in bar.buttons:
            yield self.button(Region(x + column, y, width, 1), action)

    def redraw(self) -> None:
        """Once, when the events now waiting have been handled."""
        if not self._stale:
            self._stale = True
            self.call_later(self._draw_if_stale)

    def commands(self) -> list[Binding]:
        """The keys that do something now, each once."""
        declared = (key for cls in type(self).__mro__ for key in vars(cls).get("BINDINGS", ()))
        found = {key.action: key for key in declared if isinstance(key, Binding) and key.group}
        return list(found.values())

    # The rest is machinery.

    def compose(self) -> ComposeResult:
        yield self.stage

    def on_mount(self) -> None:
        self.draw()

    def on_resize(self) -> None:
        self.draw()

    def on_screen_resume(self) -> None:
        self.draw()

    def on_key(self, event: events.Key) -> None:
        """Runs the key's binding here, so that its effect is drawn without another round trip."""
        event.stop()
        if not self.is_active:  # typed ahead of a change of screen: it is for the new one
            self.app.screen.post_message(events.Key(event.key, event.character))
            return
        self.say("")
        if self.claims_key(event):
            return
        for key in self.commands():
            if event.key in key.key.split(","):
                self.perform(key.action)
                break

    def draw(self) -> None:
        self._stale = False
        width, height = self.app.size
        if width < SMALLEST[0] or height < SMALLEST[1]:
            notes = ("Needs {}×{}".format(*SMALLEST), f"This is {width}×{height}")
            lines = [clipped([self.palette.text(note.center(width))], width) for note in notes]
            pieces = [Piece(Region(0, (height - 1) // 2, width, 2), lines)]
        else:
            body = list(self.pieces(Region(0, 1, width, height - 2)))  # the status may depend on it
            pieces = [*body, *self._bars(width, height)]
        self.stage.show(self.palette, pieces, self.main.writer)

    def _draw_if_stale(self) -> None:
        if self._stale:
            self.draw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Keys run through `perform`. One that strays from a closing dialog must run nothing."""
        return False

    def perform(self, action: str) -> None:
        self.message = ""
        try:
            if action:
                _, name, arguments = parse_action(action)
                getattr(self, f"action_{name}")(*arguments)
        except BadInput as problem:
            self.complain(problem)
        self.redraw()

    def _bars(self, width: int, height: int) -> Iterator[Piece]:
        palette = self.palette
        tabs = bars.tabs(palette, self.TAB, width)
        status = [*self.status(width - width_of(tabs.line) - 3), palette.text(" ")]
        yield from self.bar(
            0, 0, tabs._replace(line=spread(tabs.line, status, width, palette.text))
        )
        if self.message:
            footer = bars.message(palette, self.message, self._message_is_problem, width)
        else:
            footer = bars.hints(palette, self.hints(), width)
        yield from self.bar(0, height - 1, footer)

    def action_tab(self, tab: str) -> None:
        visits = [screen for screen in self.app.screen_stack[2:] if isinstance(screen, BaseScreen)]
        self.leave_for(partial(self.main.show_tab, tab, self.setup), visits)

    def action_palette(self) -> None:
        from tui_rl.ui.dialogs.palette import Commands

        self.ask(Commands(self.commands()), self.perform)

    def action_help(self) -> None:
        from tui_rl.ui.dialogs.help import Help

        self.app.push_screen(Help(self.palette, self.commands(), self.LEGEND))

    def action_switch_theme(self) -> None:
        self.app.theme = "light" if self.app.theme == "dark" else "dark"
        themes.prefer(self.app.theme)

    def leave_for(self, leave: Callable[[], object], screens: Iterable["BaseScreen"]) -> None:
        """Ask first, if closing `screens` would lose work."""
        from tui_rl.ui.dialogs.pick import LeaveQuestion

        if lost := {screen.unsaved: screen for screen in screens if screen.unsaved}:
            there = next(iter(lost.values()))
            way = "S" if there is self else f"{TABS.index(there.TAB) + 1}, then S,"
            answers = [(False, f"Stay ({way} saves)", ""), (True, "Leave, and lose that", "")]
            question = LeaveQuestion(f"Not saved: {', '.join(lost)}", answers)
            self.ask(question, lambda sure: sure and leave())
        else:
            leave()

    def action_leave(self) -> None:
        self.leave_for(self.app.exit, self.main.places)
