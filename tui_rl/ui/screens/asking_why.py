"""Tracing a value back: its history, the step that wrote it, and the value that that step read."""

from functools import partial

from textual.geometry import Region

from tui_rl.paint.lines import Panel
from tui_rl.runs import history
from tui_rl.runs.history import History, Pair
from tui_rl.runs.jobs import Job
from tui_rl.runs.timeline import Timeline
from tui_rl.text import fixed
from tui_rl.ui.keys import keys
from tui_rl.ui.layout import inside
from tui_rl.ui.panes import history as pane
from tui_rl.ui.screens.saving import SavingScreen
from tui_rl.ui.stage import Piece, Pointer
from tui_rl.world.grid import ACTIONS


class AskingWhyScreen(SavingScreen):
    BINDINGS = keys(
        "Why is this value here?",
        ("y", "why", "Its history"),
        ("A", "next_action", "The cell's next action"),
        ("enter", "to_write", "To the step that wrote it"),
        ("f", "follow", "Follow this step's bootstrap"),
        ("pageup", "choose_update(-1)", "A later update in the list"),
        ("pagedown", "choose_update(1)", "An earlier update in the list"),
    )
    asking_why = False
    _asked: Pair | None = None
    _history: History | None = None
    _history_of: tuple[Timeline, Pair, int] | None = None
    _chosen = 0  # counting back from the latest update

    @property
    def pair(self) -> Pair:
        """The cursor's cell, or with no cursor the pair that this step updated, or took."""
        moment = self.session.moments[0]
        if self.cursor is None and moment.record:
            row = moment.record.updates[0] if len(moment.record.updates) else moment.record.row
            usual = Pair(int(row.state), int(row.action))
        else:
            state = moment.position if self.cursor is None else self.cursor
            usual = Pair(state, int(moment.policy[state]))
        return self._asked if self._asked and self._asked.state == usual.state else usual

    def history_piece(self, region: Region, series: int) -> Piece:
        moment = self.session.moments[0]
        wanted = (self.session.lanes[0], self.pair, moment.step)
        if wanted != self._history_of and not self.player.active:
            self._history_of, self._history, self._chosen = wanted, None, 0
            self.player.do(self._read_history(*wanted), "Reading")
        if not self._history or wanted != self._history_of:
            note = (
                " Pause to see it."
                if self.player.direction
                else (" Reading the run…" if self.is_busy else "")
            )
            return self.boxed(region, Panel([[], [self.palette.dim(note)]], [self.palette.bold("History")]))
        panel = pane.history_panel(
            self.palette, moment.world, self._history, self._chosen, series, *inside(region)
        )
        return self.boxed(
            region, panel, partial(self._point_at_list, self._history, region.height - 2)
        )

    def _read_history(self, run: Timeline, pair: Pair, step: int) -> Job[None]:
        self._history = yield from history.history(run, pair, step)

    def _point_at_list(self, past: History, height: int, pointer: Pointer) -> None:
        shown, row = pane.listed(past, self._chosen, height), pointer.y - 1 - pane.list_top(height)
        if pointer.kind.startswith("wheel"):
            self.action_choose_update(1 if pointer.kind == "wheel down" else -1)
        elif pointer.kind == "press" and 0 <= row < len(shown):
            self._chosen = shown[row]
            self.action_to_write()
        self.redraw()

    def _go_to_write(self, pair: Pair, until: int) -> Job[str]:
        world = self.session.world
        self.cursor, self._asked = pair.state, pair
        write = yield from history.last_write(self.session.lanes[0], pair, until)
        if not write:
            return f"No earlier step wrote {pane.pair_name(world, pair)}: it had its first value."
        yield from self.session.to_step(write.step)
        record = self.session.moments[0].record
        assert record
        if record.row.fell or world.rewards.step > world.rewards.cliff in record.window["reward"]:
            then = "A fall did that."
        else:
            then = (
                "The episode's end did that."
                if record.row.terminated
                else "f follows what it read."
            )
        value = fixed(write.new, world.decimals)
        return f"This step wrote {pane.pair_name(world, pair)} = {value}. {then}"

    def action_why(self) -> None:
        self.asking_why = not self.asking_why
        self.player.stop()
        self._history_of = None

    def action_next_action(self) -> None:
        self._asked = self.pair._replace(action=(self.pair.action + 1) % len(ACTIONS))
        self.asking_why = True

    def action_choose_update(self, change: int) -> None:
        if self._history:
            self._chosen = max(0, min(self._chosen + change, len(self._history.updates) - 1))

    def action_to_write(self) -> None:
        until = self.session.moments[0].step
        if self.asking_why and self._history and len(self._history.updates):
            until = int(self._history.updates["step"][-1 - self._chosen])
        self.pause_and_do(self._go_to_write(self.pair, until), "Searching")

    def action_follow(self) -> None:
        record = self.session.moments[0].record
        if record and (pair := history.bootstrap_pair(record)):
            self.pause_and_do(self._go_to_write(pair, record.row.step - 1), "Searching")
        else:
            self.say("The trail ends here: this step read no value.")
