"""Do eligibility traces fade, and end when they should?"""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, Iterable, Iterator

from ..names import MAX
from .evidence import (
    LEAST_CASES,
    NEARLY_ALWAYS,
    Departure,
    at_update,
    commonest,
    is_best,
    is_enough,
)

if TYPE_CHECKING:
    from .reading import Reading
    from .updates import Update

    Spread = dict[int, dict[object, Update]]  # what each step's δ changes, by key

DECAY_ROUNDING = 1e-3  # a decay is a ratio of two small weights, so it is less exact than they are
FADED = 1e-9  # a weight that changes no value that anyone would read
DECAY_DIGITS = 4  # so that decays which differ only by rounding count as the same one


def wrong_traces(reading: Reading, mentions_watkins: bool) -> Iterator[Departure]:
    """Finds faults in the traces, and sets `reading.trace_decay`."""
    spread: Spread = defaultdict(dict)
    for update in reading.all_updates:
        spread[update.time - 1][update.write.key] = update
    yield from _wrong_decay(reading, spread)

    starts = [step for step, move in reading.moves.items() if move.is_first and move.episode > 1]
    starts = [step for step in starts if step in spread]
    kept = _reaching_back(spread, starts)
    if is_enough(len(kept), len(starts)):
        theirs = "an episode's first δ also changes pairs from the episode before"
        yield at_update("traces-not-cleared", kept, theirs=theirs)

    explored = list(_exploring_steps(reading))
    uncut = _reaching_back(spread, explored)
    if reading.reads != MAX or not is_enough(len(uncut), len(explored), NEARLY_ALWAYS):
        return
    if mentions_watkins:
        theirs = "the δ of an exploring step also changes earlier pairs"
        yield at_update("traces-not-cut", uncut, theirs=theirs)
    else:
        note = "Its traces go on after an exploring step. Watkins's Q(λ) would cut them there."
        reading.notes.append(note)


def _wrong_decay(reading: Reading, spread: Spread) -> Iterator[Departure]:
    """A pair that was not visited again has a trace that only decays from one step to the next."""
    ratios = {}
    for step, changes in spread.items():
        for key, update in changes.items():
            before = spread.get(step - 1, {}).get(key)
            if update.is_traced and before and before.alpha:
                ratios[update] = round(update.alpha / before.alpha, DECAY_DIGITS)
    decay = commonest(ratios.values(), 0.0)
    reading.trace_decay = decay
    gamma, lambdas = reading.gamma, reading.setting("lambda")
    is_right = any(abs(decay - gamma * value) < DECAY_ROUNDING for value in lambdas)
    if is_right or len(ratios) < LEAST_CASES:
        return
    lambdas = [value for value in lambdas if 0 < value < 1]
    has_one_factor = any(abs(decay - value) < DECAY_ROUNDING for value in (gamma, *lambdas))
    if (lambdas and has_one_factor) or decay > gamma + DECAY_ROUNDING:
        textbook = "each step multiplies a trace by γλ"
        if lambdas:
            textbook += f" = {gamma * lambdas[0]:.4g}"
        theirs = f"each step multiplies it by {decay:g}"
        yield at_update("trace-decay", list(ratios), textbook, theirs)


def _reaching_back(spread: Spread, steps: Iterable[int]) -> list[Update]:
    """Returns one change to an earlier pair, for each of these steps whose δ makes any."""
    found = []
    for step in steps:
        for update in spread.get(step, {}).values():
            if update.is_traced and update.alpha > FADED:
                found.append(update)
                break
    return found


def _exploring_steps(reading: Reading) -> Iterator[int]:
    """Gives the steps whose action was not the best, either before or after the last update."""
    own = {update.time - 1: update for update in reading.direct}
    for step, update in own.items():
        before = own.get(step - 1)
        if before and before.reads and update.own_row and not update.is_traced:
            rows = (update.own_row, before.read_row)
            if not any(is_best(row, update.column) for row in rows):
                yield step
