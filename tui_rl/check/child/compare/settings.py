"""Do the updates use the α, γ and n that were given?"""

from __future__ import annotations

from typing import TYPE_CHECKING, Iterator

from ..names import is_n_step, role_of
from .evidence import (
    ALWAYS,
    LEAST_CASES,
    LONGEST_WINDOW,
    Departure,
    at_update,
    commonest,
    is_among,
    is_close,
    share_of,
)

if TYPE_CHECKING:
    from .reading import Reading

ALPHA_DIGITS = 7  # so that values of α which differ only by rounding count as the same one


def wrong_settings(reading: Reading, reassigned: set[str]) -> Iterator[Departure]:
    """Only a setting that is the same in every update is held against the one that was given."""
    owner, updates, gamma = reading.run.owner, reading.bootstrapping, reading.gamma
    if len(updates) < LEAST_CASES or reading.has_traces:
        return
    alpha = commonest((round(update.alpha, ALPHA_DIGITS) for update in updates), 0.0)
    kind = "wrong-setting"
    meant = _unused(reading, "gamma", gamma, reassigned)
    if share_of(is_close(update.alpha, alpha) for update in updates) > ALWAYS:
        meant = {**_unused(reading, "alpha", alpha, reassigned), **meant}
        alpha_name = _named(owner.nearby, "alpha", gamma)
        gamma_name = _named(owner.nearby, "gamma", alpha)
        are_swapped = alpha_name and gamma_name and alpha > gamma
        if are_swapped and not reading.run.earlier:
            meant = {alpha_name: gamma, gamma_name: alpha}
        if alpha > 1:
            meant["α at most"] = 1.0
    theirs = f"the updates use α {alpha:g}, γ {gamma:g}"
    if is_n_step(owner.name) and reading.has_rewards and reading.ahead == reading.n:
        theirs += f", n {reading.n}"
        name = _named(owner.given, "n")
        is_known = name and "n" not in reassigned and owner.given[name] < LONGEST_WINDOW
        if is_known and reading.n != owner.given[name]:
            meant[name] = owner.given[name]
            if abs(meant[name] - reading.n) == 1 and reading.n > 1:
                kind = "window-length"
    if meant:
        textbook = ", ".join(f"{name} = {value:g}" for name, value in meant.items())
        yield at_update(kind, updates, textbook, theirs)


def _named(scope: dict[str, float], role: str, value: float | None = None) -> str:
    """Returns the first name with this role, and with this value if one is given."""
    for name, number in scope.items():
        if role_of(name) == role and (value is None or is_close(number, value)):
            return name
    return ""


def _unused(reading: Reading, role: str, seen: float, reassigned: set[str]) -> dict[str, float]:
    """Returns the setting of this role, by name, if the updates use another number."""
    owner = reading.run.owner
    is_left_out = role == "gamma" and seen == 1
    if is_left_out and (reading.run.driver not in ("script", "menu") or is_n_step(owner.name)):
        return {}  # the γ is ours, and code that is meant for γ = 1 need not use it
    scopes = [owner.settings] if role in reassigned else [owner.given, owner.settings]
    if is_left_out:
        scopes.append(owner.nearby)
    scope = next((candidate for candidate in scopes if _named(candidate, role)), {})
    name = _named(scope, role)
    if not name or is_close(seen, scope[name]) or not 0 < scope[name] <= 1:
        return {}
    others = [value for label, value in owner.given.items() if role_of(label) not in ("", role)]
    # It may be one end of a schedule, under a name such as `alpha_min`.
    unnamed = [
        value for label, value in owner.nearby.items() if not role_of(label) and 0 < value < 1
    ]
    may_be_meant = is_among(seen, [*reading.setting(role), *unnamed])
    return {name: scope[name]} if is_among(seen, others) or not may_be_meant else {}
