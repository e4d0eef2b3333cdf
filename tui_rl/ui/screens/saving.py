"""Bookmarks, saving, and exporting."""

from functools import partial
from pathlib import Path

from tui_rl.export import run as export
from tui_rl.runs.clocks import Place
from tui_rl.runs.recipe import Recipe
from tui_rl.runs.session import Bookmark
from tui_rl.text import printable
from tui_rl.ui import choices
from tui_rl.ui.dialogs.pick import Pick
from tui_rl.ui.dialogs.prompt import Prompt
from tui_rl.ui.keys import keys
from tui_rl.ui.screens.setting_up import SettingUpScreen


class SavingScreen(SettingUpScreen):
    BINDINGS = keys(
        "Keep and share",
        ("M", "bookmark", "Bookmark this moment"),
        ("apostrophe", "list_bookmarks", "Go to a bookmark"),
        ("S", "save", "Save to a file"),
        ("x", "export", "Export Q, or the screen"),
        ("c", "copy_command", "Copy a command to reopen this"),
    )
    file = ""

    @property
    def unsaved(self) -> str:
        """Turning a setting is soon done again. Notes and driving by hand are not."""
        if self.left_behind:
            return "an earlier run's bookmarks (u goes back to it)"
        if not self.changed or not self.session.is_simulated:
            return ""
        if self.session.bookmarks:
            return "bookmarks"
        forks = [fork for lane in self.session.lanes for fork in lane.forks]
        return "your moves" if sum(fork.move is not None for fork in forks) > 2 else ""

    def action_bookmark(self) -> None:
        session, place = self.session, self.session.place
        self.player.stop()

        def noted(note: str) -> None:
            others = [mark for mark in session.bookmarks if mark.place != place]
            session.bookmarks = sorted(
                others + ([Bookmark(place, printable(note))] if note != "-" else [])
            )
            self.changed = True
            self.say("Bookmark removed." if note == "-" else "Bookmarked. ' lists bookmarks.")

        hint = "A note, if you like. A single - removes the bookmark."
        self.ask(
            Prompt(f"Bookmark {_named(place)}", str, hint, dict(session.bookmarks).get(place, "")),
            noted,
        )

    def action_list_bookmarks(self) -> None:
        def picked(mark: Bookmark) -> None:
            self.pause_and_do(self.session.go(mark.place))
            self.say(mark.note)

        if marks := [(mark, _named(mark.place), mark.note) for mark in self.session.bookmarks]:
            self.ask(Pick("Bookmarks", marks), picked)
        else:
            self.say("No bookmarks yet. M makes one.")

    def action_save(self) -> None:
        from tui_rl.runs.runfile import save_run  # slow to load, so not before the first frame

        recipe = Recipe.of(self.session)
        self.player.stop()

        def save(path: Path) -> None:
            save_run(path, recipe)
            self.file, self.changed = str(path), False

        name = self.file or f"{self.TAB.lower()}-seed{recipe.seed}.run.toml"
        choices.ask_to_write(self, "Save, for `tui-rl open`", name, save)

    def action_export(self) -> None:
        self.player.stop()
        moment = self.session.moments[self.lane]
        as_array = partial(export.write_npy, q=moment.q)
        as_table = partial(export.write_q_csv, world=moment.world, q=moment.q)
        formats: dict[str, tuple[str, str, choices.Writer]] = {
            "q.npy": ("Q table, .npy", "states × 4", as_array),
            "q.csv": ("Q table, CSV", "a row for each state", as_table),
        }
        choices.ask_to_export(self, formats)

    def action_copy_command(self) -> None:
        command = export.command_line(Recipe.of(self.session))
        self.app.copy_to_clipboard(command)
        self.main.parting_words = command  # some terminals have no clipboard access
        self.say("Copied the command that reopens this moment. It is printed on quitting too.")


def _named(place: Place) -> str:
    return (f"episode {place.episode:,}, " if place.episode else "") + f"step {place.step:,}"
