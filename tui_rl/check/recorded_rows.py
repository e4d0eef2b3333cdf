"""Turns a replay's lists into the rows that the debugger reads."""

from typing import Any

import numpy as np

from tui_rl.arrays import Array
from tui_rl.td import log
from tui_rl.td.algorithm import Algorithm
from tui_rl.td.inspection import action_chances
from tui_rl.td.settings import Settings
from tui_rl.world.model import World

_READS = ("action", "max", "expectation", "nothing")  # in the order of td.log's numbers
_DIGITS = 9  # a number that is worked back from a write has rounding errors beyond these
_TRACE_DIGITS = 6  # a trace is a ratio of two such numbers, so it is less exact
# The fields of a write, in the order in which child/explain/playback.py lists them.
_WRITE_FIELDS = (
    *("step", "state", "action", "old", "new", "alpha", "gamma", "epsilon"),
    *("reward_count", "reads", "read_state", "read_action"),
)


def step_rows(steps: list[Any]) -> Array:
    *columns, starts_episode = np.array(steps, float).T
    rows = log.StepRow.array(len(steps))
    names = ("state", "action", "reward", "next_state", "terminated")
    for name, column in zip(names, columns, strict=True):
        rows[name] = column
    first = starts_episode > 0
    first[0] = True
    first[1:] |= rows["terminated"][:-1]
    rows["step"], rows["episode"] = np.arange(1, len(rows) + 1), first.cumsum()
    begun = np.flatnonzero(first)[rows["episode"] - 1]
    rows["episode_step"], rows["start"] = rows["step"] - begun, rows["state"][begun]
    earned = np.append(0, rows["reward"].cumsum())
    rows["episode_return"] = earned[1:] - earned[begun]
    rows["truncated"] = np.append(first[1:], True) & ~rows["terminated"]
    return rows


def update_rows(writes: list[Any], step_count: int) -> tuple[Array, Array]:
    """Returns the rows, and [α, γ, ε] for each. An ε that was not seen is NaN."""
    columns = {}
    for index, name in enumerate(_WRITE_FIELDS):
        values = [write[index] for write in writes]
        if name == "reads":
            values = list(map(_READS.index, values))
        columns[name] = np.array(values, float)
    rows = log.UpdateRow.array(len(writes))
    rows["step"] = np.maximum.accumulate(columns["step"].clip(1, step_count))
    for name in ("state", "action", "old", "new"):
        rows[name] = columns[name]
    for name in ("reward_count", "reads", "read_state", "read_action"):
        rows[name] = np.nan_to_num(columns[name]).clip(0)
    rows["step_size"] = np.nan_to_num(columns["alpha"])
    rows["eligibility"] = 1
    rows["discount"] = np.nan_to_num(columns["gamma"]) ** rows["reward_count"]
    with np.errstate(all="ignore"):
        errors = (rows["new"] - rows["old"]) / rows["step_size"]
        rows["target"] = rows["old"] + np.where(rows["step_size"] == 0, 0, errors)
    return rows, np.stack([columns["alpha"], columns["gamma"], columns["epsilon"]], axis=1)


class Values:
    """Follows their table from step to step, to fill in what each row says about values."""

    def __init__(self, world: World, algorithm: Algorithm, first_q: Array) -> None:
        self._q, self._counts = first_q.copy(), world.transitions.action_counts
        self._algorithm, self._settings = algorithm, Settings()

    def fill_in(self, row: Any, updates: Array, gamma: float) -> None:
        """Whether they meant to explore cannot be seen, so a non-greedy move counts as that."""
        values, ahead = self._values_of(row["state"]), self._values_of(row["next_state"])
        row["explored"] = values[row["action"]] < values.max()
        futures = [0.0, 0.0, 0.0]
        if not row["terminated"]:
            row["next_explored"] = ahead[row["next_action"]] < ahead.max()
            futures = [
                self._read(reads, ahead, row["next_action"], row["epsilon"])
                for reads in (log.READS_ACTION, log.READS_MAX, log.READS_EXPECTATION)
            ]
        row["next_value"], row["next_max"], row["next_expected"] = futures
        targets = (row["reward"] + gamma * future for future in futures)
        row["sarsa_target"], row["max_target"], row["expected_target"] = targets
        is_own = (updates["state"] == row["state"]) & (updates["action"] == row["action"])
        own = int(is_own.argmax()) if is_own.any() else None
        if "lambda" in self._algorithm.settings and own is not None:
            updates[: own + 1] = np.roll(updates[: own + 1], 1)
            self._fill_in_traces(row, updates)
        else:
            for update in updates:
                self._fill_in_terms(row, update)
                self._write(update)
        if "planning" in self._algorithm.settings:
            first_planned = 1 if own == 0 else 0
            updates["kind"][first_planned:] = log.PLANNING

    def _values_of(self, state: int) -> Array:
        return self._q[state, : self._counts[state]]

    def _read(self, reads: int, values: Array, action: int, epsilon: float) -> float:
        if reads == log.READS_EXPECTATION:
            return float(action_chances(values, self._settings, epsilon) @ values)
        return float(values.max() if reads == log.READS_MAX else values[action])

    def _fill_in_terms(self, row: Any, update: Any) -> None:
        values = self._values_of(update["read_state"])
        if update["reads"] != log.READS_ACTION or update["read_action"] >= len(values):
            update["read_action"] = values.argmax()
        if update["reads"] == log.READS_NOTHING:
            update["discount"] = 0
        elif self._has_two_tables and update["discount"]:  # a replay holds only their mean
            update["future"] = (update["target"] - row["reward"]) / update["discount"]
        else:
            update["future"] = self._read(
                update["reads"], values, update["read_action"], row["epsilon"]
            )
        update["read_table"] = self._has_two_tables
        update["rewards"] = round(update["target"] - update["discount"] * update["future"], _DIGITS)

    def _fill_in_traces(self, row: Any, updates: Array) -> None:
        """Each pair moved by α × δ × its trace, and that gives the trace."""
        first = updates[0]
        self._fill_in_terms(row, first)
        error = row["reward"] + first["discount"] * first["future"] - first["old"]
        for name in ("future", "discount", "reads", "read_state", "read_action"):
            updates[name] = first[name]
        updates["rewards"], updates["kind"][1:] = row["reward"], log.TRACE
        if error and first["step_size"]:
            traces = (updates["new"] - updates["old"]) / (first["step_size"] * error)
            updates["eligibility"], updates["target"] = (
                traces.round(_TRACE_DIGITS),
                updates["old"] + error,
            )
            updates["step_size"] = first["step_size"] * updates["eligibility"]
        for update in updates:
            self._write(update)

    @property
    def _has_two_tables(self) -> bool:
        return self._algorithm.name == "double-q-learning"

    def _write(self, update: Any) -> None:
        values = self._values_of(update["state"])
        update["old_q"], update["new_q"] = values[update["action"]], update["new"]
        if self._has_two_tables:
            update["new_q"] = update["old_q"] + (update["new"] - update["old"]) / 2
        was_greedy = values == values.max()
        values[update["action"]] = update["new_q"]
        update["flipped"] = not (was_greedy & (values == values.max())).any()
