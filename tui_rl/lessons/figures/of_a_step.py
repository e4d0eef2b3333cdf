"""Figures about the first agent's latest step."""

import numpy as np

from tui_rl.errors import BadInput
from tui_rl.lessons.figures.reading import Reading, index_of
from tui_rl.td.log import NO_ACTION
from tui_rl.td.settings import ONE_OVER_N


def alpha(reading: Reading) -> float:
    """The setting or, where that is 1/n, the rate of the step's first update."""
    setting = reading.scene.agents[0].settings.alpha
    if setting != ONE_OVER_N:
        return setting
    update = reading.record.first_update
    if update is None:
        raise BadInput("alpha=1/n has a value only in an update, and this step makes none.")
    return update.step_size / update.eligibility


def next_value(reading: Reading) -> float:
    return reading.record.row.next_value


def next_max(reading: Reading) -> float:
    return reading.record.row.next_max


def next_expected(reading: Reading) -> float:
    return reading.record.row.next_expected


def future(reading: Reading) -> float:
    """The value that the first update's target read."""
    update = reading.record.first_update
    return update.future if update else np.nan


def future_action(reading: Reading) -> float:
    """The action whose value that was, if the target read just one."""
    update = reading.record.first_update
    return update.read_action if update and update.read_action != NO_ACTION else np.nan


def changed(reading: Reading) -> int:
    """How many values the step changed. One that changed twice counts once."""
    updates = reading.record.updates
    moved = updates[updates["new"] != updates["old"]]
    return len(set(moved[["state", "action"]].tolist()))


def change(reading: Reading, rank: float) -> float:
    """How far an update of the step moved its value. Rank 1 is the largest change."""
    updates = reading.record.updates
    if not len(updates):
        raise BadInput("this figure is about an update, and this step makes none.")
    changes = sorted((updates["new"] - updates["old"]).tolist(), key=abs, reverse=True)
    return float(changes[index_of("rank", rank, len(changes))])


FIGURES = (alpha, next_value, next_max, next_expected, future, future_action, changed, change)
