"""Is each step learned from, and only once?"""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, Iterator

from .evidence import ALWAYS, SOMETIMES, Departure, at_update, is_enough

if TYPE_CHECKING:
    from .reading import Reading

FIRST_UPDATES = 2  # show which lines take the steps of training: one before the loop, one in it


def missing_updates(reading: Reading) -> Iterator[Departure]:
    moves = reading.moves
    updated = {update.step for update in reading.direct}
    times = {update.write.after for update in reading.updates}
    if not moves or (reading.has_planning and len(updated) < ALWAYS * len(times)):
        return  # in prioritized sweeping, a step need not be learned from at once
    set_outright = {(episode, reading.pair_of(key)[0]) for episode, key in reading.run.set_outright}
    training_places = {moves[update.step].step.where for update in reading.direct[:FIRST_UPDATES]}
    found: dict[str, list[int]] = defaultdict(list)  # steps, by the kind of fault
    ended = short = steps = 0
    for episode in _whole_episodes(reading):
        first = moves[episode[0]]
        has_ended = moves[episode[-1]].terminated
        missing = [
            step
            for step in episode
            if step not in updated and (first.step.episode, moves[step].state) not in set_outright
        ]
        is_short = has_ended and len(episode) <= reading.n and first.step.where in training_places
        if is_short:
            short += 1
        if len(missing) == len(episode):  # unless it is short, it is taken to be an evaluation
            if is_short:
                found["short-episodes"].append(episode[0])
            continue
        steps += len(episode)
        if has_ended:
            ended += 1
        tail = episode.stop  # where the missing updates at its end begin
        while missing and missing[-1] == tail - 1:
            tail = missing.pop()
        if has_ended and tail < episode.stop:
            # With n = 2, only the last step is left waiting when the window is not emptied.
            is_last_only = tail == episode[-1] and reading.n != 2
            found["skips-goal-update" if is_last_only else "no-flush"].append(tail)
        found["missing-update"] += [
            step for step in missing if moves[step].state != moves[step].next_state
        ]

    for kind, cases in found.items():
        if kind == "missing-update":
            is_shown = is_enough(len(cases), steps, SOMETIMES)
        elif kind == "short-episodes":
            is_shown = not reading.offset and is_enough(len(cases), short)
        else:
            is_every_time = ended > 1 and len(cases) == ended
            is_shown = not reading.offset and (is_every_time or is_enough(len(cases), ended))
        if is_shown:
            where = reading.updates[0].write.where
            yield Departure(kind, where, step=cases[0], textbook="an update", theirs="no update")


def _whole_episodes(reading: Reading) -> Iterator[range]:
    """Returns the steps of each episode that was traced from its start to its end."""
    moves, last = reading.moves, max(reading.moves)
    for first, move in moves.items():
        is_cut = reading.run.was_cut and move.end > last
        if move.is_first and first > reading.run.first_step and not is_cut:
            steps = range(first, move.end)
            if all(moves[step].step.is_traced for step in steps):
                yield steps


def repeated_updates(reading: Reading) -> Iterator[Departure]:
    """Planning picks its pairs from the whole past. A slip repeats the one just learned from."""
    extra = [update for update in reading.updates if update.is_planned]
    if len(extra) > len(reading.direct) or not all(update.has_step for update in extra):
        return
    again = []
    for update, later in zip(reading.updates, reading.updates[1:]):
        is_same_time = (later.step, later.write.after) == (update.step, update.write.after)
        if later.is_planned and is_same_time and later.write.table is update.write.table:
            again.append(later)
    if reading.n > 1 and not reading.has_planning:
        again = extra
    if is_enough(len(again), len(extra), ALWAYS):
        yield at_update("updated-twice", again)
