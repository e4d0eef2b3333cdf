"""Writes their update beside the textbook's: as formulas, and in numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..names import ACTION, EXPECTATION, MAX

if TYPE_CHECKING:
    from ..compare.evidence import Departure
    from ..compare.judge import Judged
    from ..compare.reading import Reading
    from ..compare.updates import Update

_FUTURES = {
    MAX: "max Q(S′,·)",
    ACTION: "Q(S′,A′)",
    EXPECTATION: "Σ π(a|S′) Q(S′,a)",
    "state": "V(S′)",
}
# For each kind, the part of the formula that differs, and what they have in its place.
_DIFFERENCES = {
    **dict.fromkeys(
        ("wrong-pair", "stale-start", "state-not-advanced"), ("pair", "Q(another state,A)")
    ),
    "reset-as-state": ("pair", "Q(reset(),A)"),
    "updates-next-state": ("pair", "Q(S′,A)"),
    "wrong-action-updated": ("pair", "Q(S,another action)"),
    "updates-newest-pair": ("pair", "Q(newest pair)"),
    "max-target": ("future", _FUTURES[MAX]),
    "sarsa-target": ("future", _FUTURES[ACTION]),
    "expected-target": ("future", _FUTURES[EXPECTATION]),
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


def formulas(judged: Judged, departure: Departure) -> dict[str, str]:
    reading, kind = judged.reading, departure.kind
    value = "V(S)" if reading.is_state_table else "Q(S,A)"
    future = _FUTURES.get(_right_read(judged), "")
    future = "Q₂(S′, argmax Q₁(S′,·))" if kind == "double-same-table" else future
    is_long = reading.n > 1 or reading.reads == "return" or kind == "sum-overwritten"
    parts = {
        "pair": value,
        "rewards": "R₁ + … + γⁿ⁻¹ Rₙ" if is_long else "R",
        "discount": "γⁿ" if is_long else "γ",
        "future": future,
    }

    def written(pair: str, rewards: str, discount: str, future: str) -> str:
        bootstrap = f" + {discount} {future}" if future else ""
        return f"{pair} ← {value} + α [{rewards}{bootstrap} - {value}]"

    if kind == "wrong-operator" and departure.update:
        return _expanded(judged, departure.update, value, future)
    if kind == "terminal-bootstrap":
        part, theirs, parts["future"] = "future", future, "0"
    elif kind in _DIFFERENCES:
        part, theirs = _DIFFERENCES[kind]
        theirs = (
            theirs.replace("Q(", "V(").replace(",A)", ")") if reading.is_state_table else theirs
        )
    else:
        return {}
    return {
        "formula": written(**parts),
        "their_formula": written(**{**parts, part: theirs}),
        "term": parts[part],
        "their_term": theirs,
    }


def _expanded(judged: Judged, update: Update, value: str, future: str) -> dict[str, str]:
    """Multiplied out, since their brackets are not the textbook's."""
    alpha, gamma = _settings(judged.reading, update, "wrong-operator")
    reward = sum(update.rewards.values()) if update.rewards else None
    right = [f"{1 - alpha:.4g} {value}", f"{alpha:.4g} R", f"{alpha * gamma:.4g} {future}"]
    theirs = [
        f"{update.kept:.4g} {value}",
        right[1] if reward is None else f"{reward:.4g} R",
        f"{sum(weight for _, weight in update.reads):.4g} {future}",
    ]
    if update.has_product:
        theirs[1:] = [f"a product of R and {future or 'a value'}"]
    if update.is_traced:
        theirs.append(f"{-update.alpha:.4g} Q(another pair)")
    term, their_term = next(
        ((one, other) for one, other in zip(right, theirs) if one != other), ("", "")
    )
    joined = [f"{value} ← " + " + ".join(each).replace("+ -", "- ") for each in (right, theirs)]
    return {
        "formula": joined[0],
        "their_formula": joined[1],
        "term": term,
        "their_term": their_term.lstrip("-"),
    }


def numbers(judged: Judged, departure: Departure) -> dict[str, str]:
    reading, update = judged.reading, departure.update
    step = update.step if update else departure.step
    shown = {
        "transition": transition(reading, step),
        "textbook": departure.textbook,
        "theirs": departure.theirs,
    }
    if not update or departure.theirs:
        return shown
    write, move = update.write, reading.moves.get(step)  # type: ignore[arg-type]
    old, pair = write.old or 0.0, _entry(reading, reading.pair_of(write.key))
    their_future = sum(term.value * weight for term, weight in update.reads) / (
        update.alpha * update.discount or 1
    )
    their_rewards = (write.new - update.kept * old) / (
        update.alpha or 1
    ) - update.discount * their_future
    shown["theirs"] = _working(
        pair, old, update.alpha, their_rewards, update.discount, their_future
    )
    if departure.kind == "wrong-operator" or update.is_shortened:
        shown["theirs"] = f"{pair} goes from {old:.6g} to {write.new:.6g}"
    alpha, gamma = _settings(reading, update, departure.kind)
    count = reading.ahead or reading.n if reading.has_rewards else 1
    rewards, future = (
        their_rewards,
        _right_future(judged, update, departure.kind, count, their_future),
    )
    if move and step is not None:
        steps = range(step, move.end if reading.reads == "return" else min(step + count, move.end))
        rewards = sum(gamma**k * reading.moves[at].reward for k, at in enumerate(steps))
        count, future = (
            len(steps),
            0.0 if reading.moves[steps[-1]].terminated or reading.reads == "return" else future,
        )
        if count > 1:
            shown["terms"] = (
                "G = "
                + " + ".join(
                    f"{gamma**k:.3g}×{reading.moves[at].reward:g}" for k, at in enumerate(steps[:6])
                )
                + " + …"
            )
        right_pair = reading.states.get(step), reading.actions.get(step)
        if right_pair != reading.pair_of(write.key) and reading.has_own_states:
            return {**shown, "textbook": f"the update belongs to {_entry(reading, right_pair)}"}
    if future is None:
        shown["textbook"] = (
            f"it reads the values of state {reading.state_after(step, count)}"
            if step is not None and reading.has_own_states
            else ""
        )
    else:
        shown["textbook"] = _working(pair, old, alpha, rewards, gamma**count, future)
    return shown


def transition(reading: Reading, step: int | None) -> str:
    move = reading.moves.get(step)  # type: ignore[arg-type]
    if not move:
        return ""
    end = (
        ", which ends the episode"
        if move.terminated
        else ", where the episode is cut off"
        if move.truncated
        else ""
    )
    action = "" if move.action is None else f", action {move.action}"
    start = "the start" if move.state is None else f"state {move.state}"
    return f"{start}{action}, reward {move.reward:g}, to state {move.next_state}{end}"[:300]


def _right_read(judged: Judged) -> str:
    reads = judged.reading.reads
    if reads in ("state", "return") or (
        reads in _FUTURES and (reads in judged.meant or not judged.meant)
    ):
        return reads
    return min(judged.meant, default=ACTION if reads else MAX)


def _right_future(
    judged: Judged, update: Update, kind: str, count: int, theirs: float
) -> float | None:
    reading = judged.reading
    if _DIFFERENCES.get(kind, ("", ""))[0] != "future":
        return theirs
    row = update.read_row if update.reads and kind != "wrong-bootstrap-state" else {}
    reads = _right_read(judged)
    if not row or update.step is None or kind == "double-same-table":
        return None
    if reads == ACTION:
        return row.get(reading.action_after(update.step, count))
    chance = judged.epsilons.get(update.step, 0.0) if reads == EXPECTATION else 0.0
    return (1 - chance) * max(row.values()) + chance * sum(row.values()) / len(row)


def _settings(reading: Reading, update: Update, kind: str) -> tuple[float, float]:
    """The α and γ that were meant. A formula with a wrong operator cannot tell them."""
    if kind not in ("wrong-operator", "reward-discount"):
        return update.alpha, reading.gamma
    alpha = (
        abs(next(iter(update.rewards.values()), update.alpha))
        if kind == "wrong-operator"
        else update.alpha
    )
    alphas = reading.setting("alpha", anywhere=True) if kind == "wrong-operator" else []
    return (alphas or [alpha])[0], (
        reading.setting("gamma", anywhere=True) or [min(1.0, reading.gamma)]
    )[0]


def _entry(reading: Reading, pair: tuple[Any, Any]) -> str:
    return (f"V[{pair[0]}]" if reading.is_state_table else f"Q[{pair[0]}, {pair[1]}]")[:80]


def _working(
    pair: str, old: float, alpha: float, rewards: float, discount: float, future: float
) -> str:
    new = old + alpha * (rewards + discount * future - old)
    old_text, future_text = (
        f"({each:.6g})" if each < 0 else f"{each + 0.0:.6g}" for each in (old, future)
    )
    target = f"{round(rewards, 9) + 0.0:.6g} + {discount:.6g} × {future_text}"
    return f"{pair} = {old:.6g} + {alpha:.6g} × ({target} - {old_text}) = {new:.6g}"
