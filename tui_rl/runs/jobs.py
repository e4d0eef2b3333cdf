"""Long work is written as a generator, so that the app can do a little of it in each frame."""

from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeAlias, TypeVar

T = TypeVar("T")

# Yields the step that it has got to, about once a millisecond, and returns its result.
Job: TypeAlias = Generator[int, None, T]


def on_another_thread(work: Callable[[], T], step: int) -> Job[T]:
    """For work that cannot be done a little at a time. It yields `step` until that is done."""
    executor = ThreadPoolExecutor(max_workers=1)
    future = executor.submit(work)
    executor.shutdown(wait=False)
    while wait([future], timeout=0.001).not_done:
        yield step
    return future.result()


def finish(job: Job[T]) -> T:
    while True:
        try:
            next(job)
        except StopIteration as end:
            return end.value
