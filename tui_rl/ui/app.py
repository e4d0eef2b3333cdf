"""The application: its screens, and leaving the terminal as it was found."""

import asyncio
import gc
import os
import sys
import threading
from contextlib import suppress
from contextvars import copy_context
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from textual import events
from textual.app import App
from textual.binding import Binding
from textual.filter import ANSIToTruecolor, LineFilter

from tui_rl.paint.palette import Palette, palette_for
from tui_rl.text import printable
from tui_rl.ui import keypad, themes
from tui_rl.ui.compiling import BackgroundCompiler
from tui_rl.ui.dialogs.pick import LeaveQuestion
from tui_rl.ui.screens.base import BaseScreen, Setup
from tui_rl.ui.signals import on_ending_signal
from tui_rl.ui.terminal_writer import TerminalWriter

if TYPE_CHECKING:
    from tui_rl.ui.recovering import Recovery

SECONDS_TO_LEAVE = 5  # After a signal, the app is ended by force if it takes longer than this.


class TuiRL(App[None]):
    TITLE = "tui-rl"
    ENABLE_COMMAND_PALETTE = False  # see dialogs/palette.py
    BINDINGS = [Binding("ctrl+c", "interrupt", show=False, priority=True)]

    def __init__(self, first: BaseScreen) -> None:
        if os.environ.get("NO_COLOR") == "":  # Textual would take even an empty one as set
            del os.environ["NO_COLOR"]
        super().__init__()
        self.writer = TerminalWriter(self)
        self.compiler = BackgroundCompiler()
        self.parting_words = ""
        self._first = first
        self._tabs = {first.TAB: first}
        for name in themes.NAMES:
            self.register_theme(themes.theme_named(name))
        self.theme = themes.preferred()
        self.animation_level = "none"

    @property
    def palette(self) -> Palette:
        depth = "truecolor" if self.is_headless else self.console.color_system or "standard"
        return palette_for(self.theme == "dark", None if self.no_color else depth)

    @property
    def open_screens(self) -> list[BaseScreen]:
        """Every screen that is open, shown or not."""
        screens = dict.fromkeys([*self._tabs.values(), *self.screen_stack])
        return [screen for screen in screens if isinstance(screen, BaseScreen)]

    @property
    def top_screen(self) -> BaseScreen:
        """The screen that is shown, perhaps behind a dialog."""
        return [screen for screen in self.screen_stack if isinstance(screen, BaseScreen)][-1]

    @cached_property
    def recovery(self) -> "Recovery":
        from tui_rl.ui.recovering import Recovery  # too slow to load before the first frame

        return Recovery(self)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            if keypad.is_modifier(event):
                return
            event = keypad.as_main_key(event)
        await super().on_event(event)

    def get_line_filters(self) -> list[LineFilter]:
        """Behind a dialog, Textual would swap the terminal's own 16 colours for a theme's."""
        filters = super().get_line_filters()
        return [kept for kept in filters if not isinstance(kept, ANSIToTruecolor)]

    def on_key(self, event: events.Key) -> None:
        """Passes on a key that was typed ahead, and reached a dialog just as that closed."""
        if isinstance(self.screen, BaseScreen):
            self.screen.on_key(event)

    def on_mount(self) -> None:
        self.install_screen(self._first, self._first.TAB)
        self.push_screen(self._first)

    def show_tab(self, tab: str, setup: Setup) -> None:
        """Each screen keeps its state while another is shown."""
        if tab not in self._tabs:
            module = import_module(f"tui_rl.ui.screens.{tab.lower()}")
            self._tabs[tab] = getattr(module, f"{tab}Screen").fresh(setup)
            self.install_screen(self._tabs[tab], tab)
        self._show(self._tabs[tab])

    def replace_tab(self, screen: BaseScreen) -> None:
        self._tabs[screen.TAB] = screen
        self.install_screen(screen, f"{screen.TAB} {id(screen)}")
        self._show(screen)

    def _show(self, screen: BaseScreen) -> None:
        while len(self.screen_stack) > 2:  # Textual's own screen comes first, and then the tab.
            self.pop_screen()
        if self.screen is not screen:
            self.switch_screen(screen)

    def close_visit(self, message: str = "") -> None:
        self.pop_screen()
        if isinstance(self.screen, BaseScreen):
            self.screen.visit_ended()
            self.screen.say(message)

    async def action_quit(self) -> None:
        """Textual binds ctrl+q to this. It acts like q, also from inside a dialog."""
        if not isinstance(self.screen, LeaveQuestion):
            self.top_screen.action_leave()

    async def action_interrupt(self) -> None:
        """Like q. A second one, while that asks, quits and keeps the work for the next start."""
        if isinstance(self.screen, LeaveQuestion):
            self.recovery.close(keep_work=True)
            self.exit()
        else:
            await self.action_quit()

    def visit(self, screen: BaseScreen) -> None:
        """Open a screen over this one. Escape comes back."""
        screen.is_visit = True
        self.push_screen(screen)


def launch(first: BaseScreen) -> int:
    """Run the app in the terminal, and return the exit status."""
    app = TuiRL(first)
    first.call_later(_leave_on_signals, app)  # before any key can make work to lose
    first.call_after_refresh(_after_first_frame, app)
    app.run()
    app.recovery.close(keep_work=bool(app.return_code))  # a crash must not lose work either
    if app.parting_words:
        with suppress(OSError):  # the terminal may be gone
            print(printable(app.parting_words), flush=True)
    return app.return_code or 0


def _leave_on_signals(app: TuiRL) -> None:
    loop = asyncio.get_running_loop()

    def leave_in_order(status: int) -> None:
        app.recovery.close(keep_work=True)
        app.exit(return_code=status)

    def leave_by_force(status: int) -> None:
        try:
            app.recovery.close(keep_work=True)
        finally:
            os._exit(status)

    def leave(number: int) -> None:
        status = 128 + number  # This is how shells report that a signal ended a program.
        with suppress(RuntimeError):  # the loop has closed, so the app is leaving already
            loop.call_soon_threadsafe(leave_in_order, status, context=context)
        # With the terminal gone, Textual can wait for ever to write to it.
        last_resort = threading.Timer(SECONDS_TO_LEAVE, leave_by_force, [status])
        last_resort.daemon = True
        last_resort.start()

    context = copy_context()  # Textual finds the running app through this
    on_ending_signal(leave)


def _after_first_frame(app: TuiRL) -> None:
    loop, context = asyncio.get_running_loop(), copy_context()

    def redraw_from_thread() -> None:
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(redraw, context=context)

    def redraw() -> None:
        if app.is_running and app.screen_stack and isinstance(app.screen, BaseScreen):
            app.screen.redraw()

    app.recovery.offer()
    sys.setswitchinterval(0.0005)  # so that a background thread cannot hold up a key
    gc.set_threshold(20_000, 20, 100)  # frames make many tuples, and almost no cycles
    app.compiler.start(redraw_from_thread)
