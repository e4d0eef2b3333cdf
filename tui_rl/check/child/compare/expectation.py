"""Are the weights in Expected SARSA's target the probabilities of its policy?"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from .evidence import (
    LEAST_CHOICES,
    NEARLY_ALWAYS,
    NOW_AND_THEN,
    TOLERANCE,
    USUALLY,
    Departure,
    at_bootstrap,
    by_kind,
    has_one_best,
    is_among,
    is_best,
    is_close,
    is_enough,
)

if TYPE_CHECKING:
    from .choices import Policy
    from .reading import Reading
    from .updates import Update

DRIFT = 0.05  # how far a decaying ε may have moved between a choice and the update
CONSTANT_DIGITS = 3  # a reward that is worked back from an update is exact only to these


def wrong_expectation(reading: Reading, policy: Policy) -> list[Departure]:
    updates = [
        update for update in reading.bootstrapping if len(update.reads) > 1 and update.alpha > 0
    ]
    updates = [update for update in updates if len(update.rows_read) == 1]
    # A constant may be a part of the sum that was not followed. A reward takes only a few values.
    constants = {round(update.constant / update.alpha, CONSTANT_DIGITS) for update in updates}
    if reading.has_rewards or len(constants) > NOW_AND_THEN * len(updates):
        updates = [update for update in updates if not update.has_constant]
    width = max((len(update.read_row) for update in updates), default=0)
    updates = [update for update in updates if len(update.read_row) == width]
    if width < 2:
        return []
    found = (
        _wrong_total(reading, policy, updates)
        or _wrong_favourite(policy, updates)
        or _wrong_shares(reading, policy, updates)
    )
    return [found] if found else []


def _wrong_total(reading: Reading, policy: Policy, updates: list[Update]) -> Departure | None:
    gammas = [value for value in reading.setting("gamma") if 0 < value <= 1]
    discounts = [value ** max(1, len(updates[0].rewards)) for value in (*gammas, 1.0)]
    least = min(update.discount for update in updates)
    allowed = [least] if not gammas and least <= 1 else discounts
    cases = [update for update in updates if not is_among(update.discount, allowed)]
    if not is_enough(len(cases), len(updates), NOW_AND_THEN):
        return None
    reading.gamma = gammas[0] if gammas else min(1.0, least)
    width = len(cases[0].read_row)
    with_epsilon_each = []  # the totals if every action, or every lesser one, gets all of ε
    for epsilon in {*policy.chances.values(), *policy.epsilons}:
        with_epsilon_each += [1 - epsilon + count * epsilon for count in (width - 1, width)]
    if all(
        not has_one_best(update.read_row) and update.discount > min(discounts) for update in cases
    ):
        kind = "tied-maxima"
    elif is_among(cases[0].discount / discounts[0], with_epsilon_each):
        kind = "epsilon-each"
    else:
        kind = "weights"
    return _shown(kind, cases, "weights that add up to 1", discounts[0])


def _wrong_favourite(policy: Policy, updates: list[Update]) -> Departure | None:
    """An action that has more than half of the weight must be the best."""
    favourites = {}
    for update in updates:
        for action, weight in _weights(update).items():
            is_favourite = weight > (USUALLY + DRIFT) * update.discount + TOLERANCE
            if is_favourite and not is_best(update.read_row, action):
                favourites[update] = action
    if not is_enough(len(favourites), len(updates), NOW_AND_THEN):
        return None
    is_from_own = all(is_best(update.own_row, action) for update, action in favourites.items())
    # With no ε, the policy may be a fixed one, unless its favourite clearly follows the row of S.
    telling = sum(has_one_best(update.own_row) for update in favourites if update.own_row)
    if not policy.epsilons and not (is_from_own and telling >= LEAST_CHOICES):
        return None
    kind = "greedy-from-wrong-state" if is_from_own else "sampled-greedy"
    return _shown(kind, list(favourites), "the greatest weight on the best action")


def _wrong_shares(reading: Reading, policy: Policy, updates: list[Update]) -> Departure | None:
    """ε is shared between all actions, or between the lesser ones. The policy must agree."""

    def sharing(update: Update) -> str:
        chance, row = policy.chances.get(update.step), update.read_row
        if not policy.test or not chance or not has_one_best(row):
            return ""
        lesser = [weight for action, weight in _weights(update).items() if not is_best(row, action)]
        if not lesser or not is_close(min(lesser), max(lesser)):
            return ""
        for name, share in (("all", chance / len(row)), ("others", chance / (len(row) - 1))):
            if abs(lesser[0] / update.discount - share) < DRIFT * share:
                return name
        return "neither"

    groups = by_kind(updates, sharing)
    count = sum(map(len, groups.values()))
    textbook = "the chances with which it really acts"
    skips_the_best = policy.skips_the_best()
    if skips_the_best is not None:
        opposite = groups["all" if skips_the_best else "others"]
        if is_enough(len(opposite), count, NEARLY_ALWAYS):
            return _shown("policy-mismatch", opposite, textbook)
    is_fixed = len(set(policy.epsilons)) == len(set(policy.chances.values())) == 1
    # With an ε of its own, the target policy may differ on purpose.
    names = reading.run.owner.nearby
    has_own_epsilon = any(re.search("target.*eps|eps.*target", name.lower()) for name in names)
    if is_fixed and not has_own_epsilon and is_enough(len(groups["neither"]), count, NEARLY_ALWAYS):
        return _shown("weights", groups["neither"], textbook)
    return None


def _weights(update: Update) -> dict[Any, float]:
    """Returns the weight of each action at S′, multiplied by the discount."""
    weights = dict.fromkeys(update.read_row, 0.0)
    for term, weight in update.reads:
        action = update.write.table.split(term.key)[1]
        weights[action] = weights.get(action, 0.0) + weight / update.alpha
    return weights


def _shown(kind: str, cases: list[Update], textbook: str, discount: float = 0.0) -> Departure:
    update = next((update for update in cases if update.reads_unequal_values), cases[0])
    weights = [weight / (discount or update.discount) for weight in _weights(update).values()]
    shown = ", ".join(f"{weight:.3g}" for weight in weights)
    values = ", ".join(f"{value:.3g}" for value in update.read_row.values())
    theirs = f"weights {shown} (sum {sum(weights):.3g}) on the values {values}"
    return at_bootstrap(kind, [update])._replace(textbook=textbook, theirs=theirs)
