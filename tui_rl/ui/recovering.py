"""Keeps the screens' unsaved work when the app is ended, and offers it at the next start."""

import threading
from functools import partial
from pathlib import Path

from tui_rl.errors import BadInput
from tui_rl.runs import recovery
from tui_rl.ui.choices import confirm
from tui_rl.ui.dialogs.pick import Pick
from tui_rl.ui.screens.base import BaseScreen, Shell


class Recovery:
    def __init__(self, app: Shell) -> None:
        self._app = app
        self._opened: list[Path] = []
        self._is_closed = False
        self._lock = threading.Lock()  # a timer's thread calls `close` if the app is stuck

    def offer(self) -> None:
        waiting = recovery.waiting()
        if not waiting:
            return
        screen = self._app.top_screen
        paths = [kept.path for kept in waiting]

        def picked(choice: Path | str) -> None:
            if isinstance(choice, Path):
                self._open(choice, others=len(paths) - 1)
            elif choice == "delete":
                delete = partial(recovery.discard, paths)
                confirm(screen, "Delete the unsaved work?", "Keep it", "Delete it", delete)

        choices: list[tuple[Path | str, str, str]] = [
            *((kept.path, kept.about, kept.when) for kept in waiting),
            ("later", "Not now", "ask again next time"),
            ("delete", "Delete all of it…", ""),
        ]
        screen.ask(Pick("Recover unsaved work?", choices), picked)

    def close(self, keep_work: bool) -> None:
        """Call this as the app ends. Only the first call counts."""
        with self._lock:
            if self._is_closed:
                return
            self._is_closed = True
            try:
                if keep_work:
                    self._keep_work()
            except BadInput as problem:
                self._app.parting_words = f"Your unsaved work could not be kept: {problem}"
            else:
                # Recovered work has by now been saved, given up, or kept in a new file.
                recovery.discard(self._opened)

    def _keep_work(self) -> None:
        for screen in self._app.open_screens:
            if work := screen.work_to_recover():
                recovery.keep(work)
                self._app.parting_words = "Your unsaved work is kept. Start tui-rl to recover it."

    def _open(self, path: Path, others: int) -> None:
        screen = _screen_for(recovery.load(path))
        self._opened.append(path)
        self._app.replace_tab(screen)
        screen.message = "Your work is recovered. Press ctrl+s to save it."
        if others:
            screen.message += " The rest is offered at the next start."


def _screen_for(work: recovery.Work) -> BaseScreen:
    from tui_rl.ui.screens.edit import EditScreen
    from tui_rl.ui.screens.race import RaceScreen
    from tui_rl.ui.screens.watch import WatchScreen

    if isinstance(work, recovery.UnsavedMap):
        return EditScreen.recovered(work.world, work.file)
    *earlier, shown = work.versions
    kind = RaceScreen if len(shown.runs) > 1 else WatchScreen
    screen = kind(shown.session(), place=shown.place)
    screen.settings.count_as_unsaved(earlier)
    return screen
