"""Where a Q-value came from: its updates, and the values that those read."""

from typing import NamedTuple

import numpy as np

from tui_rl.arrays import Array
from tui_rl.runs.jobs import Job
from tui_rl.runs.moment import StepRecord
from tui_rl.runs.search import strides
from tui_rl.runs.timeline import Timeline
from tui_rl.td.log import READS_EXPECTATION, READS_NOTHING, READS_SEVERAL, Log, UpdateRow

ENOUGH_UPDATES = 100
ENOUGH_STEPS = 400_000  # further back than this, checkpoints are close enough together to plot
PLENTY_OF_UPDATES = 20_000  # with traces or planning, far fewer steps make a full curve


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
    # The curve has a point at each earlier checkpoint, and then one before and after each update.
    earlier = [checkpoint for checkpoint in run.checkpoints.spaced if checkpoint.step <= since]
    earlier_steps = [checkpoint.step for checkpoint in earlier]
    earlier_values = [checkpoint.storage.parts.q[pair] for checkpoint in earlier]
    before_and_after = np.stack([updates["old_q"], updates["new_q"]], axis=1).ravel()
    steps = np.concatenate([earlier_steps, np.repeat(updates["step"], 2), [until]])
    values = np.concatenate([earlier_values, before_and_after])
    return History(pair, until, updates, since == 0, steps, np.append(values, values[-1]))


def last_write(
    run: Timeline, pair: Pair, until: int, table: int | None = None
) -> Job[UpdateRow | None]:
    """The pair's last update up to that step: in one table, or in any."""
    updates, _ = yield from _writes(run, pair, until, 1, 0, table)
    return UpdateRow.plain(updates[-1]) if len(updates) else None


def bootstrap_pair(update: UpdateRow, record: StepRecord) -> Pair | None:
    """The entry that one of the step's updates read. Of an expectation, the heaviest."""
    if update.reads == READS_NOTHING:
        return None
    if update.reads in (READS_EXPECTATION, READS_SEVERAL):
        heaviest = np.abs(record.next_chances * record.next_values).argmax()
        return Pair(update.read_state, int(heaviest))
    return Pair(update.read_state, update.read_action)


def _writes(
    run: Timeline, pair: Pair, until: int, count: int, steps: int, table: int | None = None
) -> Job[tuple[Array, int]]:
    """Reads backwards until it has `count` updates and has covered `steps`. Says how far it got."""
    found, since = UpdateRow.array(0), until
    only_pair = pair.state * run.world.action_count + pair.action
    for stride in strides([run]):
        is_enough = len(found) >= count and until - since >= steps
        if since <= 0 or is_enough or len(found) >= PLENTY_OF_UPDATES:
            break
        pieces = []
        for log in run.logs(max(0, since - stride), since, only_pair):
            if isinstance(log, Log):
                rows = log.updates
                pieces.append(rows.copy() if table is None else rows[rows["table"] == table])
            yield since
        found = np.concatenate([*pieces, found]).view(UpdateRow.dtype)
        since -= stride
    return found, max(0, since)
