"""One verdict for each class, function or script, and for each rule that it computes."""

from __future__ import annotations

import traceback
from collections import defaultdict
from contextlib import contextmanager
from typing import TYPE_CHECKING, Iterator

from ..compare.evidence import LEAST_CHOICES, Departure
from ..compare.judge import Judged, is_learning, judge
from ..compare.program import Program
from ..compare.reading import Reading
from ..compare.training import has_one_episode
from ..names import is_n_step, reads_named
from .crashes import Stop, stop_of
from .descriptions import settings, title
from .findings import finding, finding_of_stop, root_causes
from .kinds import CAUSES, LIMITS
from .lakes import success_to_expect
from .playback import playback
from .unseen import why_nothing, why_unseen

if TYPE_CHECKING:
    from ..record.records import Run
    from ..run.driving import Driver
    from .findings import Json

OK, MISTAKE, UNCHECKED = "ok", "mistake", "unchecked"
ENOUGH_UPDATES = 10 * LEAST_CHOICES  # to judge a run that one of our own limits then stopped
_DRIVERS = {
    "train": "its own train(), with our settings",
    "function": "its own loop, called with our settings",
    "update": "a loop of ours",
}


class Verdicts:
    def __init__(self, driver: Driver, rule: str, wants_replay: bool) -> None:
        self.driver, self.sources = driver, driver.sources
        self.rule, self.wants_replay = rule, wants_replay
        self._failed: dict[str, Json] = {}

    def all(self) -> list[Json]:
        verdicts = []
        for group in _groups(self._judged()):
            with self._guarded(group[0].reading.run):
                verdicts.append(self._of_runs(group))
        verdicts += self._failed.values()
        verdicts += self._of_unseen({(verdict["file"], verdict["name"]) for verdict in verdicts})
        agents = self.driver.agents
        order = {cls.__name__: index for index, cls in enumerate(agents)}
        verdicts.sort(key=lambda verdict: order.get(verdict["name"], len(agents)))
        target = self.driver.target
        for file, (reason, line) in self.sources.broken.items():
            is_wanted = file == target or (not target and "agent" in file.lower())
            is_cell = "#" in file  # a notebook's other cells run without it
            if not is_cell and (is_wanted or not verdicts):
                message = f"Python cannot read this: {reason}."
                stop = Stop("syntax-error", message, (file, line), is_theirs=True)
                verdicts.append(self._stopped(file, "", stop))
        return verdicts or [self._stopped(target, "", why_nothing(self.driver))]

    @contextmanager
    def _guarded(self, run: Run) -> Iterator[None]:
        """Their data can be anything, and one run that we cannot read must not cost the others."""
        try:
            yield
        except Exception:
            traceback.print_exc()
            stop = Stop("check-failed", LIMITS["check-failed"])
            self._failed[run.owner.name] = self._stopped(run.owner.file, run.owner.name, stop)

    def _judged(self) -> list[Judged]:
        hooks = self.driver.hooks
        readings = []
        for run in self.driver.runs.all:
            if run.writes:
                with self._guarded(run):
                    readings.append(Reading(run, hooks.recorder.steps))
        readings = list(filter(is_learning, readings))
        program = Program(self.sources)
        judged = []
        for reading in readings:
            run = reading.run
            beside = [other for other in readings if run.beside[other.run] > LEAST_CHOICES]
            is_alone = not any(other.bootstrapping for other in beside)
            if not is_alone and not reading.bootstrapping:
                continue  # it is a model's average reward
            file, _ = run.writes[0].where
            rule = self.rule or hooks.told.get(file, {}).get("rule", "")
            with self._guarded(run):
                judged.append(judge(reading, program, rule, is_alone))
        return judged

    def _of_runs(self, group: list[Judged]) -> Json:
        faulty = list(filter(_has_mistake, group))
        # n = 1 shows little of an n-step method.
        main = max(faulty or group, key=lambda judged: judged.reading.n > 1)
        run = main.reading.run
        findings = root_causes(self.sources, _departures(main, group))
        is_theirs = any(finding["kind"] in CAUSES for finding in findings)
        runs = [judged.reading.run for judged in group]
        updates = _count_updates(group)
        episodes = sum(judged.reading.episodes for judged in group)
        not_checked = list(main.reading.not_checked)
        stop = self._stop(runs, run)
        if stop and (stop.is_theirs or updates < ENOUGH_UPDATES):
            findings.insert(0, finding_of_stop(self.sources, stop))
            is_theirs = is_theirs or stop.is_theirs
        elif stop:
            not_checked.append(f"The rest of its training. {stop.message}")
        are_single = len(runs) > 1 and all(map(_ended_after_one_episode, runs))
        if not findings and (updates < LEAST_CHOICES or (are_single and episodes)):
            findings.append(finding(self.sources, "too-little-seen"))
        if run.driver == "update":
            not_checked.append("Its own training loop, which was not seen.")
            if not findings and self.sources.has_step_loop():
                findings.append(finding(self.sources, "loop-not-checked"))
        checked = _counted(updates, "update")
        if episodes:
            checked += f" in {_counted(episodes, 'episode')}"
        if is_theirs:
            verdict = MISTAKE
        elif findings:
            verdict = UNCHECKED
        else:
            verdict = OK
        notes = list(dict.fromkeys(note for judged in group for note in judged.reading.notes))
        if not findings:
            notes += success_to_expect(main)
        return {
            "file": run.owner.file,
            "name": run.owner.name,
            "verdict": verdict,
            "findings": findings,
            "rule": title(main.reading),
            "saw": ", ".join(filter(None, [title(main.reading), settings(main)])),
            "checked": f"{checked} of {_DRIVERS.get(run.driver, 'its own loop')}",
            "not_checked": not_checked,
            "notes": notes,
            "replay": playback(main, findings) if self.wants_replay else None,
        }

    def _stop(self, runs: list[Run], main: Run) -> Stop | None:
        """Returns what ended these runs, or else the crash that made us run the class ourselves."""
        failures = self.driver.hooks.failures.all
        stops = [stop_of(failure) for failure in failures if failure.run in runs]
        if main.driver != "script":
            of_class = [
                stop_of(failure) for failure in failures if main.owner.name in failure.classes
            ]
            stops += [stop for stop in of_class if stop.is_theirs]
        return stops[0] if stops else None

    def _of_unseen(self, seen: set[tuple[str, str]]) -> Iterator[Json]:
        unreached = self.driver.unreached()
        for cls in self.driver.agents:
            file, name = self.sources.file_defining(cls), cls.__name__
            if (file, name) not in seen and (not seen or cls in unreached):
                stop = why_unseen(self.driver, cls)
                if not seen or stop.kind != "no-table" or reads_named(name):
                    yield self._stopped(file, name, stop)

    def _stopped(self, file: str, name: str, stop: Stop) -> Json:
        verdict = MISTAKE if stop.is_theirs else UNCHECKED
        findings = [finding_of_stop(self.sources, stop)]
        return {"file": file, "name": name, "verdict": verdict, "findings": findings, "notes": []}


def _has_mistake(judged: Judged) -> bool:
    return any(departure.kind in CAUSES for departure in judged.departures)


def _ended_after_one_episode(run: Run) -> bool:
    return has_one_episode(run) and not run.was_cut


def _groups(every: list[Judged]) -> Iterator[list[Judged]]:
    """Returns the runs of each owner, by the rule that they compute."""
    owners: dict[tuple[str, str], dict[str, list[Judged]]] = defaultdict(dict)
    for judged in every:
        run, reads = judged.reading.run, judged.reading.reads
        rules = owners[run.owner.file, run.owner.name]
        if run.earlier and is_n_step(run.owner.name):  # another n is no other rule
            reads = next(iter(rules), reads)
        rules.setdefault(reads, []).append(judged)
    for rules in owners.values():
        sizes = {reads: _count_updates(group) for reads, group in rules.items()}
        largest = max(sizes, key=sizes.__getitem__)
        for reads, group in rules.items():
            # A run that was cut at once, or that only met a terminal state, is no rule of its own.
            if reads == largest or (reads and sizes[reads] >= LEAST_CHOICES):
                yield group


def _count_updates(group: list[Judged]) -> int:
    return sum(len(judged.reading.updates) for judged in group)


def _departures(main: Judged, group: list[Judged]) -> dict[str, tuple[Judged, Departure]]:
    """Another run may have inherited a spoiled table, so it only tells of how runs follow."""
    found: dict[str, tuple[Judged, Departure]] = {}
    for departure in main.departures:
        found.setdefault(departure.kind, (main, departure))
    if is_n_step(main.reading.run.owner.name):
        return found
    for judged in group:
        for departure in judged.departures:
            if departure.kind in ("table-reset", "one-episode"):
                found.setdefault(departure.kind, (judged, departure))
    return found


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
