"""Names the algorithm that a run computes, and its settings."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..names import EXPECTATION, MAX

if TYPE_CHECKING:
    from ..compare.judge import Judged
    from ..compare.reading import Reading

_ONE_STEP = {
    MAX: "Q-learning",
    EXPECTATION: "Expected SARSA",
    "state": "TD(0)",
    "return": "Monte Carlo",
    "": "",
}


def steps_of(reading: Reading) -> int:
    return reading.n if reading.has_rewards else reading.ahead or 1


def title(reading: Reading) -> str:
    name = _ONE_STEP.get(reading.reads, "SARSA")
    if not name or reading.reads == "return":
        return name
    if reading.has_traces:
        return {MAX: "Q(λ)", "state": "TD(λ)"}.get(reading.reads, f"{name}(λ)")
    if reading.has_planning and steps_of(reading) == 1:
        has_direct = len(reading.direct) > 0.9 * len({each.write.after for each in reading.updates})
        return "Dyna-Q" if name == "Q-learning" and has_direct else f"{name} with planning"
    name = f"Double {name}" if reading.is_double else name
    return f"{steps_of(reading)}-step {name.replace('(0)', '')}" if steps_of(reading) > 1 else name


def registered_name(reading: Reading) -> str:
    """Of the built-in algorithm that is most like it."""
    if reading.reads == "return":
        return "monte-carlo"
    if reading.has_traces:
        return "q-lambda" if reading.reads == MAX else "sarsa-lambda"
    if steps_of(reading) > 1:
        return "n-step-sarsa"
    if reading.reads == MAX:
        return (
            "dyna-q"
            if reading.has_planning
            else "double-q-learning"
            if reading.is_double
            else "q-learning"
        )
    return "expected-sarsa" if reading.reads == EXPECTATION else "sarsa"


def description(judged: Judged) -> str:
    reading = judged.reading
    if not title(reading):
        return ""
    alphas = [
        each.alpha
        for each in reading.updates
        if each.is_readable and not each.is_traced and (each.reads or not reading.bootstrapping)
    ]
    if reading.has_traces:
        alphas = [min(alphas, default=0.0)]
    parts = [
        title(reading),
        *([] if reading.table.holds_returns else [_range("α", alphas)]),
        f"γ {reading.gamma:.4g}",
    ]
    parts += (
        [f"λ {reading.trace_decay / reading.gamma:.3g}"]
        if reading.trace_decay and reading.gamma
        else []
    )
    return ", ".join(filter(None, [*parts, _range("ε", list(judged.epsilons.values()))]))


def _range(symbol: str, values: list[float]) -> str:
    texts = [f"{each:.3g}" for each in values]
    if len(set(texts)) <= 1:
        return f"{symbol} {texts[0]}" if texts else ""
    return (
        f"{symbol} from {max(values):.3g} to {min(values):.3g}"
        if values[0] >= values[-1]
        else f"{symbol} from {texts[0]} to {texts[-1]}"
    )
