"""Do eligibility traces fade, and end with their episode?"""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, Iterator

from .bootstraps import is_best
from .evidence import LEAST_CASES, Departure, commonest, is_close, is_enough, shown_by

if TYPE_CHECKING:
    from .reading import Reading
    from .updates import Update


def wrong_traces(reading: Reading, mentions_watkins: bool) -> Iterator[Departure]:
    """Also sets `reading.trace_decay`."""
    spread: dict[int, dict[object, Update]] = defaultdict(dict)  # by step, then by pair
    for update in reading.all_updates:
        spread[update.time - 1][update.write.key] = update
    own = {each.time - 1: each for each in reading.direct}
    # A pair that was not visited again has a trace that only decays from one step to the next.
    ratios = [
        round(update.alpha / spread[step - 1][key].alpha, 4)
        for step in list(spread)
        for key, update in spread[step].items()
        if update.is_traced and key in spread.get(step - 1, ()) and spread[step - 1][key].alpha
    ]
    reading.trace_decay = decay = commonest(ratios, 0.0)
    traced = [each for each in reading.all_updates if each.is_traced]
    lambdas, gamma = (
        [each for each in reading.setting("lambda", anywhere=True) if 0 < each < 1],
        reading.gamma,
    )
    is_right = any(
        abs(decay - gamma * each) < 1e-3 for each in reading.setting("lambda", anywhere=True)
    )
    is_half = any(abs(decay - each) < 1e-3 for each in (gamma, *lambdas))
    if (
        len(ratios) >= LEAST_CASES
        and not is_right
        and ((lambdas and is_half) or decay > gamma + 1e-3)
    ):
        textbook = (
            f"each step multiplies a trace by γλ = {gamma * lambdas[0]:.4g}"
            if lambdas
            else "each step multiplies a trace by γλ"
        )
        yield shown_by("trace-decay", traced)._replace(
            textbook=textbook, theirs=f"each step multiplies it by {decay:g}"
        )

    def others(step: int) -> list[Update]:
        return [
            each for each in spread.get(step, {}).values() if each.is_traced and each.alpha > 1e-9
        ]

    starts = [
        step
        for step, move in reading.moves.items()
        if move.is_first and step in spread and move.episode > 1
    ]
    kept = [others(step)[0] for step in starts if others(step)]
    if is_enough(len(kept), len(starts)):
        yield Departure(
            "traces-not-cleared",
            kept[0].write.where,
            kept[0],
            theirs="an episode's first δ also changes pairs from the episode before",
        )
    explored = [
        step
        for step, update in own.items()
        if step - 1 in own
        and not update.is_traced
        and own[step - 1].reads
        and update.own_row
        and not is_best(update.own_row, reading.table.split(update.key)[1])
        and not is_best(own[step - 1].read_row, reading.table.split(update.key)[1])
    ]
    uncut = [others(step)[0] for step in explored if others(step)]
    if reading.reads == "max" and is_enough(len(uncut), len(explored), 0.9):
        if mentions_watkins:
            yield Departure(
                "traces-not-cut",
                uncut[0].write.where,
                uncut[0],
                theirs="the δ of an exploring step also changes earlier pairs",
            )
        else:
            reading.notes.append(
                "Its traces go on after an exploring step. Watkins's Q(λ) would cut them there."
            )


def wrong_returns(reading: Reading) -> Iterator[Departure]:
    """Monte Carlo: the target must be the return from some visit to the pair in its episode."""
    moves, right, wrong = reading.moves, 0, defaultdict(list)
    gammas = {reading.gamma, 1.0, *reading.setting("gamma", anywhere=True)}
    for update in reading.updates:
        last = moves.get(update.write.after - 1)
        if (
            not last
            or update.alpha <= 0
            or (update.has_constant and not update.is_shortened)
            or not update.rewards
        ):
            continue
        first = next(at for at in range(last.end - 1, -1, -1) if moves[at].is_first)
        state, action = reading.pair_of(update.key)
        visits = [
            at
            for at in range(first, last.end)
            if moves[at].state in (state, None)
            and (not reading.has_own_actions or moves[at].action == action)
        ]
        visits = visits if reading.has_own_states else list(range(first, last.end))
        target = (update.write.new - update.kept * (update.write.old or 0.0)) / update.alpha
        begins = min(update.rewards)
        candidates = [at for at in (begins, *visits[:1], *visits[-3:]) if at in visits]
        returns = (
            sum(gamma**k * moves[at].reward for k, at in enumerate(range(visit, last.end)))
            for visit in candidates
            for gamma in gammas
        )
        if any(abs(target - each) < 1e-6 or is_close(target, each) for each in returns):
            right += 1
        elif reading.gamma > 1:  # the sum runs the wrong way through the episode
            wrong["shifted-rewards"].append(update)
        elif begins < first:
            wrong["sum-not-reset"].append(update)
        elif visits and begins not in visits:
            wrong["shifted-rewards" if len(update.rewards) > 1 else "sum-overwritten"].append(
                update
            )
        elif is_close(update.rewards[begins], update.alpha) or any(
            is_close(update.rewards[begins], update.alpha * gamma**k)
            for gamma in gammas
            for k in range(1, 60)
        ):
            is_short = not update.is_shortened and max(update.rewards) < last.end - 1
            wrong[
                "sum-overwritten"
                if len(update.rewards) == 1 and is_short
                else "missing-reward"
                if is_short
                else "reward-discount"
            ].append(update)
        else:
            wrong["unknown" if visits else "wrong-pair"].append(update)
    count = right + sum(map(len, wrong.values()))
    kind = max(wrong, key=lambda each: len(wrong[each]), default="")
    if kind and is_enough(count - right, count, 0.05):
        yield shown_by(kind, wrong[kind])
    elif right < LEAST_CASES:
        yield Departure("not-followed", reading.updates[0].write.where)
