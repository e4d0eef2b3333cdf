"""Settings that an agent was given, or names, and that its updates do not follow."""

import math

from tui_rl.check.judge.audit import Audit
from tui_rl.check.judge.departures import at_match
from tui_rl.check.judge.fit import Fit
from tui_rl.check.judge.textbook import BY_VISITS
from tui_rl.check.names import role_of
from tui_rl.check.verdicts import Finding
from tui_rl.td.rules import N_STEP_SARSA
from tui_rl.text import short


def unused_rate(audit: Audit, best: Fit) -> Finding | None:
    """α or γ. One that changes as the run goes on is a schedule, whatever it is called."""
    replay, trace = audit.replay, audit.replay.trace
    alphas, gammas = (
        {replay.setting(source, index) for index in range(len(replay.writes))}
        for source in (audit.model.alpha, audit.model.gamma)
    )
    if len(alphas) > 1 or len(gammas) > 1 or audit.model.alpha == BY_VISITS or best.share < 0.9:
        return None
    (alpha,), (gamma,) = alphas, gammas
    # Their own script may set an attribute later. Leaving γ out is allowed.
    given = trace.given if trace.driver == "train" else {}
    used = {"alpha": alpha} | ({"gamma": gamma} if gamma != 1 else {})
    if all(math.isclose(given.get(role, value), value) for role, value in used.items()):
        if not (best.overridden and best.named):
            return None
        given = replay.writes[0].numbers
    stated = (
        f"{name} = {short(value)}"
        for name, value in given.items()
        if role_of(name) in ("alpha", "gamma")
    )
    return _found(audit, ", ".join(stated), f"α {short(alpha)} and γ {short(gamma)}")


def unused_window(audits: list[Audit]) -> Finding | None:
    """Was it given several values of n, and did it look equally far ahead with each?"""
    given = {
        n: audit
        for audit in audits
        if audit.model.rule == N_STEP_SARSA
        # Otherwise what we took for n may be a cap on the steps.
        and 0 < (n := audit.replay.trace.given.get("n", 0)) < max(map(len, audit.replay.episodes))
    }
    used = {audit.model.n for audit in given.values()}
    if len(given) < 2 or len(used) > 1:
        return None
    n = min(given.keys() - used)
    return _found(given[n], f"n = {short(n)}", f"n {short(used.pop())}, whatever it is given")


def _found(audit: Audit, stated: str, used: str) -> Finding:
    found = at_match(audit, "wrong-setting", audit.matches[0])
    found.textbook, found.theirs = stated, f"the updates use {used}"
    found.settings = found.terms = ""
    return found
