"""Setting breakpoints, and finding where they hit."""

from textwrap import fill

from tui_rl.runs.conditions import NUMBERS, TRUTHS, Condition
from tui_rl.ui.dialogs.pick import Pick
from tui_rl.ui.dialogs.prompt import Prompt
from tui_rl.ui.keys import keys
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.parts.cursor import Cursor
from tui_rl.ui.parts.playback import Playback, SessionPart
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


class Breakpoints(SessionPart):
    NAME = "breakpoints"
    KEYS = keys(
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

    def __init__(self, playback: Playback, cursor: Cursor) -> None:
        super().__init__(playback)
        self.cursor = cursor

    def hints(self) -> list[Hint]:
        return [("b", "break", "list_breakpoints")]

    def action_toggle_break(self, text: str) -> None:
        others = [old for old in self.session.breakpoints if old.text != text]
        if len(others) < len(self.session.breakpoints):
            self.session.breakpoints = others
            self.screen.say(f"The breakpoint on {text} is removed.")
        else:
            self._add(Condition(text))

    def _add(self, condition: Condition) -> None:
        others = [old for old in self.session.breakpoints if old.text != condition.text]
        self.session.breakpoints = [*others, condition]
        self.screen.say(
            "Play now stops at this breakpoint. Press n for its next hit, N for the last."
        )

    def action_break_on_cell(self) -> None:
        if self.cursor.inspected is None:
            self.screen.say("First put the cursor on a cell, with the arrow keys or the mouse.")
        elif isinstance(self.session.world, GridWorld):
            self.action_toggle_break(f"enters{self.session.world.label(self.cursor.inspected)}")
        else:
            self.action_toggle_break(f"next_state == {self.cursor.inspected}")

    def action_type_condition(self) -> None:
        self.screen.ask(Prompt("Break when", Condition, NAMES_NOTE), self._add)

    def action_list_breakpoints(self) -> None:
        def picked(text: str) -> None:
            if text:
                self.action_toggle_break(text)
            else:
                self.action_type_condition()

        active = [condition.text for condition in self.session.breakpoints]
        about = {text: f"{meaning} (key {key})" for key, (text, meaning) in USUAL.items()}
        rows = []
        for text in dict.fromkeys([*about, *active]):
            box = "[x]" if text in active else "[ ]"
            rows.append((text, f"{box} {text}", about.get(text, "")))
        rows.append(("", "    type one…", "(key /)"))
        self.screen.ask(Pick("Turn a breakpoint on or off", rows), picked)

    def action_to_hit(self, direction: int) -> None:
        if self.session.breakpoints:
            self.playback.pause_and_do(self.session.to_hit(direction), "Searching")
        else:
            self.screen.say(
                "There are no breakpoints yet. Press F to stop at falls, or b for a list."
            )
