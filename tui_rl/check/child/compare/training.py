"""What can be wrong with a run as a whole, even where each update is right."""

from __future__ import annotations

from typing import TYPE_CHECKING, Iterator

from ..record.tables import is_array
from .evidence import LEAST_CASES, LEAST_CHOICES, Departure, is_enough, shown_by

if TYPE_CHECKING:
    from ..record.records import Run
    from ..run.sources import Sources
    from .exploring import Exploring
    from .reading import Reading

EXPLORING_HAS_ENDED = 0.05  # an ε at which a random walk of ten steps hardly ever happens
DIVERGED = 1e6  # times the largest reward: no sum over an episode of this length comes near it


def wrong_table(reading: Reading) -> Iterator[Departure]:
    table, first = reading.table, reading.updates[0]
    if table.shared_rows:
        theirs = "rows {} and {} are one object".format(*(list(key) for key in table.shared_rows))
        yield Departure("shared-rows", first.write.where, theirs=theirs)
    holder = table.root if is_array(table.root) else table.peek(first.write.key[:-1])
    if is_array(holder) and holder.dtype.kind in "iu":
        cut = [each for each in reading.updates if each.write.new != int(each.write.new)]
        if cut:
            new = cut[0].write.new
            yield Departure(
                "integer-table",
                first.write.where,
                cut[0],
                textbook=f"{new:.4g} is stored",
                theirs=f"{int(new)} is stored",
            )


def wrong_episodes(reading: Reading, sources: Sources) -> Iterator[Departure]:
    run, moves = reading.run, reading.moves
    earlier, loop = run.earlier, run.repeating_loop
    if earlier and loop and earlier.writes[-1].after <= run.writes[0].after and not earlier.was_cut:
        episode = run.first_episode - _first_of(run).first_episode + 1
        is_single = (
            loop.is_long
            and _has_one_episode(earlier)
            and earlier.earlier
            and _has_one_episode(earlier.earlier)
        )
        has_episodes = any(move.terminated or move.truncated for move in moves.values())
        has_episodes |= sources.counts_episodes(loop.where) and loop in run.loops[-2:]
        if loop is earlier.episode_loop or (is_single and has_episodes):
            is_new_agent = is_single and earlier.owner.agent is not run.owner.agent
            theirs = (
                "each table learns from one episode"
                if is_single
                else f"the table is back at its first values in episode {episode}"
            )
            yield Departure(
                "one-episode" if is_new_agent else "table-reset",
                loop.where,
                step=run.first_step,
                theirs=theirs,
            )
    ends = sum(move.terminated or move.truncated for move in moves.values())
    if moves and not run.was_cut and not run.has_failed and _has_one_episode(run) and ends <= 1:
        stepping = [each for each in run.loops if each.round >= len(moves) - 2 > 0]
        around = run.loops[: run.loops.index(stepping[-1])] if stepping else []
        if stepping and sources.counts_episodes(stepping[-1].where):
            theirs = f"it stops after {len(moves):,} steps"
            yield Departure("steps-for-episodes", stepping[-1].where, theirs=theirs)
        elif (
            around
            and ends
            and around[-1].is_long
            and not around[-1].is_stopped
            and around[-1] not in (run.repeating_loop, run.repeated_by)
        ):
            theirs = "only the first round of the loop over episodes learns"
            yield Departure("one-episode", around[-1].where, theirs=theirs)
    carried_on = [
        number
        for number, move in moves.items()
        if number - 1 in moves
        and moves[number - 1].terminated
        and not move.step.reset
        and move.step.environment is moves[number - 1].step.environment is not None
        and (
            hasattr(move.step.environment, "unwrapped")
            or (move.terminated and move.next_state == moves[number - 1].next_state)
        )
    ]
    has_reset = any(move.step.reset for move in moves.values())
    if (
        has_reset
        and is_enough(len(carried_on), ends, 0.9)
        and "AutoReset"
        not in repr(moves[carried_on[0]].step.environment).replace("Autoreset", "AutoReset")
    ):
        yield Departure(
            "no-reset",
            moves[carried_on[0]].step.where,
            step=carried_on[0],
            theirs="step() is called after the episode has ended",
        )


def _first_of(run: Run) -> Run:
    while run.earlier and run.repeating_loop is run.earlier.episode_loop:
        run = run.earlier
    return run


def _has_one_episode(run: Run) -> bool:
    return run.first_episode == run.last_episode


def nothing_learned(reading: Reading, exploring: Exploring) -> Iterator[Departure]:
    moves, run = reading.moves, reading.run
    largest = max([1.0, *(abs(move.reward) for move in moves.values())])
    huge = [each for each in reading.updates if not abs(each.write.new) < DIVERGED * largest]
    if moves and huge and abs(reading.updates[0].write.new) < DIVERGED:
        yield shown_by("diverges", huge)._replace(theirs=f"a value reaches {huge[0].write.new:.3g}")
    episodes = max((move.episode for move in moves.values()), default=0)
    if (
        episodes < LEAST_CASES
        or any(move.reward for move in moves.values())
        or any(each.write.new for each in reading.updates)
    ):
        return
    chances = list(exploring.chances.values())
    theirs = f"no reward in {episodes:,} episodes, so every value is still 0"
    if exploring.test and chances[-1] <= EXPLORING_HAS_ENDED:
        theirs += f". Ties always give the first action, and ε is down to {chances[-1]:.3g}"
        yield Departure("no-reward", exploring.test, theirs=theirs)
    elif len(exploring.choices) > LEAST_CHOICES and all(
        each.is_first_best for each in exploring.choices
    ):
        yield Departure(
            "no-reward",
            reading.moves[run.first_step].step.where,
            theirs=f"{theirs}. It always takes the first action",
        )
    elif not run.was_cut:
        yield Departure("no-reward-yet", exploring.place, theirs=theirs)
    else:
        reading.not_checked.append(
            f"Whether it ever finds a reward: there was none in the first {episodes:,} episodes."
        )
