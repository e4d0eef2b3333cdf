"""What the textbook does from *their* table, so that one error does not spread to later steps."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tui_rl.check.rules import EXPECTED_SARSA, Q_LEARNING
from tui_rl.check.trace import Trace, Write

Row = tuple[float, ...]
NEARLY = 1e-4
BY_VISITS = "1/visits"
OVER_ALL, OVER_OTHERS = "all", "others"  # how ε is spread


class Model(NamedTuple):
    """A setting is a number, or the name of their variable, which is read again at each update."""

    rule: int
    alpha: float | str
    gamma: float | str
    epsilon: float | str
    n: float


def expectations(row: Row, epsilon: float) -> list[tuple[str, float]]:
    """Σ π Q under each proper way of spreading ε."""
    best, total, size = max(row), sum(row), len(row)
    # Some count values as tied when they are merely close, as np.isclose does.
    close = [value for value in row if 0 < best - value <= NEARLY * (1 + abs(best))]
    found = []
    for least in (best, *close):
        tied, worse = [v for v in row if v >= least], [v for v in row if v < least]
        greedy = best if least is best else sum(tied) / len(tied)
        found += [
            (OVER_ALL, (1 - epsilon) * greedy + epsilon * total / size),
            (OVER_OTHERS, (1 - epsilon) * greedy + epsilon * (total - greedy) / (size - 1)),
            (
                OVER_OTHERS,
                (1 - epsilon) * greedy + epsilon * sum(worse) / len(worse) if worse else greedy,
            ),
        ]
    return found


class Replay:
    """Any row of their table at any time. Steps and writes are counted from 0."""

    def __init__(self, trace: Trace) -> None:
        self.trace, self.steps, self.writes = trace, trace.steps, trace.writes
        self.tolerance = {"float64": 1e-9, "float32": 2e-5}.get(trace.table_kind, 1e-2)
        self._times: dict[int, list[int]] = defaultdict(list)
        self._rows = {state: [tuple(row)] for state, row in enumerate(trace.table)}
        self.visits: list[int] = []
        seen: Counter[tuple[int, int]] = Counter()
        for index, (_, state, action, _, new, _, _) in enumerate(self.writes):
            row = self._rows[state][-1]
            self._times[state].append(index)
            self._rows[state].append((*row[:action], new, *row[action + 1 :]))
            seen[state, action] += 1
            self.visits.append(seen[state, action])
        self.afters = [write.after for write in self.writes]
        self.writes_before = [bisect_left(self.afters, step + 1) for step in range(len(self.steps))]
        self.rewards = [step.reward for step in self.steps]
        firsts = [index for index, step in enumerate(self.steps) if step.first]
        self.episodes = [
            range(*ends) for ends in zip(firsts, [*firsts[1:], len(self.steps)], strict=True)
        ]
        self.episode_of = [number for number, span in enumerate(self.episodes) for _ in span]

    def span(self, step: int) -> range:
        return self.episodes[self.episode_of[step]]

    def row(self, state: int, before_write: int) -> Row:
        return self._rows[state][bisect_left(self._times[state], before_write)]

    def horizon(self, step: int, n: float) -> int:
        """The last step whose reward is in the target of `step`."""
        return int(min(step + n, self.span(step).stop)) - 1

    def is_cut(self, step: int) -> bool:
        """The last of an episode that did not end by itself."""
        return step == self.span(step)[-1] and not self.steps[step].terminated

    def setting(self, source: float | str, write: int) -> float:
        if source == BY_VISITS:
            return 1 / self.visits[write]
        return (
            self.writes[write].numbers.get(source, math.nan) if isinstance(source, str) else source
        )

    def discounted(self, rewards: Sequence[float], gamma: float) -> float:
        if gamma == 1:
            return sum(rewards)
        total = 0.0
        for reward in reversed(rewards[:4000] if gamma < 0.99 else rewards):
            total = reward + gamma * total
        return total

    def earned(self, step: int, last: int, gamma: float) -> tuple[float, float]:
        """The discounted rewards from `step` to `last`, and the discount of what follows them."""
        return self.discounted(self.rewards[step : last + 1], gamma), gamma ** (last + 1 - step)

    def futures(self, model: Model, last: int, write: int) -> list[tuple[str, float]]:
        """The values that the rule may rightly bootstrap from after step `last`."""
        if self.steps[last].terminated:
            return [("", 0.0)]
        state = self.steps[last].next_state
        rows = dict.fromkeys((self.row(state, write), self.row(state, self.writes_before[last])))
        return [future for row in rows for future in self.read(model, row, last, write)]

    def read(self, model: Model, row: Row, last: int, write: int) -> list[tuple[str, float]]:
        if model.rule == Q_LEARNING:
            return [("", max(row))]
        if model.rule == EXPECTED_SARSA:
            return expectations(row, self.setting(model.epsilon, min(write, len(self.writes) - 1)))
        if last == self.span(last)[-1]:  # no action was taken next, so any may have been drawn
            return [("", value) for value in row]
        return [("", row[self.steps[last + 1].action])]

    def target(self, model: Model, write: int, step: int) -> float:
        """The textbook's for `step`, from the table as it was before `write`."""
        last, gamma = self.horizon(step, model.n), self.setting(model.gamma, write)
        rewards, discount = self.earned(step, last, gamma)
        return rewards + discount * self.futures(model, last, write)[0][1]

    def matches(self, model: Model, write: int, step: int) -> list[tuple[str, float]]:
        """The futures under which `write` is the right update for `step`, whichever pair it hit."""
        last, seen = self.horizon(step, model.n), self.writes[write]
        if last >= seen.after:
            return []
        alpha, gamma = self.setting(model.alpha, write), self.setting(model.gamma, write)
        rewards, discount = self.earned(step, last, gamma)

        def is_right(target: float) -> bool:
            rate = alpha
            if model.alpha == BY_VISITS:  # they may count visits at another moment than we do
                count = (target - seen.old) / (seen.new - seen.old or math.nan)
                rate = 1 / round(count) if 0.5 < count < 1e6 else math.nan
            return self.agrees(seen, seen.old + rate * (target - seen.old))

        futures = self.futures(model, last, write)
        return [future for future in futures if is_right(rewards + discount * future[1])]

    def agrees(self, write: Write, value: float) -> bool:
        return abs(write.new - value) <= self.tolerance * (1 + abs(write.new))
