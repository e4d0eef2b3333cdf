"""Works out which of their numbers are α, γ, ε and n."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from tui_rl.check.judge.sampling import evenly
from tui_rl.check.judge.textbook import BY_VISITS, Model, Replay
from tui_rl.check.names import role_of
from tui_rl.check.rules import EXPECTED_SARSA, N_STEP_SARSA

SAMPLE = 60


class Fit(NamedTuple):
    model: Model
    share: float  # of sampled updates that it explains
    named: bool  # α is called what α is usually called
    overridden: bool  # their updates follow another α or γ than the one that they name


def fit(replay: Replay, rule: int) -> Fit:
    trace, writes = replay.trace, replay.writes
    sample = evenly(range(len(writes)), SAMPLE)
    names = list(dict.fromkeys(name for index in sample for name in writes[index].numbers))
    others: list[float | str] = [
        name for name in names if all(writes[k].numbers.get(name) for k in sample)
    ]
    others = [*others[:10], *trace.constants]

    def stated(role: str) -> list[float | str]:
        return [name for name in names if role_of(name) == role]

    def best(alphas: list[float | str], gammas: list[float | str]) -> tuple[float, Model]:
        found = (-1.0, Model(rule, 0.1, 1.0, 0.1, 1))
        for settings in product(alphas, gammas, epsilons, windows):
            if (share := _score(replay, model := Model(rule, *settings), sample)) > found[0]:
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
    if schedule := _schedule(replay, model, names):
        model = model._replace(alpha=schedule)
        share = _score(replay, model, sample)
    return Fit(model, share, bool(alphas), overridden=False)


def _schedule(replay: Replay, model: Model, names: list[str]) -> str | None:
    """A variable that begins as α and then takes over from it, perhaps for few of the updates."""
    for name in names:
        if replay.setting(name, 0) == replay.setting(model.alpha, 0):
            apart = [
                index
                for index in range(len(replay.writes))
                if replay.setting(name, index) != replay.setting(model.alpha, index)
            ]
            sample = evenly(apart, SAMPLE)
            share = _score(replay, model._replace(alpha=name), sample)
            if share > max(0.3, _score(replay, model, sample)):
                return name
    return None


def _score(replay: Replay, model: Model, sample: Sequence[int]) -> float:
    """The share of these writes that are right under `model`."""
    lags = {int(min(model.n, len(replay.steps))) + late for late in (0, 1)}
    return sum(
        any(
            replay.matches(model, index, replay.writes[index].after - lag)
            for lag in lags
            if lag <= replay.writes[index].after
        )
        for index in sample
    ) / max(1, len(sample))
