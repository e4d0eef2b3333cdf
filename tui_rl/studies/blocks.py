"""Runs a study's blocks of runs on all cores, and hands their results over in order.

Only a few blocks are under way at a time, so memory does not grow with their number.
"""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from threading import Event
from time import perf_counter
from typing import Generic, TypeVar

T = TypeVar("T")
_FIRST_TURNS = 20_000
_SECONDS = 0.02  # between looks at the stop flag, or at ctrl+c


@dataclass(frozen=True)
class Job(Generic[T]):
    work: Callable[[Event], T]  # it ends early once the event is set
    size: int  # in any unit that all the jobs share
    done_so_far: Callable[[], int] = lambda: 0


@contextmanager
def results_in_order(
    jobs: Iterator[Job[T]], report: Callable[[int], object], threads: int | None
) -> Iterator[Iterator[T]]:
    """`report` is called with the size of the work done, and may raise to stop it."""
    threads, stop = threads or os.cpu_count() or 1, Event()
    ahead = 2 * threads + 2

    def results(pool: ThreadPoolExecutor) -> Iterator[T]:
        submitted = ((job, pool.submit(job.work, stop)) for job in jobs)
        running, done = deque(islice(submitted, ahead)), 0
        while running:
            while wait([running[0][1]], timeout=0.05).not_done:
                report(done + sum(job.done_so_far() for job, _ in running))
            job, future = running.popleft()
            running.extend(islice(submitted, 1))
            done += job.size
            report(done)
            yield future.result()

    with ThreadPoolExecutor(threads) as pool:
        try:
            yield results(pool)
        finally:
            stop.set()


def in_slices(work: Callable[[int], bool], stop: Event) -> None:
    """Compiled code cannot be interrupted, so it gets a little to do at a time."""
    amount = _FIRST_TURNS
    while not stop.is_set():
        began = perf_counter()
        if work(amount):
            return
        fitting = amount * _SECONDS / max(perf_counter() - began, 1e-6)
        amount = max(1, int(min(fitting, 50 * amount)))
