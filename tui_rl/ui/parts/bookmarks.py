"""Bookmarks, in this run and in its other versions."""

from tui_rl.runs.clocks import Place
from tui_rl.runs.recipe import Recipe
from tui_rl.runs.session import Bookmark
from tui_rl.text import plural, printable
from tui_rl.ui.dialogs.pick import Pick
from tui_rl.ui.dialogs.prompt import Prompt
from tui_rl.ui.keys import keys
from tui_rl.ui.parts.playback import Playback, SessionPart
from tui_rl.ui.parts.settings import Settings


class Bookmarks(SessionPart):
    NAME = "bookmarks"
    KEYS = keys(
        "Keep and share",
        ("M", "bookmark", "Bookmark this moment"),
        ("apostrophe", "list_bookmarks", "Go to a bookmark"),
    )

    def __init__(self, playback: Playback, settings: Settings) -> None:
        super().__init__(playback)
        self.settings = settings

    def action_bookmark(self) -> None:
        session, place = self.session, self.session.place
        self.player.stop()
        # Two can share a place, after a change of clock or of version. Only one is edited.
        old = next((mark for mark in session.bookmarks if mark.place == place), None)

        def noted(note: str) -> None:
            marks = [mark for mark in session.bookmarks if mark is not old]
            if note != "-":
                marks.append(Bookmark(place, printable(note)))
            session.bookmarks = sorted(marks)
            if note == "-":
                self.screen.say("The bookmark is removed.")
            elif session.is_simulated:
                self.screen.say("This moment is bookmarked. Press ' to list the bookmarks.")
            else:
                self.screen.say(
                    "This bookmark lasts until you quit, because a recording cannot be saved."
                )

        hint = "A note, if you like. A single - removes the bookmark."
        prompt = Prompt(f"Bookmark {_named(place)}", str, hint, old.note if old else "")
        self.screen.ask(prompt, noted)

    def action_list_bookmarks(self) -> None:
        """The list also leads to the work that other versions hold."""
        self.player.stop()

        def picked(choice: tuple[Recipe | None, Bookmark]) -> None:
            version, mark = choice
            if version:
                self.settings.go_to_version(version, mark.place)
            else:
                self.playback.pause_and_do(self.session.go(mark.place))
            self.screen.say(mark.note or self.screen.message)

        rows: list[tuple[tuple[Recipe | None, Bookmark], str, str]] = [
            ((None, mark), _named(mark.place), mark.note) for mark in self.session.bookmarks
        ]
        if self.session.is_simulated:
            for version in self.settings.versions.others_with_work(Recipe.of(self.session)):
                moves = Bookmark(version.place, f"{plural(version.moves, 'move')} by hand")
                for mark in version.bookmarks or [moves]:
                    name = f"{_named(mark.place)} of another run, seed {version.seed}"
                    rows.append(((version, mark), name, mark.note))
        if rows:
            self.screen.ask(Pick("Bookmarks", rows), picked)
        else:
            self.screen.say("There are no bookmarks yet. Press M to make one.")


def _named(place: Place) -> str:
    if place.episode:
        return f"episode {place.episode:,}, step {place.step:,}"
    return f"step {place.step:,}"
