"""Time travel and breakpoints, for one run or for a race."""

import re
from collections.abc import Iterator
from functools import partial
from textwrap import fill

from textual.geometry import Region

from tui_rl.errors import BadInput
from tui_rl.paint.lines import Panel
from tui_rl.runs.conditions import NUMBERS, TRUTHS, Condition
from tui_rl.runs.jobs import Job
from tui_rl.ui.dialogs.pick import Pick
from tui_rl.ui.dialogs.prompt import Prompt
from tui_rl.ui.keys import keys
from tui_rl.ui.panes.timeline import Track, timeline
from tui_rl.ui.screens.playing import PlayingScreen
from tui_rl.ui.stage import Piece, Pointer
from tui_rl.values import STEP
from tui_rl.world.grid import GridWorld

USUAL = {
    "F": ("fell", "a fall"),
    "G": ("goal", "the goal"),
    "X": ("explored", "an exploring move"),
    "P": ("flipped", "a greedy action flips"),
    "D": ("disagree", "SARSA and max disagree"),
}
NAMES_NOTE = "\n".join(
    [
        "Such as: abs(td_error) > 20 and episode > 100\n",
        fill(f"Numbers  {' '.join(NUMBERS)}", 70, subsequent_indent=" " * 9),
        fill(f"Yes/no   {' '.join(TRUTHS)} enters(row,column)", 70, subsequent_indent=" " * 9),
        "Also     up down left right  abs min max  and or not  + - * / %",
    ]
)


class DebuggingScreen(PlayingScreen):
    BINDINGS = keys(
        "Go back",
        ("comma", "step(-1)", "One step back"),
        ("E", "episodes(-1)", "To the previous episode's end"),
        ("less_than_sign", "episodes(-100)", "100 episodes back"),
        ("z", "play_backwards", "Play backwards"),
        ("home", "to_beginning", "To the beginning"),
        ("g", "go_to", "Go to a step or episode"),
    ) + keys(
        "Breakpoints",
        *(
            (key, f"toggle_break('{text}')", f"Break: {about}")
            for key, (text, about) in USUAL.items()
        ),
        ("C", "break_on_cell", "Break: entering cursor's cell"),
        ("slash", "type_condition", "Break on a typed condition"),
        ("b", "list_breakpoints", "List breakpoints"),
        ("n", "to_hit(1)", "To the next hit"),
        ("N", "to_hit(-1)", "To the previous hit"),
    )

    def over_timeline(self, region: Region, panel: Panel) -> Iterator[Piece]:
        """A full-width pane, with the timeline as its lower edge."""
        track = timeline(self.palette, self.session, region.width)
        upper, edge = region.split_horizontal(-1)
        yield Piece(upper, panel.framed(self.palette, *region.size)[:-1])
        yield Piece(edge, [track.line], partial(self._point_at_timeline, track))

    def scrub(self, job: Job[None]) -> None:
        """While dragging, only the latest position matters."""
        self.player.stop()
        self.do(job)

    def _point_at_timeline(self, track: Track, pointer: Pointer) -> None:
        if pointer.kind in ("press", "drag"):
            session, target = self.session, track.at(pointer.x)
            self.scrub(
                session.to_episode(target) if session.place.episode else session.to_step(target)
            )

    def action_play_backwards(self) -> None:
        self.player.play(0 if self.player.direction < 0 else -1)

    def action_to_beginning(self) -> None:
        self.pause_and_do(self.session.to_episode(0))

    def action_go_to(self) -> None:
        def read(text: str) -> Job[None]:
            found = re.fullmatch(r"(?:(e|ep|episode)|s|step)?\s*([\d.].*)", text, re.I)
            if not found:
                raise BadInput("type a step, like 45000, or an episode, like e 400.")
            number = STEP.count("the episode" if found[1] else "the step", found[2])
            return self.session.to_episode(number) if found[1] else self.session.to_step(number)

        note = "A step, like 45000 or 1e6. Or the end of an episode, like e 400."
        self.ask(Prompt("Go to", read, note), self.pause_and_do)

    def action_toggle_break(self, text: str) -> None:
        others = [each for each in self.session.breakpoints if each.text != text]
        if len(others) < len(self.session.breakpoints):
            self.session.breakpoints = others
            self.say(f"Removed the breakpoint: {text}")
        else:
            self._add(Condition(text))

    def _add(self, condition: Condition) -> None:
        others = [each for each in self.session.breakpoints if each.text != condition.text]
        self.session.breakpoints = [*others, condition]
        self.say("Breakpoint set. n finds the next hit, N the previous; play stops at it too.")

    def action_break_on_cell(self) -> None:
        if self.inspected is None:
            self.say("First put the cursor on a cell, with the arrow keys or the mouse.")
        elif isinstance(self.session.world, GridWorld):
            self.action_toggle_break(f"enters{self.session.world.label(self.inspected)}")
        else:
            self.action_toggle_break(f"next_state == {self.inspected}")

    def action_type_condition(self) -> None:
        self.ask(Prompt("Break when", Condition, NAMES_NOTE), self._add)

    def action_list_breakpoints(self) -> None:
        active = [condition.text for condition in self.session.breakpoints]
        about = {text: f"{meaning} (key {key})" for key, (text, meaning) in USUAL.items()}
        rows = [
            (text, f"[{'x' if text in active else ' '}] {text}", about.get(text, ""))
            for text in dict.fromkeys([*about, *active])
        ]
        self.ask(
            Pick("Turn a breakpoint on or off", [*rows, ("", "    type one…", "(key /)")]),
            lambda text: self.action_toggle_break(text) if text else self.action_type_condition(),
        )

    def action_to_hit(self, direction: int) -> None:
        if self.session.breakpoints:
            self.pause_and_do(self.session.to_hit(direction), "Searching")
        else:
            self.say("No breakpoints yet. F sets one on a fall; b lists the others.")
