"""One run, with each update matched to the step that it learns from."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..names import role_of
from ..record.tables import flat
from . import matching
from .evidence import (
    ALWAYS,
    DIGITS,
    OFTEN,
    SAMPLE,
    SOMETIMES,
    USUALLY,
    commonest,
    is_enough,
    share_of,
)
from .moves import moves_of, reward_place
from .updates import Update, updates_of

if TYPE_CHECKING:
    from ..record.records import Key, Run, Step

# Besides those in `names`, a target may read V(S′), an action drawn for it alone, or a return.
STATE, SAMPLED, RETURN = "state", "sampled", "return"
SEVERAL_ENTRIES = 1.5  # changed by an average δ. A slip changes exactly one, and traces many


class Reading:
    """A run's updates and moves, with what they have in common: n, γ, traces and so on.

    Where the table is indexed by the environment's own states, `moves` says what each update should
    have used. Where states are encoded first, or no environment is seen, the updates are held
    against each other: the state that one reads is the one that a later one updates.
    """

    offset = 0  # from the first reward's step to the step of the pair that is updated
    has_own_states = has_own_actions = False  # is the table indexed by the environment's?
    # These are found while it is judged.
    reads = ""  # what the target reads at its last state
    trace_decay = 0.0

    def __init__(self, run: Run, steps: list[Step]) -> None:
        self.run, self.table = run, run.tables[0]
        self.notes: list[str] = []
        self.not_checked: list[str] = []
        place = reward_place(run, steps[run.first_step : run.end_step])
        self.moves = {} if place is None else moves_of(run, steps, place)
        self.all_updates = updates_of(run, place)
        if not self.moves:
            self._number_the_errors()
        self.has_traces = self._has_traces()
        self.updates = self._one_for_each_error() if self.has_traces else self.all_updates
        self.bootstrapping = [
            update for update in self.updates if update.reads and update.is_readable
        ]
        self.n = self._rewards_in_a_target()
        rewarded = sum(bool(update.rewards) for update in self.updates)
        self.has_rewards = is_enough(rewarded, len(self.updates), SOMETIMES)
        self.is_state_table = self._is_state_table()
        reads_one_table = all(update.reads_own_table for update in self.bootstrapping)
        self.is_double = len(run.tables) == 2 and not reads_one_table
        self.has_stacked_tables = share_of(map(_reads_other_half, self.bootstrapping)) > ALWAYS
        self._pairs: dict[Key, tuple[Any, Any]] = {}
        for update in self.all_updates:
            update.state, update.action = self.pair_of(update.key)
            if update.reads:
                update.read_state, update.read_action = self.pair_of(update.read_key)

        self.states: dict[int, Any] = {}  # as the table knows them, by step
        self.actions: dict[int, Any] = {}
        if self.moves:
            matching.match_to_steps(self)
        else:
            matching.match_to_each_other(self)
        self.direct = [
            update for update in self.updates if update.has_step and not update.is_planned
        ]
        planned = sum(update.is_planned for update in self.updates)
        self.has_planning = is_enough(planned, len(self.updates), OFTEN)
        for update in self.direct:
            self.states.setdefault(update.step, update.state)
            self.actions.setdefault(update.step, update.action)
        self.ahead = matching.steps_ahead(self)
        # The window is n, whether it shows in the rewards or only in the state that is read.
        self.window = self.n if self.has_rewards else (self.ahead or 1)
        self.gamma = self._gamma()
        self.episodes = max((move.episode for move in self.moves.values()), default=0)

    @property
    def environment(self) -> Any:
        """The object whose steps it learns from, or None."""
        for move in self.moves.values():
            return move.step.environment
        return None

    def pair_of(self, key: Key) -> tuple[Any, Any]:
        if self.is_state_table or not key:
            return flat(key), None
        if key not in self._pairs:
            state, action = self.table.split(key)
            if not state and isinstance(action, tuple):  # lists of returns, by (state, action)
                state, action = action[:-1], action[-1]
            self._pairs[key] = flat(state), flat(action)
        return self._pairs[key]

    def state_after(self, step: int, count: int) -> Any:
        """Returns the state `count` steps later in the same episode, if it is known."""
        move = self.moves.get(step)
        later = step + count
        if not move:
            return self.states.get(later)
        if later > move.end:
            return None
        if self.has_own_states and count:
            return self.moves[later - 1].next_state
        return None if later == move.end else self.states.get(later)

    def action_after(self, step: int, count: int) -> Any:
        move = self.moves.get(step)
        return None if move and step + count >= move.end else self.actions.get(step + count)

    def discounted_rewards(self, steps: range, gamma: float) -> float:
        return sum(gamma**k * self.moves[step].reward for k, step in enumerate(steps))

    def setting(self, role: str) -> list[float]:
        """Returns the values of the variables in its reach whose names suggest this role."""
        return [value for name, value in self.run.owner.nearby.items() if role_of(name) == role]

    def _rewards_in_a_target(self) -> int:
        """A reward from a step that was not traced shows as a constant, and cannot be counted."""
        updates = self.bootstrapping
        whole = [update for update in updates if update.rewards and not update.has_constant]
        if is_enough(len(whole), len(updates), OFTEN):
            updates = whole
        return commonest((max(1, len(update.rewards)) for update in updates), 1)

    def _number_the_errors(self) -> None:
        """With no steps to tell the time by, each new δ counts as a step."""
        times: dict[object, int] = {}
        for update in self.all_updates:
            update.time = times.setdefault(update.error or update, len(times) + 1)

    def _has_traces(self) -> bool:
        """A δ that changes one entry, and never its own, is a slip in the formula and no trace."""
        own = {update.error for update in self.all_updates if not update.is_traced}
        spread = [update.error for update in self.all_updates if update.is_traced]
        errors = set(spread)
        changes_several = len(spread) > SEVERAL_ENTRIES * len(errors)
        return changes_several or is_enough(len(errors & own), len(errors), SOMETIMES)

    def _one_for_each_error(self) -> list[Update]:
        chosen: dict[object, Update] = {}
        for update in sorted(self.all_updates, key=lambda update: update.is_traced):
            chosen.setdefault(update.error or update, update)
        return sorted(chosen.values(), key=lambda update: update.time)

    def _is_state_table(self) -> bool:
        keys = [flat(update.key) for update in self.updates[:SAMPLE]]
        if not any(isinstance(key, tuple) for key in keys):
            return True
        states = {move.next_state for move in self.moves.values()}
        return share_of(key in states for key in keys) > USUALLY

    def _gamma(self) -> float:
        """Returns the ratio of the first two rewards' weights, or else the bootstrap's discount."""
        ratios = []
        for update in self.updates[:SAMPLE]:
            weights = [update.rewards[step] for step in sorted(update.rewards)]
            if len(weights) > 2 or (len(weights) == 2 and weights[1] <= weights[0]):
                ratios.append(weights[1] / weights[0])
        discounts = (abs(update.discount) ** (1 / self.window) for update in self.bootstrapping)
        return commonest((round(value, DIGITS) for value in ratios or discounts), 1.0)


def _reads_other_half(update: Update) -> bool:
    """Does it read the other of two tables in one array, Q[table, state, action]?"""
    has_three_parts = len(update.key) > 2 or isinstance(update.key[-1], tuple)
    return has_three_parts and (update.key[0], update.read_key[0]) in ((0, 1), (1, 0))
