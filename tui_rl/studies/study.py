"""Many runs of many settings, on all cores.

Runs are trained in blocks whose size depends on the plan alone, and blocks are added up in order,
so the number of threads cannot change a single bit.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import islice
from threading import Event

from tui_rl.agents.agent import Agent
from tui_rl.studies.blocks import MOST_BLOCK_VALUES, Job, even_size, in_slices, results_in_order
from tui_rl.studies.outcome import Outcome, Plan
from tui_rl.studies.size import check_size
from tui_rl.studies.summary import Summary, outcome_of_summary, summary_of
from tui_rl.td import engine
from tui_rl.td.results import Results, new_results
from tui_rl.td.storage import Storage
from tui_rl.world.model import World

_LEAST_BLOCK_EPISODES = 10_000  # in all its runs, so that a block is worth a thread


def usual_episodes(world: World) -> int:
    return min(world.defaults.episodes, world.defaults.study_episodes)


def usual_smoothing(episodes: int) -> int:
    if episodes < 100:
        return 1
    return max(20, episodes // 100)


def programs_for(plan: Plan, agents: Sequence[Agent]) -> list[engine.Program]:
    return [engine.to_study(plan.world, agent.algorithm, agent.settings) for agent in agents]


def study(
    plan: Plan,
    agents: Sequence[Agent],
    progress: Callable[[float], object] = lambda share: None,
    threads: int | None = None,
) -> list[Outcome]:
    """`progress` is called with the share done, and may raise to stop the study."""
    check_size(plan, len(agents))
    programs = programs_for(plan, agents)
    engine.compile_now(programs)
    seeds = range(plan.seed, plan.seed + plan.runs)
    size = _block_size(plan)
    seed_blocks = [seeds[first : first + size] for first in range(0, plan.runs, size)]

    def job(program: engine.Program, fresh: Storage, block_seeds: range) -> Job[Summary]:
        results = new_results(block_seeds, plan.episodes, fresh.parts.q.shape)
        work = partial(_train, plan, program, fresh, results)
        return Job(work, results.returns.size, lambda: int(results.counts.episodes))

    def jobs() -> Iterator[Job[Summary]]:
        for agent, program in zip(agents, programs, strict=True):
            fresh = Storage.new(plan.world, agent.algorithm, agent.settings, 0, buckets=0).frozen()
            yield from (job(program, fresh, block_seeds) for block_seeds in seed_blocks)

    total = len(agents) * plan.runs * plan.episodes
    with results_in_order(jobs(), lambda done: progress(done / total), threads) as blocks:
        return [
            outcome_of_summary(plan, agent, reduce(Summary.plus, islice(blocks, len(seed_blocks))))
            for agent in agents
        ]


def _block_size(plan: Plan) -> int:
    runs_worth_a_thread = max(_LEAST_BLOCK_EPISODES // plan.episodes, plan.runs // 32)
    runs_in_cache = MOST_BLOCK_VALUES // max(plan.episodes, plan.world.state_count)
    # A small study of a slow algorithm needs threads too, so it is cut into about four blocks.
    quarter_of_runs = 2 * math.ceil(plan.runs / 8)
    return even_size(min(runs_worth_a_thread, runs_in_cache, quarter_of_runs))


def _train(
    plan: Plan, program: engine.Program, fresh: Storage, results: Results, stop: Event
) -> Summary:
    in_slices(engine.Block(program, fresh, results).work, stop)
    return summary_of(plan, results)
