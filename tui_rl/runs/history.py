"""Where a Q-value came from: its updates, and the values that those read."""

from typing import NamedTuple

import numpy as np

from tui_rl.runs.jobs import Job
from tui_rl.runs.moment import StepRecord
from tui_rl.runs.search import strides
from tui_rl.runs.timeline import Timeline
from tui_rl.td.log import Log, UpdateRow
from tui_rl.td.policy import probabilities
from tui_rl.td.rules import EXPECTED_SARSA, Q_LEARNING
from tui_rl.world.dynamics import Array

ENOUGH_UPDATES = 100
ENOUGH_STEPS = 400_000  # further back than this, checkpoints are close enough together to plot


class Pair(NamedTuple):
    state: int
    action: int


class History(NamedTuple):
    pair: Pair
    until: int
    updates: Array  # UpdateRow, the latest ones, oldest first
    complete: bool  # are those all there have been?
    steps: Array  # with `values`, the curve from step 0
    values: Array


def history(run: Timeline, pair: Pair, until: int) -> Job[History]:
    updates, since = yield from _writes(run, pair, until, ENOUGH_UPDATES, ENOUGH_STEPS)
    earlier = [kept for kept in run.checkpoints.spaced if kept.step <= since]
    values = np.concatenate(
        [
            [kept.learner.q[pair] for kept in earlier],
            np.stack([updates["old"], updates["new"]], 1).ravel(),
        ]
    )
    steps = np.concatenate(
        [[kept.step for kept in earlier], np.repeat(updates["step"], 2), [until]]
    )
    return History(pair, until, updates, since == 0, steps, np.append(values, values[-1]))


def last_write(run: Timeline, pair: Pair, until: int) -> Job[UpdateRow | None]:
    updates, _ = yield from _writes(run, pair, until, 1, 0)
    return UpdateRow.plain(updates[-1]) if len(updates) else None


def bootstrap_pair(record: StepRecord) -> Pair | None:
    """The value that this step's target read. Of an expectation, the term that weighs most."""
    row, agent = record.row, record.agent
    if row.terminated:
        return None
    action = row.next_action
    if agent.rule == Q_LEARNING:
        action = int(row.next_values.argmax())
    elif agent.rule == EXPECTED_SARSA:
        chances = probabilities(row.next_values, agent.epsilon, agent.ties == "random")
        action = int(np.abs(chances * row.next_values).argmax())
    return Pair(row.next_state, action)


def _writes(
    run: Timeline, pair: Pair, until: int, count: int, steps: int
) -> Job[tuple[Array, int]]:
    """Reads backwards until it has `count` updates and has covered `steps`. Says how far it got."""
    found, since = UpdateRow.array(0), until
    for stride in strides([run]):
        if since <= 0 or (len(found) >= count and until - since >= steps):
            break
        pieces = []
        for log in run.logs(max(0, since - stride), since):
            if isinstance(log, Log):
                rows = log.updates
                pieces.append(rows[(rows["state"] == pair.state) & (rows["action"] == pair.action)])
            yield since
        found, since = np.concatenate([*pieces, found]).view(UpdateRow.dtype), since - stride
    return found, max(0, since)
