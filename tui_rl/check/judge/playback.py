"""A judged trace as plain lists, from which the debugger can play it."""

from typing import Any

from tui_rl.check.judge.audit import Audit
from tui_rl.check.judge.departures import at_match, at_step, why_missing
from tui_rl.check.rules import NAMES
from tui_rl.check.trace import Trace
from tui_rl.check.verdicts import Finding


def playback(audit: Audit, findings: list[Finding]) -> dict[str, Any]:
    replay, model, trace = audit.replay, audit.model, audit.replay.trace
    causes = {each.textbook: _cause(each) for each in findings}
    remarks = {
        each.step: (each.transition, each.textbook, each.theirs, _cause(each))
        for each in findings[::-1]
        if each.step
    }
    general = next((_cause(each) for each in findings if "as if" in each.theirs), "")
    writes, shown_at = [], 0
    for match, write in zip(audit.matches, replay.writes, strict=True):
        # An update that lags is shown on the step where the textbook makes it.
        shown_at = max(shown_at, min(replay.horizon(match.step, model.n) + 1, write.after))
        settings = [
            replay.setting(each, match.write) for each in (model.alpha, model.gamma, model.epsilon)
        ]
        last = trace.steps[shown_at - 1]
        reads = "nothing" if last.terminated else ("action", "max", "expectation")[model.rule % 3]
        next_action = trace.steps[min(shown_at, len(trace.steps) - 1)].action
        count = max(1, shown_at - match.step)
        reading = [count, reads, last.next_state, next_action]
        writes.append([shown_at, *write[1:5], *settings, *reading])
        if (match.future is None or match.misplaced) and shown_at not in remarks and findings:
            found = at_match(audit, match.misplaced or "unknown", match)
            cause = causes.get(
                found.textbook, found.message if match.misplaced else general or found.message
            )
            remarks[shown_at] = found.transition, found.textbook, found.theirs, cause
    for step in audit.missing() if findings else ():
        found = at_step(audit, why_missing(audit, step), step)
        remarks.setdefault(
            found.step or 0, (found.transition, found.textbook, found.theirs, found.message)
        )
    return {
        "note": _note(trace, findings),
        "world": trace.world,
        "map": None,
        "states": list(range(len(trace.table))),
        "actions": list(range(len(trace.table[0]))),
        "algorithm": NAMES[model.rule],
        "n": model.n,
        "table": trace.table,
        "steps": [(*step[:5], step.first) for step in trace.steps],
        "writes": writes,
        "remarks": list(remarks.items()),
    }


def _note(trace: Trace, findings: list[Finding]) -> str:
    """What the panes cannot show."""
    if findings and not any(each.step for each in findings):
        return f"No single update shows {findings[0].kind}. Quit to read about it."
    return "The check began this run from a trained table, for short episodes." * trace.primed


def _cause(finding: Finding) -> str:
    return f"Line {finding.line}: {finding.message}" if finding.line else finding.message
