"""Drives the app with Textual's Pilot, from ordinary test functions."""

import asyncio
import functools

from textual.events import Key
from textual.keys import _character_to_key, key_to_character

from tui_rl.ui.app import TuiRL


def in_app(test):
    """Lets pytest run an async test."""

    @functools.wraps(test)
    def run(*arguments, **named):
        asyncio.run(test(*arguments, **named))

    return run


class User:
    def __init__(self, screen, size=(80, 24)):
        self.app = TuiRL(screen)
        self._running = self.app.run_test(size=size)

    async def __aenter__(self):
        self.pilot = await self._running.__aenter__()
        await self.wait()
        return self

    async def __aexit__(self, *problem):
        return await self._running.__aexit__(*problem)

    @property
    def screen(self):
        return self.app.screen

    @property
    def text(self):
        """All that the terminal shows, dialogs included."""
        with self.app._context():
            return "\n".join(strip.text for strip in self.screen._compositor.render_strips())

    async def wait(self):
        was_idle = False
        for _ in range(6000):
            await self.pilot.pause(0.001)
            # Work in the background begins when a draw asks for it, so look twice.
            is_busy = any(getattr(self.screen, name, False) for name in ("is_busy", "_stale"))
            is_shown = self.app._exit or any(each.size for each in self.screen.children)
            if was_idle and is_shown and not is_busy:
                return
            was_idle = is_shown and not is_busy
            if not was_idle:
                await self.pilot.pause(0.005)
        raise AssertionError(f"still busy:\n{self.text}")

    def send(self, key):
        name = _character_to_key(key) if len(key) == 1 else key
        self.app.post_message(Key(name, key if len(key) == 1 else key_to_character(key)))

    async def breathe(self):
        """Lets events be handled, without waiting for long work."""
        await self.pilot.pause(0.001)

    async def press(self, *keys):
        for key in keys:
            self.send(key)
            await self.wait()
        return self.text

    async def type(self, text):
        """Replace what a dialog's field holds, and accept it."""
        self.screen.query_one("Input").value = text
        return await self.press("enter")

    def find(self, wanted):
        rows = self.text.split("\n")
        y = next(y for y, row in enumerate(rows) if wanted in row)
        return rows[y].index(wanted), y

    async def click(self, where):
        await self.pilot.click(offset=self.find(where) if isinstance(where, str) else where)
        await self.wait()
        return self.text
