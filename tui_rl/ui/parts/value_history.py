"""Tracing a value back: its history, the step that wrote it, and the value that that step read."""

from functools import partial
from typing import NamedTuple

import numpy as np
from textual.geometry import Region

from tui_rl.paint.lines import Panel
from tui_rl.runs import history
from tui_rl.runs.explain import holds_a_fall
from tui_rl.runs.history import History, Pair
from tui_rl.runs.jobs import Job
from tui_rl.runs.moment import StepRecord
from tui_rl.runs.timeline import Timeline
from tui_rl.td.log import PLANNING, READS_NOTHING, TRACE, UpdateRow
from tui_rl.td.memory.two_tables import TwoTables
from tui_rl.ui.keys import keys
from tui_rl.ui.layout import inside
from tui_rl.ui.panes import history as pane
from tui_rl.ui.panes.bars import Hint
from tui_rl.ui.panes.numbers import entry_name, number
from tui_rl.ui.panes.window import main_update
from tui_rl.ui.parts.cursor import Cursor
from tui_rl.ui.parts.playback import Playback, SessionPart
from tui_rl.ui.stage import Piece, Pointer


class Arrival(NamedTuple):
    """The update that Enter or f last went to."""

    record: StepRecord
    update_index: int


class ValueHistory(SessionPart):
    NAME = "value history"
    KEYS = keys(
        "Why is this value here?",
        ("y", "why", "Its history"),
        ("A", "next_action", "The cell's next action"),
        ("enter", "to_write", "To the step that wrote it"),
        ("f", "follow", "Follow what the update read"),
        ("pageup", "choose_update(-1)", "A later update in the list"),
        ("pagedown", "choose_update(1)", "An earlier update in the list"),
    )

    def __init__(self, playback: Playback, cursor: Cursor) -> None:
        super().__init__(playback)
        self.cursor = cursor
        self.is_open = False
        self._asked: Pair | None = None
        self._history: History | None = None
        self._history_of: tuple[Timeline, Pair, int] | None = None
        self._chosen = 0  # counting back from the latest update
        self._arrived: Arrival | None = None

    def hints(self) -> list[Hint]:
        return [("y", "why", "why")]

    def mode_hints(self) -> list[Hint]:
        if not self.is_open:
            return []
        return [
            ("enter", "to the write", "to_write"),
            ("f", "follow", "follow"),
            ("A", "action", "next_action"),
            ("y", "close", "why"),
            ("←↑↓→", "cell", ""),
            ("PgDn", "earlier", "choose_update(1)"),
        ]

    def escape(self) -> bool:
        was_open = self.is_open
        self.is_open = False
        return was_open

    @property
    def pair(self) -> Pair:
        """The cursor's cell, or with no cursor the pair that this step updated, or took."""
        moment = self.session.moments[0]
        if self.cursor.state is None and moment.record:
            row = main_update(moment.record) or moment.record.row
            usual = Pair(int(row.state), int(row.action))
        else:
            state = moment.position if self.cursor.state is None else self.cursor.state
            usual = Pair(state, int(moment.policy[state]))
        return self._asked if self._asked and self._asked.state == usual.state else usual

    def history_piece(self, region: Region, series: int) -> Piece:
        palette, moment = self.screen.palette, self.session.moments[0]
        wanted = (self.session.lanes[0], self.pair, moment.step)
        if wanted != self._history_of and not self.player.active:
            self._history_of = wanted
            self._history = None
            self._chosen = 0
            self.player.do(self._read_history(*wanted), "Reading")
        if not self._history or wanted != self._history_of:
            return self.screen.boxed(region, self._waiting_panel())
        width, height = inside(region)
        past = self._history
        panel = pane.history_panel(palette, moment, past, self._chosen, series, width, height)
        return self.screen.boxed(region, panel, partial(self._point_at_list, past, height))

    def _waiting_panel(self) -> Panel:
        palette = self.screen.palette
        note = ""
        if self.player.direction:
            note = " Pause to see it."
        elif self.screen.is_busy:
            note = " Reading the run…"
        return Panel([[], [palette.dim(note)]], [palette.bold("History")])

    def _read_history(self, run: Timeline, pair: Pair, step: int) -> Job[None]:
        self._history = yield from history.history(run, pair, step)
        record = self.session.moments[0].record
        if record and self._arrived and self._arrived.record is record:
            latest_first = _updates_of(record, pair)[::-1]
            if self._arrived.update_index in latest_first:
                self._chosen = latest_first.index(self._arrived.update_index)

    def _point_at_list(self, past: History, height: int, pointer: Pointer) -> None:
        shown = pane.listed(past, self._chosen, height)
        row = pointer.y - 1 - pane.list_top(height)
        if pointer.kind.startswith("wheel"):
            self.action_choose_update(1 if pointer.kind == "wheel down" else -1)
        elif pointer.kind == "press" and 0 <= row < len(shown):
            self._chosen = shown[row]
            self.action_to_write()
        self.screen.redraw()

    def _listed_choice(self) -> tuple[Pair, int, int] | None:
        """The chosen update in the list: its pair, its step, and how many followed it there."""
        past = self._history
        now = (self.session.lanes[0], self.pair, self.session.moments[0].step)
        if not (self.is_open and past and len(past.updates) and self._history_of == now):
            return None
        later, _ = pane.place_in_step(past, self._chosen)
        return past.pair, int(past.updates["step"][-1 - self._chosen]), later

    def _go_to_write(self, pair: Pair, until: int, table: int | None = None) -> Job[str]:
        self.cursor.state = pair.state
        self._asked = pair
        write = yield from history.last_write(self.session.lanes[0], pair, until, table)
        if not write:
            name = self._entry_name(pair, table)
            return f"No earlier step wrote {name}: it had its first value."
        return (yield from self._go_to_update(pair, write.step, 0))

    def _go_to_update(self, pair: Pair, step: int, later: int) -> Job[str]:
        """Goes to the update of the pair that `later` more followed in that step."""
        yield from self.session.to_step(step)
        moment = self.session.moments[0]
        record = moment.record
        assert record
        index = _updates_of(record, pair)[-1 - later]
        self.cursor.state = pair.state
        self._asked = pair
        self._arrived = Arrival(record, index)
        self._history_of = None
        update = UpdateRow.plain(record.updates[index])
        writer, then = "This step", "Press f to follow what it read."
        if update.kind == PLANNING:
            planned = np.count_nonzero(record.updates["kind"][: index + 1] == PLANNING)
            writer = f"Planning update {planned}"
        elif update.kind == TRACE:
            writer = "A trace"
        if holds_a_fall(moment.world, record, update):
            then = "A fall did that."
        elif update.reads == READS_NOTHING:
            then = "The episode's end did that."
        value = number(update.new, moment.world.decimals)
        return f"{writer} wrote {self._entry_name(pair, update.table)} = {value}. {then}"

    def _entry_name(self, pair: Pair, table: int | None) -> str:
        moment = self.session.moments[0]
        return entry_name(moment.world, *pair, table if moment.remembers(TwoTables) else None)

    def _following(self) -> Job[str]:
        record = self.session.moments[0].record
        index = 0
        if choice := self._listed_choice():
            pair, step, later = choice
            record = (yield from self.session.lanes[0].moment(step)).record
            assert record
            index = _updates_of(record, pair)[-1 - later]
        elif self._arrived and self._arrived.record is record:
            index = self._arrived.update_index
        nothing_read = "There is nothing to follow, because this step read no value."
        if not record or not len(record.updates):
            return nothing_read
        update = UpdateRow.plain(record.updates[index])
        read = history.bootstrap_pair(update, record)
        if not read:
            return nothing_read
        # Planning reads what earlier updates of the same step wrote. Other updates read before any.
        indices = _updates_of(record, read)
        later = sum(other >= index for other in indices)
        if update.kind == PLANNING and later < len(indices):
            return (yield from self._go_to_update(read, update.step, later))
        return (yield from self._go_to_write(read, update.step - 1, update.read_table))

    def action_why(self) -> None:
        self.is_open = not self.is_open
        self.player.stop()
        self._history_of = None

    def action_next_action(self) -> None:
        count = int(self.session.world.transitions.action_counts[self.pair.state])
        self._asked = self.pair._replace(action=(self.pair.action + 1) % count)
        self.is_open = True

    def action_choose_update(self, change: int) -> None:
        if self._history:
            self._chosen = max(0, min(self._chosen + change, len(self._history.updates) - 1))

    def action_to_write(self) -> None:
        if choice := self._listed_choice():
            self.playback.pause_and_do(self._go_to_update(*choice), "Searching")
        else:
            step = self.session.moments[0].step
            self.playback.pause_and_do(self._go_to_write(self.pair, step), "Searching")

    def action_follow(self) -> None:
        self.playback.pause_and_do(self._following(), "Searching")


def _updates_of(record: StepRecord, pair: Pair) -> list[int]:
    """The indices of the step's updates of that pair."""
    updates = record.updates
    is_of_pair = (updates["state"] == pair.state) & (updates["action"] == pair.action)
    return np.flatnonzero(is_of_pair).tolist()
