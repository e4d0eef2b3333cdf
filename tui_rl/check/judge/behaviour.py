"""Mistakes that no single update shows: how actions are chosen, and how long training lasts."""

import math
from collections.abc import Iterator

from tui_rl.check.judge.audit import Audit
from tui_rl.check.judge.textbook import OVER_ALL, OVER_OTHERS
from tui_rl.check.trace import BEST, Trace, Where
from tui_rl.text import plural, short

Seen = tuple[str, Where | None, str, str]  # kind, where, what should be, what is
SURE = 5  # standard deviations


def policy_faults(audit: Audit) -> Iterator[Seen]:
    if not (choices := audit.replay.trace.choices):
        return
    counts, epsilon, where = choices
    others = [count for action, count in enumerate(counts) if action != BEST]
    shares = ", ".join(f"{count / sum(counts):.1%}" for count in counts)
    shown = f"with action {BEST} the best, {sum(counts):,} choices gave the actions {shares}"
    asked = f"action {BEST}, the only best one, and now and then each of the others"
    if counts[BEST] < max(others) / 2:
        yield "not-greedy", where, asked, shown
    elif sum(others) >= 60 and not all(others):
        only_first = sum(map(bool, others)) == 1
        yield "explores-by-value" if only_first else "explores-some-actions", where, asked, shown
    elif epsilon and epsilon * sum(counts) >= 120:
        yield from _rate_faults(audit, epsilon, sum(others) / sum(counts))


def _rate_faults(audit: Audit, epsilon: float, rate: float) -> Iterator[Seen]:
    assert audit.replay.trace.choices
    counts, _, where = audit.replay.trace.choices
    draws, size = sum(counts), len(counts)
    rates = {OVER_ALL: epsilon * (size - 1) / size, OVER_OTHERS: epsilon}
    shown = f"{rate:.1%} of {draws:,} choices were not the best"
    far = {
        way: abs(rate - p) > SURE * math.sqrt(p * (1 - p) / draws) + 1e-9
        for way, p in rates.items()
    }
    ways = [way for way, count in audit.spreads.items() if way and count]
    is_right = all(match.future is not None for match in audit.matches)
    if all(far.values()) and not 0.5 * rates[OVER_ALL] < rate < 1.6 * epsilon:
        asked = f"with ε {short(epsilon)}, about {rates[OVER_ALL]:.0%} of actions are not the best"
        yield "exploration-rate" if rate else "never-explores", where, asked, shown
    elif (
        len(ways) == 1
        and is_right
        and audit.spreads[ways[0]] > 20
        and far[ways[0]]
        and not all(far.values())
    ):
        asked = f"by the expectation's weights, {rates[ways[0]]:.1%} of actions are not the best"
        yield "policy-mismatch", where, asked, shown
    else:
        yield from _ungreedy(audit, epsilon)


def _ungreedy(audit: Audit, epsilon: float) -> Iterator[Seen]:
    """Its policy is right, so does its loop ask it about the right state?"""
    replay = audit.replay
    epsilon = max(
        epsilon, *(each.numbers.get(str(audit.model.epsilon), 1) for each in replay.writes)
    )
    rows = (
        (replay.row(step.state, replay.writes_before[k]), step)
        for k, step in enumerate(replay.steps)
    )
    greedy = [
        row[step.action] == max(row)
        for row, step in rows
        if min(row) < max(row) and step.state != step.next_state
    ]
    misplaced = any(match.misplaced for match in audit.matches)  # it then acts on the wrong row
    if len(greedy) > 500 and epsilon <= 0.3 and sum(greedy) < 0.45 * len(greedy) and not misplaced:
        share = f"{sum(greedy) / len(greedy):.0%} of {len(greedy):,} actions were greedy"
        yield "not-greedy", replay.steps[0].where, f"at least {1 - epsilon:.0%} greedy", share


def length_faults(traces: list[Trace]) -> Iterator[Seen]:
    # Between repetitions a fresh table is right, but a repetition has more than one episode.
    if all(trace.went_on and trace.episodes == 1 < (trace.planned or 0) for trace in traces):
        kept = f"one table for all {traces[0].planned:,} episodes"
        yield "table-reset", traces[0].steps[0].reset_where, kept, "a fresh one after the first"
    if not all(
        trace.returned and trace.planned and trace.episodes < trace.planned for trace in traces
    ):
        return
    trace = traces[0]
    if len(trace.steps) == trace.planned:
        kind = "steps-for-episodes"
    elif trace.episodes == 1:
        kind = "one-episode"
    elif trace.driver == "train" and 2 * trace.episodes < (trace.planned or 0):
        kind = "too-few-episodes"
    else:
        return
    did = f"{plural(trace.episodes, 'episode')} begun, in {plural(len(trace.steps), 'step')}"
    yield kind, trace.returned, f"{trace.planned:,} episodes were asked for", did
