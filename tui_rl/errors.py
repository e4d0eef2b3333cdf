"""The one error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches

_LONGEST_QUOTED_NAME = 60


class BadInput(Exception):
    """Something the user gave cannot be used. The message says what, and is shown as it is."""


def unknown(kind: str, name: str, valid: Iterable[str]) -> BadInput:
    """Makes the error for a name that is not among the `valid` ones, with the closest of them."""
    names = list(valid)
    name = name[:_LONGEST_QUOTED_NAME]
    closest = get_close_matches(name.lower(), names, n=1)
    guess = f" Did you mean {closest[0]}?" if closest else ""
    return BadInput(f"unknown {kind} {name!r}.{guess} Choose from: {', '.join(names)}.")
