"""One verdict for each class, function or script, and for each rule that it computes."""

from __future__ import annotations

import ast
import traceback
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Iterator

from ..compare.evidence import LEAST_CHOICES, Departure
from ..compare.judge import Judged, is_learning, judge
from ..compare.reading import Reading
from ..names import UPDATERS, is_n_step, plain, reads_named
from .crashes import Stop, stop_of
from .descriptions import description, title
from .formulas import formulas, numbers
from .kinds import ALWAYS_CONSEQUENCES, CAUSES, LEADS_TO, LIMITS, MILD
from .playback import playback

if TYPE_CHECKING:
    from ..record.records import Run, Where
    from ..run.driving import Driver

    Json = dict[str, Any]

OK, MISTAKE, UNCHECKED = "ok", "mistake", "unchecked"
NOTHING = (
    "Found no table that learns. docs/check.md says what is recognised, "
    "and how to name a function with --run."
)
_DRIVERS = {
    "train": "its own train(), with our settings",
    "function": "its own loop, called with our settings",
    "update": "a loop of ours",
}


class Verdicts:
    def __init__(self, driver: Driver, rule: str, wants_replay: bool) -> None:
        self.driver, self.sources, self.rule, self.wants_replay = (
            driver,
            driver.sources,
            rule,
            wants_replay,
        )
        self.failures = driver.hooks.failures.all
        self._failed: dict[str, Json] = {}

    def all(self) -> list[Json]:
        groups: dict[tuple[str, str, str], list[Judged]] = {}
        for judged in self._judged():
            owner = judged.reading.run.owner
            reads = judged.reading.reads
            if judged.reading.run.earlier and is_n_step(owner.name):  # another n is no other rule
                reads = next(
                    (key[2] for key in groups if key[:2] == (owner.file, owner.name)), reads
                )
            groups.setdefault((owner.file, owner.name, reads), []).append(judged)
        # A run that was cut at once, or that only ever met a terminal state, is no rule of its own.
        sizes = {
            key: sum(len(each.reading.updates) for each in group) for key, group in groups.items()
        }
        for key in list(groups):
            largest = max(
                (other for other in groups if other[:2] == key[:2]), key=sizes.__getitem__
            )
            if key != largest and (not key[2] or sizes[key] < LEAST_CHOICES):
                del groups[key]
        verdicts = []
        for (file, name, _), group in groups.items():
            with self._guarded(group[0].reading.run):
                verdicts.append(self._of_runs(file, name, group))
        verdicts += self._failed.values()
        seen = {(each["file"], each["name"]) for each in verdicts}
        unreached = self.driver.unreached()
        for cls in self.driver.agents:
            file = self.sources.file_defining(cls)
            stop = (
                None
                if (file, cls.__name__) in seen or (seen and cls not in unreached)
                else self._why_unseen(cls, file)
            )
            if stop and (not seen or stop.kind != "no-table" or reads_named(cls.__name__)):
                verdicts.append(self._stopped(file, cls.__name__, stop))
        order = [cls.__name__ for cls in self.driver.agents]
        verdicts.sort(
            key=lambda each: order.index(each["name"]) if each["name"] in order else len(order)
        )
        target = self.driver.target
        for part, (reason, line) in self.sources.broken.items():
            stop = Stop(
                "syntax-error", f"Python cannot read this: {reason}.", (part, line), "#" not in part
            )
            if "#" not in part and (
                not verdicts or part == target or (not target and "agent" in part.lower())
            ):
                verdicts.append(self._stopped(part, "", stop))
        return verdicts or [self._stopped(target, "", self._why_nothing())]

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
        steps = self.driver.hooks.recorder.steps
        readings = []
        for run in self.driver.runs.all:
            with self._guarded(run):
                readings += [Reading(run, steps)] if run.writes else []
        readings = list(filter(is_learning, readings))
        judged = []
        for reading in readings:
            beside = [each for each in readings if reading.run.beside[each.run] > LEAST_CHOICES]
            if not reading.bootstrapping and any(each.bootstrapping for each in beside):
                continue  # it is a model's average reward
            told = self.driver.hooks.told.get(reading.run.writes[0].where[0], {})
            is_alone = not any(each.bootstrapping for each in beside)
            with self._guarded(reading.run):
                judged.append(
                    judge(reading, self.sources, self.rule or told.get("rule", ""), is_alone)
                )
        return judged

    def _of_runs(self, file: str, name: str, group: list[Judged]) -> Json:
        main = next(
            (each for each in group if any(one.kind in CAUSES for one in each.departures)), group[0]
        )
        found: dict[str, tuple[Judged, Departure]] = {}
        for judged in [main, *group]:
            for departure in judged.departures:
                # A later run may have inherited a table that the first mistake spoiled.
                if judged is main or (
                    departure.kind in ("table-reset", "one-episode") and not is_n_step(name)
                ):
                    found.setdefault(departure.kind, (judged, departure))
        findings = self._root_causes(found)
        runs = [each.reading.run for each in group]
        stops = [stop_of(each) for each in self.failures if each.run in runs]
        updates = sum(len(each.reading.updates) for each in group)
        episodes = sum(
            max((move.episode for move in each.reading.moves.values()), default=0) for each in group
        )
        has_mistake = any(each["kind"] in CAUSES for each in findings)
        findings = [each for each in findings if each["kind"] in CAUSES] or findings
        driver = main.reading.run.driver
        not_checked = list(main.reading.not_checked)
        if stops and (stops[0].is_theirs or updates < LEAST_CHOICES * 10):
            findings.insert(0, self._finding_of(stops[0]))
        elif stops:
            not_checked.append(f"The rest of its training. {stops[0].message}")
        is_single = (
            all(run.first_episode == run.last_episode and not run.was_cut for run in runs)
            and len(runs) > 1
        )
        if not findings and (updates < LEAST_CHOICES or (is_single and episodes)):
            findings.append(self._finding("too-little-seen", LIMITS["too-little-seen"], None))
        crashes = [
            stop
            for stop in (stop_of(each) for each in self.failures if name in each.classes)
            if stop.is_theirs
        ]
        if driver != "script" and crashes and not stops:  # its own loop never got this far
            stops = crashes
            findings.insert(0, self._finding_of(stops[0]))
        if driver == "update":
            not_checked.append("Its own training loop, which was not seen.")
            if not findings and self._has_a_loop_somewhere():
                findings.append(self._finding("loop-not-checked", LIMITS["loop-not-checked"], None))
        is_theirs = has_mistake or bool(stops and stops[0].is_theirs)
        in_episodes = f" in {episodes:,} episode{'s' * (episodes != 1)}" if episodes else ""
        return {
            "file": file,
            "name": name,
            "verdict": MISTAKE if is_theirs else UNCHECKED if findings else OK,
            "findings": findings,
            "rule": title(main.reading),
            "saw": "" if "wrong-operator" in found else description(main),
            "checked": f"{updates:,} update{'s' * (updates != 1)}{in_episodes} "
            f"of {_DRIVERS.get(driver, 'its own loop')}",
            "not_checked": not_checked,
            "notes": list(dict.fromkeys(note for each in group for note in each.reading.notes)),
            "replay": playback(main, findings) if self.wants_replay else None,
        }

    def _root_causes(self, found: dict[str, tuple[Judged, Departure]]) -> list[Json]:
        roots: dict[str, list[str]] = {}
        order = [
            *LEADS_TO,
            *(kind for kind in found if kind not in ALWAYS_CONSEQUENCES),
            *ALWAYS_CONSEQUENCES,
        ]
        for kind in sorted(found, key=order.index):
            causes = [
                root
                for root in roots
                if kind in LEADS_TO.get(root, "").split()
                or (kind in ALWAYS_CONSEQUENCES and root in CAUSES and root not in MILD)
            ]
            roots.setdefault(causes[0] if causes else kind, []).extend([kind] if causes else [])
        findings = []
        for kind, consequences in roots.items():
            judged, departure = found[kind]
            reading, step = (
                judged.reading,
                departure.update.step if departure.update else departure.step,
            )
            finding = self._finding(kind, CAUSES.get(kind) or LIMITS[kind], departure.where)
            finding.update(formulas(judged, departure), **numbers(judged, departure))
            if step is not None:
                finding["step"] = step + 1 - (reading.run.first_step if reading.moves else 0)
                finding["episode"] = getattr(reading.moves.get(step), "episode", None)
            if kind in ("table-reset", "one-episode"):
                finding.update(step=None, transition="", episode=first_episode(reading))
            finding["settings"] = (
                "" if kind == "wrong-operator" else description(judged).partition(", ")[2]
            )
            finding["consequences"] = [_consequence(each, found[each][1]) for each in consequences]
            findings.append(finding)
        return sorted(findings, key=lambda each: (each["mild"], each["step"] or 0))

    def _finding(self, kind: str, message: str, where: Where | None) -> Json:
        finding: Json = {"kind": kind, "message": message, "mild": kind in MILD, "step": None}
        finding.update(transition="", textbook="", theirs="")
        if where and where[0]:
            file, _, cell = (
                where[0].partition("#") if ".ipynb#" in where[0].lower() else (where[0], "", "")
            )
            finding.update(
                file=file,
                cell=int(cell) if cell else None,
                line=where[1],
                code=self.sources.line(where),
            )
        return finding

    def _finding_of(self, stop: Stop) -> Json:
        finding = self._finding(stop.kind, stop.message, stop.where)
        if stop.failure:
            finding["to_confirm"] = [stop.failure.identity, stop.failure.cuts, stop.failure.steps]
        return finding

    def _stopped(self, file: str, name: str, stop: Stop) -> Json:
        verdict = MISTAKE if stop.is_theirs else UNCHECKED
        return {
            "file": file,
            "name": name,
            "verdict": verdict,
            "findings": [self._finding_of(stop)],
            "notes": [],
        }

    def _why_unseen(self, cls: type, file: str) -> Stop:
        name, family = cls.__name__, {base.__name__ for base in cls.__mro__}
        bodies = [node for node in self.sources.nodes(ast.ClassDef) if node.name in family]
        updates = [
            node
            for body in bodies
            for node in body.body
            if plain(getattr(node, "name", "")) in UPDATERS
        ]
        has_work = any(
            isinstance(each, (ast.Subscript, ast.Attribute))
            for node in updates
            for each in ast.walk(node)
        )
        if updates and not has_work:
            return Stop(
                "unfilled-template",
                "Its update is still the empty template.",
                (file, updates[-1].lineno),
            )
        stops = [
            stop_of(each)
            for each in self.failures
            if name in each.classes or not self.driver.runs.all
        ]

        if stops:
            return max(stops, key=lambda each: each.is_theirs)
        if name in self.driver.stepless:
            return Stop(
                "not-reached",
                "Its train() returned without taking a step. If it should train, look there first.",
            )
        obstacle = self.driver.obstacles.get(name)
        if obstacle and any(
            isinstance(each, ast.Subscript) for body in bodies for each in ast.walk(body)
        ):
            return Stop(
                "not-reached", f"The check {obstacle}. Name the function that trains it with --run."
            )
        return Stop(
            "no-table", f"No table of values was seen to learn in it. {NOTHING.partition('. ')[2]}"
        )

    def _why_nothing(self) -> Stop:
        stops = list(map(stop_of, self.failures))
        broken = [
            Stop("syntax-error", f"Python cannot read this cell: {reason}.", (part, line))
            for part, (reason, line) in self.sources.broken.items()
        ]
        reason = self.driver.obstacles.get("")
        nothing = Stop("nothing-found", f"The check {reason}." if reason else NOTHING)
        return max([*stops, *broken, nothing], key=lambda each: each.is_theirs)

    def _has_a_loop_somewhere(self) -> bool:
        loops = self.sources.nodes((ast.For, ast.While))
        return any(getattr(each, "attr", "") == "step" for loop in loops for each in ast.walk(loop))


def first_episode(reading: Reading) -> int:
    """Counted from the start of the run whose table this one's replaced."""
    earlier = reading.run.earlier or reading.run
    return reading.run.first_episode - earlier.first_episode + 1


def _consequence(kind: str, departure: Departure) -> str:
    if kind in ALWAYS_CONSEQUENCES:
        return f"{departure.theirs[0].upper()}{departure.theirs[1:]}."
    return CAUSES[kind].split(". ")[0].rstrip(".") + "."
