"""The record of one agent, from its first step until enough has been seen."""

import math
from collections.abc import Mapping
from contextlib import suppress
from types import FrameType
from typing import Any

import numpy as np

from tui_rl.check.child.probe import probe_policy
from tui_rl.check.child.scopes import NUMBERS, attributes, setting_in
from tui_rl.check.child.sources import Sources
from tui_rl.check.child.tables import AT_ONCE, Watched, set_row, whole_updates
from tui_rl.check.names import role_of
from tui_rl.check.trace import SHARED_ROWS, Step, Trace, Where, Write
from tui_rl.world.catalogue import built_in

EPISODES, STEPS = 8, 2_500  # both of these are enough
LONGEST_EPISODE, MOST_STEPS = 10_000, 30_000
IDLE_EPISODES = 6  # without an update; some begin with a few random ones
LONG_WINDOW = 20  # from this n, whole episodes can be shorter than the window


class Session:
    def __init__(self, trace: Trace, agent: Any, tables: list[Watched], episodes: int) -> None:
        self.trace, self.agent, self.tables = trace, agent, tables
        self.over = False
        self.frame: FrameType | None = None  # of the loop
        self.environment: object = None
        self.settings: Mapping[str, float] = {}  # as the hook gave them
        self._goals = 0
        self._of_class = [
            name for name in dir(type(agent)) if role_of(name) in ("alpha", "gamma", "epsilon")
        ]
        if LONG_WINDOW <= (trace.n or 0) < math.inf and trace.world and tables:
            with suppress(Exception):
                self._prime(self._likeliest)
        self._wanted, self._finished, self._short, self._length = episodes, 0, 0, 0

    @property
    def _likeliest(self) -> Watched:
        return max(self.tables, key=lambda each: each.likelihood)

    def _prime(self, table: Watched) -> None:
        """Start from a good table, since episodes shorter than n would be slow to come."""
        world, values = built_in(self.trace.world), np.zeros(table.size[0])
        moves = world.transitions
        gamma = setting_in(attributes(self.agent), "gamma") or 1
        for _ in range(40):
            worth = moves.reward + gamma * values[moves.landing]
            q = (moves.chance * worth).sum(axis=0) * world.stands[:, None]
            values = q.max(axis=1)
        q *= 1.02  # a right update to an exact value would change nothing, and go unseen
        for state, row in enumerate(q[:, [self.trace.our_action(k) for k in range(4)]].tolist()):
            set_row(table.fetch(), table.size, state, row)
        table.restart()
        self.trace.primed = True

    def add(self, step: Step) -> None:
        if step.first and self.trace.steps:
            self._finished += 1
            self._short += self._length < (self.trace.n or 0)
        self._goals += step.terminated
        self._length = 1 if step.first else self._length + 1
        self.trace.steps.append(step)

    def has_enough(self, at_episode_end: bool) -> bool:
        steps = len(self.trace.steps)
        patience = 4 if self.trace.world == "windy" else 1  # its first episodes are far longer
        is_stuck = self._goals and self._length >= LONGEST_EPISODE * patience
        if is_stuck or steps >= MOST_STEPS * max(patience, self._wanted // 100):
            return True
        if any(table.is_ruined for table in self.tables):
            return True
        if self.trace.primed and steps >= STEPS:
            return True
        if not at_episode_end:
            return False
        if (
            self._finished >= IDLE_EPISODES
            and not self.trace.primed
            and not any(table.writes for table in self.tables)
        ):
            return True
        if self.trace.primed:
            return self._finished >= 12 and self._short >= 3
        return self._finished + 1 >= self._wanted and steps >= STEPS and self._goals >= 3

    def catch_up(self, frame: FrameType) -> None:
        """Before a step: some changes are made in ways that announce nothing."""
        if not self.over and self.trace.steps:
            self.look(frame, None)

    def look(self, frame: FrameType | None, where: Where | None) -> None:
        """Note any change to the tables."""
        for table in self.tables:
            changes = table.changes()
            if table.kind == SHARED_ROWS:
                changes = changes[:1]
            is_fresh = table.is_fresh(len(changes))
            if is_fresh or (len(changes) >= AT_ONCE and self.trace.steps[-1].terminated):
                if table is self._likeliest:  # others are counters and copies
                    self.over, self.trace.replaced = True, is_fresh
            elif changes:
                numbers, after = self.numbers(frame), len(self.trace.steps)
                table.writes += [Write(after, *change, where, numbers) for change in changes]
                table.lines.add(where)
            elif where and where in table.lines:
                table.unchanged.append(len(self.trace.steps))

    def numbers(self, frame: FrameType | None) -> dict[str, float]:
        """The nearest scope first."""
        scopes = [self.settings, frame.f_locals if frame else {}]
        if self.agent is not None:
            scopes += [
                attributes(self.agent),
                {name: getattr(self.agent, name) for name in self._of_class},
            ]
            used = frame.f_code.co_names if frame else ()
            scopes.append({name: frame.f_globals.get(name) for name in used if frame})
        elif frame:
            scopes += [self.frame.f_locals if self.frame else {}, frame.f_globals]
        found: dict[str, float] = {}
        for scope in scopes:
            for name, value in scope.items():
                if type(value) in NUMBERS and 0 <= value <= 1 and name not in found:
                    found[name] = float(value)
        return found

    def finish(self, sources: Sources, probe: bool) -> None:
        self.over = True
        if self.tables and not self.trace.table:
            table = self._likeliest
            self.trace.table, self.trace.table_kind = table.first.tolist(), table.kind
            if self.trace.has_bad_table and self.agent is not None:
                self.trace.table_made = sources.assignment(type(self.agent), table.name)
            self.trace.unchanged = table.unchanged
            self.trace.writes = whole_updates(table.writes) if table.likelihood[0] else []
            if probe:
                # A policy that cannot be called by itself goes unprobed.
                with suppress(Exception), table.row_kept(self.trace.steps[-1].state):
                    self.trace.choices = probe_policy(self.agent, self.trace, table, sources)
