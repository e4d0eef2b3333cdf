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
MOST_BLOCK_VALUES = 50_000  # in any one table, so that a block stays in the processor's cache
_FIRST_TURNS = 20_000
_SLICE_SECONDS = 0.02  # between looks at the stop flag, or at ctrl+c
_REPORT_SECONDS = 0.05
_MOST_GROWTH = 50  # of one slice over the last, whose time may have been too short to measure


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
    threads = threads or os.cpu_count() or 1
    most_submitted = 2 * threads + 2
    stop = Event()

    def results(pool: ThreadPoolExecutor) -> Iterator[T]:
        submitted = ((job, pool.submit(job.work, stop)) for job in jobs)
        running = deque(islice(submitted, most_submitted))
        done = 0
        while running:
            job, future = running[0]
            while wait([future], timeout=_REPORT_SECONDS).not_done:
                report(done + sum(under_way.done_so_far() for under_way, _ in running))
            running.popleft()
            running.extend(islice(submitted, 1))
            done += job.size
            report(done)
            yield future.result()

    with ThreadPoolExecutor(threads) as pool:
        try:
            yield results(pool)
        finally:
            stop.set()


def even_size(runs: int) -> int:
    """Rounds a block's size down to an even number, since its runs are trained in pairs."""
    return max(2, runs - runs % 2)


def in_slices(work: Callable[[int], bool], stop: Event) -> None:
    """Compiled code cannot be interrupted, so it gets a little to do at a time."""
    turns = _FIRST_TURNS
    while not stop.is_set():
        began = perf_counter()
        if work(turns):
            return
        seconds = max(perf_counter() - began, 1e-6)
        fitting = turns * _SLICE_SECONDS / seconds
        turns = max(1, int(min(fitting, _MOST_GROWTH * turns)))
