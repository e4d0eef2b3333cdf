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
    choices = audit.replay.trace.choices
    if choices and choices.epsilon * sum(choices.counts) >= 120:
        counts, epsilon, where = choices
        draws, size = sum(counts), len(counts)
        others = [count for action, count in enumerate(counts) if action != BEST]
        rate, rates = (
            sum(others) / draws,
            {OVER_ALL: epsilon * (size - 1) / size, OVER_OTHERS: epsilon},
        )
        asked = f"with ε {short(epsilon)} and only action {BEST} best"
        shown = (
            f"{draws:,} choices gave the actions "
            + ", ".join(f"{count:,}" for count in counts)
            + " times"
        )
        far = {
            way: abs(rate - p) > SURE * math.sqrt(p * (1 - p) / draws) + 1e-9
            for way, p in rates.items()
        }
        kind = ""
        if not rate:
            kind = "never-explores"
        elif counts[BEST] < max(others) / 2:
            kind = "not-greedy"
        elif not all(others):
            kind = "explores-by-value" if sum(map(bool, others)) == 1 else "explores-some-actions"
        elif all(far.values()) and not 0.5 * rates[OVER_ALL] < rate < 1.6 * epsilon:
            kind = "exploration-rate"
        elif len(set(audit.spreads) - {""}) == 1 and all(
            each.future is not None for each in audit.matches
        ):
            way = next(iter(set(audit.spreads) - {""}), "")
            if way and audit.spreads[way] > 20 and far[way] and not all(far.values()):
                kind, asked = (
                    "policy-mismatch",
                    f"by the expectation's weights, {rates[way]:.1%} of them non-greedy",
                )
        if kind:
            yield (
                kind,
                where,
                asked if kind == "policy-mismatch" else f"every action now and then, {asked}",
                shown,
            )
            return
    yield from _ungreedy(audit)


def _ungreedy(audit: Audit) -> Iterator[Seen]:
    replay = audit.replay
    epsilon = max(write.numbers.get(str(audit.model.epsilon), 1) for write in replay.writes)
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
