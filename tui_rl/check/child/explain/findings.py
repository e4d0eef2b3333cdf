"""Turns departures and stops into findings: each root cause, with its consequences under it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .descriptions import settings
from .examples import clearest_case, numbers, transition
from .formulas import formulas
from .kinds import ALWAYS_CONSEQUENCES, CAUSES, LEADS_TO, LIMITS, MILD

if TYPE_CHECKING:
    from ..compare.evidence import Departure
    from ..compare.judge import Judged
    from ..record.records import Where
    from ..run.sources import Sources
    from .crashes import Stop

    Json = dict[str, Any]


def finding(sources: Sources, kind: str, where: Where | None = None, message: str = "") -> Json:
    message = message or CAUSES.get(kind) or LIMITS[kind]
    found: Json = {"kind": kind, "message": message, "mild": kind in MILD, "step": None}
    found.update(transition="", textbook="", theirs="")
    if where and where[0]:
        found.update(file=where[0], cell=None, line=where[1], code=sources.line(where))
        if ".ipynb#" in where[0].lower():
            file, _, cell = where[0].rpartition("#")
            found.update(file=file, cell=int(cell))
    return found


def finding_of_stop(sources: Sources, stop: Stop) -> Json:
    found = finding(sources, stop.kind, stop.where, stop.message)
    if stop.failure:
        failure = stop.failure
        found["to_confirm"] = {
            "identity": failure.identity,
            "cuts": failure.cuts,
            "steps": failure.steps,
        }
    return found


def root_causes(sources: Sources, found: dict[str, tuple[Judged, Departure]]) -> list[Json]:
    """`found` has the first departure of each kind. A mistake takes the place of any limit."""
    others = [kind for kind in found if kind not in ALWAYS_CONSEQUENCES]
    roots: dict[str, Json] = {}
    causes_first = [*LEADS_TO, *others, *ALWAYS_CONSEQUENCES]
    for kind in sorted(found, key=causes_first.index):
        judged, departure = found[kind]
        root = next((cause for cause in roots if _leads_to(cause, kind)), None)
        if root:
            roots[root]["consequences"].append(_consequence(departure))
        else:
            roots[kind] = _explained(sources, judged, departure)
    mistakes = [roots[kind] for kind in roots if kind in CAUSES]
    findings = mistakes or list(roots.values())
    return sorted(findings, key=lambda finding: (finding["mild"], finding["step"] or 0))


def _leads_to(root: str, kind: str) -> bool:
    if kind in ALWAYS_CONSEQUENCES:
        return root in CAUSES and root not in MILD
    return kind in LEADS_TO.get(root, "").split()


def _consequence(departure: Departure) -> str:
    if departure.kind in ALWAYS_CONSEQUENCES:
        return f"{departure.theirs[0].upper()}{departure.theirs[1:]}."
    first_sentence = CAUSES[departure.kind].split(". ")[0]
    return first_sentence.rstrip(".") + "."


def _explained(sources: Sources, judged: Judged, departure: Departure) -> Json:
    reading, kind = judged.reading, departure.kind
    update = clearest_case(judged, departure)
    step = update.step if update and update.has_step else departure.step
    found = finding(sources, kind, departure.where)
    found.update(formulas(judged, kind, update), settings=settings(judged), consequences=[])
    found.update(textbook=departure.textbook, theirs=departure.theirs, episode=departure.episode)
    if update and not departure.theirs:
        found.update(numbers(judged, kind, update))
    if step is not None:
        found["step"] = step + 1 - (reading.run.first_step if reading.moves else 0)
        found["episode"] = reading.moves[step].episode if step in reading.moves else None
        found["transition"] = transition(reading, step)
    return found
