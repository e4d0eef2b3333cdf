"""Pairs each change to their table with the step that it learns from."""

from bisect import bisect_right
from collections import Counter, defaultdict
from itertools import islice
from typing import NamedTuple

from tui_rl.check.judge.textbook import Model, Replay


class Match(NamedTuple):
    write: int
    step: int
    future: float | None  # the bootstrap, if the value written is right
    misplaced: str = ""  # the kind of mistake, if it went to the wrong pair


class Audit:
    def __init__(self, replay: Replay, model: Model) -> None:
        self.replay, self.model = replay, model
        self.matches: list[Match] = []
        self.spreads: Counter[str] = Counter()  # of ε, in the updates that tell the ways apart
        self.done = [False] * len(replay.steps)  # has each been learned from?
        self._waiting: dict[tuple[int, int], list[int]] = defaultdict(list)
        self._habits: Counter[str] = Counter()
        self._unchanged = Counter(replay.trace.unchanged)
        seen = 0
        for index, write in enumerate(replay.writes):
            for step in range(seen, write.after):
                self._waiting[replay.steps[step][:2]].append(step)
            seen = write.after
            self.matches.append(match := self._match(index))
            self.done[match.step] = True
            if match.misplaced and match.future is not None:
                self._habits[match.misplaced] += 1

    def missing(self) -> list[int]:
        """The steps that were never learned from, although that would have changed something."""
        replay, n, found = self.replay, self.model.n, []
        excused = self._unchanged.copy()
        written = {write[:3] for write in replay.writes}
        idle = {span for span in replay.episodes if not any(self.done[step] for step in span)}
        neglected = self._short_and_neglected(idle)
        for span in replay.episodes:
            cut = replay.is_cut(span[-1]) and (not replay.steps[span[-1]].truncated or n > 1)
            cut |= bool(replay.trace.problem) and span == replay.episodes[-1]
            if span in idle and span not in neglected:
                continue  # a whole episode without learning is an evaluation
            if span == replay.episodes[-1] and cut:
                span = range(span.start, max(span.start, self.matches[-1].step))
            for step in span:
                if self.done[step] or (cut and step + n + 1 >= span.stop):
                    continue
                due = replay.horizon(step, n) + 1
                if when := next((after for after in (due, due + 1) if excused[after]), 0):
                    excused[when] -= 1
                elif (due, *replay.steps[step][:2]) in written:
                    continue  # a wrong value may have been matched to another visit of the pair
                elif self._would_change(step):
                    found.append(step)
        return found

    def _short_and_neglected(self, idle: set[range]) -> set[range]:
        """The training loop's idle episodes, if they are just those that are shorter than n."""
        steps, n = self.replay.steps, self.model.n
        loops = {steps[match.step].where for match in self.matches}
        ended = [
            span
            for span in self.replay.episodes
            if steps[span[-1]].terminated and steps[span[-1]].where in loops
        ]
        is_by_length = all((span in idle) == (len(span) < n) for span in ended if len(span) != n)
        return idle.intersection(ended) if n > 1 and is_by_length else set()

    def _would_change(self, step: int) -> bool:
        replay, model = self.replay, self.model
        last = replay.horizon(step, model.n)
        write = min(replay.writes_before[last], len(replay.writes) - 1)
        gamma, (state, action) = replay.setting(model.gamma, write), replay.steps[step][:2]
        rewards, discount = replay.earned(step, last, gamma)
        times = (
            replay.writes_before[last],
            replay.writes_before[min(last + 1, len(replay.steps) - 1)],
        )
        return replay.setting(model.alpha, write) > 0 and all(
            abs(rewards + discount * future - old) > 1e3 * replay.tolerance * (1 + abs(old))
            for old in (replay.row(state, time)[action] for time in times)
            for _, future in replay.futures(model, last, write)
        )

    def _match(self, index: int) -> Match:
        replay, write = self.replay, self.replay.writes[index]
        pair, due = (write.state, write.action), self._due(write.after)
        waiting = self._waiting[pair] = [
            step for step in self._waiting[pair][-60:] if not self.done[step]
        ]
        fitting = [step for step in due if replay.steps[step][:2] == pair]
        recent = replay.episode_of[write.after - 1] - 1
        late = [step for step in waiting if replay.episode_of[step] >= recent]
        if fitting and write.after < replay.span(write.after - 1).stop:
            late = []  # only an episode's end can bring the updates of a whole episode
        for step in (*fitting, *late[:3], *late[-3:]):
            if futures := replay.matches(self.model, index, step):
                if len({way for way, _ in futures}) == 1:
                    self.spreads[futures[0][0]] += 1
                return Match(index, step, futures[0][1])
        again = (
            self.matches
            and replay.writes[index - 1][:3] == write[:3]
            and not self.matches[-1].misplaced
        )
        if again and (not fitting or self._has_surplus(index)):
            return Match(index, self.matches[-1].step, 0.0, "updated-twice")
        misplaced = [
            (step, kind)
            for step in (due[:1] if fitting else due)
            if (kind := self._misplaced(write.state, write.action, step))
            # Once it has shown a habit of misplacing, a fit to a neighbour's pair is chance.
            and (not fitting or 20 * self._habits[kind] > index)
        ]
        for step, kind in misplaced:
            if futures := replay.matches(self.model, index, step):
                return Match(index, step, futures[0][1], kind)
        if fitting:
            return Match(index, fitting[0], None)
        step, kind = (
            misplaced[0] if misplaced else (due[0] if due else write.after - 1, "wrong-pair")
        )
        return Match(index, step, None, kind)

    def _has_surplus(self, index: int) -> bool:
        """A wall bump repeats a pair rightly. Are more writes to come now than steps wait?"""
        after = self.replay.writes[index].after
        oldest = int(max(self.replay.span(after - 1).start, after - self.model.n - 1))
        waiting = self.done[oldest:after].count(False)
        silent = self._unchanged[after]  # updates that wrote the value that was there
        return bisect_right(self.replay.afters, after) - index + silent > waiting

    def _due(self, after: int) -> list[int]:
        """The steps whose update could come now, likeliest first."""
        replay, n = self.replay, int(min(self.model.n, after))
        span = replay.span(after - 1)
        steps = [after - n, after - n - 1, after - n + 1]
        if after == span.stop:  # the episode is over, so all that still wait are due
            steps = [*range(max(span.start, after - n), after), after - n - 1]
        in_turn = self.matches[-1].step + 1 if self.matches else 0
        if in_turn in steps:
            steps.insert(0, in_turn)
        undone = (step for step in steps if 0 <= step < after and not self.done[step])
        return list(dict.fromkeys(islice(undone, 70)))

    def _misplaced(self, state: int, action: int, index: int) -> str:
        steps = self.replay.steps
        step, first = steps[index], steps[self.replay.span(index).start]
        if (state, action) == step[:2]:
            return ""
        if action != step.action:
            return "wrong-action-updated" if state == step.state else ""
        if step.first and state == step.reset_value:
            return "reset-as-state"
        if step.first and index and state == steps[index - 1].next_state:
            return "stale-start"
        if state == step.next_state:
            return "updates-next-state"
        return "state-not-advanced" if state in (first.state, first.reset_value) else ""
