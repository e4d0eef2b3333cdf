"""What every screen has: a stage, a header, a footer for keys and messages, and help."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar, cast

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
from tui_rl.ui.compiling import BackgroundCompiler
from tui_rl.ui.host import Pane
from tui_rl.ui.keys import Keys, keys
from tui_rl.ui.panes import bars
from tui_rl.ui.panes.bars import TABS, Bar, Hint
from tui_rl.ui.parts.pane_view import PaneView
from tui_rl.ui.parts.part import Part
from tui_rl.ui.stage import Piece, Pointer, Stage
from tui_rl.ui.terminal_writer import TerminalWriter
from tui_rl.world.catalogue import file_of
from tui_rl.world.model import World

if TYPE_CHECKING:
    from tui_rl.runs.recovery import Work
    from tui_rl.ui.parts.narration import Narration

T = TypeVar("T")

LEAST_WIDTH, LEAST_HEIGHT = 80, 24


class Setup(NamedTuple):
    """What a screen that is opened for the first time takes over from the one before."""

    world: World
    seed: int
    like: Agent | None = None

    def agents(self, algorithms: Iterable[Algorithm]) -> list[Agent]:
        if self.like:
            return [self.like.with_algorithm(algorithm) for algorithm in algorithms]
        return [Agent.with_world_defaults(algorithm, self.world) for algorithm in algorithms]


class Shell(Protocol):
    """What a screen needs from the app, which describes each member."""

    writer: TerminalWriter
    compiler: BackgroundCompiler
    parting_words: str

    @property
    def palette(self) -> Palette: ...

    @property
    def open_screens(self) -> list["BaseScreen"]: ...

    @property
    def top_screen(self) -> "BaseScreen": ...

    def show_tab(self, tab: str, setup: Setup) -> None: ...

    def replace_tab(self, screen: "BaseScreen") -> None: ...

    def visit(self, screen: "BaseScreen") -> None: ...

    def close_visit(self, message: str = "") -> None: ...


class BaseScreen(Screen[None], inherit_bindings=False):
    """Its keys are those of its parts, its own `KEYS`, and those that work everywhere."""

    EVERYWHERE = keys(
        "Everywhere",
        *((str(number), f"tab('{tab}')", f"{tab} screen") for number, tab in enumerate(TABS, 1)),
        ("question_mark", "help", "Show all keys"),
        ("colon,ctrl+p", "palette", "Search all commands"),
        ("t", "switch_theme", "Light or dark theme"),
        ("escape", "escape", "Cancel, or go back"),
        ("q", "leave", "Quit"),
    )
    KEYS: Keys = []
    HINT_ORDER: tuple[str, ...] = ()  # the actions in the footer, with the most useful first
    MAIN_ACTIONS: tuple[str, ...] = ()  # those that the help opens with
    TAB = ""
    LEGEND: tuple[tuple[str, str], ...] = ()

    def __init__(self) -> None:
        super().__init__()
        self.stage = Stage(self.pointer_moved)
        self.pane_view = PaneView(self)
        # The earlier parts are offered a key, or Escape, first.
        self.parts: list[Part] = [self.pane_view]
        self.narration: Narration | None = None  # on a page of a lesson
        self.is_visit = False
        self.message = ""
        self._message_is_problem = False
        self._stale = False
        self._background_tasks: list[BackgroundTask[Any]] = []

    # What a screen supplies.

    @property
    def setup(self) -> Setup:
        raise NotImplementedError

    def panes(self, body: Region) -> Iterator[Pane]:
        raise NotImplementedError

    def status(self, width: int) -> Line:
        return []

    def banner(self, width: int) -> Line:
        """A line under the header, if the screen has one now."""
        return []

    def hints(self) -> list[Hint]:
        """The hints for the screen's own keys."""
        return []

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
        """The unsaved work, in the form that is kept if the app is ended from outside."""
        return None

    # What a screen can use.

    @property
    def main(self) -> Shell:
        return cast(Shell, self.app)

    @property
    def palette(self) -> Palette:
        return self.main.palette

    def say(self, message: str, problem: bool = False) -> None:
        """Show a line in the footer until the next key."""
        self.message = printable(message)
        self._message_is_problem = problem
        self.redraw()

    def say_on_quitting(self, words: str) -> None:
        self.main.parting_words = words

    def open_map_files(self) -> list[Path]:
        """The files that the worlds of all open screens were read from."""
        files = [file_of(screen.setup.world) for screen in self.main.open_screens]
        return [path for path in files if path]

    def close_visit(self, message: str = "") -> None:
        self.main.close_visit(message)

    def background_task(self) -> BackgroundTask[Any]:
        def ready(problem: str) -> None:
            if problem:
                self.complain(problem)
            self.show_background_result()

        task: BackgroundTask[Any] = BackgroundTask(ready)
        self._background_tasks.append(task)
        return task

    def show_background_result(self) -> None:
        self.redraw()

    def in_background(self, work: Callable[[], object], done: str) -> None:
        """Does work such as writing a file, and then says `done`. Quitting waits for it."""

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
        """Draws the screen once, when the events now waiting have been handled."""
        if not self._stale:
            self._stale = True
            self.call_later(self._draw_if_stale)

    def commands(self) -> list[Binding]:
        """The keys that do something now."""
        found: Keys = []
        for part in self._working_parts():
            found += part.keys()
        if not self.narration or self.narration.exploring:
            found += self.KEYS
        return found + self.EVERYWHERE

    # Drawing the screen, and handling its keys.

    def _working_parts(self) -> list[Part]:
        if not self.narration:
            return self.parts
        return [part for part in self.parts if self.narration.allows(part.NAME)]

    def _footer_hints(self) -> list[Hint]:
        hints = self._mode_hints() or self._usual_hints()
        if self.narration:
            hints = self.narration.page_hints(hints)
        leading = self.pane_view.leading_hints()
        taken = {key for key, _, _ in leading}
        return leading + [(key, words, action) for key, words, action in hints if key not in taken]

    def _mode_hints(self) -> list[Hint]:
        for part in self.parts:
            if hints := part.mode_hints():
                return hints
        return []

    def _usual_hints(self) -> list[Hint]:
        hints = self.hints() + [hint for part in self.parts for hint in part.hints()]
        if self.HINT_ORDER:
            by_action = {action: (key, words, action) for key, words, action in hints}
            hints = [by_action[action] for action in self.HINT_ORDER if action in by_action]
        if self.is_visit:
            hints.insert(0, ("esc", "return", "escape"))
        return hints

    def _shown_panes(self, body: Region) -> list[Pane]:
        if self.narration:
            return list(self.narration.page_panes(body, self.panes))
        return list(self.panes(body))

    def pointer_moved(self) -> None:
        for part in self.parts:
            part.pointer_moved()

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
        if any(part.claims_key(event) for part in self._working_parts()):
            return
        for key in self.commands():
            if event.key in key.key.split(","):
                self.perform(key.action)
                break

    def draw(self) -> None:
        self._stale = False
        width, height = self.app.size
        if width < LEAST_WIDTH or height < LEAST_HEIGHT:
            notes = (f"Needs {LEAST_WIDTH}×{LEAST_HEIGHT}", f"This is {width}×{height}")
            lines = [clipped([self.palette.text(note.center(width))], width) for note in notes]
            pieces = [Piece(Region(0, (height - 1) // 2, width, 2), lines)]
        else:
            banner = self.banner(width)
            top = 2 if banner else 1
            body = Region(0, top, width, height - 1 - top)
            pieces = list(self.pane_view.pieces(self._shown_panes(body), body))
            if banner:
                pieces.append(Piece(Region(0, 1, width, 1), [banner]))
            pieces += self._bars(width, height)  # last, since the status can depend on the panes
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
                method = f"action_{name}"
                owner = next((part for part in self.parts if hasattr(part, method)), self)
                getattr(owner, method)(*arguments)
        except BadInput as problem:
            self.complain(problem)
        self.redraw()

    def _bars(self, width: int, height: int) -> Iterator[Piece]:
        palette = self.palette
        tabs = bars.tabs(palette, self.TAB, width)
        status = [*self.status(width - width_of(tabs.line) - 3), palette.text(" ")]
        header = spread(tabs.line, status, width, palette.text)
        yield from self.bar(0, 0, tabs._replace(line=header))
        if self.message:
            footer = bars.message(palette, self.message, self._message_is_problem, width)
        else:
            footer = bars.hints(palette, self._footer_hints(), width)
        yield from self.bar(0, height - 1, footer)

    def action_escape(self) -> None:
        is_on_page = self.narration and not self.narration.exploring
        parts = [self.pane_view] if is_on_page else self.parts
        if not any(part.escape() for part in parts):
            self.go_back()

    def go_back(self) -> None:
        """Escape does this when no part has anything to cancel or close."""
        if self.narration and self.narration.exploring:
            self.leave_for(self.narration.reopen, [self])
        elif self.narration:
            self.close_visit()
        elif self.is_visit:
            self.leave_for(self.close_visit, [self])

    def action_tab(self, tab: str) -> None:
        above_tab = self.app.screen_stack[2:]  # Textual's own screen comes first, and then the tab.
        visits = [screen for screen in above_tab if isinstance(screen, BaseScreen)]
        self.leave_for(partial(self.main.show_tab, tab, self.setup), visits)

    def action_palette(self) -> None:
        from tui_rl.ui.dialogs.palette import Commands

        self.ask(Commands(self.commands()), self.perform)

    def action_help(self) -> None:
        from tui_rl.ui.dialogs.help import Help

        self.app.push_screen(Help(self.palette, self.commands(), self.MAIN_ACTIONS, self.LEGEND))

    def action_switch_theme(self) -> None:
        self.app.theme = "light" if self.app.theme == "dark" else "dark"
        themes.prefer(self.app.theme)

    def leave_for(self, leave: Callable[[], object], screens: Iterable["BaseScreen"]) -> None:
        """Ask first, if closing `screens` would lose work."""
        from tui_rl.ui.dialogs.pick import LeaveQuestion

        unsaved = {screen.unsaved: screen for screen in screens if screen.unsaved}
        if not unsaved:
            leave()
            return

        def answered(is_sure: bool) -> None:
            if is_sure:
                leave()

        first = next(iter(unsaved.values()))
        save_keys = "ctrl+s" if first is self else f"{TABS.index(first.TAB) + 1}, then ctrl+s,"
        answers = [(False, f"Stay ({save_keys} saves)", ""), (True, "Leave, and lose that", "")]
        self.ask(LeaveQuestion(f"Not saved: {', '.join(unsaved)}", answers), answered)

    def action_leave(self) -> None:
        self.leave_for(self.app.exit, self.main.open_screens)
