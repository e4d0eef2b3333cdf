"""Writes down steps and updates, and chooses which episodes to trace.

Following numbers makes their code ten times slower. So only some episodes are traced, spread over
the run, and the rest go at nearly full speed with just their steps recorded.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from .loops import Loops
from .records import KEPT_DRAWS, OUTPUT, Draw, Step, Write
from .runs import LOOK_EVERY, STEPS, VARIANT_EPISODES, Runs, window_of
from .shadows import Shadows, is_number

if TYPE_CHECKING:
    from ..run.sources import Sources
    from .records import Key, Terms, Where
    from .tables import Table

# Tracing is paid for in steps and writes. A run starts with some credit and earns more with each
# episode, which comes to about 2,000 traced steps. An episode that has begun may overdraw.
FIRST_CREDIT = 200
EPISODE_CREDIT = 14
OVERDRAFT = 500
FIRST_STEP_COST = 2.0  # a step and its write, until an episode has shown the real cost
# The first episodes are often too long to trace to their ends. From LATE_EPISODE on, an episode
# gets a loan of credit, until LEAST_ENDS have been traced to the end.
LATE_EPISODE = 40
LOAN = 3_000
LEAST_ENDS = 3
EARLY_EPISODES = 3  # their beginnings are traced, however costly
CUT_OFF_EPISODES, LONGEST_CAP = 6, 200  # traced whole, to see what is learned at a cap on steps
OVERTIME_CREDIT = 0.7  # for an episode that is run only to see whether a reward ever comes
MOST_ROWS = 3  # an update reads S and S′. A sum over more states is kept without their rows
ROUNDS_PER_CREDIT = 30  # a loop over the whole table is paid for too
# Traced steps with no update. The first episode of Monte Carlo can be this long.
IDLE_STEPS, IDLE_STEPS_AFTER_A_CUT = 15_000, 1_500


class Recorder:
    def __init__(self, sources: Sources, switch: Any, is_for_replay: bool) -> None:
        """Their code is traced while `switch.on` is true."""
        self.switch, self.is_for_replay = switch, is_for_replay
        self.shadows, self.loops = Shadows(), Loops()
        self.steps: list[Step] = []
        self.runs = Runs(sources, self.loops, self.steps, is_for_replay, self.begin_afresh)
        self.draws: list[Draw] = []  # since the last step
        self.plain_after: int | None = None  # this many cuts, to see if a crash is due to tracing
        self._returns: dict[Table, list[Write]] = {}
        self._episode_began = self._rounds = 0
        self._traces_episode = True
        self.begin_afresh()

    def begin_afresh(self) -> None:
        self._credit = float(FIRST_CREDIT)
        self._credit_at_start = self._credit  # of the episode
        self._cost_of_a_step = FIRST_STEP_COST
        self._idle_steps = 0
        self._ends_traced = 0
        self._has_loan = False
        self._loans = 0
        self._loans_for_cuts = 0
        self._longest = 0  # of the episodes so far
        self._most_traced = math.inf  # steps of this episode
        self._trace(True)

    def begin_episode(self) -> None:
        """Tracing goes on at once, but off only at the next step, once this episode is learned."""
        length = len(self.steps) - self._episode_began
        if not length:
            return
        self._episode_began = len(self.steps)
        if self.switch.on:
            if self._traces_episode and length > 1:
                self._ends_traced += 1
            self._cost_of_a_step = (self._credit_at_start - self._credit) / length
        if self._has_loan:
            self._credit = min(self._credit, 0)
            self._has_loan = False
        run = self.runs.begin_episode()
        episodes = self.runs.episode - run.first_episode if run else 0
        is_overtime = run and episodes > run.wanted_episodes
        self._credit += OVERTIME_CREDIT if is_overtime else EPISODE_CREDIT
        # A run is given a trained table so that its episodes are short, and each of them counts.
        is_early = episodes <= EARLY_EPISODES or bool(run and run.was_given_table)
        if is_early:
            self._credit = max(self._credit, -OVERDRAFT / 2)
        is_late = run and (episodes >= LATE_EPISODE or len(self.steps) - run.first_step > STEPS / 2)
        # The loans are limited too, since even they may never reach the end of an episode.
        if is_late and self._ends_traced < LEAST_ENDS and self._loans <= LEAST_ENDS:
            self._take_loan()
            self._loans += 1
        elif run and self._may_be_cut_off(length):
            self._take_loan()
            self._loans_for_cuts += 1
        self._longest = max(self._longest, length)
        can_pay = self._has_loan or self._credit > min(self._cost_of_a_step * length, OVERDRAFT)
        self._credit_at_start = self._credit
        self._most_traced = math.inf
        if run and run.was_given_table and episodes > VARIANT_EPISODES:
            self._most_traced = window_of(run)  # only the short episodes are still of interest
        self._trace(can_pay or is_early or self.is_for_replay)

    def _take_loan(self) -> None:
        self._credit = LOAN
        self._has_loan = True

    def _may_be_cut_off(self, last_length: int) -> bool:
        """Episodes mostly reach a cap early in training, so that is when to trace some whole."""
        has_reached_cap = self._longest <= last_length <= LONGEST_CAP
        return has_reached_cap and self._loans_for_cuts < CUT_OFF_EPISODES

    def before_step(self) -> None:
        if self._traces_episode and not self.is_for_replay:
            is_too_long = len(self.steps) - self._episode_began > self._most_traced
            if is_too_long or (self._credit < -OVERDRAFT and self.runs.learning()):
                self._traces_episode = False
        self.switch.on = self._traces_episode

    def stepped(self, step: Step) -> None:
        self.steps.append(step)
        self.draws = []
        loops = self.loops
        loops.note_progress()
        if step.is_traced:
            self._credit -= 1 + (loops.rounds - self._rounds) / ROUNDS_PER_CREDIT
            self._idle_steps += 1
        self._rounds = loops.rounds
        is_first = not (self.runs.all or self.runs.cuts)
        if self._idle_steps > (IDLE_STEPS if is_first else IDLE_STEPS_AFTER_A_CUT):
            self._idle_steps = 0
            self.runs.cut_idle()
        elif len(self.steps) % LOOK_EVERY == 0:
            self.runs.cut_if_enough()

    def wrote(self, table: Table, key: Key, value: Any, terms: Terms | None, where: Where) -> None:
        state, action = table.split(key)
        table.actions[action] = None
        weights = terms or {}
        moved = [term for term, weight in weights.items() if weight]
        is_unchanged = len(moved) == 1 and moved[0].key == key and weights[moved[0]] == 1
        if not terms or not moved or is_unchanged:
            if table.run:
                table.run.set_outright.add((self.runs.episode, key))
            return
        old = table.peek(key)
        old = float(old) if is_number(old) else None
        tables = {table}
        if table.run:
            tables.update(table.run.tables[-2:])  # Double Q-learning chooses from both
        states = {state}
        for term in moved:
            if term.table and term.table.holds_values and len(term.key) == len(key):
                tables.add(term.table)
                states.add(table.split(term.key)[0])
        kept = states if len(states) <= MOST_ROWS else ()
        rows = {(read, state): read.row(state) for read in tables for state in kept}
        draws = tuple(self.draws[-KEPT_DRAWS:])
        self._add(Write(len(self.steps), table, key, old, float(value), terms, where, rows, draws))
        is_first_episode = self.runs.episode == getattr(table.run, "first_episode", 0)
        table.note_first_value(key, old or 0.0, is_first_episode)

    def added_return(self, table: Table, key: Key, terms: Terms | None, where: Where) -> None:
        """A number was added to a sum or a list. Monte Carlo averages such returns later."""
        rewards = [term for term in terms or () if term.kind == OUTPUT]
        if not terms or not rewards or not key:
            return
        total = sum(term.value * weight for term, weight in terms.items())
        write = Write(len(self.steps), table, key, 0.0, total, terms, where, {}, ())
        waiting = self._returns.setdefault(table, [])
        # A record of rewards gets one return an episode, and a table gets several.
        if waiting and waiting[-1].after == write.after and waiting[-1].key != key:
            table.holds_returns |= max(len(rewards), len(waiting[-1].terms)) > 1
        del waiting[:-1]
        waiting.append(write)
        while table.holds_returns and waiting:
            self._add(waiting.pop(0))

    def _add(self, write: Write) -> None:
        self._credit -= 1
        self._idle_steps = 0
        self.loops.updates += 1
        self.loops.note_progress()
        self.runs.add(write)

    def _trace(self, is_wanted: bool) -> None:
        may_trace = self.plain_after is None or self.runs.cuts < self.plain_after
        self._traces_episode = is_wanted and may_trace
        self.switch.on = may_trace and (is_wanted or self.switch.on)
