"""Long work is written as a generator, so that the app can do a little of it in each frame."""

from collections.abc import Generator
from typing import TypeAlias, TypeVar

T = TypeVar("T")

# Yields the step that it has got to, about once a millisecond, and returns its result.
Job: TypeAlias = Generator[int, None, T]


def finish(job: Job[T]) -> T:
    while True:
        try:
            next(job)
        except StopIteration as end:
            return end.value
