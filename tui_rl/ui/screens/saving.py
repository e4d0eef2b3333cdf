"""Bookmarks, saving, and exporting."""

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tui_rl.export import run as export
from tui_rl.runs.clocks import Place
from tui_rl.runs.recipe import Recipe
from tui_rl.runs.session import Bookmark
from tui_rl.text import plural, printable
from tui_rl.ui import choices
from tui_rl.ui.destinations import path_to_save
from tui_rl.ui.dialogs.pick import Pick
from tui_rl.ui.dialogs.prompt import Prompt
from tui_rl.ui.keys import keys
from tui_rl.ui.screens.setting_up import SettingUpScreen

if TYPE_CHECKING:
    from tui_rl.runs.recovery import Work


class SavingScreen(SettingUpScreen):
    BINDINGS = keys(
        "Keep and share",
        ("M", "bookmark", "Bookmark this moment"),
        ("apostrophe", "list_bookmarks", "Go to a bookmark"),
        ("S", "save", "Save to a file"),
        ("x", "export", "Export Q, or the screen"),
        ("c", "copy_command", "Copy a command to reopen this"),
    )

    @property
    def unsaved(self) -> str:
        """Turning a setting is soon done again. Notes and driving by hand are not."""
        if not self.session.is_simulated:
            return ""
        current = Recipe.of(self.session)
        if kinds := self.versions.unsaved_in(current):
            return " and ".join(kinds)
        for version in self.versions.unsaved(current):
            return (
                f"{' and '.join(self.versions.unsaved_in(version))} in another run (' goes there)"
            )
        return ""

    def work_to_recover(self) -> "Work | None":
        from tui_rl.runs.recovery import UnsavedRuns

        if not self.unsaved:
            return None
        return UnsavedRuns(tuple(self.versions.unsaved(Recipe.of(self.session))))

    def action_bookmark(self) -> None:
        session, place = self.session, self.session.place
        self.player.stop()
        # Two can share a place, after a change of clock or of version. Only one is edited.
        old = next((mark for mark in session.bookmarks if mark.place == place), None)

        def noted(note: str) -> None:
            others = [mark for mark in session.bookmarks if mark is not old]
            session.bookmarks = sorted(
                others + ([Bookmark(place, printable(note))] if note != "-" else [])
            )
            if note == "-":
                self.say("Bookmark removed.")
            elif session.is_simulated:
                self.say("Bookmarked. ' lists bookmarks.")
            else:
                self.say("Bookmarked until you quit: a recording cannot be saved.")

        hint = "A note, if you like. A single - removes the bookmark."
        self.ask(
            Prompt(f"Bookmark {_named(place)}", str, hint, old.note if old else ""),
            noted,
        )

    def action_list_bookmarks(self) -> None:
        """The list also leads to the work that other versions hold."""
        self.player.stop()

        def picked(choice: tuple[Recipe | None, Bookmark]) -> None:
            version, mark = choice
            if version:
                self.go_to_version(version, mark.place)
            else:
                self.pause_and_do(self.session.go(mark.place))
            self.say(mark.note or self.message)

        rows: list[tuple[tuple[Recipe | None, Bookmark], str, str]] = [
            ((None, mark), _named(mark.place), mark.note) for mark in self.session.bookmarks
        ]
        if self.session.is_simulated:
            for version in self.versions.others_with_work(Recipe.of(self.session)):
                moves = Bookmark(version.place, f"{plural(version.moves, 'move')} by hand")
                for mark in version.bookmarks or [moves]:
                    name = f"{_named(mark.place)} of another run, seed {version.seed}"
                    rows.append(((version, mark), name, mark.note))
        if rows:
            self.ask(Pick("Bookmarks", rows), picked)
        else:
            self.say("No bookmarks yet. M makes one.")

    def action_save(self) -> None:
        from tui_rl.runs.runfile import load_run, save_run  # too slow to load at the start

        recipe = Recipe.of(self.session)
        self.player.stop()

        def save(path: Path) -> None:
            save_run(path, recipe)
            self.file = str(path)
            self.versions.mark_saved(os.path.realpath(path), recipe)

        name = self.file or f"{self.TAB.lower()}-seed{recipe.seed}.run.toml"
        read = partial(path_to_save, kind="saved run", read=load_run)
        choices.ask_to_write(self, "Save, for `tui-rl open`", name, read, save)

    def action_export(self) -> None:
        self.player.stop()
        moment = self.session.moments[self.lane]
        as_array = partial(export.write_npy, q=moment.q)
        as_table = partial(export.write_q_csv, world=moment.world, q=moment.q)
        formats: dict[str, tuple[str, str, choices.Writer]] = {
            "q.npy": ("Q table, .npy", f"states × {moment.world.action_count}", as_array),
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
