"""What can be wrong with a run as a whole, even where each update is right."""

from __future__ import annotations

from typing import TYPE_CHECKING, Iterator

from ..record.tables import is_array
from .evidence import LEAST_CASES, LEAST_CHOICES, NEARLY_ALWAYS, Departure, at_update, is_enough

if TYPE_CHECKING:
    from ..record.records import Run
    from ..run.sources import Sources
    from .choices import Policy
    from .moves import Move
    from .reading import Reading

EXPLORING_HAS_ENDED = 0.05  # an ε at which a random walk of ten steps hardly ever happens
MOSTLY_GREEDY = 0.5  # an ε at which the greedy action decides where the agent goes
DIVERGED = 1e6  # times the largest reward: no sum over an episode of this length comes near it
STEPS_OUTSIDE_ROUNDS = 2  # a step may come before a loop, and its last round is not counted
BREAK_TIES = (
    "On a row of zeros, argmax always picks the first action. Break ties at random instead: "
    "np.random.choice(np.flatnonzero(row == row.max())), where row is the state's Q-values."
)


def wrong_training(reading: Reading, sources: Sources) -> Iterator[Departure]:
    yield from _wrong_table(reading)
    yield from _table_replaced(reading, sources)
    yield from _stops_early(reading, sources)
    yield from _no_reset(reading)


def _wrong_table(reading: Reading) -> Iterator[Departure]:
    table, first = reading.table, reading.updates[0].write
    if table.shared_rows:
        one, other = map(list, table.shared_rows)
        yield Departure("shared-rows", first.where, theirs=f"rows {one} and {other} are one object")
    holder = table.root if is_array(table.root) else table.peek(first.key[:-1])
    if is_array(holder) and holder.dtype.kind in "iu":
        cut = [update for update in reading.updates if update.write.new != int(update.write.new)]
        if cut:
            new = cut[0].write.new
            yield at_update("integer-table", cut, f"{new:.4g} is stored", f"{int(new)} is stored")


def _table_replaced(reading: Reading, sources: Sources) -> Iterator[Departure]:
    """A new table is a repetition of the experiment, unless the loop over episodes made it."""
    run = reading.run
    earlier, loop = run.earlier, run.repeating_loop
    if not earlier or not loop or earlier.was_cut or earlier.writes[-1].after > run.writes[0].after:
        return
    is_single = loop.is_long and has_one_episode(earlier) and has_one_episode(earlier.earlier)
    is_named_so = sources.counts_episodes(loop.where) and loop in run.training_loops
    has_episodes = is_named_so or any(move.is_over for move in reading.moves.values())
    if loop is not earlier.episode_loop and not (is_single and has_episodes):
        return
    if is_single:
        kind = "table-reset" if earlier.owner.agent is run.owner.agent else "one-episode"
        yield Departure(kind, loop.where, theirs="each table learns from one episode", episode=2)
    else:
        while earlier.earlier and earlier.repeating_loop is earlier.earlier.episode_loop:
            earlier = earlier.earlier
        episode = run.first_episode - earlier.first_episode + 1
        theirs = f"the table is back at its first values in episode {episode}"
        yield Departure("table-reset", loop.where, theirs=theirs, episode=episode)


def has_one_episode(run: Run | None) -> bool:
    return run is not None and run.first_episode == run.last_episode


def _stops_early(reading: Reading, sources: Sources) -> Iterator[Departure]:
    run, steps = reading.run, len(reading.moves)
    ends = sum(move.is_over for move in reading.moves.values())
    if run.was_cut or not has_one_episode(run) or ends > 1:
        return
    least_rounds = steps - STEPS_OUTSIDE_ROUNDS
    stepping = [loop for loop in run.loops if loop.round >= least_rounds]  # a round for each step
    if least_rounds <= 0 or not stepping:
        return
    if run.has_failed and steps < LEAST_CHOICES:
        return
    if sources.counts_episodes(stepping[-1].where):
        theirs = f"it stops after {steps:,} steps"
        yield Departure("steps-for-episodes", stepping[-1].where, theirs=theirs)
    elif ends and not run.has_failed and stepping[-1] is not run.loops[0]:
        outer = run.loops[run.loops.index(stepping[-1]) - 1]
        is_repetition = outer in (run.repeating_loop, run.repeated_by)
        if outer.is_long and not outer.is_stopped and not is_repetition:
            theirs = "only the first round of the loop over episodes learns"
            yield Departure("one-episode", outer.where, theirs=theirs)


def _no_reset(reading: Reading) -> Iterator[Departure]:
    moves = reading.moves
    ends = [step for step, move in moves.items() if move.is_over]
    cases = [end + 1 for end in ends if end + 1 in moves and _goes_on(moves[end], moves[end + 1])]
    was_ever_reset = any(move.step.reset for move in moves.values())
    if not was_ever_reset or not is_enough(len(cases), len(ends), NEARLY_ALWAYS):
        return
    step = moves[cases[0]].step
    if "autoreset" not in repr(step.environment).lower():
        theirs = "step() is called after the episode has ended"
        yield Departure("no-reset", step.where, step=cases[0], theirs=theirs)


def _goes_on(last: Move, move: Move) -> bool:
    """Their own environment may reset itself. Gymnasium's do not, nor does one that is stuck."""
    environment = move.step.environment
    is_same = environment is not None and environment is last.step.environment
    is_stuck = move.terminated and move.next_state == last.next_state
    needs_reset = hasattr(environment, "unwrapped") or is_stuck
    return last.terminated and not move.step.reset and is_same and needs_reset


def diverging_values(reading: Reading) -> Iterator[Departure]:
    moves, updates = reading.moves, reading.updates
    largest = max((abs(move.reward) for move in moves.values()), default=0.0)
    limit = DIVERGED * max(1.0, largest)
    huge = [update for update in updates if not abs(update.write.new) < limit]  # or not a number
    if moves and huge and abs(updates[0].write.new) < DIVERGED:
        yield at_update("diverges", huge, theirs=f"a value reaches {huge[0].write.new:.3g}")


def nothing_learned(reading: Reading, policy: Policy) -> Iterator[Departure]:
    moves, episodes = reading.moves, reading.episodes
    was_rewarded = any(move.reward for move in moves.values())
    has_values = any(update.write.new for update in reading.updates)
    if episodes < LEAST_CASES or was_rewarded or has_values:
        return
    epsilon = list(policy.chances.values())[-1] if policy.test else 1.0
    theirs = f"no reward in {episodes:,} episodes, so every value is still 0"
    always_takes_first = all(choice.is_first_best for choice in policy.choices)
    if epsilon <= EXPLORING_HAS_ENDED:
        theirs += f". Ties always give the first action, and ε is down to {epsilon:.3g}"
        yield Departure("no-reward", policy.test, theirs=theirs)
    elif len(policy.choices) > LEAST_CHOICES and always_takes_first:
        where = moves[min(moves)].step.where
        yield Departure("no-reward", where, theirs=f"{theirs}. It always takes the first action")
    elif epsilon <= MOSTLY_GREEDY:
        theirs += f". Ties always give the first action, and ε is only {epsilon:.3g}"
        yield Departure("no-reward-yet", policy.test, theirs=theirs)
    elif not reading.run.was_cut:
        yield Departure("no-reward-yet", policy.place, theirs=theirs)
    else:
        unknown = f"Whether it ever finds a reward: there was none in {episodes:,} episodes."
        reading.not_checked.append(unknown)


def lucky_start(reading: Reading, policy: Policy) -> list[str]:
    """Returns a note if it found its first reward with our seed, and may not with theirs."""
    rewarded = next((move for move in reading.moves.values() if move.reward), None)
    if not rewarded or rewarded.episode == 1 or not policy.test:
        return []
    if reading.updates[0].write.new or list(policy.chances.values())[-1] > MOSTLY_GREEDY:
        return []
    exploring = set(policy.exploring)
    tied = [
        choice
        for choice in policy.choices
        if choice not in exploring and not any(any(row.values()) for row in choice.whole_rows)
    ]
    if len(tied) < LEAST_CHOICES or not all(choice.is_first_best for choice in tied):
        return []
    return [
        f"It found its first reward by luck, in episode {rewarded.episode:,}. Another run may "
        f"find none, and learn nothing. {BREAK_TIES}"
    ]
