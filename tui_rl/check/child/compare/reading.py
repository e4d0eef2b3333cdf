"""One run, with each update matched to the step that it learns from."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

from ..names import role_of
from ..record.tables import flat
from .evidence import ALWAYS, USUALLY, commonest, is_enough
from .moves import Move, moves_of, reward_place
from .updates import Update, updates_of

if TYPE_CHECKING:
    from ..record.records import Key, Run, Step

SAMPLE = 400  # updates, for what is the same in all of them
LONGEST_WINDOW = 64


class Reading:
    """Where the table is indexed by the environment's own states, `moves` says what each update
    should have used. Where states are encoded first, or no environment is seen, the updates are
    held against each other: the state that one reads is the one that a later one updates.
    """

    def __init__(self, run: Run, steps: list[Step]) -> None:
        self.run, self.table = run, run.tables[0]
        place = reward_place(run, steps[run.first_step : run.end_step])
        self.moves: dict[int, Move] = {} if place is None else moves_of(run, steps, place)
        self.all_updates = updates_of(run, place)
        self.has_traces = self._sort_out_traces()
        self.updates = self._one_for_each_error()
        self.bootstrapping = [each for each in self.updates if each.reads and each.is_readable]
        self.n = commonest((max(1, len(each.rewards)) for each in self.bootstrapping), 1)
        self.has_rewards = is_enough(
            sum(bool(each.rewards) for each in self.updates), len(self.updates), 0.1
        )
        self.is_state_table = self._is_state_table()
        self.is_double = len(run.tables) == 2 and any(
            term.table is not each.write.table
            for each in self.bootstrapping
            for term, _ in each.reads
        )
        self.states: dict[int, Any] = {}  # as the table knows them, by step
        self.actions: dict[int, Any] = {}
        self.offset = 0  # from the first reward's step to the step of the pair that is updated
        self.has_own_states = self.has_own_actions = False
        if self.moves:
            self._match_to_steps()
        else:
            self._match_to_each_other()
        self.direct = [
            each for each in self.updates if each.step is not None and not each.is_planned
        ]
        self.has_planning = is_enough(
            sum(each.is_planned for each in self.updates), len(self.updates), 0.2
        )
        for update in self.direct:
            state, action = self.pair_of(update.key)
            self.states.setdefault(update.step, state)  # type: ignore[arg-type]
            self.actions.setdefault(update.step, action)  # type: ignore[arg-type]
        self.ahead = self._steps_ahead()
        self.has_two_players = False  # then the next state is the opponent's, and counts against
        self.notes: list[str] = []
        self.not_checked: list[str] = []
        self.reads, self.epsilons, self.trace_decay = "", (0.0, 0.0)[:0], 0.0
        self.gamma = self._gamma()

    def pair_of(self, key: Key) -> tuple[Any, Any]:
        if self.is_state_table or not key:
            return flat(key), None
        state, action = self.table.split(key)
        if not state and isinstance(action, tuple):  # a list of returns, keyed by (state, action)
            state, action = action[:-1], action[-1]
        return flat(state), flat(action)

    def read_pair(self, update: Update) -> tuple[Any, Any]:
        return self.pair_of(update.reads[0][0].key)

    def state_after(self, step: int, count: int) -> Any:
        """The state `count` steps later in the same episode, if it is known."""
        move = self.moves.get(step)
        if move and step + count > move.end:
            return None
        if move and self.has_own_states and count:
            return self.moves[step + count - 1].next_state
        return None if move and step + count == move.end else self.states.get(step + count)

    def action_after(self, step: int, count: int) -> Any:
        move = self.moves.get(step)
        return None if move and step + count >= move.end else self.actions.get(step + count)

    def setting(self, role: str, anywhere: bool = False) -> list[float]:
        owner = self.run.owner
        numbers = owner.nearby if anywhere else owner.settings
        return [value for name, value in numbers.items() if role_of(name) == role]

    def _sort_out_traces(self) -> bool:
        """A δ that never reaches its own pair is a slip in the formula, and no trace."""
        if not self.moves:
            times: dict[object, int] = {}
            for update in self.all_updates:
                update.time = times.setdefault(update.error or update, len(times) + 1)
        own = {each.error for each in self.all_updates if not each.is_traced}
        traced = [each for each in self.all_updates if each.is_traced]
        errors = {each.error for each in traced}
        is_spread = len(traced) > 1.5 * len(errors) or is_enough(
            len(errors & own), len(errors), 0.1
        )
        return bool(traced) and is_spread

    def _one_for_each_error(self) -> list[Update]:
        if not self.has_traces:
            return self.all_updates
        chosen: dict[object, Update] = {}
        for update in sorted(self.all_updates, key=lambda each: each.is_traced):
            chosen.setdefault(update.error or update, update)
        return sorted(chosen.values(), key=lambda each: each.time)

    def _is_state_table(self) -> bool:
        keys = [flat(each.key) for each in self.updates[:SAMPLE]]
        if not any(isinstance(key, tuple) for key in keys):
            return True
        states = {move.next_state for move in self.moves.values()}
        return sum(key in states for key in keys) > USUALLY * len(keys)

    def _match_to_steps(self) -> None:
        moves = self.moves
        firsts = list({each.write.after: each for each in self.updates[::-1]}.values())
        sample = [each for each in self.updates if each.rewards] if self.has_rewards else firsts
        sample = sample[:: max(1, len(sample) // SAMPLE)]
        pairs = [(each, self.pair_of(each.key)) for each in sample]

        def fits(offset: int, part: int) -> tuple[int, int]:
            """Counts different cases, so that a long stay in one state does not decide."""
            cases = set()
            for update, pair in pairs:
                move = moves.get(min(update.rewards, default=update.write.after - 1) + offset)
                if move and move.state is not None:
                    cases.add(
                        (move.state, pair[0]) if part == 0 else (move.state, move.action, pair[1])
                    )
            return sum(case[-2] == case[-1] for case in cases), len(cases)

        def share(offset: int, part: int = 0) -> float:
            matching, cases = fits(offset, part)
            return matching / max(1, cases)

        if share(0) < 0.8:
            best = max(sorted(range(-LONGEST_WINDOW, LONGEST_WINDOW), key=abs), key=share)
            has_actions = self.is_state_table or share(best, 1) > 0.8
            self.offset = best if share(best) > 0.8 and has_actions else 0
        taken: set[int] = set()
        for update in self.updates:
            update.step = self._step_of(update, taken)
            taken.add(update.step)  # type: ignore[arg-type]
        reads = {
            (self.read_pair(each)[0], moves[max(each.rewards)].next_state)
            for each in self.bootstrapping
            if max(each.rewards, default=-1) in moves
        }
        reads_next = is_enough(sum(read == real for read, real in reads), len(reads), ALWAYS)
        self.has_own_states = share(self.offset) > 0.6 or reads_next
        written = {pair[1] for _, pair in pairs}
        self.has_own_actions = not self.is_state_table and written <= {
            move.action for move in moves.values()
        }
        for number, move in moves.items():
            if self.has_own_states and move.state is not None:
                self.states[number] = move.state
            if self.has_own_actions:
                self.actions[number] = move.action

    def _step_of(self, update: Update, taken: set[int]) -> int | None:
        pair, latest = self.pair_of(update.key), update.write.after - 1
        if update.rewards and not (self.n > 1 and update.has_constant):
            step = min(update.rewards) + self.offset
        elif self.n == 1 and not self.offset and (latest not in taken or update.rewards):
            step = latest
        else:  # its rewards were replaced, so only its pair can tell
            recent = range(latest - max(self.n, 1 - self.offset), latest + 1)
            waiting = [at for at in recent if at in self.moves and at not in taken]
            step = next(
                (at for at in waiting if (self.moves[at].state, self.moves[at].action) == pair), -1
            )
        if (
            step in self.moves
            and not update.rewards
            and self.has_rewards
            and not update.has_constant
        ):
            step = step if self.moves[step].state in (None, pair[0]) or not update.reads else -1
        update.is_planned = step in taken or (step not in self.moves and not update.rewards)
        return step if step in self.moves else None

    def _match_to_each_other(self) -> None:
        """The real updates are those at the first place in the code, each after a new draw."""
        first_place = min(
            self.bootstrapping or self.updates, key=lambda each: each.write.after, default=None
        )
        is_drawn = sum(bool(each.write.draws) for each in self.updates) > ALWAYS * len(self.updates)
        places = Counter(each.write.where for each in self.bootstrapping)
        last_draw, count = None, 0
        for update in self.updates:
            draw = update.write.draws[-1] if is_drawn and update.write.draws else object()
            is_elsewhere = (
                first_place and update.reads and update.write.where != first_place.write.where
            )
            is_repeated = draw is last_draw and bool(update.reads)
            update.is_planned = bool(
                is_repeated or (is_elsewhere and not self.is_double and len(places) > 1)
            )
            if not update.is_planned:
                update.step, count, last_draw = count, count + 1, draw

    def _steps_ahead(self) -> int | None:
        """How far ahead the state lies that the bootstrap reads, if that is usually the same."""
        sample = [each for each in self.direct if each.reads and each.is_readable]
        sample = sample[:: max(1, len(sample) // SAMPLE)]

        def share(count: int) -> float:
            cases = set()
            for each in sample:
                later = self.state_after(each.step, count)  # type: ignore[arg-type]
                cases |= set() if later is None else {(each.key, self.read_pair(each)[0], later)}
            return sum(read == later for _, read, later in cases) / max(1, len(cases))

        if share(self.n) > ALWAYS:
            return self.n
        best = max(
            [self.n, *range(LONGEST_WINDOW if self.n > 1 or not self.has_rewards else 3)], key=share
        )
        return best if share(best) > (0.8 if self.moves else USUALLY) else None

    def _gamma(self) -> float:
        ratios = []
        for update in self.updates[:SAMPLE]:
            weights = [update.rewards[step] for step in sorted(update.rewards)[:2]]
            if len(weights) == 2 and (len(update.rewards) > 2 or weights[1] <= weights[0]):
                ratios.append(weights[1] / weights[0])
        ahead = max(1, self.n if self.has_rewards else self.ahead or 1)
        discounts = (abs(each.discount) ** (1 / ahead) for each in self.bootstrapping)
        return commonest((round(each, 6) for each in ratios or discounts), 1.0)
