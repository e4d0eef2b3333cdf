"""Sorts updates into runs, and ends their training once a run has shown enough."""

from __future__ import annotations

import itertools
import sys
import time
from collections import Counter
from types import FrameType
from typing import TYPE_CHECKING, Any, Callable

from ..names import is_n_step, reads_named, role_of
from .loops import IDLE_ROUNDS_AFTER_A_CUT
from .owners import owner_of
from .records import OUTPUT, Run
from .tables import is_pandas

if TYPE_CHECKING:
    from ..run.sources import Sources
    from .loops import Loop, Loops
    from .records import Step, Where, Write
    from .tables import Table

EPISODES = 110  # to see what goes wrong only now and then, such as a table wiped every 100
REPLAY_EPISODES = 200  # enough for the debugger's chart to show it learning
VARIANT_EPISODES = 15  # for the same code with another n, or in another loop
MOST_RUNS = 4  # of the same code
MOST_LISTED = 40  # agents and settings that a loop goes through
STEPS = 24_000  # for one run: ShortCut's first 110 episodes take about 17,000
UNREWARDED_STEPS = 60_000  # whether a reward ever comes can only be told at the end of training
STUCK_STEPS, STUCK_SHARE = 1_000, 0.9  # the latest steps, and the share that take one action
ENOUGH_WRITES = 300  # for a run that ends by itself
WRITES = 8_000  # planning and traces make many for each step
STEPLESS_WRITES = 2_000  # where no step is seen, all is traced
REPLAY_WRITES = 100_000  # what the debugger opens at once
ROUNDS = 500_000  # of all loops, where each step goes through the whole table
# Processor time, for code that is slow whatever we do. The counts above end ordinary code in under
# a second, so that its verdict is the same on a slow or busy machine.
SECONDS = 3
LOOK_EVERY = 256  # steps or updates, since asking whether a run has shown enough takes time
COMPARED_ENTRIES = 30  # to tell a copy of a table from a fresh one
LONG_WINDOW = 20  # an n that only the episodes of a trained agent are shorter than
SHORT_EPISODES = 5  # to wait for, with such an n
LATEST_WRITES = 3  # of a run, that are searched for a read of a second table
LEAST_SHARE = 0.5  # of the budget of writes, for a run that is watched for only a few episodes


class Runs:
    def __init__(
        self,
        sources: Sources,
        loops: Loops,
        steps: list[Step],
        is_for_replay: bool,
        on_change: Callable[[], None],
    ) -> None:
        self.sources, self.loops, self.steps = sources, loops, steps
        self.is_for_replay, self.on_change = is_for_replay, on_change
        self.all: list[Run] = []
        self.driver = "script"
        self.given: dict[int, tuple[Any, dict[str, Any]]] = {}  # constructors' arguments, by id
        self.episode = 0
        self.episode_began = 0  # the number of its first step
        self.cuts = 0  # how often we have ended their training early
        self.cut_frames: set[FrameType] = set()  # what fails in these may be due to a cut
        self._open: list[Run] = []
        self._latest: Run | None = None

    def add(self, write: Write) -> None:
        run = write.table.run
        if run and run.was_cut:
            stopped = [loop for loop in run.training_loops if loop.is_stopped]
            if any(loop in self.loops.active for loop in stopped):
                return  # its last round is still being played out
        is_elsewhere = run and write.where not in run.sites and not self._is_under_way(run)
        if run is None or run.is_over or is_elsewhere:
            run = self._run_for(write)
            write.table.run = run
        if run.is_over:
            return
        run.writes.append(write)
        run.sites.add(write.where)
        if write.table is run.tables[-1] and write.old is not None:
            run.has_changed |= write.old != write.table.first_values.get(write.key, write.old)
        if len(run.writes) < ENOUGH_WRITES:
            run.reads |= _reads_of(write)
        if self._latest is not run and self._latest in self._open:
            run.beside[self._latest] += 1
        self._latest = run
        run.end_step = len(self.steps)
        if self.episode != run.last_episode:
            run.last_episode = self.episode
            run.episode_loop = self._innermost_of(run)
        if len(run.writes) % LOOK_EVERY == 0:
            self.cut_if_enough()

    def learning(self) -> Run | None:
        """Returns the run that is under way. A running average of rewards may look like another."""
        under_way = [run for run in self._open if self._is_under_way(run)]
        return max(under_way, key=lambda run: len(run.writes), default=None)

    def begin_episode(self) -> Run | None:
        self._wait_for_short_episodes()
        self.episode += 1
        self.episode_began = len(self.steps)
        self.cut_if_enough()
        latest = self._latest
        has_finished = latest and not latest.is_over and not self._is_under_way(latest)
        if latest and has_finished and self._was_wiped(latest):
            self._close(latest)  # that was between repetitions, so what follows is a new run
        run = self.learning()
        if run and self._was_wiped(run):
            self._close(run)
            return None
        if run:
            self._start_from_trained_table(run)
        return run

    def cut_if_enough(self) -> None:
        run = self.learning()
        if not run:
            return
        if run.episode_loop:
            run.end_step = len(self.steps)
        steps = len(self.steps) - run.first_step
        if steps > LOOK_EVERY and not run.was_given_table:
            self._start_from_trained_table(run)  # or its first episode could use up all its steps
        has_episodes = self.episode - run.first_episode >= run.wanted_episodes
        is_enough = has_episodes or steps > STEPS * run.wanted_episodes // EPISODES
        if is_enough and steps < UNREWARDED_STEPS and run.wanted_episodes >= EPISODES:
            is_enough = run.tables[0].has_changed() or (self.is_for_replay and self._is_stuck())
        if is_enough or self._is_costly(run, has_steps=steps > 0):
            self._cut(run)

    def _is_stuck(self) -> bool:
        """Does it repeat one action? More of that is slow to record, and shows nothing new."""
        actions = Counter(step.arguments for step in self.steps[-STUCK_STEPS:])
        return max(actions.values(), default=0) > STUCK_SHARE * STUCK_STEPS

    def _is_costly(self, run: Run, has_steps: bool) -> bool:
        if self.loops.rounds - run.first_round > ROUNDS:
            return True
        if self.is_for_replay:
            return len(run.writes) > REPLAY_WRITES
        if time.process_time() - run.first_time > SECONDS:
            return len(run.writes) > ENOUGH_WRITES
        share = max(run.wanted_episodes / EPISODES, LEAST_SHARE)
        budget = WRITES if has_steps else STEPLESS_WRITES
        return len(run.writes) > share * budget

    def cut_idle(self) -> None:
        self.loops.stop_idle()
        self._note_cut()

    def finish(self) -> None:
        """Their code has returned, or failed."""
        for run in self._open[:]:
            self._close(run)
        self.on_change()

    def _run_for(self, write: Write) -> Run:
        table = write.table
        for run in reversed(self._open):
            if table in run.tables or not self._is_under_way(run):
                continue
            may_be_copy = run.episode_loop is not None or run.last_episode == self.episode
            if _belongs_to(run, write, may_be_copy):
                run.tables.append(table)
                return run
        frames = self.sources.their_frames(sys._getframe())
        owner = owner_of(self.sources, frames, self.given, {where for where, _ in _reads_of(write)})
        code = (write.where, owner.name, [name for name in owner.names if reads_named(name)])
        stepping_line = self.steps[-1].where if self.steps else None
        run = Run(
            owner,
            self.driver,
            code,
            tables=[table],
            first_step=self.episode_began,
            first_episode=self.episode,
            first_round=self.loops.rounds,
            variant=(stepping_line, owner.whole_numbers),
            reads=_reads_of(write),
            last_episode=self.episode,
            loops=list(self.loops.active),
        )
        self._plan(run)
        self.all.append(run)
        self._open.append(run)
        if not run.wanted_episodes:
            self._cut(run)
        elif len(self._open) == 1 or write.where in self._open[-2].sites:
            self.on_change()
        return run

    def _plan(self, run: Run) -> None:
        """Code that has been seen before is watched for less long, or not at all."""
        similar = [other for other in self.all if other.code == run.code and other.writes]
        run.wanted_episodes = REPLAY_EPISODES if self.is_for_replay else EPISODES
        # In a list of several n, the run with n = 1 shows little, and another is watched in full.
        if window_of(run) == 1 and not self.is_for_replay and any(map(_has_more, run.loops)):
            run.wanted_episodes = VARIANT_EPISODES
        if not similar:
            return
        earlier = similar[-1]
        loop = self._innermost_of(earlier)
        run.earlier = earlier
        run.repeating_loop = loop
        earlier.repeated_by = loop
        shown = [
            other for other in similar if _has_shown_enough(other) and run.reads <= other.reads
        ]
        if loop and loop is earlier.episode_loop and not earlier.was_cut:  # the table was wiped
            run.wanted_episodes = VARIANT_EPISODES
        elif any(other.variant == run.variant for other in shown):
            run.wanted_episodes = 0
        elif shown:
            run.wanted_episodes = VARIANT_EPISODES
        if len(similar) >= MOST_RUNS and any(run.reads <= other.reads for other in similar):
            run.wanted_episodes = 0

    def _cut(self, run: Run) -> None:
        """Stops its training and its repetitions. A short list of agents or settings goes on."""
        run.was_cut = True
        is_inside = False  # the loop over episodes
        for loop in self.loops.active:
            is_inside |= loop is run.episode_loop
            may_go_on = loop.is_listing and loop.round <= MOST_LISTED and not is_inside
            if loop.is_long and not may_go_on:
                loop.is_stopped = True
        self._close(run)
        for other in self._open:
            other.was_cut |= self._is_under_way(other)
        self._note_cut()

    def _note_cut(self) -> None:
        self.cuts += 1
        self.loops.patience = IDLE_ROUNDS_AFTER_A_CUT
        self.cut_frames.update(self.sources.their_frames(sys._getframe()))
        self.on_change()

    def _close(self, run: Run) -> None:
        run.is_over = True
        self._open.remove(run)

    def _is_under_way(self, run: Run) -> bool:
        if run.episode_loop:
            return run.episode_loop in self.loops.active
        return self.episode <= run.last_episode + 1

    def _innermost_of(self, run: Run) -> Loop | None:
        """Returns the innermost loop around the run's first update that is still going."""
        for loop in reversed(run.loops):
            if loop in self.loops.active:
                return loop
        return None

    def _was_wiped(self, run: Run) -> bool:
        had_changed = run.has_changed
        tables = run.tables[-1:] if run.has_copies else run.tables
        run.has_changed = any(table.has_changed() for table in tables)
        return had_changed and not run.has_changed

    def _wait_for_short_episodes(self) -> None:
        """An episode has ended. A run with a large n goes on until a few were shorter than n."""
        run = self._latest
        if not run or not run.was_given_table or run.is_over:
            return
        if len(self.steps) - self.episode_began < window_of(run):
            run.short_episodes += 1
        if run.short_episodes < SHORT_EPISODES:
            finished = self.episode - run.first_episode + 1
            # It stays below EPISODES, which marks a run that is watched in full.
            one_more = min(finished + 1, EPISODES - 1)
            run.wanted_episodes = max(run.wanted_episodes, one_more)

    def _start_from_trained_table(self, run: Run) -> None:
        """Copies a trained table in for each episode, since a large n and α soon spoil one."""
        if not run.earlier or window_of(run) < LONG_WINDOW:
            return
        trained = run.earlier
        while trained.earlier and trained.wanted_episodes < EPISODES:
            trained = trained.earlier
        run.tables[0].copy_from(trained.tables[0])
        run.was_given_table = True


def _belongs_to(run: Run, write: Write, may_be_copy: bool) -> bool:
    """Is its table the second of Double Q-learning, or a copy of the run's?"""
    table, latest = write.table, run.tables[-1]
    if any(term.table in run.tables and len(term.key) == len(write.key) for term in write.terms):
        return True
    for earlier in run.writes[-LATEST_WRITES:]:
        if any(term.table is table for term in earlier.terms):
            return True
    return may_be_copy and write.where in run.sites and _is_copy(table, latest)


def _is_copy(table: Table, original: Table) -> bool:
    keys = list(itertools.islice(original.first_values, COMPARED_ENTRIES))
    changed = [key for key in keys if original.peek(key) != original.first_values[key]]
    if len(set(original.first_values.values())) > 1:  # then a fresh table differs from them too
        return any(table.peek(key) == original.peek(key) for key in changed)
    if not changed:  # nothing can have been lost, and a data frame is copied whenever it grows
        return is_pandas(table.root)
    return any(table.peek(key) not in (None, original.first_values[key]) for key in changed)


def window_of(run: Run) -> float:
    """Returns the n that an n-step agent was given, or else 0."""
    windows = [value for name, value in run.owner.given.items() if role_of(name) == "n"]
    return min(windows, default=0) if is_n_step(run.owner.name) else 0


def _has_more(loop: Loop) -> bool:
    return loop.is_listing and loop.length is not None and loop.round + 1 < loop.length


def _has_shown_enough(run: Run) -> bool:
    has_episodes = run.last_episode > run.first_episode
    return run.was_cut or (has_episodes and len(run.writes) > ENOUGH_WRITES)


def _reads_of(write: Write) -> set[tuple[Where, str]]:
    """A sum of several rewards counts as a place of its own, since n = 1 shows little of n-step."""
    terms = [term for term in write.terms if term.table and term.table.holds_values]
    places = {(term.where, term.kind) for term in terms}
    is_sum = sum(term.kind == OUTPUT for term in write.terms) > 1
    return places | {(write.where, OUTPUT)} if is_sum else places
