"""Going back, going to any step, and the timeline."""

import re
from collections.abc import Iterator
from functools import partial

from textual.geometry import Region

from tui_rl.errors import BadInput
from tui_rl.paint.lines import Panel
from tui_rl.runs.jobs import Job
from tui_rl.ui.dialogs.prompt import Prompt
from tui_rl.ui.keys import keys
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.panes.timeline import Track, timeline
from tui_rl.ui.parts.playback import SessionPart
from tui_rl.ui.stage import Piece, Pointer
from tui_rl.values import STEP


class TimeTravel(SessionPart):
    NAME = "time travel"
    KEYS = keys(
        "Go back",
        ("comma", "step(-1)", "One step back"),
        ("E", "episodes(-1)", "To the previous episode's end"),
        ("less_than_sign", "episodes(-100)", "100 episodes back"),
        ("z", "play_backwards", "Play backwards"),
        ("home", "to_beginning", "To the beginning"),
        ("g", "go_to", "Go to a step or episode"),
    )

    def hints(self) -> list[Hint]:
        return [(",", "back", "step(-1)")]

    def over_timeline(self, region: Region, panel: Panel) -> Iterator[Piece]:
        """A full-width pane, with the timeline as its lower edge."""
        track = timeline(self.screen.palette, self.session, region.width)
        upper, edge = region.split_horizontal(-1)
        yield Piece(upper, panel.framed(self.screen.palette, *region.size)[:-1])
        yield Piece(edge, [track.line], partial(self._point_at_timeline, track))

    def _point_at_timeline(self, track: Track, pointer: Pointer) -> None:
        if pointer.kind in ("press", "drag"):
            session, target = self.session, track.at(pointer.x)
            go_to = session.to_episode if session.place.episode else session.to_step
            self.playback.scrub(go_to(target))

    def action_play_backwards(self) -> None:
        self.player.play(0 if self.player.direction < 0 else -1)

    def action_to_beginning(self) -> None:
        self.playback.pause_and_do(self.session.to_episode(0))

    def action_go_to(self) -> None:
        def read(text: str) -> Job[None]:
            found = re.fullmatch(r"(?:(e|ep|episode)|s|step)?\s*([\d.].*)", text, re.I)
            if not found:
                raise BadInput("type a step, like 45000, or an episode, like e 400.")
            episode_word, number = found.groups()
            if episode_word:
                return self.session.to_episode(STEP.count("the episode", number))
            return self.session.to_step(STEP.count("the step", number))

        note = "A step, like 45000 or 1e6. Or the end of an episode, like e 400."
        self.screen.ask(Prompt("Go to", read, note), self.playback.pause_and_do)
