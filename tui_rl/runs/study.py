"""Many runs of many settings, on all cores.

Runs are trained in blocks whose size depends on the plan alone, and blocks are added up in order,
so the number of threads cannot change a single bit.
"""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import islice
from threading import Event
from typing import NamedTuple

import numpy as np

from tui_rl.runs.outcome import Outcome, Plan
from tui_rl.runs.smoothing import centred_mean
from tui_rl.runs.spread import Spread
from tui_rl.runs.study_size import check_size
from tui_rl.td import engine
from tui_rl.td.agent import Agent
from tui_rl.td.learners import new_batch
from tui_rl.td.state import Batch
from tui_rl.world.dynamics import Array, dynamics
from tui_rl.world.model import World

_TURNS = 500_000  # between looks at the stop flag: about ten milliseconds


class Block(NamedTuple):
    steps: int
    raw: Spread
    smoothed: Spread
    by_run: tuple[Array, ...]  # overall, early, late, falls, policies, curves


def usual_episodes(world: World) -> int:
    return min(world.defaults.episodes, world.defaults.study_episodes)


def usual_smoothing(episodes: int) -> int:
    return 1 if episodes < 100 else 20 if episodes <= 2000 else episodes // 100


def study(
    plan: Plan,
    agents: Sequence[Agent],
    progress: Callable[[float], object] = lambda share: None,
    threads: int | None = None,
) -> list[Outcome]:
    """`progress` is called with the share done, and may raise to stop the study."""
    check_size(plan, len(agents))
    engine.compile_now("learn_batch")
    seeds, size = range(plan.seed, plan.seed + plan.runs), _block_size(plan)
    parts = [seeds[first : first + size] for first in range(0, plan.runs, size)]
    threads, stop = threads or os.cpu_count() or 1, Event()
    with ThreadPoolExecutor(threads) as pool:
        try:
            batches = (
                new_batch(plan.world, agent, part, plan.episodes)
                for agent in agents
                for part in parts
            )
            jobs = ((batch, pool.submit(_train, plan, batch, stop)) for batch in batches)
            total = len(agents) * plan.runs * plan.episodes
            blocks = _in_order(jobs, 2 * threads + 2, lambda done: progress(done / total))
            return [_gather(plan, agent, islice(blocks, len(parts))) for agent in agents]
        finally:
            stop.set()


def train(world: World, agent: Agent, seed: int, episodes: int) -> Batch:
    """One run, with all its tables."""
    check_size(Plan(world, 1, episodes, seed), 1)
    batch = new_batch(world, agent, [seed], episodes)
    _learn(world, batch, episodes, Event())
    return batch


def _block_size(plan: Plan) -> int:
    """Even, since runs go in pairs; long enough to be worth a thread; small enough to cache."""
    wanted = max(10_000 // plan.episodes, plan.runs // 32)
    return 2 * max(1, min(wanted, 50_000 // plan.episodes, 50_000 // len(plan.world.cells)) // 2)


def _learn(world: World, batch: Batch, episodes: int, stop: Event) -> None:
    while not stop.is_set() and not engine.learn_batch(dynamics(world), batch, episodes, _TURNS):
        pass


def _train(plan: Plan, batch: Batch, stop: Event) -> Block:
    _learn(plan.world, batch, plan.episodes, stop)
    returns = np.ascontiguousarray(batch.buckets["total"])
    raw = Spread.of(returns)
    curves = centred_mean(returns, plan.smoothing) if plan.smoothing > 1 else returns
    smoothed = raw if curves is returns else Spread.of(curves)
    means = (
        part.mean(axis=1) for part in (returns, returns[:, : plan.edge], returns[:, -plan.edge :])
    )
    falls, policies = batch.buckets["falls"].sum(axis=1), batch.q.argmax(axis=2).astype(np.uint8)
    by_run = (*means, falls, policies, curves[:, plan.sampled_episodes])
    return Block(int(batch.now["step"].sum()), raw, smoothed, by_run)


def _in_order(
    jobs: Iterator[tuple[Batch, Future[Block]]], ahead: int, report: Callable[[int], object]
) -> Iterator[Block]:
    """Keeps only `ahead` blocks under way, so that memory does not grow with the runs."""
    running, done = deque(islice(jobs, ahead)), 0
    while running:
        while wait([running[0][1]], timeout=0.05).not_done:
            report(done + sum(int(batch.now["episodes"].sum()) for batch, _ in running))
        batch, future = running.popleft()
        running.extend(islice(jobs, 1))
        report(done := done + batch.buckets.size)
        yield future.result()


def _gather(plan: Plan, agent: Agent, blocks: Iterator[Block]) -> Outcome:
    steps, raw, smoothed, first = next(blocks)
    by_run = [first]
    for block in blocks:
        steps = steps + block.steps
        raw = raw.plus(block.raw)
        smoothed = smoothed.plus(block.smoothed)
        by_run.append(block.by_run)
    curves = [part for s in (raw, smoothed) for part in (s.total / s.runs, s.sd)]
    return Outcome(plan, agent, steps, *curves, *map(np.concatenate, zip(*by_run, strict=True)))
