"""Turns what was recorded into one verdict for each class or training function."""

import ast
from collections import defaultdict

from tui_rl.check.child.driving import Driver
from tui_rl.check.child.rewrite import assigns_element
from tui_rl.check.judge.verdict import finding_of, judge
from tui_rl.check.names import UPDATERS, is_other_algorithm
from tui_rl.check.trace import Problem, Trace, Where
from tui_rl.check.verdicts import MISTAKE, UNCHECKED, Verdict
from tui_rl.text import plural

NOTHING = "Found no agent class or training loop to check. docs/check.md lists what is recognised."
UNREACHED = ("loop-not-checked", "not-reached")
STEPLESS = "Its train() returned without taking a step. If it should train, look there first."


def conclude(driver: Driver, rule: int | None, replay: bool) -> list[Verdict]:
    sources, verdicts = driver.sources, []
    groups: dict[tuple[str, str], list[Trace]] = defaultdict(list)
    for cls in driver.classes:
        traces = [trace for trace in driver.traces_of(cls) if trace.tells_something]
        if any(trace.writes for trace in traces):  # then a trace with no updates is telling too
            traces += [
                trace for trace in driver.traces_of(cls) if trace.primed and trace not in traces
            ]
        if any(trace.writes and trace.driver != "train" for trace in traces):
            traces = [trace for trace in traces if not (trace.driver == "train" and trace.problem)]
        if is_other_algorithm(cls.__name__) and rule is None:
            problem = Problem(
                "other-algorithm",
                "Its name says that it is none of the four rules checked here.",
                None,
            )
            verdicts.append(_stopped(driver.file_of(cls), cls.__name__, problem))
        elif not traces:
            verdicts.append(_stopped(driver.file_of(cls), cls.__name__, _why_unseen(driver, cls)))
        else:
            for trace in traces:
                groups[driver.file_of(cls), trace.name].append(trace)
    for trace in (each.trace for each in driver.recorder.sessions if each.agent is None):
        is_ours = rule is not None or not is_other_algorithm(trace.name)
        if is_ours and trace.tells_something and (where := trace.steps[0].where):
            groups[where.file, trace.name].append(trace)
    for (file, name), traces in groups.items():
        for trace in traces:
            trace.problem = trace.problem and _root_cause(driver, trace.problem)
        verdicts.append(judge(file, name, traces, rule, replay))
    for verdict in verdicts:
        is_unreached = any(each.kind in UNREACHED for each in verdict.findings)
        if is_unreached and verdict.name in driver.stepless:
            verdict.notes.append(STEPLESS)
    order = [cls.__name__ for cls in driver.classes]
    verdicts.sort(
        key=lambda each: (
            order.index(name) if (name := each.name.split()[0]) in order else len(order)
        )
    )
    for file, problem in sources.broken.items():
        if not verdicts or file == driver.target or (not driver.target and "agent" in file.lower()):
            verdicts.append(_stopped(file, "", problem))
    reason = driver.obstacles.get("")
    fallback = Problem("nothing-found", f"The check {reason}." if reason else NOTHING, None)
    return verdicts or [_stopped(driver.target, "", next(iter(driver.guard.problems), fallback))]


def _stopped(file: str, name: str, problem: Problem) -> Verdict:
    is_theirs = problem.kind in ("crash", "endless-loop", "syntax-error", "out-of-memory")
    return Verdict(file, name, MISTAKE if is_theirs else UNCHECKED, [finding_of(problem)])


def _root_cause(driver: Driver, problem: Problem) -> Problem:
    """A name is often missing only because its import failed."""
    if "NameError" in problem.message and problem.where:
        for earlier in driver.guard.problems:
            if (
                earlier.kind == "missing-import"
                and earlier.where
                and earlier.where.file == problem.where.file
            ):
                return earlier
    return problem


def _why_unseen(driver: Driver, cls: type) -> Problem:
    file, name = driver.file_of(cls), cls.__name__
    family = {base.__name__ for base in cls.__mro__}
    bodies = [node for node in driver.sources.nodes(ast.ClassDef) if node.name in family]
    updates = [
        node for body in bodies for node in body.body if getattr(node, "name", "") in UPDATERS
    ]
    if all(map(_is_empty, updates)) and (
        updates or not any(assigns_element(each) for body in bodies for each in ast.walk(body))
    ):
        line = updates[-1].lineno if updates else bodies[-1].lineno
        return Problem(
            "unfilled-template", "Its update is still the empty template.", Where(file, line)
        )
    if name in driver.guard.crashes:
        return _root_cause(driver, driver.guard.crashes[name])
    if traces := driver.traces_of(cls):
        seen = (
            f"Its table did not change in the {plural(traces[0].episodes, 'episode')} watched."
            if traces[0].table
            else "No table of states × actions was found in it."
        )
        return Problem(
            "no-table", f"It took steps. {seen} docs/check.md has a hook for unusual ones.", None
        )
    obstacle = driver.obstacles.get(name) or driver.obstacles.get("") or "never saw it take a step"
    message = f"The check {obstacle}. Name the function that trains it with --run."
    earlier = next(iter([*driver.sources.broken.values(), *driver.guard.problems]), None)
    if earlier:
        message += f" This may be why: {earlier.message}"
    return Problem("not-reached", message, earlier.where if earlier else None)


def _is_empty(function: ast.stmt) -> bool:
    return not any(
        isinstance(node, ast.Assign | ast.AugAssign | ast.Subscript | ast.Attribute)
        for node in ast.walk(function)
    )
