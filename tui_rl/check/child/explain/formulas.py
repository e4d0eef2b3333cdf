"""Writes the formula of their update beside the textbook's."""

from __future__ import annotations

from itertools import zip_longest
from typing import TYPE_CHECKING

from ..compare.evidence import is_close
from ..compare.reading import RETURN, STATE
from ..names import ACTION, EXPECTATION, MAX

if TYPE_CHECKING:
    from ..compare.judge import Judged
    from ..compare.reading import Reading
    from ..compare.updates import Update

FUTURES = {
    MAX: "max Q(S′,·)",
    ACTION: "Q(S′,A′)",
    EXPECTATION: "Σ π(a|S′) Q(S′,a)",
    STATE: "V(S′)",
}
# For each kind, the part of the formula that differs, and what they have in its place.
DIFFERENCES = {
    **dict.fromkeys(
        ("wrong-pair", "stale-start", "state-not-advanced"), ("pair", "Q(another state,A)")
    ),
    "reset-as-state": ("pair", "Q(reset(),A)"),
    "updates-next-state": ("pair", "Q(S′,A)"),
    "wrong-action-updated": ("pair", "Q(S,another action)"),
    "updates-newest-pair": ("pair", "Q(newest pair)"),
    "max-target": ("future", FUTURES[MAX]),
    "sarsa-target": ("future", FUTURES[ACTION]),
    "expected-target": ("future", FUTURES[EXPECTATION]),
    **dict.fromkeys(("resampled-action", "sampled-target"), ("future", "Q(S′,a sampled action)")),
    "argmax-for-max": ("future", "argmax Q(S′,·)"),
    "min-for-max": ("future", "min Q(S′,·)"),
    "same-action": ("future", "Q(S′,A)"),
    "wrong-bootstrap-action": ("future", "Q(S′,another action)"),
    "wrong-bootstrap-state": ("future", "Q(another state)"),
    "double-same-table": ("future", "max Q₂(S′,·)"),
    **dict.fromkeys(("no-bootstrap", "truncation-as-termination"), ("future", "0")),
    **dict.fromkeys(
        (
            "greedy-from-wrong-state",
            "tied-maxima",
            "sampled-greedy",
            "epsilon-each",
            "weights",
            "policy-mismatch",
        ),
        ("future", "Σ w(a) Q(S′,a)"),
    ),
    "extra-reward": ("rewards", "R₁ + … + γⁿ Rₙ₊₁"),
    "missing-reward": ("rewards", "n - 1 rewards"),
    "shifted-rewards": ("rewards", "other steps' rewards"),
    "reward-discount": ("rewards", "w₁ R₁ + … + wₙ Rₙ"),
    "sum-overwritten": ("rewards", "one reward"),
    "sum-not-reset": ("rewards", "the last target + R"),
    **dict.fromkeys(
        ("stale-rewards", "window-not-cleared"), ("rewards", "another episode's rewards")
    ),
    "gamma-power": ("discount", "γᵏ"),
    "repeated-bootstrap": ("discount", "n γⁿ"),
}


def formulas(judged: Judged, kind: str, update: Update | None) -> dict[str, str]:
    reading = judged.reading
    value = "V(S)" if reading.is_state_table else "Q(S,A)"
    future = FUTURES.get(right_read(judged), "")
    if kind == "wrong-operator" and update:
        return _expanded(reading, update, value, future)
    is_long = reading.window > 1 or reading.reads == RETURN or kind == "sum-overwritten"
    right = {
        "pair": value,
        "rewards": "R₁ + … + γⁿ⁻¹ Rₙ" if is_long else "R",
        "discount": "γⁿ" if is_long else "γ",
        "future": "Q₂(S′, argmax Q₁(S′,·))" if kind == "double-same-table" else future,
    }
    if kind == "terminal-bootstrap":
        part, theirs = "future", future
        right["future"] = "0"
    elif kind in DIFFERENCES:
        part, theirs = DIFFERENCES[kind]
    else:
        return {}
    if kind == "double-same-table" and update and update.reads_own_table:
        theirs = "max Q₁(S′,·)"
    if kind == "gamma-power" and update:
        _, gamma = meant_settings(reading, update, kind)
        if is_close(update.discount, gamma):
            theirs = "γ"
    if reading.is_state_table:
        theirs = theirs.replace("Q(", "V(").replace(",A)", ")")

    def written(pair: str, rewards: str, discount: str, future: str) -> str:
        bootstrap = f" + {discount} {future}" if future else ""
        return f"{pair} ← {value} + α [{rewards}{bootstrap} - {value}]"

    # These two parts also stand elsewhere in the formula. What follows them tells which is meant.
    after = {"pair": " ←", "discount": f" {future}"}.get(part, "")
    return {
        "formula": written(**right),
        "their_formula": written(**{**right, part: theirs}),
        "term": right[part] + after,
        "their_term": theirs + after,
    }


def _expanded(reading: Reading, update: Update, value: str, future: str) -> dict[str, str]:
    """Writes both formulas multiplied out, since their brackets are not the textbook's."""
    alpha, gamma = meant_settings(reading, update, "wrong-operator")
    reward = sum(update.rewards.values()) if update.rewards else alpha
    right = [f"{1 - alpha:.4g} {value}", f"{alpha:.4g} R", f"{alpha * gamma:.4g} {future}"]
    theirs = [f"{update.kept:.4g} {value}", f"{reward:.4g} R", f"{update.read_weight:.4g} {future}"]
    if update.has_product:
        theirs[1:] = [f"a product of R and {future or 'a value'}"]
    if update.is_traced:
        theirs.append(f"{-update.alpha:.4g} Q(another pair)")
    different = [pair for pair in zip_longest(right, theirs, fillvalue="") if pair[0] != pair[1]]
    term, their_term = different[0] if different else ("", "")
    return {
        "formula": f"{value} ← {' + '.join(right)}",
        "their_formula": f"{value} ← {' + '.join(theirs)}".replace("+ -", "- "),
        "term": term,
        "their_term": their_term.lstrip("-"),
    }


def right_read(judged: Judged) -> str:
    """Returns what the textbook's target reads."""
    reads, meant = judged.reading.reads, judged.meant
    if reads in (STATE, RETURN) or reads in (meant or FUTURES):
        return reads
    if meant:
        return min(meant)  # any of them would do, and this choice repeats
    return ACTION if reads else MAX


def meant_settings(reading: Reading, update: Update, kind: str) -> tuple[float, float]:
    """Returns α and γ. Where the formula is too broken to tell them, their variables do."""
    alpha, gamma = update.alpha, reading.gamma
    if kind in ("wrong-operator", "reward-discount") or (kind == "gamma-power" and reading.n == 1):
        gamma = next(iter(reading.setting("gamma")), min(1.0, gamma))
    if kind == "wrong-operator":
        likeliest_first = [*reading.setting("alpha"), *update.rewards.values(), alpha]
        alpha = abs(likeliest_first[0])
    return alpha, gamma
