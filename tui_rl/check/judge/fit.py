"""Works out which of their numbers are α, γ, ε and n."""

from itertools import product
from typing import NamedTuple

from tui_rl.check.judge.textbook import BY_VISITS, Model, Replay
from tui_rl.check.names import role_of
from tui_rl.td.rules import EXPECTED_SARSA, N_STEP_SARSA

SAMPLE = 60


class Fit(NamedTuple):
    model: Model
    share: float  # of sampled updates that it explains
    named: bool  # α is called what α is usually called
    overridden: bool  # their updates follow another α or γ than the one that they name


def fit(replay: Replay, rule: int) -> Fit:
    trace, writes = replay.trace, replay.writes
    sample = range(0, len(writes), max(1, len(writes) // SAMPLE))
    names = list(dict.fromkeys(name for index in sample for name in writes[index].numbers))
    others: list[float | str] = [
        name for name in names if all(writes[k].numbers.get(name) for k in sample)
    ]
    others = [*others[:10], *trace.constants]

    def stated(role: str) -> list[float | str]:
        return [name for name in names if role_of(name) == role]

    def score(model: Model) -> float:
        lags = {int(min(model.n, len(trace.steps))) + late for late in (0, 1)}
        return sum(
            any(
                replay.matches(model, index, writes[index].after - lag)
                for lag in lags
                if lag <= writes[index].after
            )
            for index in sample
        ) / len(sample)

    def best(alphas: list[float | str], gammas: list[float | str]) -> tuple[float, Model]:
        found = (-1.0, Model(rule, 0.1, 1.0, 0.1, 1))
        for settings in product(alphas, gammas, epsilons, windows):
            if (share := score(model := Model(rule, *settings))) > found[0]:
                found = share, model
            if share > 0.95:
                break
        return found

    seen_windows: list[float] = [writes[0].after, max(1, writes[0].after - 1), float("inf")]
    windows = [1.0] if rule != N_STEP_SARSA else [trace.n] if trace.n else seen_windows
    epsilons = stated("epsilon") or (others if rule == EXPECTED_SARSA else []) or [0.1]
    alphas, gammas = stated("alpha"), [*stated("gamma"), 1.0]  # leaving γ out is γ = 1
    share, model = best(
        [*(alphas or others), BY_VISITS], gammas if stated("gamma") else [*gammas, *others]
    )
    if model.alpha == BY_VISITS and (alphas or others):
        # Any α that is one over a whole number fits that too, so it must do clearly better.
        constant = best([*alphas, *others], [model.gamma])
        share, model = (
            (share, model)
            if share > max(0.8, constant[0] + 0.1)
            else best(alphas or others, gammas)
        )
    if share < 0.6 and rule == N_STEP_SARSA and trace.n and abs(writes[0].after - trace.n) > 1:
        windows = [*windows, *seen_windows]  # what we took for n may be some other count
        if (other_window := best(alphas or others, gammas))[0] > 0.9:
            share, model = other_window
    if share < 0.6:
        wider, other = best([*alphas, *others], [*gammas, *others])
        if wider > 0.9:
            return Fit(other, wider, bool(alphas), overridden=True)
        if not stated("gamma"):
            model = model._replace(gamma=1.0)
    return Fit(model, share, bool(alphas), overridden=False)
