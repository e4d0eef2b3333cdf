"""Saving and exporting a run, and knowing what is not saved yet."""

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tui_rl.export import run as export
from tui_rl.runs.recipe import Recipe
from tui_rl.ui import choices
from tui_rl.ui.destinations import path_to_save
from tui_rl.ui.keys import keys
from tui_rl.ui.parts.playback import Playback, SessionPart
from tui_rl.ui.parts.settings import Settings

if TYPE_CHECKING:
    from tui_rl.runs.recovery import Work


class Saving(SessionPart):
    NAME = "saving"
    KEYS = keys(
        "Keep and share",
        ("ctrl+s,S", "save", "Save to a file"),
        ("ctrl+x", "export", "Export the data or the screen"),
        ("c", "copy_command", "Copy a command to reopen this"),
    )

    def __init__(self, playback: Playback, settings: Settings) -> None:
        super().__init__(playback)
        self.settings = settings

    @property
    def unsaved(self) -> str:
        """Turning a setting is soon done again. Notes and driving by hand are not."""
        if not self.session.is_simulated:
            return ""
        current = Recipe.of(self.session)
        if kinds := self.settings.versions.unsaved_in(current):
            return " and ".join(kinds)
        others = self.settings.versions.unsaved(current)
        if not others:
            return ""
        kinds = self.settings.versions.unsaved_in(others[0])
        return f"{' and '.join(kinds)} in another run (' goes there)"

    def work_to_recover(self) -> "Work | None":
        from tui_rl.runs.recovery import UnsavedRuns

        if not self.unsaved:
            return None
        return UnsavedRuns(tuple(self.settings.versions.unsaved(Recipe.of(self.session))))

    def action_save(self) -> None:
        from tui_rl.runs.runfile import load_run, save_run  # too slow to load at the start

        recipe = Recipe.of(self.session)
        self.player.stop()

        def save(path: Path) -> None:
            save_run(path, recipe)
            self.settings.file = str(path)
            self.settings.versions.mark_saved(os.path.realpath(path), recipe)

        name = self.settings.file or f"{self.screen.TAB.lower()}-seed{recipe.seed}.run.toml"
        read = partial(path_to_save, kind="saved run", read=load_run)
        choices.ask_to_write(self.screen, "Save, for `tui-rl open`", name, read, save)

    def action_export(self) -> None:
        self.player.stop()
        moment = self.playback.moment
        as_array = partial(export.write_npy, q=moment.q)
        as_table = partial(export.write_q_csv, world=moment.world, q=moment.q)
        formats: dict[str, tuple[str, str, choices.Writer]] = {
            "q.npy": ("Q table, .npy", f"states × {moment.world.action_count}", as_array),
            "q.csv": ("Q table, CSV", "a row for each state", as_table),
        }
        choices.ask_to_export(self.screen, formats)

    def action_copy_command(self) -> None:
        command = export.command_line(Recipe.of(self.session))
        self.screen.app.copy_to_clipboard(command)
        self.screen.say_on_quitting(command)  # some terminals have no clipboard access
        self.screen.say(
            "A command to reopen this moment is copied. It is also printed when you quit."
        )
