"""A long record is judged by an even sample of it."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def evenly(items: Sequence[T], count: int) -> Sequence[T]:
    """At least `count` of them, if there are that many."""
    return items[:: max(1, len(items) // count)] if count else []
