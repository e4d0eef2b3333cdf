"""Are the weights in the formula the textbook's: α for the target, and powers of γ within it?"""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, Iterator

from ..names import EXPECTATION, is_n_step, role_of
from .bootstraps import is_cost
from .evidence import (
    ALWAYS,
    LEAST_CASES,
    NOW_AND_THEN,
    Departure,
    commonest,
    is_close,
    is_enough,
    shown_by,
)

if TYPE_CHECKING:
    from .reading import Reading
    from .updates import Update


def wrong_weights(reading: Reading, constants: set[float]) -> Iterator[Departure]:
    """`constants` are the numbers in their source. Each place that updates is judged by itself."""
    places: dict[object, list[Update]] = defaultdict(list)
    for update in reading.updates:
        is_self_read = (
            reading.table.split(update.key)[0] in update.read_states
            and update.reads[0][0].key == update.key
        )
        if update.is_readable and not (is_self_read and update.step is not None and reading.ahead):
            places[update.write.where].append(update)
    for updates in places.values():
        found: dict[str, list[Update]] = defaultdict(list)
        for update in updates:
            found[
                _wrong_operator(reading, update, constants) or _wrong_sum(reading, update)
            ].append(update)
        for kind, cases in found.items():
            is_at_ends = (
                kind in ("window-not-cleared", "missing-reward", "gamma-power") and reading.n > 1
            )
            if kind and is_enough(
                len(cases),
                len(updates),
                0.0 if kind == "window-not-cleared" else NOW_AND_THEN if is_at_ends else 0.5,
            ):
                yield shown_by(kind, cases)


def _wrong_operator(reading: Reading, update: Update, constants: set[float]) -> str:
    if update.has_product or update.alpha <= 0 or (update.is_traced and not reading.has_traces):
        return "wrong-operator"
    if update.discount < 0 and not reading.has_two_players:
        return "wrong-operator"
    alphas, gammas = (
        reading.setting("alpha", anywhere=True),
        reading.setting("gamma", anywhere=True),
    )
    if not update.rewards:
        # Their reward cannot be seen, but a misplaced bracket also shows in α and γ.
        numbers = [each for each in reading.run.owner.nearby.values() if 0 < each < 1]
        numbers = (
            []
            if any(is_close(update.alpha, each) for each in numbers)
            or reading.updates[-1].alpha != update.alpha
            else numbers
        )
        is_bracket = any(
            (is_close(update.alpha, alpha * gamma) and is_close(update.discount, 1))
            or (not update.kept and is_close(update.discount, alpha * gamma))
            for alpha in alphas or numbers
            for gamma in gammas or numbers
            if alpha < 1 and gamma < 1
        )
        is_undiscounted = update.discount > 1 + 1e-6 and reading.reads != EXPECTATION
        return "wrong-operator" if update.reads and (is_bracket or is_undiscounted) else ""
    scale = update.rewards[min(update.rewards)] / update.alpha
    if is_close(scale, 1) or (reading.n > 1 and update.has_constant):
        is_too_much = update.discount > 1 + 1e-6 and reading.n == 1 and reading.reads != EXPECTATION
        return "wrong-operator" if is_too_much else ""
    if reading.n > 1 or reading.offset:
        return (
            "sum-overwritten"
            if reading.n == 1
            else "missing-reward"
            if reading.offset == -1
            else "reward-discount"
        )
    if scale < 0:
        return "" if is_cost(reading) or reading.has_two_players else "wrong-operator"
    misplaced = [
        each for value in (*alphas, *gammas) if 0 < value < 1 for each in (value, 1 / value)
    ]
    is_known = not update.reads or any(
        is_close(update.discount, each) for each in gammas or {1.0, *constants}
    )
    if (
        any(is_close(scale, each) for each in misplaced)
        and not (
            update.reads
            and is_known
            and update.kept
            and not is_close(update.discount, 1)
            and not any(is_close(scale, each) for each in gammas)
        )
    ) or not is_known:
        return "wrong-operator"
    note = f"It multiplies rewards by {scale:.3g} before it learns from them."
    reading.notes += [] if any("multiplies" in each for each in reading.notes) else [note]
    return ""


def _wrong_sum(reading: Reading, update: Update) -> str:
    """The rewards of an n-step target, and the discount of what follows them."""
    steps, moves, gamma = sorted(update.rewards), reading.moves, reading.gamma
    if (
        update.step is None
        or update.has_constant
        or not steps
        or not all(at in moves for at in steps)
    ):
        return ""
    if moves[steps[0]].episode != moves[steps[-1]].episode:
        return "window-not-cleared" if moves[moves[steps[0]].end - 1].terminated else ""
    if reading.offset and reading.offset != reading.n - 1:
        if reading.n == 1 and reading.offset > 0:
            return "updates-next-state" if update.step >= update.write.after else "shifted-rewards"
        if reading.n == 1 and reading.offset < -1:
            return "sum-overwritten"
        return "missing-reward" if reading.ahead == reading.n + 1 else "shifted-rewards"
    if reading.n == 1 and not (is_n_step(reading.run.owner.name) and reading.ahead == 2):
        return ""
    weights = [update.rewards[at] / update.alpha for at in steps]
    wrong = [at for at, weight in enumerate(weights) if not is_close(weight, gamma**at)]
    if wrong == [len(steps) - 1] and weights[-1] > gamma ** wrong[0] * 1.5:
        return "extra-reward"
    if wrong or steps[-1] - steps[0] >= len(steps):
        return "reward-discount" if wrong else "missing-reward"
    if not update.reads:
        end = moves[update.step].end
        is_short = update.step + reading.n >= end > steps[-1] + 1 and moves[end - 1].terminated
        return (
            "missing-reward"
            if is_short and any(moves[at].reward for at in range(steps[-1] + 1, end))
            else ""
        )
    if reading.ahead in (reading.n - 1, reading.n + 1) and len(steps) == reading.n:
        return "extra-reward" if reading.ahead == reading.n - 1 else "missing-reward"
    if is_close(update.discount, gamma ** len(steps)) or not any(
        term.value for term, _ in update.reads
    ):
        return ""
    if moves[steps[-1]].terminated or (len(steps) < reading.n and not moves[steps[-1]].terminated):
        return ""  # the last pairs of an episode that was cut off
    if update.discount > 1.5 * gamma ** len(steps) and update.discount > 1:
        return "repeated-bootstrap"
    return "reward-discount" if gamma == 1 else "gamma-power"


def carried_over(reading: Reading) -> Iterator[Departure]:
    """Is the target made of an earlier target, or of an earlier episode's rewards?"""
    updates = [each for each in reading.updates if each.rewards or each.is_shortened]
    cases = [
        later
        for update, later in zip(updates, updates[1:])
        if later.reads
        and update.reads
        and later.write.after > update.write.after
        and not later.is_traced
        and any(term is update.reads[0][0] for term, _ in later.reads)
    ]
    if is_enough(len(cases), len(updates), 0.4):
        yield Departure("sum-not-reset", cases[0].write.where, cases[0])
    stale = []
    for update in updates if reading.n > 1 else ():
        moves, state = reading.moves, reading.pair_of(update.key)[0]
        earned, own = (
            moves.get(min(update.rewards, default=-1)),
            moves.get(update.write.after - reading.n),
        )
        if earned and own and earned.episode < own.episode and own.state == state != earned.state:
            stale.append(update)
    if is_enough(len(stale), len(updates), 0.1):
        yield Departure(
            "stale-rewards",
            stale[0].write.where,
            step=stale[0].write.after - reading.n,
            theirs="the rewards of an earlier episode",
        )


def wrong_settings(reading: Reading, reassigned: set[str]) -> Iterator[Departure]:
    """Only a setting that is the same in every update is held against the one that was given."""
    owner, updates = reading.run.owner, reading.bootstrapping
    if len(updates) < LEAST_CASES or reading.has_traces:
        return
    alpha = commonest((round(each.alpha, 7) for each in updates), 0.0)
    is_fixed = sum(is_close(each.alpha, alpha) for each in updates) > ALWAYS * len(updates)
    kind, meant = "wrong-setting", {}
    for role, seen in (("alpha", alpha), ("gamma", reading.gamma)):
        if is_fixed or role == "gamma":
            meant.update(_unused_setting(reading, role, seen, role in reassigned))
    alphas = [
        each
        for each in owner.nearby.items()
        if role_of(each[0]) == "alpha" and is_close(each[1], reading.gamma)
    ]
    gammas = [
        each
        for each in owner.nearby.items()
        if role_of(each[0]) == "gamma" and is_close(each[1], alpha)
    ]
    if (
        is_fixed and alphas and gammas and alpha > reading.gamma and not reading.run.earlier
    ):  # they are swapped
        meant = dict([alphas[0], gammas[0]])
    if is_fixed and alpha > 1:
        meant["α at most"] = 1.0
    windows = [each for each in owner.given.items() if role_of(each[0]) == "n" and each[1] < 60]
    is_counted = is_n_step(owner.name) and reading.has_rewards and reading.ahead == reading.n
    if is_counted and windows and "n" not in reassigned and windows[0][1] != reading.n:
        kind = "window-length" if abs(windows[0][1] - reading.n) == 1 and reading.n > 1 else kind
        meant.update(windows[:1])
    if meant:
        textbook = ", ".join(f"{name} = {value:g}" for name, value in meant.items())
        theirs = (
            f"the updates use α {alpha:g}, γ {reading.gamma:g}" + f", n {reading.n}" * is_counted
        )
        yield shown_by(kind, updates)._replace(textbook=textbook, theirs=theirs)


def _unused_setting(reading: Reading, role: str, seen: float, may_change: bool) -> dict[str, float]:
    owner = reading.run.owner
    is_left_out = role == "gamma" and seen == 1
    if is_left_out and (reading.run.driver not in ("script", "menu") or is_n_step(owner.name)):
        return {}  # the γ is ours, and code that is meant for γ = 1 need not use it
    scopes = [
        {} if may_change else owner.given,
        owner.settings,
        owner.nearby if is_left_out else {},
    ]
    stated = [each for scope in scopes for each in scope.items() if role_of(each[0]) == role]
    if not stated or is_close(seen, stated[0][1]) or not 0 < stated[0][1] <= 1:
        return {}
    is_swap = any(
        is_close(seen, value)
        for name, value in owner.given.items()
        if role_of(name) not in ("", role)
    )
    # It may be one end of a schedule, under a name such as `alpha_min`.
    related = [
        value
        for name, value in owner.nearby.items()
        if role_of(name) == role or (not role_of(name) and 0 < value < 1)
    ]
    return dict(stated[:1]) if is_swap or not any(is_close(seen, each) for each in related) else {}
