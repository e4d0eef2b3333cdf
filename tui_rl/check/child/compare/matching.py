"""Finds the step that each update learns from.

Shares are taken over different cases, so that a long stay in one state does not decide.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from .evidence import ALWAYS, LONGEST_WINDOW, MOSTLY, USUALLY, is_enough, sample_of, share_of
from .updates import NO_STEP, Update

if TYPE_CHECKING:
    from .reading import Reading


def match_to_steps(reading: Reading) -> None:
    moves = reading.moves
    sample = _sample_of_updates(reading)
    # Each update, with the step that it would learn from if its first reward were the right one.
    starts = [(min(update.rewards, default=update.write.after - 1), update) for update in sample]
    states = {step: move.state for step, move in moves.items() if move.state is not None}

    def share_of_states(offset: int) -> float:
        cases = {(states.get(step + offset), update.state) for step, update in starts}
        return share_of(real == used for real, used in cases if real is not None)

    def share_of_actions(offset: int) -> float:
        cases = set()
        for step, update in starts:
            if step + offset in states:
                move = moves[step + offset]
                cases.add((move.state, move.action, update.action))
        return share_of(real == used for _, real, used in cases)

    may_match = not {update.state for update in sample}.isdisjoint(states.values())
    if may_match and share_of_states(0) < MOSTLY:
        nearest_first = sorted(range(-LONGEST_WINDOW, LONGEST_WINDOW), key=abs)
        best = max(nearest_first, key=share_of_states)
        has_actions = reading.is_state_table or share_of_actions(best) > MOSTLY
        if has_actions and share_of_states(best) > MOSTLY:
            reading.offset = best
    taken: set[int] = set()
    for update in reading.updates:
        step = _step_of(reading, update, taken)
        update.is_planned = step in taken or (step not in moves and not update.rewards)
        if step in moves:
            update.step = step
            taken.add(step)

    reading.has_own_states = share_of_states(reading.offset) > USUALLY or _reads_next(reading)
    if reading.has_own_states:
        reading.states.update(states)
    actions = {step: move.action for step, move in moves.items()}
    if not reading.is_state_table and {update.action for update in sample} <= set(actions.values()):
        reading.has_own_actions = True
        reading.actions.update(actions)


def _sample_of_updates(reading: Reading) -> list[Update]:
    if reading.has_rewards:
        return sample_of([update for update in reading.updates if update.rewards])
    first_after_step = {update.write.after: update for update in reversed(reading.updates)}
    return sample_of(list(first_after_step.values()))


def _reads_next(reading: Reading) -> bool:
    """Does the bootstrap read the state that came with the last reward?"""
    cases = set()
    for update in reading.bootstrapping:
        move = reading.moves.get(max(update.rewards, default=NO_STEP))
        if move:
            cases.add((update.read_state, move.next_state))
    return is_enough(sum(read == real for read, real in cases), len(cases), ALWAYS)


def _step_of(reading: Reading, update: Update, taken: set[int]) -> int:
    moves, latest = reading.moves, update.write.after - 1
    if update.rewards and not (reading.n > 1 and update.has_constant):
        return min(update.rewards) + reading.offset
    if reading.n == 1 and not reading.offset and latest not in taken:
        has_no_reward = reading.has_rewards and not update.has_constant
        is_elsewhere = latest in moves and moves[latest].state not in (None, update.state)
        return NO_STEP if has_no_reward and is_elsewhere and update.reads else latest
    # Its rewards were replaced, so only its pair can tell.
    for step in range(latest - max(reading.n, 1 - reading.offset), latest + 1):
        move = moves.get(step)
        if not move or step in taken:
            continue
        if (move.state, move.action) == (update.state, update.action):
            return step
    return NO_STEP


def match_to_each_other(reading: Reading) -> None:
    """The real updates are those at the first place in the code, each after a new random draw."""
    places = [update.write.where for update in reading.bootstrapping]
    real_place = places[0] if len(set(places)) > 1 and not reading.is_double else None
    has_draws = share_of(update.write.draws for update in reading.updates) > ALWAYS
    last_draw, planned = None, set()
    for update in reading.updates:
        draw = update.write.draws[-1] if has_draws and update.write.draws else object()
        is_elsewhere = real_place is not None and update.write.where != real_place
        if update.reads and (draw is last_draw or is_elsewhere):
            planned.add(update)
        else:
            last_draw = draw
    # Planning goes back to pairs that were really tried. If these do not, the episode was only
    # played to its end before it was learned from.
    tried = {update.key for update in reading.updates if update not in planned}
    planned_keys = {update.key for update in planned}
    if not real_place and share_of(key in tried for key in planned_keys) < MOSTLY:
        planned.clear()
    for update in planned:
        update.is_planned = True
    for step, update in enumerate(update for update in reading.updates if update not in planned):
        update.step = step


def steps_ahead(reading: Reading) -> int | None:
    """Returns how many steps ahead the bootstrap reads, if that is usually the same."""
    sample = sample_of([update for update in reading.direct if update.reads and update.is_readable])

    def share(count: int) -> float:
        cases = {
            (update.key, update.read_state, reading.state_after(update.step, count))
            for update in sample
        }
        return share_of(read == later for _, read, later in cases if later is not None)

    if share(reading.n) > ALWAYS:
        return reading.n
    if reading.n == 1 and reading.has_rewards:
        candidates = [1, 0, 2]  # a one-step method can only be off by one
    else:
        candidates = [reading.n, *range(LONGEST_WINDOW)]
    best = max(candidates, key=share)
    # With no steps seen, the ends of episodes are not known, and count as misses.
    needed = MOSTLY if reading.moves else USUALLY
    return best if share(best) > needed else None
