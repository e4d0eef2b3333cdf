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


def wrong_settings(reading: Reading, reassigned: set[str]) -> Iterator[Departure]:
    """Only a setting that is the same in every update is held against the one that was given."""
    owner, updates, gamma = reading.run.owner, reading.bootstrapping, reading.gamma
    if len(updates) < LEAST_CASES or reading.has_traces:
        return
    alpha = commonest((round(each.alpha, 7) for each in updates), 0.0)
    kind, meant = "wrong-setting", _unused(reading, "gamma", gamma, reassigned)
    if share_of(is_close(each.alpha, alpha) for each in updates) > ALWAYS:
        meant = {**_unused(reading, "alpha", alpha, reassigned), **meant}
        swapped = [_named(owner.nearby, "alpha", gamma), _named(owner.nearby, "gamma", alpha)]
        if all(swapped) and alpha > gamma and not reading.run.earlier:
            meant = {swapped[0]: gamma, swapped[1]: alpha}
        if alpha > 1:
            meant["α at most"] = 1.0
    theirs = f"the updates use α {alpha:g}, γ {gamma:g}"
    if is_n_step(owner.name) and reading.has_rewards and reading.ahead == reading.n:
        theirs += f", n {reading.n}"
        name = _named(owner.given, "n")
        if name and "n" not in reassigned and reading.n != owner.given[name] < LONGEST_WINDOW:
            meant[name] = owner.given[name]
            if abs(meant[name] - reading.n) == 1 and reading.n > 1:
                kind = "window-length"
    if meant:
        textbook = ", ".join(f"{name} = {value:g}" for name, value in meant.items())
        yield at_update(kind, updates, textbook, theirs)


def _named(scope: dict[str, float], role: str, value: float | None = None) -> str:
    """The first name with this role, and with this value if one is given."""
    names = [name for name in scope if role_of(name) == role]
    return next((name for name in names if value is None or is_close(scope[name], value)), "")


def _unused(reading: Reading, role: str, seen: float, reassigned: set[str]) -> dict[str, float]:
    """The setting of this role, by name, if the updates use another number."""
    owner = reading.run.owner
    is_left_out = role == "gamma" and seen == 1
    if is_left_out and (reading.run.driver not in ("script", "menu") or is_n_step(owner.name)):
        return {}  # the γ is ours, and code that is meant for γ = 1 need not use it
    scopes = [owner.settings] if role in reassigned else [owner.given, owner.settings]
    scopes += [owner.nearby] if is_left_out else []
    scope = next((each for each in scopes if _named(each, role)), {})
    name = _named(scope, role)
    if not name or is_close(seen, scope[name]) or not 0 < scope[name] <= 1:
        return {}
    others = [value for each, value in owner.given.items() if role_of(each) not in ("", role)]
    # It may be one end of a schedule, under a name such as `alpha_min`.
    unnamed = [value for each, value in owner.nearby.items() if not role_of(each) and 0 < value < 1]
    may_be_meant = is_among(seen, [*reading.setting(role), *unnamed])
    return {name: scope[name]} if is_among(seen, others) or not may_be_meant else {}
