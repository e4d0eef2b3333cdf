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


def wrong_expectation(reading: Reading, policy: Policy) -> list[Departure]:
    updates = [each for each in reading.bootstrapping if len(each.reads) > 1 and each.alpha > 0]
    updates = [each for each in updates if len(each.rows_read) == 1]
    # A constant may be a part of the sum that was not followed. A reward takes only a few values.
    constants = {round(each.constant / each.alpha, 3) for each in updates}
    if reading.has_rewards or len(constants) > NOW_AND_THEN * len(updates):
        updates = [each for each in updates if not each.has_constant]
    width = max((len(each.read_row) for each in updates), default=0)
    updates = [each for each in updates if len(each.read_row) == width]
    if width < 2:
        return []
    found = _wrong_total(reading, policy, updates) or _wrong_favourite(policy, updates)
    found = found or _wrong_shares(reading, policy, updates)
    return [found] if found else []


def _wrong_total(reading: Reading, policy: Policy, updates: list[Update]) -> Departure | None:
    gammas = [each for each in reading.setting("gamma") if 0 < each <= 1]
    discounts = [each ** max(1, len(updates[0].rewards)) for each in (*gammas, 1.0)]
    least = min(each.discount for each in updates)
    allowed = [least] if not gammas and least <= 1 else discounts
    cases = [each for each in updates if not is_among(each.discount, allowed)]
    if not is_enough(len(cases), len(updates), NOW_AND_THEN):
        return None
    reading.gamma = gammas[0] if gammas else min(1.0, least)
    width, epsilons = len(cases[0].read_row), {*policy.chances.values(), *policy.epsilons}
    with_epsilon_each = (
        1 - each + count * each for each in epsilons for count in (width - 1, width)
    )
    if all(not has_one_best(each.read_row) and each.discount > min(discounts) for each in cases):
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
    is_from_own = all(is_best(each.own_row, action) for each, action in favourites.items())
    # With no ε, the policy may be a fixed one, unless its favourite clearly follows the row of S.
    telling = sum(has_one_best(each.own_row) for each in favourites if each.own_row)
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
    opposite = groups[{True: "all", False: "others", None: ""}[policy.skips_the_best()]]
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
    """By action, each times the discount."""
    weights = dict.fromkeys(update.read_row, 0.0)
    for term, weight in update.reads:
        action = update.write.table.split(term.key)[1]
        weights[action] = weights.get(action, 0.0) + weight / update.alpha
    return weights


def _shown(kind: str, cases: list[Update], textbook: str, discount: float = 0.0) -> Departure:
    update = next((each for each in cases if each.reads_unequal_values), cases[0])
    weights = [weight / (discount or update.discount) for weight in _weights(update).values()]
    shown = ", ".join(f"{each:.3g}" for each in weights)
    values = ", ".join(f"{each:.3g}" for each in update.read_row.values())
    theirs = f"weights {shown} (sum {sum(weights):.3g}) on the values {values}"
    return at_bootstrap(kind, [update])._replace(textbook=textbook, theirs=theirs)
