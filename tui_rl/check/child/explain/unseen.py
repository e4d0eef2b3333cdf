"""Says why a class, or a whole submission, was never seen to learn."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING, Any, Iterable

from ..names import UPDATERS, plain
from .crashes import Stop, stop_of

if TYPE_CHECKING:
    from ..run.driving import Driver

_ADVICE = "docs/check.md says what is recognised, and how to name a function with --run."


def why_unseen(driver: Driver, cls: type) -> Stop:
    name, family = cls.__name__, {base.__name__ for base in cls.__mro__}
    bodies = [node for node in driver.sources.nodes(ast.ClassDef) if node.name in family]
    members = [node for body in bodies for node in body.body]
    updates = [node for node in members if plain(getattr(node, "name", "")) in UPDATERS]
    if updates and not _holds(updates, (ast.Subscript, ast.Attribute)):
        where = driver.sources.file_defining(cls), updates[-1].lineno
        return Stop("unfilled-template", "Its update is still the empty template.", where)
    failures = driver.hooks.failures.all
    stops = [
        stop_of(failure) for failure in failures if name in failure.classes or not driver.runs.all
    ]
    if stops:
        return max(stops, key=lambda stop: stop.is_theirs)
    if name in driver.stepless:
        advice = "If it should train, look there first."
        return Stop("not-reached", f"Its train() returned without taking a step. {advice}")
    if driver.obstacles.get(name) and _holds(bodies, ast.Subscript):
        advice = "Name the function that trains it with --run."
        return Stop("not-reached", f"The check {driver.obstacles[name]}. {advice}")
    return Stop("no-table", f"No table of values was seen to learn in it. {_ADVICE}")


def why_nothing(driver: Driver) -> Stop:
    stops = list(map(stop_of, driver.hooks.failures.all))
    for part, (reason, line) in driver.sources.broken.items():
        stops.append(Stop("syntax-error", f"Python cannot read this cell: {reason}.", (part, line)))
    obstacle = driver.obstacles.get("")
    message = f"The check {obstacle}." if obstacle else f"Found no table that learns. {_ADVICE}"
    return max([*stops, Stop("nothing-found", message)], key=lambda stop: stop.is_theirs)


def _holds(nodes: Iterable[ast.AST], kind: Any) -> bool:
    return any(isinstance(part, kind) for node in nodes for part in ast.walk(node))
