"""Settings that an agent was given, or names, and that its updates do not follow."""

import math
from collections import defaultdict
from itertools import pairwise

from tui_rl.check.judge.audit import Audit
from tui_rl.check.judge.departures import at_match
from tui_rl.check.judge.fit import Fit
from tui_rl.check.judge.textbook import BY_VISITS
from tui_rl.check.names import role_of
from tui_rl.check.rules import N_STEP_SARSA
from tui_rl.check.verdicts import Finding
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
    if isinstance(audit.model.alpha, str) and not role_of(audit.model.alpha):
        return None  # such as the start of a schedule that has not moved yet
    (alpha,), (gamma,) = alphas, gammas
    # Their own script may set an attribute later. Leaving γ out is allowed.
    given = trace.given if trace.driver == "train" else {}
    used = {"alpha": alpha} | ({"gamma": gamma} if gamma != 1 else {})
    if all(
        math.isclose(given.get(role, value), value, rel_tol=1e-3) for role, value in used.items()
    ):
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
    """Was it given two values of n, and did it look equally far ahead with each?"""
    by_used: dict[float, dict[float, Audit]] = defaultdict(dict)
    for audit in audits:
        n = audit.replay.trace.given.get("n", 0)
        # If no episode is longer, what we took for n may be a cap on the steps.
        if audit.model.rule == N_STEP_SARSA and 0 < n < max(map(len, audit.replay.episodes)):
            by_used[audit.model.n][n] = audit
    for used, given in by_used.items():
        if len(given) > 1:
            n = min(given.keys() - {used})
            return _found(given[n], f"n = {short(n)}", f"n {short(used)}, whatever it is given")
    return None


def has_hidden_schedule(audit: Audit) -> bool:
    """Does each update go part of the way to the right target, by a share that moves as an α
    schedule does: slowly over time, or only downwards for each pair?"""
    replay, model, rates = audit.replay, audit.model, []
    for match in audit.matches:
        write = replay.writes[match.write]
        if abs(error := replay.target(model, match.write, match.step) - write.old) > 1e-3:
            rates.append((write[1:3], (write.new - write.old) / error))
    shares = [rate for _, rate in rates]
    if len(shares) < 50 or not 0 < 1.001 * min(shares) < max(shares) <= 1.001:
        return False
    by_pair = sorted(rates, key=lambda each: each[0])
    jumps = sum(abs(after / before - 1) > 0.02 for before, after in pairwise(shares))
    rises = sum(one[0] == two[0] and two[1] > 1.001 * one[1] for one, two in pairwise(by_pair))
    return min(jumps, rises) < 0.02 * len(shares)


def _found(audit: Audit, stated: str, used: str) -> Finding:
    found = at_match(audit, "wrong-setting", audit.matches[0])
    found.textbook, found.theirs = stated, f"the updates use {used}"
    found.settings = found.terms = ""
    return found
