"""Names the algorithm that a run computes, and its settings."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..compare.evidence import NEARLY_ALWAYS
from ..compare.reading import RETURN, SAMPLED, STATE
from ..names import ACTION, EXPECTATION, MAX

if TYPE_CHECKING:
    from ..compare.judge import Judged
    from ..compare.reading import Reading

_ONE_STEP = {
    MAX: "Q-learning",
    ACTION: "SARSA",
    SAMPLED: "SARSA",
    EXPECTATION: "Expected SARSA",
    STATE: "TD(0)",
    RETURN: "Monte Carlo",
}
# With one of these, the weights in the formula are not the settings that were meant.
_HIDE_SETTINGS = {"wrong-operator", "reward-discount", "repeated-bootstrap", "sum-overwritten"}


def title(reading: Reading) -> str:
    name = "" if reading.has_stacked_tables else _ONE_STEP.get(reading.reads, "")
    if not name or reading.reads == RETURN:
        return name
    if reading.has_traces:
        return {MAX: "Q(λ)", STATE: "TD(λ)"}.get(reading.reads, f"{name}(λ)")
    if reading.has_planning and reading.window == 1:
        times = {update.write.after for update in reading.updates}
        learns_directly = len(reading.direct) > NEARLY_ALWAYS * len(times)
        return "Dyna-Q" if reading.reads == MAX and learns_directly else f"{name} with planning"
    if reading.is_double:
        name = f"Double {name}"
    if reading.window > 1:
        name = f"{reading.window}-step {name.replace('(0)', '')}"
    return name


def registered_name(reading: Reading) -> str:
    """Returns the name of the built-in algorithm that is most like this run."""
    if reading.reads == RETURN:
        return "monte-carlo"
    if reading.has_traces:
        return "q-lambda" if reading.reads == MAX else "sarsa-lambda"
    if reading.window > 1:
        return "n-step-sarsa"
    if reading.reads != MAX:
        return "expected-sarsa" if reading.reads == EXPECTATION else "sarsa"
    if reading.has_planning:
        return "dyna-q"
    return "double-q-learning" if reading.is_double else "q-learning"


def settings(judged: Judged) -> str:
    reading = judged.reading
    if not reading.reads or any(
        departure.kind in _HIDE_SETTINGS for departure in judged.departures
    ):
        return ""
    updates = reading.bootstrapping or [update for update in reading.updates if update.is_readable]
    alphas = [update.alpha for update in updates if not update.is_traced]
    if reading.has_traces:  # an accumulating trace adds to α
        alphas = sorted(alphas)[:1]
    parts = [] if reading.table.holds_returns else [_range("α", alphas)]
    is_guessed = reading.n == 1 and any(
        departure.kind == "gamma-power" for departure in judged.departures
    )
    if reading.gamma <= 1 and not is_guessed:
        parts.append(f"γ {reading.gamma:.4g}")
    if reading.trace_decay and reading.gamma:
        parts.append(f"λ {reading.trace_decay / reading.gamma:.3g}")
    parts.append(_range("ε", list(judged.epsilons.values())))
    return ", ".join(filter(None, parts))


def _range(symbol: str, values: list[float]) -> str:
    if not values:
        return ""
    is_falling = values[0] >= values[-1]
    ends = (max(values), min(values)) if is_falling else (values[0], values[-1])
    first, last = (f"{end:.3g}" for end in ends)
    return f"{symbol} {first}" if first == last else f"{symbol} from {first} to {last}"
