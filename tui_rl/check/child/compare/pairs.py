"""Does each step's pair get its update, once?"""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, Any, Iterator

from ..record.records import ENTRY
from .evidence import ALWAYS, NOW_AND_THEN, Departure, is_close, is_enough, shown_by

if TYPE_CHECKING:
    from .reading import Reading
    from .updates import Update


def wrong_pairs(reading: Reading) -> Iterator[Departure]:
    if not reading.has_own_states:
        yield from _broken_chain(reading)
    if not reading.moves:
        return
    found: dict[str, list[Update]] = defaultdict(list)
    located = [each for each in reading.updates if each.step is not None]
    keys: dict[Any, set[Any]] = defaultdict(set)  # that each state was learned under
    for update in located:
        keys[reading.moves[update.step].state].add(reading.pair_of(update.key)[0])  # type: ignore[index]
    for update in located:
        found[_misplacement(reading, update, keys)].append(update)
    starts = sum(reading.moves[each.step].is_first for each in reading.direct)  # type: ignore[index]
    for kind, updates in found.items():
        if kind in ("reset-as-state", "stale-start", "wrong-start"):
            reset = reading.moves[updates[0].step].step.reset  # type: ignore[index]
            if is_enough(len(updates), starts, 0.3):
                yield Departure(
                    kind.replace("wrong-start", "wrong-pair"),
                    reset[1] if reset else updates[0].write.where,
                    updates[0],
                )
        elif kind and is_enough(len(updates), len(located), NOW_AND_THEN):
            yield shown_by(kind, updates)
    if reading.offset == reading.n - 1 > 0:
        yield shown_by("updates-newest-pair", reading.bootstrapping)


def _misplacement(reading: Reading, update: Update, keys: dict[Any, set[Any]]) -> str:
    step: int = update.step  # type: ignore[assignment]
    move, (state, action) = reading.moves[step], reading.pair_of(update.key)
    before = reading.moves.get(step - 1)
    if reading.has_own_states and move.state is not None and state != move.state:
        if move.is_first and move.step.reset and state == move.step.reset[0]:
            return "reset-as-state"
        if move.is_first and before and state in (before.next_state, before.state):
            return "stale-start"
        if state == move.next_state:
            return "updates-next-state"
        if len(keys[move.state]) == 1 and not any(
            state in each for at, each in keys.items() if at != move.state
        ):
            return ""  # they may call this one state by another name
        if move.is_first:
            return "wrong-start"
        recent = [each for each in keys.values() if state in each]
        return "state-not-advanced" if len(recent) > len(keys) / 4 else "wrong-pair"
    if reading.has_own_actions and action != move.action:
        return "wrong-action-updated"
    return ""


def _broken_chain(reading: Reading) -> Iterator[Departure]:
    """The next update should land on the state that this one read."""
    stuck, chained, reads = [], 0, set()
    for update, later in zip(reading.direct, reading.direct[1:]):
        state, next_state = reading.pair_of(update.key)[0], reading.pair_of(later.key)[0]
        read = reading.read_pair(update)[0] if update.reads else state
        if read != state:
            reads.add(read)
            chained += next_state == read
            stuck += [update] if next_state == state else []
    is_never_chained = chained <= NOW_AND_THEN * len(stuck) and len(reads) > 1
    if (
        reading.n == 1
        and reading.ahead is None
        and is_never_chained
        and is_enough(len(stuck), len(reading.direct), 0.3)
    ):
        yield shown_by("state-not-advanced", stuck)


def misdirected(reading: Reading) -> Iterator[Departure]:
    """The formula starts from one entry's old value, and is stored in another."""
    cases = []
    for update in reading.updates:
        alpha = next(iter(update.rewards.values()), 1.0)
        is_start = [
            term.kind == ENTRY and (weight == 1 or is_close(weight, 1 - alpha))
            for term, weight in update.reads
        ]
        if not update.kept and 0 < alpha < 1 and len(update.reads) > 1 and any(is_start):
            cases.append(update)
    if len(reading.run.tables) == 1 and is_enough(len(cases), len(reading.updates), NOW_AND_THEN):
        write = cases[0].write
        is_next = write.table.split(write.key)[0] in cases[0].read_states
        theirs = (
            f"the result is stored at {list(write.key)}, which is not the entry that it starts from"
        )
        yield Departure(
            "updates-next-state" if is_next else "wrong-pair",
            write.where,
            step=write.after - 1,
            theirs=theirs,
        )


def missing_updates(reading: Reading) -> Iterator[Departure]:
    moves, updated = reading.moves, {each.step for each in reading.direct}
    times = {each.write.after for each in reading.updates}
    if reading.has_planning and len(updated) < ALWAYS * len(times):
        return  # as in prioritized sweeping, where a step need not be learned from at once
    found: dict[str, list[int]] = defaultdict(list)
    episodes = short = steps = 0
    set_outright = {(episode, reading.pair_of(key)[0]) for episode, key in reading.run.set_outright}
    last = max(moves, default=0)
    for first, move in moves.items():
        numbers = range(first, move.end) if move.is_first else range(0)
        is_whole = (
            numbers
            and (move.end <= last or not reading.run.was_cut)
            and first > reading.run.first_step
        )
        if not is_whole or not all(moves[at].step.is_traced for at in numbers):
            continue
        missing = [at for at in numbers if at not in updated]
        missing = [at for at in missing if (move.step.episode, moves[at].state) not in set_outright]
        has_ended = moves[move.end - 1].terminated
        if len(missing) == len(numbers):
            is_training = any(
                moves[each.step].step.where == move.step.where
                for each in reading.direct[:2]
                if each.step is not None
            )
            if has_ended and len(numbers) < reading.n and is_training:
                found["short-episodes"].append(first)
            continue
        episodes, steps = episodes + has_ended, steps + len(numbers)
        short += len(numbers) < reading.n
        at_end = [at for at in missing if all(later in missing for later in range(at, move.end))]
        if at_end and has_ended:
            is_last_only = len(at_end) == 1 and reading.n != 2
            found["skips-goal-update" if is_last_only else "no-flush"].append(at_end[0])
        others = [
            at for at in missing if at not in at_end and moves[at].state != moves[at].next_state
        ]
        found["missing-update"] += others
    chances = {"missing-update": steps // 5, "short-episodes": short + len(found["short-episodes"])}
    where = reading.updates[0].write.where
    for kind, cases in found.items():
        is_every_time = kind not in chances and len(cases) == episodes > 1
        if (is_every_time or is_enough(len(cases), chances.get(kind, episodes))) and (
            kind == "missing-update" or not reading.offset
        ):
            yield Departure(kind, where, step=cases[0], theirs="no update")


def repeated_updates(reading: Reading) -> Iterator[Departure]:
    """Planning picks its pairs from the whole past. A slip repeats the one just learned from."""
    repeated = [each for each in reading.updates if each.is_planned and each.step is not None]
    again = [
        later
        for update, later in zip(reading.updates, reading.updates[1:])
        if later.is_planned
        and later.step is not None
        and later.step == update.step
        and later.write.table is update.write.table
        and later.write.after == update.write.after
    ]
    if reading.n > 1 and not reading.has_planning:
        again = repeated
    if (
        len(repeated) <= len(reading.direct)
        and is_enough(len(again), len(repeated), ALWAYS)
        and not any(each.is_planned and each.step is None for each in reading.updates)
    ):
        yield shown_by("updated-twice", again)
