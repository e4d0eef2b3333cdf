"""The one error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class BadInput(Exception):
    """Something the user gave cannot be used. The message says what, and is shown as it is."""


def unknown(kind: str, name: str, valid: Iterable[str]) -> BadInput:
    names = list(valid)
    close = get_close_matches(name[:60].lower(), names, n=1)
    guess = f" Did you mean {close[0]}?" if close else ""
    return BadInput(f"unknown {kind} {name[:60]!r}.{guess} Choose from: {', '.join(names)}.")
