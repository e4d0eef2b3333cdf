"""Are the weights in Expected SARSA's target the probabilities of its policy?"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Iterator

from .bootstraps import is_best
from .evidence import NOW_AND_THEN, Departure, at_bootstrap, is_close, is_enough

if TYPE_CHECKING:
    from .exploring import Exploring
    from .reading import Reading
    from .updates import Update

DRIFT = 0.05  # how far a decaying ε may have moved between a choice and the update


def weights_of(update: Update) -> dict[Any, float]:
    """By action, each times the discount."""
    weights = dict.fromkeys(update.read_row, 0.0)
    for term, weight in update.reads:
        action = update.write.table.split(term.key)[1]
        weights[action] = weights.get(action, 0.0) + weight / update.alpha
    return weights


def wrong_expectation(reading: Reading, exploring: Exploring) -> Iterator[Departure]:
    updates = [
        each
        for each in reading.bootstrapping
        if len(each.reads) > 1 and not each.has_constant and each.alpha > 0
    ]
    width = max((len(each.read_row) for each in updates), default=0)
    updates = [
        each for each in updates if len(each.read_row) == width > 1 and len(each.read_states) == 1
    ]
    clear = [
        each
        for each in updates
        if list(each.read_row.values()).count(max(each.read_row.values())) == 1
    ]
    if not updates:
        return
    gammas = [each for each in reading.setting("gamma", anywhere=True) if 0 < each <= 1]
    discounts = [each ** len(updates[0].rewards or [0]) for each in (*gammas, 1.0)]
    least = min(each.discount for each in updates)
    unequal = [
        each for each in updates if not any(is_close(each.discount, one) for one in discounts)
    ]
    if not gammas and least <= 1:
        unequal = [each for each in updates if not is_close(each.discount, least)]
    if is_enough(len(unequal), len(updates), NOW_AND_THEN):
        reading.gamma = (gammas or [min(1.0, least)])[0]
        is_with_ties = not set(unequal) & set(clear) and all(
            each.discount > min(discounts) for each in unequal
        )
        total, epsilons = (
            unequal[0].discount / discounts[0],
            [*exploring.chances.values(), *exploring.epsilons],
        )
        is_each = any(
            is_close(total, 1 - each + width * each)
            or is_close(total, 1 - each + (width - 1) * each)
            for each in epsilons
        )
        kind = "tied-maxima" if is_with_ties else "epsilon-each" if is_each else "weights"
        yield _with_weights(kind, unequal, discounts[0], "weights that add up to 1")
        return

    def heaviest(update: Update) -> Any:
        weights = weights_of(update)
        action = max(weights, key=weights.__getitem__)
        return action if weights[action] > 0.55 * update.discount else None

    misplaced = [
        each
        for each in updates
        if heaviest(each) is not None and not is_best(each.read_row, heaviest(each))
    ]
    if exploring.epsilons and is_enough(len(misplaced), len(updates), NOW_AND_THEN):
        is_from_own = all(is_best(each.own_row, heaviest(each)) for each in misplaced)
        kind = "greedy-from-wrong-state" if is_from_own else "sampled-greedy"
        yield _with_weights(
            kind, misplaced, misplaced[0].discount, "the greatest weight on the best action"
        )
        return
    spread: dict[str, list[Update]] = {"all": [], "others": [], "neither": []}
    for update in clear:
        chance = exploring.chances.get(update.step) if exploring.test else None  # type: ignore[arg-type]
        weights, row = weights_of(update), update.read_row
        lesser = [
            weight / update.discount
            for action, weight in weights.items()
            if not is_best(row, action)
        ]
        if chance and lesser and is_close(min(lesser), max(lesser)):
            shares = {"all": chance / width, "others": chance / (width - 1)}
            name = next(
                (name for name, share in shares.items() if abs(lesser[0] - share) < DRIFT * share),
                "neither",
            )
            spread[name].append(update)
    count = sum(map(len, spread.values()))
    opposite = {True: "all", False: "others", None: ""}[exploring.skips_the_best]
    if is_enough(len(spread.get(opposite, [])), count, 0.9):
        yield _with_weights(
            "policy-mismatch",
            spread[opposite],
            spread[opposite][0].discount,
            "the chances with which it really acts",
        )
    elif (
        is_enough(len(spread["neither"]), count, 0.9)
        and len(set(exploring.epsilons)) == 1
        and len(set(exploring.chances.values())) == 1
    ):
        other = [
            name
            for name in reading.run.owner.nearby
            if "target" in name.lower() and "eps" in name.lower()
        ]
        if not other:  # with an ε of its own, the target policy may differ on purpose
            yield _with_weights(
                "weights",
                spread["neither"],
                spread["neither"][0].discount,
                "the chances with which it really acts",
            )


def _with_weights(kind: str, updates: list[Update], discount: float, textbook: str) -> Departure:
    found = at_bootstrap(kind, updates)
    update = found.update or updates[0]
    weights = [weight / discount for weight in weights_of(update).values()]
    shown = ", ".join(f"{each:.3g}" for each in weights)
    values = ", ".join(f"{each:.3g}" for each in update.read_row.values())
    return found._replace(
        textbook=textbook, theirs=f"weights {shown} (sum {sum(weights):.3g}) on the values {values}"
    )
